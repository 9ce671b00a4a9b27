package league

import (
	"context"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/view"
)

// How much the front page shows.
const (
	homeServers = 6
	homeMatches = 10
	homeLeaders = 5
)

// Home returns the front page.
func (l *League) Home(ctx context.Context) (view.Home, error) {
	return answer(ctx, l, func(r *reading) (view.Home, error) {
		home := view.Home{PlayerCount: int64(r.accounts.Len()), MatchCount: r.tally.LastMatch, Recomputing: r.tally.Stale()}
		busiest := top(homeServers)
		for id, s := range r.servers {
			switch {
			case s.Lobby || !s.Listed():
			case clients(s) == 0:
				home.Empty++
			default:
				busiest.offer(id, float64(clients(s)))
			}
		}
		home.Live, home.Busy = collect(busiest.page().Items, func(p place) model.Server { return *r.servers[p.id] }), busiest.total

		latest, err := r.matches(ctx, view.MatchQuery{Mode: model.AnyMode, Paging: model.Paging{Limit: homeMatches}})
		if err != nil {
			return home, err
		}
		home.Matches = latest.Items
		home.Ladders, err = r.ladderBoards(ctx, collect(model.Ladders(), func(ladder model.Ladder) view.LadderQuery {
			return view.LadderQuery{Ladder: ladder, Paging: model.Paging{Limit: homeLeaders}}
		})...)
		return home, err
	})
}
