// Package matchcsv reads and writes matches as CSV, with a row for each player. docs/import.md has the format.
package matchcsv

import (
	"iter"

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
