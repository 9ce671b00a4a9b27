package matchcsv

import (
	"cmp"
	"encoding/csv"
	"io"
	"slices"
	"strconv"
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/view"
)

// written are the columns that a [Writer] fills.
var written = [...]column{
	colMatch, colTime, colMode, colMap, colPlayer, colGuest, colTeam, colTeamScore,
	colFrags, colDeaths, colDamage, colShotDamage, colFlags, colResult, colRated,
}

// A Writer writes matches so that [Read] takes them again, and a spreadsheet takes no cell for a formula.
type Writer struct {
	table *csv.Writer
	rows  int
}

// NewWriter starts a file with its header. The byte order mark tells spreadsheets that it is UTF-8.
func NewWriter(w io.Writer) *Writer {
	names := columnNames
	names[written[0]] = "\uFEFF" + names[written[0]]
	out := &Writer{table: csv.NewWriter(w)}
	out.write(&names)
	return out
}

// Add writes a row for each player of a match. Watchers are left out.
func (w *Writer) Add(m *view.Match) {
	for _, line := range m.Lines {
		if line.Watcher {
			continue
		}
		cells := [columnCount]string{
			colMatch: strconv.FormatInt(m.ID, 10), colTime: m.EndedAt.UTC().Format(time.RFC3339), colMode: m.Mode.String(), colMap: guard(m.Map),
			colFrags: strconv.Itoa(line.Frags), colDeaths: strconv.Itoa(line.Deaths), colFlags: strconv.Itoa(line.Flags),
			colResult: line.Result.String(), colRated: "no",
		}
		switch {
		case line.Gone:
			cells[colGuest] = model.Erased
		case line.AccountID == 0:
			cells[colGuest] = guard(cmp.Or(clean(line.Name), line.StandIn()))
		default:
			cells[colPlayer] = guard(line.Name)
		}
		if at := slices.IndexFunc(m.Teams, func(t model.Team) bool { return t.Name == line.Team }); at >= 0 {
			cells[colTeam], cells[colTeamScore] = guard(line.Team), strconv.Itoa(m.Teams[at].Score)
		}
		if m.KnowsDamage(line) {
			cells[colDamage], cells[colShotDamage] = strconv.Itoa(line.Damage), strconv.Itoa(line.ShotDamage)
		}
		if line.Forfeit {
			cells[colResult] = "forfeit"
		}
		if m.Unrated == model.Rated {
			cells[colRated] = "yes"
		}
		w.write(&cells)
		w.rows++
	}
}

func (w *Writer) write(cells *[columnCount]string) {
	var record [len(written)]string
	for i, c := range written {
		record[i] = cells[c]
	}
	_ = w.table.Write(record[:]) // Flush returns the first error.
}

// Rows returns the number of rows so far, the header apart.
func (w *Writer) Rows() int { return w.rows }

// Flush ends the file, and returns any error in writing it.
func (w *Writer) Flush() error {
	w.table.Flush()
	return w.table.Error()
}
