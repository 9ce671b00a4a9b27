package summary

import (
	"iter"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/packed"
)

// game is what notes share of one match.
type game struct {
	id, endedAt, receivedAt int64
	mapID, serverID         int32
	mode                    model.Mode
	ladder                  model.Ladder
}

func (g *game) day() model.Day { return model.Day(g.endedAt / model.SecondsPerDay) }

// note is one competitor's part in one counted match.
type note struct {
	// game is an index of the builder's games, and id the competitor's.
	game int
	id   int64
	// result and totals are blank for a clan that had members in the match, but was not one of its sides.
	result model.Result
	totals model.Totals
	// forecast has no ID and no WinChance, and is set only if rated is.
	rated    bool
	forecast model.Forecast

	// opponent is set in a duel and for a clan. Its rating is set if this is a rated win over a
	// settled one, and its totals in the duellist's note that has the lower id.
	opponent       int64
	beatSettled    bool
	opponentRating int32
	opponentTotals model.Totals

	// recorded is set for a player in a match that has a record, and only then are the others.
	recorded bool
	seconds  int64
	weapons  model.Weapons
}

// fields moves a note that follows one for lastGame, in a group whose lowest id is firstID.
func (n *note) fields(c *packed.Codec, lastGame int, firstID int64) {
	opposed := n.opponent != 0
	c.Bools(&n.rated, &n.forecast.SettledAfter, &opposed, &n.beatSettled, &n.recorded)
	packed.Near(c, &n.game, lastGame)
	packed.Near(c, &n.id, firstID)
	packed.Int(c, &n.result)
	totalsFields(c, &n.totals)
	if n.rated {
		packed.Int(c, &n.forecast.Before)
		packed.Near(c, &n.forecast.After, n.forecast.Before)
		packed.Int(c, &n.forecast.Deviation)
	}
	if opposed {
		packed.Int(c, &n.opponent)
		packed.Int(c, &n.opponentRating)
		totalsFields(c, &n.opponentTotals)
	}
	if n.recorded {
		packed.Int(c, &n.seconds)
		WeaponsFields(c, &n.weapons)
	}
}

const (
	// groupSize is the number of consecutive ids whose notes are kept, and later summed up, together.
	// Their careers fit a processor's cache.
	groupSize = 32
	// pageSize is what a group's notes grow by, so that they never have to be copied.
	pageSize = 8 << 10
	// noteRoom is more than any note takes.
	noteRoom = 400
)

// group is the notes of groupSize players or clans, packed, in the order of their matches.
type group struct {
	first    model.Competitor
	pages    [][]byte
	lastGame int
	// writer is room for what would otherwise be allocated for each note.
	writer packed.Codec
}

func (g *group) add(n *note) {
	switch count := len(g.pages); {
	case count == 0:
		g.pages = [][]byte{nil} // A single report needs far less than a page.
	case len(g.pages[count-1]) > pageSize-noteRoom:
		g.pages = append(g.pages, make([]byte, 0, pageSize))
	}
	page := &g.pages[len(g.pages)-1]
	g.writer = *packed.Writer(*page)
	n.fields(&g.writer, g.lastGame, g.first.ID)
	*page, g.lastGame = g.writer.Bytes(), n.game
}

// notes yields each note, which is valid only until the next.
func (g *group) notes() iter.Seq[*note] {
	return func(yield func(*note) bool) {
		var n note
		for _, page := range g.pages {
			for c := packed.Reader(page); len(c.Bytes()) > 0; {
				lastGame := n.game
				n = note{weapons: n.weapons[:0]}
				if n.fields(c, lastGame, g.first.ID); !yield(&n) {
					return
				}
			}
		}
	}
}
