package wire

import (
	"errors"
	"iter"
)

// Reasons for refusing a report or a row, fit for a failstats line.
var (
	ErrBadMode  = errors.New("the mode is not a number")
	ErrNoMap    = errors.New("the report names no map")
	ErrNoName   = errors.New("the row has no name")
	ErrBadScore = errors.New("a row needs five whole numbers: frags, deaths, damage, shot damage and flags")
)

// Game is the head of a stats line. Whether the mode exists is not checked.
type Game struct {
	Mode int
	Map  string
}

// Score is one player's numbers. Each fits 32 bits and may be negative.
type Score struct{ Frags, Deaths, Damage, ShotDamage, Flags int }

// Row is one player's part of a stats line.
type Row struct {
	// ID is the request id under which Name was confirmed.
	ID   uint32
	Name string
	Score
}

// ParseStats reads the rest of a stats line. The rows can be read even if the
// head is bad, so that each can be refused with err as the reason.
//
// A row's error spoils only that row. Its ID is good unless the error is
// [ErrBadID].
func ParseStats(rest string) (game Game, rows iter.Seq2[Row, error], err error) {
	head := words(rest)
	mode, ok := head.number()
	game = Game{mode, head.next()}
	switch {
	case !ok:
		err = ErrBadMode
	case game.Map == "":
		err = ErrNoMap
	}
	return game, func(yield func(Row, error) bool) {
		for w := head; w.more(); {
			if !yield(w.row()) {
				return
			}
		}
	}, err
}

// row always takes seven words, so that the next row starts in the right place.
func (w *words) row() (Row, error) {
	id, err := w.id()
	row := Row{ID: id, Name: w.next()}
	if err == nil && row.Name == "" {
		err = ErrNoName
	}
	for _, field := range [...]*int{&row.Frags, &row.Deaths, &row.Damage, &row.ShotDamage, &row.Flags} {
		var ok bool
		if *field, ok = w.number(); !ok && err == nil {
			err = ErrBadScore
		}
	}
	return row, err
}

// AppendStats appends the report of a game.
func AppendStats(dst []byte, game Game, rows ...Row) []byte {
	dst = appendWord(appendNumber(begin(dst, Stats), game.Mode), game.Map)
	for _, r := range rows {
		dst = appendWord(appendNumber(dst, r.ID), r.Name)
		for _, n := range [...]int{r.Frags, r.Deaths, r.Damage, r.ShotDamage, r.Flags} {
			dst = appendNumber(dst, n)
		}
	}
	return end(dst)
}

// AppendSuccStats appends the promise that a row is stored.
func AppendSuccStats(dst []byte, id uint32) []byte {
	return end(appendNumber(begin(dst, SuccStats), id))
}

// AppendFailStats appends the refusal of a row. Servers show the reason to the
// player.
func AppendFailStats(dst []byte, id uint32, reason string) []byte {
	return endWith(appendNumber(begin(dst, FailStats), id), reason)
}
