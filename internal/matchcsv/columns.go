package matchcsv

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"io"
	"strings"
	"unicode"

	"github.com/sauerworld/sauerworld/internal/model"
)

// A column is one that has a meaning. A file may have any others.
type column uint8

const (
	colMatch column = iota
	colEvent
	colDate
	colTime
	colMode
	colMap
	colPlayer
	colFrags
	colDeaths
	colDamage
	colShotDamage
	// A row may end before the columns from here on, as one does that is typed by hand.
	colFlags
	colTeam
	colTeamScore
	colResult
	colRated
	colGuest

	columnCount
)

// columnNames are as they are written. Reading ignores all but their letters and digits.
var columnNames = [columnCount]string{
	"match", "event", "date", "time", "mode", "map", "player", "frags", "deaths", "damage", "shotdamage",
	"flags", "team", "teamscore", "result", "rated", "guest",
}

func columnNamed(name string) (column, bool) {
	if name = letters(name); name == "duel" {
		return colMatch, true
	}
	for c, known := range columnNames {
		if name == known {
			return column(c), true
		}
	}
	return 0, false
}

// letters returns only the letters and digits of a text, in lower case.
func letters(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, text)
}

// header is the line that names a file's columns.
type header struct {
	line, offset int
	separator    rune
	names        []string
	// at is where each column is, or -1. known counts those that are there.
	at    [columnCount]int
	known int
	// twice is the name of a column that the line has twice, or empty.
	twice string
}

// fewestKnown is how many known columns make a line a header, and not a title.
const fewestKnown = 3

// findHeader returns the line among a file's first that names the most columns. Titles and notes may stand above it.
func findHeader(start []byte) (best header) {
	const mostLines = 50
	line, offset := 0, 0
	for text := range bytes.Lines(start) {
		if line++; line > mostLines {
			break
		}
		for _, separator := range ",;\t|" {
			names, _ := newCSVReader(bytes.NewReader(text), separator).Read() // A line that is no CSV names nothing.
			if h := newHeader(names); h.known > best.known {
				best = h
				best.line, best.offset, best.separator = line, offset, separator
			}
		}
		offset += len(text)
	}
	return best
}

func newHeader(names []string) header {
	h := header{names: names}
	for c := range h.at {
		h.at[c] = -1
	}
	for i, name := range names {
		names[i] = clean(name)
		switch c, ok := columnNamed(names[i]); {
		case !ok:
		case h.has(c):
			h.twice = columnNames[c]
		default:
			h.at[c] = i
			h.known++
		}
	}
	if !h.has(colTime) {
		h.at[colTime], h.at[colDate] = h.at[colDate], -1
	}
	return h
}

func (h *header) has(c column) bool { return h.at[c] >= 0 }

// name returns a column's name as the file has it.
func (h *header) name(c column) string {
	if !h.has(c) {
		return columnNames[c]
	}
	return h.names[h.at[c]]
}

// check refuses a header that no match can be read under.
func (h *header) check() error {
	var missing []string
	for _, c := range [...]column{colMatch, colTime, colMode, colMap, colPlayer, colFrags} {
		if !h.has(c) {
			missing = append(missing, columnNames[c])
		}
	}
	switch {
	case len(missing) > 0:
		return fmt.Errorf("there is no column named %s", strings.Join(missing, ", nor "))
	case h.twice != "":
		return fmt.Errorf("two columns stand for %s: remove or rename one", h.twice)
	}
	return nil
}

// checkWidth refuses a row whose cells cannot be under the right columns.
func (h *header) checkWidth(cells []string) error {
	needed := 0
	for _, at := range h.at[:colFlags] {
		needed = max(needed, at+1)
	}
	if len(cells) < needed || len(cells) > len(h.names) && !blank(cells[len(h.names):]) {
		return fmt.Errorf("the row has %s and the header has %d", model.Plural(len(cells), "cell"), len(h.names))
	}
	return nil
}

func blank(cells []string) bool {
	for _, cell := range cells {
		if strings.TrimSpace(cell) != "" {
			return false
		}
	}
	return true
}

func newCSVReader(r io.Reader, separator rune) *csv.Reader {
	table := csv.NewReader(r)
	table.Comma, table.FieldsPerRecord, table.ReuseRecord = separator, -1, true
	table.TrimLeadingSpace = separator != '\t' // which would swallow empty cells
	return table
}
