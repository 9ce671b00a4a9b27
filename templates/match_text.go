package templates

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/sauerworld/sauerworld/internal/cube"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/view"
	"github.com/sauerworld/sauerworld/templates/format"
)

// maxNamed is the most players that a summary names.
const maxNamed = 8

// Headline gives a match's result in a few words, for its title and its entry in a feed.
func Headline(m view.Match) string { return outcome(m) + voidMark(m) }

func voidMark(m view.Match) string { return pick(m.Void, " (void)", "") }

func outcome(m view.Match) string {
	switch sides := m.Sides; {
	case len(sides) == 0:
		return capital(Setting(m)) + ", " + format.Plural(len(m.Lines), "player", "players")
	case len(sides) == 2:
		return twoSidedHeadline(m, sides[0], sides[1])
	case sides[0].Result == model.Win:
		return fmt.Sprintf("%s wins with %s", sideName(m, sides[0]), scoreInWords(m, sides[0]))
	case sides[0].Result == model.Draw:
		return fmt.Sprintf("%s shares first place with %s", sideName(m, sides[0]), scoreInWords(m, sides[0]))
	default:
		return fmt.Sprintf("%s finishes with %s", sideName(m, sides[0]), scoreInWords(m, sides[0]))
	}
}

func twoSidedHeadline(m view.Match, a, b view.Side) string {
	if b.Result == model.Win {
		a, b = b, a
	}
	first, second, score := sideName(m, a), sideName(m, b), scoreLineOf(a, b)
	switch {
	case a.Result == model.Win && a.Outright:
		return fmt.Sprintf("%s beats %s by taking all bases", first, second)
	case a.Result == model.Win && !m.Mode.Teams() && b.Lines[0].Presence != model.Playing:
		return fmt.Sprintf("%s beats %s, who left at %s", first, second, score)
	case a.Result == model.Win && b.Forfeited():
		return fmt.Sprintf("%s beats %s by forfeit, at %s", first, second, score)
	case a.Result == model.Win:
		return fmt.Sprintf("%s beats %s %s", first, second, score)
	case a.Result == model.Draw:
		return fmt.Sprintf("%s and %s draw %s", first, second, score)
	}
	return fmt.Sprintf("%s against %s, %s", first, second, score)
}

// teamScore writes a team's score as the game does.
func teamScore(team model.Team) string { return pick(team.Outright(), "Win", format.Count(team.Score)) }

func sideScore(side view.Side) string { return pick(side.Outright, "Win", format.Count(side.Score)) }

func scoreLineOf(left, right view.Side) string { return sideScore(left) + " : " + sideScore(right) }

func scoreInWords(m view.Match, side view.Side) string {
	if side.Outright {
		return "all bases"
	}
	if m.Mode.Teams() {
		return "a score of " + format.Count(side.Score)
	}
	return format.Plural(side.Score, "frag", "frags")
}

// lineUp goes before the mode of a game between two teams, as in "4v4 insta ctf".
func lineUp(m view.Match) string {
	if !m.Mode.Teams() || len(m.Sides) != 2 {
		return ""
	}
	a, b := len(m.Sides[0].Lines), len(m.Sides[1].Lines)
	return fmt.Sprintf("%dv%d ", max(a, b), min(a, b))
}

// Setting says what was played, and where.
func Setting(m view.Match) string { return m.Mode.String() + " on " + cmp.Or(m.Map, "a new map") }

// Summary describes a match in a sentence or three, for link previews and feeds.
func Summary(m view.Match) string {
	var players []string
	for _, line := range m.Lines[:min(len(m.Lines), maxNamed)] {
		player := line.MarkedName() + " " + format.Count(line.Frags) + "/" + format.Count(line.Deaths)
		if f := line.Forecast; f != nil && m.Unrated == model.Rated {
			player += " (" + format.Rating(f.After) + ", " + format.Signed(gain(f)) + ")"
		}
		players = append(players, player)
	}
	if rest := len(m.Lines) - maxNamed; rest > 0 {
		players = append(players, format.Count(rest)+" more")
	}
	return strings.Join(strings.Fields(fmt.Sprintf("%s%s, %s. Frags/deaths: %s. %s %s",
		capital(Setting(m)), pick(m.Imported(), ", imported", " at "+serverOf(m)), playedAt(m, " UTC"), format.List(players), decidedBy(m), m.Unrated.Sentence())), " ")
}

// decidedBy returns a sentence on the incident that settled a match, or "".
func decidedBy(m view.Match) string {
	if at := slices.IndexFunc(m.Incidents, func(i view.Incident) bool { return i.Decisive }); at >= 0 {
		return "What decided it: " + m.Incidents[at].Text + "."
	}
	return ""
}

// playedAt writes when a match ended, and after a time of day its zone. A file may have given only a day.
func playedAt(m view.Match, zone string) string {
	if m.Imported() && m.EndedAt.Unix()%model.SecondsPerDay == 0 {
		return format.Date(m.EndedAt)
	}
	return format.DateTime(m.EndedAt) + zone
}

func serverOf(m view.Match) string {
	return cmp.Or(strings.TrimSpace(cube.StripColours(m.ServerName)), "server "+format.ID(m.ServerID))
}

func sideName(m view.Match, side view.Side) string {
	switch {
	case side.ClanTag != "":
		return side.ClanTag
	case m.Mode.Teams():
		return "Team " + side.Name
	}
	return side.Lines[0].MarkedName()
}

// gain is exact, because the ratings on both sides of it are stored rounded.
func gain(f *model.Forecast) int { return int(f.After - f.Before) }

// sideForecast prefers the clans' ratings in a clan match.
func sideForecast(side view.Side) *model.Forecast { return cmp.Or(side.ClanForecast, side.Forecast) }

// offSides returns those of a team game who ended it on no team.
func offSides(m view.Match) []view.Line {
	onSide := make([]bool, len(m.Lines))
	for _, side := range m.Sides {
		for _, line := range side.Lines {
			onSide[line.Place] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(m.Lines), func(line view.Line) bool { return onSide[line.Place] })
}

// duellists returns the two accounts of a match that had no one else in it.
func duellists(m view.Match) (a, b string, ok bool) {
	var names []string
	for _, side := range m.Sides {
		for _, line := range side.Lines {
			if m.Kind == view.Duel && line.AccountID != 0 {
				names = append(names, line.Name)
			}
		}
	}
	if len(names) != 2 {
		return "", "", false
	}
	return names[0], names[1], true
}
