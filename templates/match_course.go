package templates

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/story"
	"github.com/sauerworld/sauerworld/internal/view"
	rec "github.com/sauerworld/sauerworld/master/record"
	"github.com/sauerworld/sauerworld/templates/chart"
	"github.com/sauerworld/sauerworld/templates/format"
)

const (
	// namedLines is how many of a score chart's lines have a look of their own. The rest are faint.
	namedLines = 4
	// labelGap is the least distance between the scores at the ends of those lines.
	labelGap = 8
)

// scoreChart is a match's score over time, laid out.
type scoreChart struct {
	chart.Steps
	// Named are the best few sides, and Others is the path data of the rest.
	Named  []namedLine
	Others string
}

type namedLine struct {
	Name, Score, Class, Path string
	EndY, LabelY             chart.Percent
}

func newScoreChart(m view.Match) scoreChart {
	s := m.Story
	lines := make([][]story.Point, len(s.Sides.Items))
	for i, side := range s.Sides.Items {
		lines[i] = side.Points
	}
	c := scoreChart{Steps: chart.NewSteps(s.Start, s.End, lines...)}
	var ends []chart.Percent
	var others strings.Builder
	for i, points := range lines {
		if i >= namedLines {
			others.WriteString(c.Line(points))
			continue
		}
		ends = append(ends, c.Y(points[len(points)-1].Score))
		c.Named = append(c.Named, namedLine{
			Name: sideName(m, m.Sides[i]), Score: sideScore(m.Sides[i]), Class: sideClass(m, i), Path: c.Line(points), EndY: ends[i],
		})
	}
	for i, y := range chart.Spread(ends, labelGap) {
		c.Named[i].LabelY = y
	}
	c.Others = others.String()
	return c
}

// changeY places a lead change. One by taking all bases has no score of its own, and goes at the end of its side's line.
func (c scoreChart) changeY(m view.Match, change story.LeadChange) chart.Percent {
	if change.Score >= rec.AllBases && m.Sides[change.Side].Outright && change.Side < len(c.Named) {
		return c.Named[change.Side].EndY
	}
	return c.Y(change.Score)
}

// sideClass gives one of the first few sides its kind of line, and its colour: the game's own, if it is good against evil.
func sideClass(m view.Match, side int) string {
	class := "side-" + strconv.Itoa(side)
	if m.Mode.Teams() && len(m.Sides) == 2 && teamClass(m.Sides[0].Name) != "" && teamClass(m.Sides[1].Name) != "" {
		return class + " " + teamClass(m.Sides[side].Name)
	}
	return class
}

// highlight is one of the few figures above a score chart.
type highlight struct{ Label, Value, Whose string }

func highlights(m view.Match) []highlight {
	s := m.Story
	list := []highlight{{"Length", model.Clock(s.End - s.Start), endingNote(s)}}
	if len(m.Sides) > 1 {
		list = append(list, highlight{"Lead changes", format.Count(s.LeadChanges.Total), lastChangeNote(s)})
	}
	best := 0
	for i, side := range s.Sides.Items {
		if side.BestLead > s.Sides.Items[best].BestLead {
			best = i
		}
	}
	if side := s.Sides.Items[best]; side.BestLead > 0 {
		list = append(list, highlight{"Biggest lead", format.Count(side.BestLead), sideName(m, m.Sides[best]) + ", at " + model.Clock(side.BestLeadAt)})
	}
	if len(s.Streaks) > 0 {
		list = append(list, highlight{"Longest streak", format.Count(s.Streaks[0].Kills), m.Lines[s.Streaks[0].Who].MarkedName()})
	}
	if kill := s.FirstKill; kill != nil {
		list = append(list, highlight{"First frag", model.Clock(kill.At), m.Lines[kill.By].MarkedName()})
	}
	return list
}

func endingNote(s *view.Story) string {
	if s.Overtime > 0 {
		return "with overtime"
	}
	return [rec.Endings]string{
		rec.TimeUp: "full time", rec.ScoreLimit: "won before time", rec.MapChange: "until a map change",
		rec.Forced: "ended early", rec.Emptied: "until all had gone", rec.Stopped: "until the server stopped",
	}[s.Ending]
}

func lastChangeNote(s *view.Story) string {
	changes := s.LeadChanges.Items
	if len(changes) == 0 || s.LeadChanges.Cut() {
		return ""
	}
	return pick(len(changes) == 1, "at ", "the last at ") + model.Clock(changes[len(changes)-1].At)
}

// courseInWords gives the main facts of a score chart as text.
func courseInWords(m view.Match) string {
	s := m.Story
	var leaders []string
	for i, side := range s.Sides.Items {
		if led := int(side.Led / rec.Second); led > 0 {
			leaders = append(leaders, sideName(m, m.Sides[i])+pick(leaders == nil, " led for ", " for ")+model.Span(led))
		}
	}
	switch {
	case len(m.Sides) == 1:
		return sideName(m, m.Sides[0]) + " had no opponent."
	case leaders == nil:
		return pick(s.Sides.Cut(), "", "Nobody ever held the lead.")
	case len(m.Sides) > 2:
		return format.List(leaders) + "."
	}
	text := format.List(leaders) + "."
	for i, side := range m.Sides {
		// One behind is no more than the other's first frag.
		if other := s.Sides.Items[1-i]; side.Score > m.Sides[1-i].Score && other.BestLead > 1 {
			return fmt.Sprintf("%s %s came back from %s behind.", text, sideName(m, side), format.Count(other.BestLead))
		}
	}
	return text
}

// scoreText writes a score from a story, where a team's may stand for having taken all bases.
func scoreText(m view.Match, score int) string {
	return pick(m.Mode.Teams(), teamScore(model.Team{Score: score}), format.Count(score))
}

func leadChangeText(m view.Match, c story.LeadChange) string {
	return fmt.Sprintf("%s went ahead at %s, %s : %s", sideName(m, m.Sides[c.Side]), model.Clock(c.At), scoreText(m, c.Score), scoreText(m, c.Against))
}

// cutNote says that a list shows only its beginning.
func cutNote(shown, total int, things string) string {
	return fmt.Sprintf("Only the first %s of %s %s are shown.", format.Count(shown), format.Count(total), things)
}
