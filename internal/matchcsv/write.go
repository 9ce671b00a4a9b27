package matchcsv

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/view"
)

// written are the columns that [Rows] fills.
var written = [...]column{
	colMatch, colTime, colMode, colMap, colPlayer, colGuest, colTeam, colTeamScore,
	colFrags, colDeaths, colDamage, colShotDamage, colFlags, colResult, colRated,
}

// noteMark starts a row that has only words for whoever opens the file.
const noteMark = "#"

// Header returns the start of a file. Its byte order mark tells spreadsheets that it is UTF-8.
func Header() []byte { return append([]byte("\uFEFF"), encode(columnNames)...) }

// Note returns a row that [Read] passes over.
func Note(text string) []byte {
	return encode([columnCount]string{colMatch: guard(noteMark + " " + text)})
}

// Rows returns a row for each player of a match, watchers apart. [Read] takes them again, and a
// spreadsheet takes no cell for a formula.
func Rows(m *view.Match) []byte {
	rows := make([][columnCount]string, 0, len(m.Lines))
	shared := [columnCount]string{
		colMatch: strconv.FormatInt(m.ID, 10), colTime: m.EndedAt.UTC().Format(time.RFC3339), colMode: m.Mode.String(),
		colMap: textCell(m.Map, model.HiddenText), colRated: "no",
	}
	// A match can be settled as a draw before its last points, which a file has no way to say.
	lateDraw := len(m.Sides) == 2 && m.Sides[0].Result == model.Draw && m.Sides[0].Score != m.Sides[1].Score
	if m.Unrated == model.Rated && !lateDraw {
		shared[colRated] = "yes"
	}
	for _, line := range m.Lines {
		cells := shared
		fillRow(&cells, m, line)
		// A scoreboard does not show a leaver's team, and a rated team game can have no row without one.
		if teamless := m.Mode.Teams() && cells[colTeam] == ""; !line.Watcher && (!teamless || m.Unrated != model.Rated) {
			rows = append(rows, cells)
		}
	}
	return encode(rows...)
}

func fillRow(cells *[columnCount]string, m *view.Match, line view.Line) {
	count := func(c column, n int) { cells[c] = strconv.Itoa(inRange(c, n)) }
	switch {
	case line.Gone:
		cells[colGuest] = model.Erased
	case line.AccountID == 0:
		cells[colGuest] = textCell(line.Name, line.StandIn())
	default:
		cells[colPlayer] = guard(line.Name)
	}
	if at := slices.IndexFunc(m.Teams, func(t model.Team) bool { return t.Name == line.Team }); at >= 0 {
		cells[colTeam] = textCell(line.Team, "unnamed")
		count(colTeamScore, m.Teams[at].Score)
	}
	count(colFrags, line.Frags)
	count(colDeaths, line.Deaths)
	count(colFlags, line.Flags)
	if m.KnowsDamage(line) {
		count(colDamage, line.Damage)
		count(colShotDamage, line.ShotDamage)
	}
	if cells[colResult] = line.Result.String(); line.Forfeit {
		cells[colResult] = "forfeit"
	}
}

// inRange returns the nearest number that a column may hold. A server may put any on its scoreboard.
func inRange(c column, n int) int { return int(min(max(int64(n), ranges[c].least), ranges[c].most)) }

// AsWritten returns a score with the frags and deaths that [Rows] gives it.
func AsWritten(s model.Score) model.Score {
	s.Frags, s.Deaths = inRange(colFrags, s.Frags), inRange(colDeaths, s.Deaths)
	return s
}

// textCell returns the cell for someone's text, or for a stand-in if that is blank.
func textCell(text, standIn string) string {
	return guard(cmp.Or(strings.Join(strings.FieldsFunc(clean(text), unicode.IsControl), " "), standIn))
}

func encode(rows ...[columnCount]string) []byte {
	var text bytes.Buffer
	table := csv.NewWriter(&text)
	for _, row := range rows {
		var cells [len(written)]string
		for at, c := range written {
			cells[at] = row[c]
		}
		_ = table.Write(cells[:]) // A buffer cannot fail.
	}
	table.Flush()
	return text.Bytes()
}
