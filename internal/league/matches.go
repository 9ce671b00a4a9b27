package league

import (
	"cmp"
	"context"
	"slices"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/stats"
	"github.com/sauerworld/sauerworld/internal/view"
)

// Matches returns a page of matches, the latest first. Its cursor is a match, so new matches shift no page.
func (l *League) Matches(ctx context.Context, query view.MatchQuery) (model.Page[view.Match], error) {
	return answer(ctx, l, func(r *reading) (model.Page[view.Match], error) { return r.matches(ctx, query) })
}

// History is [League.Matches] with the size of the whole list, and the way to the previous page.
func (l *League) History(ctx context.Context, query view.MatchQuery) (view.History, error) {
	return answer(ctx, l, func(r *reading) (view.History, error) {
		h := view.History{Query: query}
		from, f, err := r.startOf(ctx, query)
		if err != nil {
			return h, err
		}
		h.Tally = r.index.tally(f)
		if h.Page, err = r.matchPage(ctx, f, from); query.Cursor != "" {
			h.SetPreviousByID(query.Paging, r.index.find(f, from, forwards, query.Size()+1))
		}
		return h, err
	})
}

// Feed is [League.Matches] with the time at which each last changed.
func (l *League) Feed(ctx context.Context, query view.MatchQuery) ([]view.Match, error) {
	return answer(ctx, l, func(r *reading) ([]view.Match, error) {
		page, err := r.matches(ctx, query)
		if err != nil {
			return nil, err
		}
		changes, err := r.q.VoidChanges(ctx, collect(page.Items, func(m view.Match) int64 { return m.ID }))
		for i := range page.Items {
			page.Items[i].ChangedAt = changes[page.Items[i].ID]
		}
		return page.Items, err
	})
}

// Match returns one match, with its story if it has a record.
func (l *League) Match(ctx context.Context, id int64) (view.Match, error) {
	return answer(ctx, l, func(r *reading) (view.Match, error) {
		views, err := r.showMatches(ctx, []int64{id})
		if err != nil || len(views) == 0 {
			return view.Match{}, cmp.Or(err, model.Errorf(model.NotFound, "there is no match %d", id))
		}
		if views[0].Event, err = r.eventGame(ctx, id); err != nil {
			return view.Match{}, err
		}
		if views[0].Series, err = r.seriesOf(ctx, views[0]); err != nil {
			return view.Match{}, err
		}
		views[0].Story, err = r.story(ctx, &views[0])
		return views[0], err
	})
}

func (r *reading) matches(ctx context.Context, query view.MatchQuery) (model.Page[view.Match], error) {
	from, f, err := r.startOf(ctx, query)
	if err != nil {
		return model.Page[view.Match]{}, err
	}
	return r.matchPage(ctx, f, from)
}

// startOf returns the position that a query's page comes before, and its filter.
func (r *reading) startOf(ctx context.Context, query view.MatchQuery) (position, *filter, error) {
	cursor, err := query.Number()
	if err != nil {
		return 0, nil, err
	}
	f, err := r.filter(ctx, query)
	// A match that has gone since it was a cursor gives way to the next.
	for id := cursor; id != 0 && id < int64(len(r.index.positions)); id++ {
		if at := r.index.position(id); at != absent {
			return at, f, err
		}
	}
	return r.index.end(), f, err
}

func (r *reading) matchPage(ctx context.Context, f *filter, from position) (model.Page[view.Match], error) {
	ids := model.PageByID(f.Paging, r.index.find(f, from, backwards, f.Size()+1), func(id int64) int64 { return id })
	matches, err := r.showMatches(ctx, ids.Items)
	slices.SortFunc(matches, func(a, b view.Match) int { return cmp.Compare(r.index.position(b.ID), r.index.position(a.ID)) })
	return model.WithItems(ids, matches), err
}

// tally counts the matches that pass a filter, or returns nil if they are too many. It leaves them
// in the filter, so that a page of them takes no second pass.
func (x *matchIndex) tally(f *filter) *view.Tally {
	var tally view.Tally
	found := []position{}
	for at, result := range x.walk(f, x.end(), backwards) {
		if tally.Add(result); tally.Matches > view.MostCounted {
			return nil
		}
		found = append(found, at)
	}
	slices.Reverse(found)
	f.among = found
	return &tally
}

// showMatches reads matches, by rising id.
func (r *reading) showMatches(ctx context.Context, ids []int64) ([]view.Match, error) {
	matches, damaged, err := stats.Load(ctx, r.q, r.generation, ids)
	r.needsRebuild = r.needsRebuild || damaged
	return collect(matches, r.showMatch), err
}
