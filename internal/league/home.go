package league

import (
	"context"
	"net/netip"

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
		home := view.Home{
			PlayerCount: int64(r.accounts.Len()), MatchCount: r.index.counted,
			Recomputing: r.figures.Outdated() || r.generation != r.figures.Generation,
		}
		r.addLive(&home)
		latest, err := r.matches(ctx, view.MatchQuery{Mode: model.AnyMode, Paging: model.Paging{Limit: homeMatches}})
		if err != nil {
			return home, err
		}
		home.Matches = latest.Items
		if home.Events, err = r.currentEvents(ctx); err != nil {
			return home, err
		}
		home.Ladders, err = r.ladderBoards(ctx, collect(model.Ladders(), func(ladder model.Ladder) view.LadderQuery {
			return view.LadderQuery{Ladder: ladder, Paging: model.Paging{Limit: homeLeaders}}
		})...)
		return home, err
	})
}

// addLive picks the games to show. Anyone can run servers and invent players on them, so ranked
// ones come first, and of an address's unranked ones only the busiest is shown.
func (r *reading) addLive(home *view.Home) {
	best := top(homeServers)
	busiestAt := make(map[netip.Addr]*model.Server)
	for id, server := range r.servers.all() {
		switch s := *server; {
		case view.EmptyServers.Has(s):
			home.Empty++
		case !view.BusyServers.Has(s):
		case s.Ranked:
			home.Busy++
			best.offer(id, tier+float64(clients(s)))
		default:
			home.Busy++
			if other := busiestAt[s.Addr.Addr()]; other == nil || clients(s) > clients(other) {
				busiestAt[s.Addr.Addr()] = s
			}
		}
	}
	for _, s := range busiestAt {
		best.offer(s.ID, float64(clients(s)))
	}
	home.Live = collect(best.page().Items, func(p place) model.Server { return r.named(r.servers.at(p.id)) })
}
