package league

import (
	"context"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/summary"
	"github.com/sauerworld/sauerworld/internal/view"
)

// Servers returns a page of all servers: the listed ones, busiest first, then the others that are
// online, then the rest by when they were last seen.
func (l *League) Servers(ctx context.Context, paging model.Paging) (model.Page[view.ServerRow], error) {
	return answer(ctx, l, func(r *reading) (model.Page[view.ServerRow], error) {
		ranking, err := newRanking(paging)
		if err != nil {
			return model.Page[view.ServerRow]{}, err
		}
		for id, server := range r.servers.all() {
			switch s := *server; {
			case r.leftNoTrace(s):
			case s.Listed():
				ranking.offer(id, 2*tier+float64(clients(s)))
			case s.Online():
				ranking.offer(id, tier+float64(clients(s)))
			default:
				ranking.offer(id, float64(max(s.SeenAt.Unix(), 0)))
			}
		}
		return fill(ranking.page(), func(p place) view.ServerRow { return r.serverRow(r.servers.at(p.id)) }), nil
	})
}

// leftNoTrace reports whether a server has no address, no rank and no matches, and so is worth no line in a list.
func (r *reading) leftNoTrace(s *model.Server) bool {
	return s.Tenure != model.AtAddress && !s.Ranked && len(r.index.ofServer.at(s.ID)) == 0
}

func clients(s *model.Server) int {
	if s.Live == nil {
		return 0
	}
	return s.Live.Clients
}

func (r *reading) serverRow(s *model.Server) view.ServerRow {
	week := usageOf(&r.boards.serverUsage, s.ID).Between(model.Week.Start(r.boards.today), r.boards.today)
	return view.ServerRow{Server: r.named(s), MatchesThisWeek: week.In(model.AnyMode).Matches}
}

// Server returns a server's profile.
func (l *League) Server(ctx context.Context, id int64) (view.ServerProfile, error) {
	return answer(ctx, l, func(r *reading) (view.ServerProfile, error) {
		server, err := r.server(id)
		if err != nil {
			return view.ServerProfile{}, err
		}
		activity, shown, err := r.activity(ctx, summary.ServerActivity.Of(id), usageOf(&r.boards.serverUsage, id), subtotalMatches)
		if err != nil {
			return view.ServerProfile{}, err
		}
		maps := most(activity.Maps, leadersShown, func(c summary.Count) int64 { return c.Matches })
		return view.ServerProfile{
			ServerRow: r.serverRow(server), Activity: shown,
			Maps: collect(maps, func(c summary.Count) view.MapCount { return view.MapCount{Map: r.maps.at(c.ID), Matches: c.Matches} }),
		}, nil
	})
}
