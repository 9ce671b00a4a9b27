package league

import (
	"context"
	"slices"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/view"
)

// Samples returns one thing of each kind that the site has. It prefers those that have played most.
func (l *League) Samples(ctx context.Context) (view.Samples, error) {
	if err := l.awaitTotals(ctx); err != nil {
		return view.Samples{}, err
	}
	return answer(ctx, l, func(r *reading) (s view.Samples, err error) {
		clans, maps, servers := top(1), top(1), top(1)
		for id, clan := range r.clans.all() {
			if !clan.Disbanded() {
				clans.offer(id, float64(r.boards.clansPlayed.at(id)))
			}
		}
		named := search{reading: r}
		for id, names := range named.namesIn(view.InMaps) {
			if names[0] != "" {
				maps.offer(id, float64(usageOf(&r.boards.mapUsage, id).Players))
			}
		}
		for id := range named.namesIn(view.InServers) {
			servers.offer(id, float64(usageOf(&r.boards.serverUsage, id).Players))
		}

		for i, p := range r.busiestPlayers(len(s.Players)) {
			s.Players[i] = r.nameOf(model.PlayerOf(p.id))
		}
		s.Clan, s.Map, s.ServerID = r.clans.at(clans.winner()).Tag, r.maps.at(maps.winner()), servers.winner()
		one := model.Paging{Limit: 1}
		latest, err := r.matches(ctx, view.MatchQuery{Mode: model.AnyMode, Paging: one})
		if err != nil {
			return s, err
		}
		if len(latest.Items) > 0 {
			s.MatchID = latest.Items[0].ID
		}
		log, err := r.q.LogPage(ctx, model.LogFilter{Paging: one})
		if len(log.Items) > 0 {
			s.EntryID = log.Items[0].ID
		}
		return s, err
	})
}

// busiestPlayers returns the n with the most matches. It makes up the number with those who have none.
func (r *reading) busiestPlayers(n int) []place {
	players := top(n)
	played, matches := r.boards.table(model.AllTime, model.AnyMode), slices.Index(model.Metrics[:], model.ByMatches)
	for id, values := range played.all() {
		if !r.hidden.has(id) {
			players.offer(id, float64(values[matches]))
		}
	}
	if len(players.best) < n {
		for id := range r.accounts.Names() {
			if _, offered := played.get(id); !offered && !r.hidden.has(id) {
				players.offer(id, 0)
			}
		}
	}
	return players.page().Items
}

// winner returns the id in the first place, or 0 if none was offered.
func (r *ranking) winner() int64 {
	if len(r.best) == 0 {
		return 0
	}
	return r.best[0].id
}
