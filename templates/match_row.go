package templates

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/view"
	"github.com/sauerworld/sauerworld/templates/format"
)

// subject is whom a list of matches is about: players, clans, or nobody. The list is from the
// point of view of the first of them, and names the others too.
type subject struct{ Player, SecondPlayer, ClanTag, SecondClan string }

func subjectOf(q view.MatchQuery) subject {
	return subject{q.Player, q.SecondPlayer, q.Clan, q.SecondClan}
}

// subjectName says whose results a query's list has. Outside its clan matches, a clan's are its members'.
func subjectName(q view.MatchQuery) string {
	return cmp.Or(q.Player, q.SecondPlayer, cmp.Or(q.Clan, q.SecondClan)+pick(q.Ladder == model.ClanLadder, "", "’s members"))
}

// parties returns those whom the subject names, in order.
func (s subject) parties() (parties []party) {
	for i, name := range [...]string{s.Player, s.SecondPlayer, s.ClanTag, s.SecondClan} {
		if name != "" {
			parties = append(parties, party{name, i >= 2})
		}
	}
	return parties
}

// A party is one player or clan of a subject.
type party struct {
	name   string
	isClan bool
}

func (p party) is(line view.Line) bool {
	// A guest may play under any account's name.
	return !line.Watcher && line.AccountID != 0 && strings.EqualFold(pick(p.isClan, line.ClanTag, line.Name), p.name)
}

func (p party) isSide(side view.Side) bool {
	return p.isClan && strings.EqualFold(side.ClanTag, p.name)
}

// side returns the index of the party's side, or -1. A clan's own side comes before one that has its member as a substitute.
func (p party) side(m view.Match) int {
	if at := slices.IndexFunc(m.Sides, p.isSide); at >= 0 {
		return at
	}
	return slices.IndexFunc(m.Sides, func(s view.Side) bool { return slices.ContainsFunc(s.Lines, p.is) })
}

// rowView is a match cut down to one line, with its subject on the left.
type rowView struct {
	Left, Right rowSide
	Score       string
	// Result and Forecast are the subject's. Forecast is nil if no rating changed.
	Result   model.Result
	Forecast *model.Forecast
}

// rowSide is the names that stand for a side.
type rowSide struct {
	// Named is the parties on the side, or else its best player. It is empty if ClanTag or Text stands for all.
	Named         []view.Line
	ClanTag, Text string
	// Team is the side's name in a team mode.
	Team string
	// Others counts those on the side whom neither Named nor ClanTag stands for.
	Others int
	// Rating is the side's before the match, and RatingOf says whose that is.
	Rating   *model.Forecast
	RatingOf string
	Won      bool
	// Mark says why the side, or the player named, lost whatever the score.
	Mark string
}

func newRowView(m view.Match, parties []party) rowView {
	row := rowView{Score: format.Dash}
	if len(parties) > 0 && !m.Void {
		row.Result, row.Forecast = outcomeFor(m, parties[0])
	}
	if len(m.Sides) == 0 {
		row.Left, row.Right.Text = newRowSide(m, view.Side{Lines: m.Lines}, parties), "teams unknown"
		return row
	}

	own, other := rowSides(m, parties)
	left := m.Sides[own]
	if row.Left = newRowSide(m, left, parties); len(m.Sides) == 1 {
		row.Score, row.Right.Text = sideScore(left), "no opponent"
		return row
	}
	row.Score, row.Right = scoreLineOf(left, m.Sides[other]), newRowSide(m, m.Sides[other], parties)
	if !m.Mode.Teams() {
		row.Right.Others = len(m.Sides) - 2
	}
	return row
}

// outcomeFor returns a party's result, and the change of its rating if there was one.
func outcomeFor(m view.Match, p party) (model.Result, *model.Forecast) {
	lines := m.Lines
	if at := p.side(m); at >= 0 {
		side := m.Sides[at]
		if p.isSide(side) {
			return side.Result, pick(m.ClansUnrated == model.Rated, side.ClanForecast, nil)
		}
		lines = side.Lines
	}
	at := slices.IndexFunc(lines, p.is)
	if at < 0 {
		return model.NoResult, nil
	}
	return lines[at].Result, pick(m.Unrated == model.Rated && !p.isClan, lines[at].Forecast, nil)
}

