// Package matchcsv reads and writes matches as CSV, with a row for each player. docs/import.md has the format.
package matchcsv

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/sauerworld/sauerworld/internal/model"
)

// The limits of a file.
const (
	MaxBytes   = 1 << 30
	MaxRows    = 10_000_000
	MaxMatches = 2_000_000
	// MaxNames bounds the different names of players, and also those of maps, of teams and of guests.
	MaxNames = 200_000

	maxRowBytes = 1 << 20
	// maxText is the most characters of a team's name, a guest's nickname, or what tells a match or an event from others.
	maxText = 64
)

// File is the matches of a file, oldest first. It takes about 40 bytes for each row and each match.
type File struct {
	// Players has each player's name, as it is first spelled.
	Players []Player
	// Maps has each map's name. A caller may respell them.
	Maps []string
	// PlayerColumn is the name of the players' column, for messages.
	PlayerColumn string

	games []game
	// rows is in blocks, so that growing never copies it.
	rows          [][]row
	teams, guests []string
}

// Player is a name, and the line on which it first stands.
type Player struct {
	model.Name
	Line int
}

// game is what the rows of a match have in common.
type game struct {
	// at has the file's order of dates in dayFirst, once all rows are read.
	at   readings
	line int32
	// last is the number of the match's last row.
	last    int32
	mapName int32
	size    uint16
	mode    uint8
	// friendly is set if any row marks the match as unrated.
	friendly bool
}

type row struct {
	// before is the number of the match's row before this one. Numbers start at 1.
	before int32
	// who is a place in Players from 1, or one in guests from -1. team is one in teams from 1, or 0.
	who, team int32

	frags, deaths, damage, shotDamage, flags, teamScore int32
	hasFlags, hasTeamScore                              bool
	result                                              result
}

const rowsPerBlock = 4096

func (f *File) addRow(g *game, r row) {
	if len(f.rows) == 0 || len(f.rows[len(f.rows)-1]) == rowsPerBlock {
		f.rows = append(f.rows, make([]row, 0, rowsPerBlock))
	}
	block := &f.rows[len(f.rows)-1]
	r.before, g.last = g.last, int32((len(f.rows)-1)*rowsPerBlock+len(*block)+1)
	*block = append(*block, r)
	g.size++
}

// rowsOf yields a match's rows, the last one first.
func (f *File) rowsOf(g *game) iter.Seq[*row] {
	return func(yield func(*row) bool) {
		for number := g.last; number != 0; {
			r := &f.rows[(number-1)/rowsPerBlock][(number-1)%rowsPerBlock]
			if number = r.before; !yield(r) {
				return
			}
		}
	}
}

// Len returns the number of matches.
func (f *File) Len() int { return len(f.games) }

// Line returns the line of a match's first row.
func (f *File) Line(i int) int { return int(f.games[i].line) }

// Match returns a match as the file tells it, not yet in order of rank. Each AccountID is a place in
// Players, from 1, or 0 for a guest. Those who lost by forfeit have [model.Left].
func (f *File) Match(i int) *model.Match {
	m, _, _ := f.match(&f.games[i]) // Read has found no fault.
	return m
}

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
	if len(sides) < 2 && !g.friendly {
		return nil, colMatch, fmt.Errorf("this match has only one %s: are its other rows missing, or numbered otherwise?", sideName(m.Mode))
	}
	for i := range sides {
		if s := &sides[i]; !s.hasScore && !s.counts {
			return nil, colTeamScore, fmt.Errorf("the players' rows do not tell who won this game of %s, so team %s needs a score", m.Mode, quoted(s.Name))
		} else if !s.hasScore {
			s.Score = s.counted
		}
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
