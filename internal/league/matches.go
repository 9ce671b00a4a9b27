package league

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/stats"
	"github.com/sauerworld/sauerworld/internal/view"
)

// Matches returns a page of matches, the last to arrive first. It pages by id, so new matches shift no page.
func (l *League) Matches(ctx context.Context, query view.MatchQuery) (model.Page[view.Match], error) {
	return answer(ctx, l, func(r *reading) (model.Page[view.Match], error) { return r.matches(ctx, query) })
}

// Match returns one match, with its story if it has a record.
func (l *League) Match(ctx context.Context, id int64) (view.Match, error) {
	return answer(ctx, l, func(r *reading) (view.Match, error) {
		views, err := r.showMatches(ctx, []int64{id})
		if err != nil || len(views) == 0 {
			return view.Match{}, cmp.Or(err, model.Errorf(model.NotFound, "there is no match %d", id))
		}
		views[0].Story, err = r.story(ctx, &views[0])
		return views[0], err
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
	found := r.index.find(&f, before, query.Size()+1)
	ids := model.PageByID(query.Paging, found, func(id int64) int64 { return id })
	page.Next = ids.Next
	page.Items, err = r.showMatches(ctx, ids.Items)
	slices.Reverse(page.Items)
	return page, err
}

// filter turns a query's names into ids, and reads the matches of its players and clan.
func (r *reading) filter(ctx context.Context, query view.MatchQuery) (f filter, err error) {
	f = filter{mode: query.Mode, serverID: query.ServerID, ladder: query.Ladder, counted: query.Counted, from: query.From.Unix(), until: math.MaxInt64}
	if !query.Until.IsZero() {
		f.until = query.Until.Unix()
	}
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
	var took []model.Competitor
	for _, name := range [...]string{query.Player, query.SecondPlayer} {
		if name == "" {
			continue
		}
		id, err := r.playerID(name)
		if err != nil {
			return f, err
		}
		took = append(took, model.PlayerOf(id))
	}
	if query.Clan != "" {
		id, err := r.clanID(query.Clan)
		switch {
		case err != nil:
			return f, err
		case query.Ladder == model.ClanLadder:
			f.side = id
		default:
			took = append(took, model.ClanOf(id))
		}
	}
	for _, c := range took {
		career, err := r.appearances(ctx, r.q, c)
		if err != nil {
			return f, err
		}
		f.careers = append(f.careers, career)
	}
	return f, checkMode(query.Mode)
}

// showMatches reads matches, by rising id.
func (r *reading) showMatches(ctx context.Context, ids []int64) ([]view.Match, error) {
	matches, damaged, err := stats.Load(ctx, r.q, r.generation, ids)
	r.needsRebuild = r.needsRebuild || damaged
	return collect(matches, r.showMatch), err
}
