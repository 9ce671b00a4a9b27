package league

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/sauerworld/sauerworld/internal/judge"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/story"
	"github.com/sauerworld/sauerworld/internal/view"
	"github.com/sauerworld/sauerworld/master/record"
)

// story reads a match's record and tells it. It returns nil for a match that has none, or none that can be read.
func (r *reading) story(ctx context.Context, m *view.Match) (told *view.Story, err error) {
	err = r.q.EachRecord(ctx, []*model.Match{&m.Match}, func(_ *model.Match, rec *record.Record) {
		if rows := judge.Rows(rec); rec.Final && story.Fits(rows, len(m.Lines)) {
			told = &view.Story{Story: story.Tell(rec, castOf(m, rows))}
			addTimeline(told, m)
		}
	})
	if errors.Is(err, record.ErrDamaged) {
		return told, nil // The scoreboard is stored apart from it, and still worth showing.
	}
	return told, err
}

// castOf returns a match's lines and sides as a cast. rows has each connection's index in the match's Players.
func castOf(m *view.Match, rows []int) *story.Cast {
	cast := &story.Cast{Players: make([]story.Role, len(m.Lines)), Sides: make([]string, len(m.Sides))}
	placeOf := make([]int, len(m.Lines))
	for place, line := range m.Lines {
		placeOf[line.Row], cast.Players[place] = place, story.Role{Side: story.None, Watcher: line.Watcher}
	}
	for i, side := range m.Sides {
		if m.Mode.Teams() {
			cast.Sides[i] = side.Name
		}
		for _, line := range side.Lines {
			cast.Players[line.Place].Side = i
		}
	}
	cast.PlayerOf = collect(rows, func(row int) int {
		if row < 0 {
			return story.None
		}
		return placeOf[row]
	})
	return cast
}

func addTimeline(s *view.Story, m *view.Match) {
	name := func(player int) string { return m.Lines[player].MarkedName() }
	incidents := m.Incidents
	s.TimelineCut = s.Pauses.Cut() || len(incidents) == model.MaxIncidents
	if len(incidents) == 0 {
		// A verdict lists nothing for a game without two sides, where no leaving bears on the result.
		incidents = collect(s.Departures.Items, func(i model.Incident) view.Incident { return view.Incident{Incident: i, Text: i.Sentence(name)} })
		s.TimelineCut = s.TimelineCut || s.Departures.Cut()
	}
	s.Timeline = collect(incidents, view.Incident.Moment)
	for _, p := range s.Pauses.Items {
		text := fmt.Sprintf("%s paused the game at %s", model.ActorName(p.By, name), model.Clock(p.At))
		if length := int(p.Length / record.Second); length > 0 {
			text += ", for " + model.Span(length)
		}
		s.Timeline = append(s.Timeline, view.Moment{At: p.At, Kind: "paused", Text: text})
	}
	if s.Overtime > 0 {
		s.Timeline = append(s.Timeline, view.Moment{At: s.Overtime, Kind: "overtime", Text: "the game went into overtime at " + model.Clock(s.Overtime)})
	}
	slices.SortStableFunc(s.Timeline, func(a, b view.Moment) int { return cmp.Compare(a.At, b.At) })
}
