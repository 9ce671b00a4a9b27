package templates

import (
	"slices"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/story"
	"github.com/sauerworld/sauerworld/internal/view"
	rec "github.com/sauerworld/sauerworld/master/record"
	"github.com/sauerworld/sauerworld/templates/format"
)

// A match page shows the first so many of a scoreboard's lines and teams. A full server has 128 players.
const (
	linesShown = 160
	teamsShown = 16
)

func shownLines(lines []view.Line) []view.Line {
	return slices.DeleteFunc(slices.Clone(lines), func(line view.Line) bool { return line.Place >= linesShown })
}

func shownTeams(m view.Match) []view.Side { return m.Sides[:min(len(m.Sides), teamsShown)] }

// timeline returns what happened beside the play.
func timeline(m view.Match) (moments []view.Moment) {
	if m.Story != nil {
		return m.Story.Timeline
	}
	for _, incident := range m.Incidents {
		moments = append(moments, incident.Moment())
	}
	return moments
}

func streakEnd(m view.Match, s story.Streak) string {
	switch {
	case s.Unbroken:
		return "unbroken"
	case s.EndedBy == story.None:
		return "ended by leaving play"
	case s.EndedBy == s.Who:
		return "ended by their own hand"
	}
	return "ended by " + m.Lines[s.EndedBy].MarkedName()
}

func carried(f story.Flag) string {
	return pick(f.Carried == 0, format.Dash, format.Decimal(float64(f.Carried)/float64(rec.Second), 1)+" s")
}

// flagWorkers returns those who had anything to do with a flag.
func flagWorkers(m view.Match) []story.Player {
	return slices.DeleteFunc(slices.Clone(m.Story.Players.Items), func(p story.Player) bool {
		return p.FlagWork == story.FlagWork{} && m.Lines[p.Who].Flags == 0
	})
}

// startsTeam reports whether one of some players is the first of a team, and not the first of all.
func startsTeam(m view.Match, players []story.Player, i int) bool {
	return m.Mode.Teams() && i > 0 && m.Lines[players[i].Who].Team != m.Lines[players[i-1].Who].Team
}

// fragGrid is the table of who fragged whom, laid out.
type fragGrid struct {
	// Class tells the stylesheet how wide the grid is.
	Class string
	Rows  []fragRow
}

type fragRow struct {
	story.Player
	Cells []fragCell
}

type fragCell struct{ Text, Class string }

func newFragGrid(m view.Match) fragGrid {
	players := m.Story.Players.Items
	grid, most := fragGrid{Class: "frags " + gridWidth(len(players))}, 0
	for _, p := range players {
		most = max(most, p.Victim.Frags)
	}
	team := func(i int) string { return pick(m.Mode.Teams(), m.Lines[players[i].Who].Team, "") }
	for i, p := range players {
		row := fragRow{Player: p, Cells: make([]fragCell, len(players))}
		for j, frags := range p.Fragged {
			row.Cells[j] = newFragCell(frags, most, i == j || team(i) != "" && team(i) == team(j))
		}
		grid.Rows = append(grid.Rows, row)
	}
	return grid
}

// newFragCell shades a cell by its share of the most. One's own side is in brackets instead.
func newFragCell(frags, most int, own bool) fragCell {
	shades := [...]string{"h1", "h2", "h3", "h4"}
	switch {
	case own:
		return fragCell{pick(frags == 0, "", "("+format.Count(frags)+")"), "own"}
	case frags == 0:
		return fragCell{"0", "h0"}
	}
	return fragCell{format.Count(frags), shades[(len(shades)*frags-1)/max(most, frags)]}
}

func gridWidth(players int) string {
	switch {
	case players <= 6:
		return "narrow"
	case players <= 10:
		return "medium"
	case players <= 18:
		return "wide"
	}
	return "widest"
}

// weaponsOf sums the weapons of some lines.
func weaponsOf(m view.Match, lines []view.Line) (sum model.Weapons) {
	for _, line := range lines {
		sum.Add(m.Story.Weapons[line.Place]...)
	}
	return sum
}

// playersAmong returns those of some lines whom the story follows.
func playersAmong(m view.Match, lines []view.Line) []story.Player {
	return slices.DeleteFunc(slices.Clone(m.Story.Players.Items), func(p story.Player) bool {
		return !slices.ContainsFunc(lines, func(line view.Line) bool { return line.Place == p.Who })
	})
}

// weaponsInBrief goes beside a player's name, above their weapons.
func weaponsInBrief(weapons model.Weapons, bestStreak int) string {
	if len(weapons) == 0 {
		return "fired no shot"
	}
	return "mostly " + weapons.ByDamage()[0].Name() + " · best streak " + format.Count(bestStreak)
}
