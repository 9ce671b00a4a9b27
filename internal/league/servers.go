package league

import (
	"context"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/summary"
	"github.com/sauerworld/sauerworld/internal/view"
)

// Servers returns a page of servers: the listed ones, busiest first, then the others that are
// online, then the rest by when they were last seen.
func (l *League) Servers(ctx context.Context, query view.ServerQuery) (view.ServerList, error) {
	return answer(ctx, l, func(r *reading) (view.ServerList, error) {
		ranking, err := newRanking(query.Paging)
		if err != nil {
			return view.ServerList{}, err
		}
		counts := map[view.ServerGroup]int{}
		for id, server := range r.servers.all() {
			s := *server
			if r.leftNoTrace(s) {
				continue
			}
			for _, group := range view.ServerGroups() {
				if group.Has(s) {
					counts[group]++
				}
			}
			switch {
			case !query.Group.Has(s):
			case s.Listed():
				ranking.offer(id, 2*tier+float64(clients(s)))
			case s.Online():
				ranking.offer(id, tier+float64(clients(s)))
			default:
				ranking.offer(id, float64(max(s.SeenAt.Unix(), 0)))
			}
		}
		page := fill(ranking.page(), func(p place) view.ServerRow { return r.serverRow(r.servers.at(p.id)) })
		return view.ServerList{Page: page, Counts: counts}, nil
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
		maps := top(leadersShown)
		offerMaps(maps, activity)
		return view.ServerProfile{ServerRow: r.serverRow(server), Activity: shown, Maps: r.mapCounts(maps).Items, MapCount: maps.total}, nil
	})
}

// ServerMaps returns a page of all the maps of a server.
func (l *League) ServerMaps(ctx context.Context, query view.ServerMapsQuery) (view.ServerMaps, error) {
	return answer(ctx, l, func(r *reading) (view.ServerMaps, error) {
		server, err := r.server(query.ServerID)
		if err != nil {
			return view.ServerMaps{}, err
		}
		key := summary.ServerActivity.Of(server.ID)
		if err := r.loadSummaries(ctx, key); err != nil {
			return view.ServerMaps{}, err
		}
		maps, err := rankAll(query.Paging, func(to *ranking) { offerMaps(to, summary.At[*summary.Activity](r.summaries, key)) })
		if err != nil {
			return view.ServerMaps{}, err
		}
		return view.ServerMaps{Server: r.named(server), Total: maps.total, Page: r.mapCounts(maps)}, nil
	})
}

func offerMaps(to *ranking, activity *summary.Activity) {
	for _, played := range activity.Maps {
		to.offer(played.ID, float64(played.Matches))
	}
}

func (r *reading) mapCounts(maps *ranking) model.Page[view.MapCount] {
	return fill(maps.page(), func(p place) view.MapCount { return view.MapCount{Map: r.maps.at(p.id), Matches: int64(p.value)} })
}
