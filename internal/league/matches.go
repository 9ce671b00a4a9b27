package league

import (
	"cmp"
	"context"
	"slices"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/view"
)

// Matches returns a page of matches, newest first. It pages by id, so new matches shift no page.
func (l *League) Matches(ctx context.Context, query view.MatchQuery) (model.Page[view.Match], error) {
	return answer(ctx, l, func(r *reading) (model.Page[view.Match], error) { return r.matches(ctx, query) })
}

// Match returns one match.
func (l *League) Match(ctx context.Context, id int64) (view.Match, error) {
	return answer(ctx, l, func(r *reading) (view.Match, error) {
		views, err := r.matchViews(ctx, []int64{id})
		if err != nil || len(views) == 0 {
			return view.Match{}, cmp.Or(err, model.Errorf(model.NotFound, "there is no match %d", id))
		}
		return views[0], nil
	})
}

func (r *reading) matches(ctx context.Context, query view.MatchQuery) (page model.Page[view.Match], err error) {
	before, err := query.Number()
	if err != nil {
		return page, err
	}
	f, err := r.filter(ctx, query)
	if err != nil {
		return page, err
	}
	found := r.history.find(f, before, query.Size()+1)
	ids := model.PageByID(query.Paging, found, func(id int64) int64 { return id })
	page.Next = ids.Next
	page.Items, err = r.matchViews(ctx, ids.Items)
	slices.Reverse(page.Items)
	return page, err
}

// filter turns a query's names into ids, and reads the matches of its players and clan.
func (r *reading) filter(ctx context.Context, query view.MatchQuery) (f filter, err error) {
	f = filter{mode: query.Mode, serverID: query.ServerID, ladder: query.Ladder, from: query.From, until: query.Until}
	if query.Map != "" {
		if f.mapID, err = r.mapID(query.Map); err != nil {
			return f, err
		}
	}
	if query.ServerID != 0 {
		if _, err := r.server(query.ServerID); err != nil {
			return f, err
		}
	}
	for _, party := range []struct {
		name   string
		lookUp func(string) (int64, error)
		career model.SheetKind
	}{
		{query.Player, r.playerID, model.PlayerCareer},
		{query.SecondPlayer, r.playerID, model.PlayerCareer},
		{query.Clan, r.clanID, model.ClanCareer},
	} {
		if party.name == "" {
			continue
		}
		id, err := party.lookUp(party.name)
		if err != nil {
			return f, err
		}
		appearances, err := r.appearances(ctx, party.career.Of(id))
		if err != nil {
			return f, err
		}
		if party.career == model.ClanCareer && query.Ladder == model.ClanLadder {
			// A clan has a result only where it was one of the sides.
			appearances = slices.DeleteFunc(appearances, func(a model.Appearance) bool { return a.Result == model.NoResult })
		}
		ids := make([]int32, len(appearances))
		for i, a := range appearances {
			ids[i] = a.MatchID
		}
		f.within = append(f.within, ids)
	}
	return f, checkMode(query.Mode)
}

// appearances reads all appearances of a career, oldest first.
func (r *reading) appearances(ctx context.Context, careerKey model.SheetKey) ([]model.Appearance, error) {
	if err := r.load(ctx, careerKey); err != nil {
		return nil, err
	}
	career, kind := model.SheetAt[*model.Career](r.sheets, careerKey), model.PlayerVolume
	if careerKey.Kind == model.ClanCareer {
		kind = model.ClanVolume
	}
	keys := make([]model.SheetKey, career.Volumes)
	for i := range keys {
		keys[i] = model.VolumeKey(kind, careerKey.ID, int64(i))
	}
	if err := r.load(ctx, keys...); err != nil {
		return nil, err
	}
	parts := collect(keys, func(key model.SheetKey) []model.Appearance {
		return model.SheetAt[*model.Volume](r.sheets, key).Appearances
	})
	return slices.Concat(append(parts, career.Appearances)...), nil
}

// matchViews reads matches, oldest first.
func (r *reading) matchViews(ctx context.Context, ids []int64) ([]view.Match, error) {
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
	return collect(matches, func(m *model.Match) view.Match { return r.matchView(m, names) }), nil
}
