// Package news turns matches and series into notices for webhooks, in the words of their pages and with the JSON of the API.
// Its two feeds follow the stored matches by id, so imports and rebuilds give no news.
package news

import (
	"context"
	"slices"
	"time"

	"github.com/sauerworld/sauerworld/internal/league"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/store"
	"github.com/sauerworld/sauerworld/internal/view"
	"github.com/sauerworld/sauerworld/portal/api"
	"github.com/sauerworld/sauerworld/templates"
	"github.com/sauerworld/sauerworld/templates/link"
)

const (
	// atOnce is the most matches that one call looks at.
	atOnce = 100
	// backlogTime lets a server that was cut off send the rest of a series, before that is taken to be over.
	backlogTime = 5 * time.Second
)

// Feeds reads the news of one league.
type Feeds struct {
	Store  *store.Store
	League *league.League
}

// Results returns a notice for each of the next matches that counts and fits a ladder, and the id to go on from.
func (f Feeds) Results(ctx context.Context, after int64) (notices []model.Notice, last int64, err error) {
	matches, last, err := f.next(ctx, after, func(store.Arrival) bool { return false })
	for _, m := range matches {
		notices = append(notices, resultNotice(m))
	}
	return notices, last, err
}

// Series is like [Feeds.Results] for series. It stays behind by as long as a series may go on, and
// tells of one when it comes to the last of its games.
func (f Feeds) Series(ctx context.Context, after int64) (notices []model.Notice, last int64, err error) {
	now := f.League.Now()
	matches, last, err := f.next(ctx, after, func(a store.Arrival) bool {
		// A time far ahead is from a wrong clock, and holds nothing up.
		waits := now.Before(a.EndedAt.Add(view.SeriesGap+time.Second)) || now.Before(a.ReceivedAt.Add(backlogTime))
		return waits && a.ReceivedAt.Before(now.Add(view.SeriesGap))
	})
	for _, m := range matches {
		if s := m.Series; s != nil && !slices.ContainsFunc(s.Games, func(g view.SeriesGame) bool { return g.ID > m.ID && !g.Imported() }) {
			notices = append(notices, seriesNotice(*s))
		}
	}
	return notices, last, err
}

// next returns the results among the matches after an id, up to the first that has to wait. It leaves out those too old to be news.
func (f Feeds) next(ctx context.Context, after int64, waits func(store.Arrival) bool) (matches []view.Match, last int64, err error) {
	arrivals, err := f.Store.ArrivalsAfter(ctx, after, atOnce)
	var ids []int64
	for _, a := range arrivals {
		if waits(a) {
			break
		}
		ids = append(ids, a.MatchID)
	}
	if err != nil || len(ids) == 0 {
		return nil, after, err
	}
	if matches, last, err = f.League.Results(ctx, ids); err != nil {
		return nil, after, err
	}
	return slices.DeleteFunc(matches, func(m view.Match) bool { return f.League.Now().Sub(m.EndedAt) > model.NoticeLife }), max(last, after), nil
}

func resultNotice(m view.Match) model.Notice {
	n := model.Notice{
		Topic: model.TopicResults, Type: "match.finished", At: m.EndedAt, Path: link.Match(m.ID),
		Title: templates.Headline(m), Lines: []string{templates.Summary(m)}, Data: api.NewMatch(m), Mentions: mentionsOf(m),
	}
	if m.ClanMatch {
		n.Topic = model.TopicWars
	}
	if s := m.Series; s != nil && len(s.Games) > 1 {
		n.Lines = append(n.Lines, templates.SeriesKind(*s)+": "+templates.SeriesHeadline(*s))
	}
	return n
}

func seriesNotice(s view.Series) model.Notice {
	n := model.Notice{
		Topic: model.TopicSeries, Type: "series.finished", At: s.EndedAt(), Path: link.Series(s.ID()),
		Title: templates.SeriesHeadline(s), Lines: templates.SeriesGameLines(s), Data: api.NewSeries(s),
	}
	if s.Kind == view.War {
		n.Topic, n.Type = model.TopicWars, "war.finished"
	}
	for _, g := range s.Games {
		n.Mentions = append(n.Mentions, mentionsOf(g.Match)...)
	}
	slices.Sort(n.Mentions)
	n.Mentions = slices.Compact(n.Mentions)
	return n
}

func mentionsOf(m view.Match) []model.Mention {
	all := []model.Mention{model.MentionMatch(m.ID), model.MentionServer(m.ServerID)}
	for _, line := range m.Lines {
		if line.AccountID != 0 {
			all = append(all, model.MentionAccount(line.AccountID))
		}
	}
	return all
}
