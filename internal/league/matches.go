package league

import (
	"cmp"
	"context"
	"slices"

	"github.com/sauerworld/sauerworld/internal/model"
)

// Matches returns a page of matches, newest first. It pages by id, so new matches shift no page.
func (l *League) Matches(ctx context.Context, query model.MatchQuery) (model.Page[model.MatchView], error) {
	return answer(ctx, l, func(r *reading) (model.Page[model.MatchView], error) { return r.matches(ctx, query) })
}

// Match returns one match.
func (l *League) Match(ctx context.Context, id int64) (model.MatchView, error) {
	return answer(ctx, l, func(r *reading) (model.MatchView, error) {
		views, err := r.matchViews(ctx, []int64{id})
		if err != nil || len(views) == 0 {
			return model.MatchView{}, cmp.Or(err, model.Errorf(model.NotFound, "there is no match %d", id))
		}
		return views[0], nil
	})
}

func (r *reading) matches(ctx context.Context, query model.MatchQuery) (page model.Page[model.MatchView], err error) {
	before, err := query.Number()
	if err != nil {
		return page, err
	}
	filter, err := r.matchFilter(query)
	if err != nil {
		return page, err
	}
	// The mirror has the names for every match up to its last.
	before = min(cmp.Or(before, r.tally.LastMatch+1), r.tally.LastMatch+1)
	found, err := r.q.FindMatches(ctx, filter, before, query.Size()+1)
	if err != nil {
		return page, err
	}
	ids := model.PageByID(query.Paging, found, func(id int64) int64 { return id })
	page.Next = ids.Next
	page.Items, err = r.matchViews(ctx, ids.Items)
	slices.Reverse(page.Items)
	return page, err
}

func (r *reading) matchFilter(query model.MatchQuery) (f model.MatchFilter, err error) {
	f = model.MatchFilter{Mode: query.Mode, ServerID: query.ServerID, Ladder: query.Ladder, From: query.From, Until: query.Until}
	for _, name := range []string{query.Player, query.SecondPlayer} {
		if name == "" {
			continue
		}
		id, err := r.playerID(name)
		if err != nil {
			return f, err
		}
		f.Players = append(f.Players, id)
	}
	f.Players = r.fewestMatchesFirst(f.Players)
	if query.Clan != "" {
		if f.ClanID, err = r.clanID(query.Clan); err != nil {
			return f, err
		}
	}
	if query.Map != "" {
		if f.MapID, err = r.mapID(query.Map); err != nil {
			return f, err
		}
	}
	if query.ServerID != 0 {
		if _, err := r.server(query.ServerID); err != nil {
			return f, err
		}
	}
	return f, checkMode(query.Mode)
}

func (r *reading) fewestMatchesFirst(accountIDs []int64) []int64 {
	slices.SortFunc(accountIDs, func(a, b int64) int { return cmp.Compare(r.boards.matches(a), r.boards.matches(b)) })
	return accountIDs
}

// matchViews reads matches, oldest first.
func (r *reading) matchViews(ctx context.Context, ids []int64) ([]model.MatchView, error) {
	matches, err := r.q.Matches(ctx, ids)
	if err != nil {
		return nil, err
	}
	if err := r.load(ctx, collect(ids, model.MatchRuling.Of)...); err != nil {
		return nil, err
	}
	var accountIDs []int64
	for _, m := range matches {
		for i := range m.Players {
			accountIDs = append(accountIDs, m.Players[i].AccountID)
		}
	}
	names, err := r.q.AccountNames(ctx, accountIDs)
	if err != nil {
		return nil, err
	}
	return collect(matches, func(m *model.Match) model.MatchView { return r.matchView(m, names) }), nil
}
