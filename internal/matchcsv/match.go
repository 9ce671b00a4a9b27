package matchcsv

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/sauerworld/sauerworld/internal/model"
)

// side is a team, or one player outside team modes.
type side struct {
	model.Team
	// counted is the sum of what the players scored for the side, if their rows tell.
	counted          int
	hasScore, counts bool
	result           result
}

// match also returns what is wrong with a match as a whole, and the column that it would be mended in.
func (f *File) match(g *game) (*model.Match, column, error) {
	at := model.UnixTime(g.at.dayFirst)
	m := &model.Match{
		EndedAt: at, ReceivedAt: at, Mode: model.Mode(g.mode), Map: f.Maps[g.mapName], Friendly: g.friendly,
		Players: make([]model.Participant, g.size),
	}
	sides, sideOf := make([]side, 0, 2), make([]int, g.size)
	i := int(g.size)
	for r := range f.rowsOf(g) {
		i--
		m.Players[i] = f.participant(r)
		if sides, sideOf[i] = addToSide(sides, m.Mode, &m.Players[i], r); sideOf[i] < 0 && !g.friendly {
			return nil, colTeam, fmt.Errorf("%s is played in teams, so each row of this match needs one", m.Mode)
		}
	}
	if c, err := scoreSides(sides, m); err != nil {
		return nil, c, err
	}
	for i, s := range sideOf {
		if s >= 0 && gaveUp(sides, s) {
			m.Players[i].Presence = model.Left
		}
	}
	if m.Mode.Teams() {
		for _, s := range slices.Backward(sides) {
			m.Teams = append(m.Teams, s.Team)
		}
	}
	return m, 0, nil
}

// scoreSides gives each side its score, or returns what is wrong with them, and in which column.
func scoreSides(sides []side, m *model.Match) (column, error) {
	if len(sides) < 2 && !m.Friendly {
		return colMatch, fmt.Errorf("this match has only one %s: its other rows are missing, or numbered otherwise", sideName(m.Mode))
	}
	for i := range sides {
		switch s := &sides[i]; {
		case s.hasScore:
		case s.counts:
			s.Score = s.counted
		default:
			return colTeamScore, fmt.Errorf("the players' rows do not tell who won this game of %s, so team %s needs a score", m.Mode, quoted(s.Name))
		}
	}
	if len(sides) == 2 && sides[0].Score != sides[1].Score && (sides[0].result == drew || sides[1].result == drew) && !m.Friendly {
		return colResult, errors.New("this match is marked as a draw, but its scores differ")
	}
	return 0, nil
}

func sideName(mode model.Mode) string {
	if mode.Teams() {
		return "team"
	}
	return "player"
}

func (f *File) participant(r *row) model.Participant {
	p := model.Participant{Score: model.Score{
		Frags: int(r.frags), Deaths: int(r.deaths), Damage: int(r.damage), ShotDamage: int(r.shotDamage), Flags: int(r.flags),
	}}
	if r.shotDamage > 0 {
		p.Accuracy = p.Percent()
	}
	if r.who > 0 {
		p.AccountID = int64(r.who)
	} else {
		p.Nick = f.guests[-r.who-1]
	}
	if r.team != 0 {
		p.Team = f.teams[r.team-1]
	}
	return p
}

// addToSide adds a player's row to their side, and returns its place, or -1 for a player who lacks a team.
func addToSide(sides []side, mode model.Mode, p *model.Participant, r *row) ([]side, int) {
	if !mode.Teams() {
		return append(sides, side{counted: p.Frags, counts: true, result: r.result}), len(sides)
	}
	if p.Team == "" {
		return sides, -1
	}
	at := slices.IndexFunc(sides, func(s side) bool { return s.Name == p.Team })
	if at < 0 {
		at, sides = len(sides), append(sides, side{Team: model.Team{Name: p.Team}})
	}
	s := &sides[at]
	switch {
	case mode.FlagName() != "":
		s.counted, s.counts = s.counted+p.Flags, s.counts || r.hasFlags
	case !strings.HasSuffix(mode.String(), "capture"): // whose points come from holding bases
		s.counted, s.counts = s.counted+p.Frags, true
	}
	if r.hasTeamScore {
		s.Score, s.hasScore = int(r.teamScore), true
	}
	// One player may forfeit while their team plays on, so the team has the best result of any.
	if s.result == unsaid || r.result != unsaid && r.result < s.result {
		s.result = r.result
	}
	return sides, at
}

// gaveUp reports whether the file gives a side a forfeit, or a loss that the score does not explain.
func gaveUp(sides []side, at int) bool {
	own := sides[at]
	beaten := own.result == lost || own.result == unsaid && slices.ContainsFunc(sides, func(s side) bool { return s.result == won })
	return own.result == forfeited || beaten && !slices.ContainsFunc(sides, func(s side) bool { return s.Score > own.Score && s.result != forfeited })
}