// rowSides picks the first party's side, and against it another party's or else the best other.
func rowSides(m view.Match, parties []party) (own, other int) {
	if len(parties) > 0 {
		own = max(parties[0].side(m), 0)
	}
	for _, p := range parties {
		if at := p.side(m); at >= 0 && at != own {
			return own, at
		}
	}
	return own, pick(own == 0, 1, 0)
}

func newRowSide(m view.Match, side view.Side, parties []party) rowSide {
	row := rowSide{ClanTag: side.ClanTag, Team: pick(m.Mode.Teams(), side.Name, ""), Won: side.Result == model.Win && !m.Void}
	for _, p := range parties {
		at := slices.IndexFunc(side.Lines, p.is)
		if at >= 0 && (!p.isClan || side.ClanTag == "") && !slices.ContainsFunc(row.Named, p.is) {
			row.Named = append(row.Named, side.Lines[at])
		}
	}
	if len(side.Lines) == 1 || len(row.Named) == 1 {
		row.Mark = lossMark(pick(len(row.Named) == 1, row.Named, side.Lines)[0])
	}
	if row.Mark == "" && side.Forfeited() {
		row.Mark = "forfeit"
	}

	// Beside a player's change stand the players' ratings, on both sides.
	row.Rating, row.RatingOf = side.Forecast, pick(len(side.Lines) > 1, "The team’s mean rating", "Rating")
	if side.ClanTag != "" {
		if len(parties) == 0 || parties[0].isClan {
			row.Rating, row.RatingOf = side.ClanForecast, "The clan’s rating"
		}
		return row
	}
	switch {
	case len(side.Lines) == 0:
		row.Text = "team " + side.Name
	case len(row.Named) == 0:
		row.Named = side.Lines[:1]
	}
	row.Others = len(side.Lines) - len(row.Named)
	return row
}

// lossMark says why a player lost whatever the score, or returns "".
func lossMark(line view.Line) string {
	switch {
	case line.Result != model.Loss:
		return ""
	case line.Presence != model.Playing:
		return "left"
	}
	return pick(line.Forfeit, "forfeit", "")
}

// words names a side in a sentence.
func (s rowSide) words() string {
	names := make([]string, len(s.Named))
	for i, line := range s.Named {
		names[i] = line.MarkedName()
	}
	team := cmp.Or(s.ClanTag, pick(s.Team != "", "Team "+s.Team, ""))
	notes := slices.DeleteFunc([]string{team, s.Mark}, func(note string) bool { return note == "" })
	if len(names) == 0 {
		names, notes = []string{cmp.Or(team, s.Text)}, notes[min(len(team), 1):]
	}
	if len(notes) == 0 {
		return format.List(names)
	}
	return format.List(names) + " (" + strings.Join(notes, ", ") + ")"
}

// HeadlineFor is [Headline] from the point of view of whom a query is about. A duel's names both already.
func HeadlineFor(m view.Match, q view.MatchQuery) string {
	if !q.HasSubject() || m.Kind == view.Duel && !m.Mode.Teams() {
		return Headline(m)
	}
	row := newRowView(m, subjectOf(q).parties())
	if len(m.Sides) < 2 {
		return row.Left.words() + " in " + Setting(m) + voidMark(m)
	}
	result := [...]string{model.NoResult: "", model.Win: "Win for ", model.Draw: "Draw for ", model.Loss: "Loss for "}[row.Result]
	against := row.Right.words()
	if !m.Mode.Teams() && row.Right.Others > 0 {
		against += " and " + format.Count(row.Right.Others) + " more"
	}
	return fmt.Sprintf("%s%s against %s, %s%s", result, row.Left.words(), against, row.Score, voidMark(m))
}
