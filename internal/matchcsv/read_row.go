package matchcsv

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/sauerworld/sauerworld/internal/account"
	"github.com/sauerworld/sauerworld/internal/badlines"
	"github.com/sauerworld/sauerworld/internal/model"
)

// A reader makes a [File] of rows.
type reader struct {
	Options
	header header
	file   *File

	// line and cells are the row at hand.
	line  int
	cells []string

	bad badlines.List
	// tooLarge ends the reading.
	tooLarge error
	dates    dateEvidence
	// lastTime is the last time read, which the next rows are likely to repeat.
	lastTime struct {
		cell string
		at   readings
	}
	// games is by event and match, and players by folded name. Both hold places in the file's lists.
	games, players      map[string]int32
	maps, teams, guests texts
}

func newReader(h header, options Options) *reader {
	return &reader{
		Options: options, header: h, file: &File{PlayerColumn: h.name(colPlayer)},
		games: map[string]int32{}, players: map[string]int32{},
		maps: texts{key: MapKey, most: model.MaxMapName}, teams: texts{key: strings.ToLower, most: maxText}, guests: texts{key: strings.Clone, most: maxText},
	}
}

func (rd *reader) cell(c column) string {
	if at := rd.header.at[c]; at >= 0 && at < len(rd.cells) {
		return clean(rd.cells[at])
	}
	return ""
}

// fault notes what is wrong with a cell of the row at hand, unless err is nil.
func (rd *reader) fault(c column, err error) { rd.bad.AddCell(rd.line, rd.header.name(c), err) }

func (rd *reader) addRow() {
	if blank(rd.cells) || rd.isNote() || rd.isHeader() {
		return
	}
	if err := rd.header.checkWidth(rd.cells); err != nil {
		rd.bad.Add(rd.line, err)
		return
	}
	faults := rd.bad.Len()
	key, shared := rd.matchKey(), rd.readGame()
	r := rd.readRow(model.Mode(shared.mode))
	if rd.bad.Len() > faults {
		return
	}
	at, known := rd.games[key]
	if !known {
		if at = int32(len(rd.file.games)); at == MaxMatches {
			rd.tooLarge = fmt.Errorf("the file has over %d matches: split it", MaxMatches)
		}
		rd.games[key], rd.file.games = at, append(rd.file.games, shared)
	}
	g := &rd.file.games[at]
	if rd.checkFits(g, &shared, &r); rd.bad.Len() == faults {
		g.friendly = g.friendly || shared.friendly
		rd.file.addRow(g, r)
	}
}

func (rd *reader) isNote() bool {
	return strings.HasPrefix(rd.cells[0], noteMark) && blank(rd.cells[1:])
}

// isHeader reports whether the row is the header, which files that were joined have several times.
func (rd *reader) isHeader() bool {
	return strings.EqualFold(rd.cell(colFrags), rd.header.name(colFrags)) && letters(rd.cell(colPlayer)) == columnNames[colPlayer]
}

// matchKey is the same for the rows of one match. Each event may number its matches anew.
func (rd *reader) matchKey() string {
	label, event := rd.cell(colMatch), rd.cell(colEvent)
	rd.fault(colMatch, checkText(label, maxText))
	if len(event) > 4*maxText {
		event = event[:4*maxText]
	}
	return strings.ToLower(label + "\n" + event)
}

func (rd *reader) readGame() game {
	mode, err := parseMode(rd.cell(colMode), rd.header.separator)
	rd.fault(colMode, err)
	friendly, err := parseRated(rd.cell(colRated))
	rd.fault(colRated, err)
	return game{at: rd.readTime(), line: int32(rd.line), mode: uint8(mode), mapName: rd.readMap(), friendly: friendly}
}

func (rd *reader) readTime() readings {
	cell := rd.cell(colTime)
	if date := rd.cell(colDate); date != "" && (cell == "" || clockAlone.MatchString(cell)) {
		cell = strings.TrimSpace(date + " " + cell)
	}
	if cell != "" && cell == rd.lastTime.cell {
		return rd.lastTime.at
	}
	at, err := parseTime(cell, rd.header.separator, rd.Zone)
	if rd.fault(colTime, err); err == nil {
		rd.lastTime.cell, rd.lastTime.at = cell, at
		rd.dates.note(at, rd.line, cell)
	}
	return at
}

// MapKey is the same for the ways in which people type the name of one map.
func MapKey(name string) string { return strings.ToLower(strings.TrimRight(name, ". ")) }

// oneWord is a map's name whose capitals are surely the typist's.
var oneWord = regexp.MustCompile(`^[A-Za-z0-9]+$`)

// readMap prefers the spelling in lower case, since that is the game's.
func (rd *reader) readMap() int32 {
	name := unguard(rd.cell(colMap))
	key := MapKey(name)
	if name != key && oneWord.MatchString(name) {
		name = key
	}
	at := rd.readText(colMap, name, &rd.maps)
	if at >= 0 && name == key && rd.maps.all[at] != name {
		rd.maps.all[at] = strings.Clone(name)
	}
	return at
}

func (rd *reader) readRow(mode model.Mode) row {
	r := row{who: rd.readWho()}
	r.frags, _ = rd.readCount(colFrags)
	r.deaths, _ = rd.readCount(colDeaths)
	r.damage, _ = rd.readCount(colDamage)
	r.shotDamage, _ = rd.readCount(colShotDamage)
	r.flags, r.hasFlags = rd.readCount(colFlags)
	if team := unguard(rd.cell(colTeam)); team != "" && mode.Teams() {
		r.team = rd.readText(colTeam, team, &rd.teams) + 1
		r.teamScore, r.hasTeamScore = rd.readCount(colTeamScore)
	}
	var err error
	r.result, err = parseResult(rd.cell(colResult))
	rd.fault(colResult, err)
	return r
}

// ranges is what the columns of numbers may hold.
var ranges = [columnCount]struct{ least, most int64 }{
	colFrags: {-model.MaxCount, model.MaxCount}, colDeaths: {0, model.MaxCount}, colFlags: {0, model.MaxCount},
	colDamage: {0, model.MaxDamage}, colShotDamage: {0, model.MaxDamage}, colTeamScore: {-model.MaxDamage, model.MaxDamage},
}

// readCount also reports whether the cell has a number, as only that of frags must.
func (rd *reader) readCount(c column) (int32, bool) {
	cell := rd.cell(c)
	if cell == "" && c != colFrags {
		return 0, false
	}
	n, err := wholeNumber(cell, rd.header.separator)
	if r := ranges[c]; err == nil && (n < r.least || n > r.most) {
		err = fmt.Errorf("%d is not from %d to %d", n, r.least, r.most)
	}
	rd.fault(c, err)
	return int32(n), true
}

// readWho returns what [row] has in who.
func (rd *reader) readWho() int32 {
	text := unguard(rd.cell(colPlayer))
	if text == "" {
		if guest := unguard(rd.cell(colGuest)); guest != "" {
			return -rd.readText(colGuest, guest, &rd.guests) - 1
		}
		rd.fault(colPlayer, errEmpty)
		return 0
	}
	if who, known := rd.players[model.FoldName(text)]; known {
		return who
	}
	name, err := account.ParseName(strings.Clone(text))
	if err != nil {
		rd.fault(colPlayer, fmt.Errorf("%s cannot be an account: %w", quoted(text), err))
		return 0
	}
	if rd.file.Players = append(rd.file.Players, Player{name, rd.line}); len(rd.file.Players) > MaxNames {
		rd.tooLarge = fmt.Errorf("the file has over %d players: split it", MaxNames)
	}
	rd.players[name.Key] = int32(len(rd.file.Players))
	return int32(len(rd.file.Players))
}

// texts numbers the different texts of a column, each of at most so many characters.
type texts struct {
	key    func(string) string
	most   int
	all    []string
	places map[string]int32
}

// readText returns the place of a cell's text, or -1 if it is at fault.
func (rd *reader) readText(c column, text string, t *texts) int32 {
	if err := checkText(text, t.most); err != nil {
		rd.fault(c, err)
		return -1
	}
	at, known := t.places[t.key(text)]
	if known {
		return at
	}
	if at = int32(len(t.all)); at == 0 {
		t.places = map[string]int32{}
	} else if at == MaxNames {
		rd.tooLarge = fmt.Errorf("column %s has over %d different texts: split the file", rd.header.name(c), MaxNames)
	}
	text = strings.Clone(text) // or it would keep its whole row in memory
	t.places[t.key(text)], t.all = at, append(t.all, text)
	return at
}

// checkFits notes where a row is at odds with the earlier rows of its match.
func (rd *reader) checkFits(g, shared *game, r *row) {
	differs := func(c column) {
		rd.fault(c, fmt.Errorf("this differs from line %d, which is of the same match: if it is another game, give it a number of its own", g.line))
	}
	switch {
	case g.at.dayFirst != shared.at.dayFirst && g.at.monthFirst != shared.at.monthFirst:
		differs(colTime)
	case g.mode != shared.mode:
		differs(colMode)
	case g.mapName != shared.mapName:
		differs(colMap)
	case g.size == model.MaxReportRows:
		rd.fault(colMatch, fmt.Errorf("a match has at most %d rows", model.MaxReportRows))
	default:
		for earlier := range rd.file.rowsOf(g) {
			if r.who > 0 && earlier.who == r.who {
				rd.fault(colPlayer, fmt.Errorf("%s has a row already in the match of line %d", rd.file.Players[r.who-1].Display, g.line))
				return
			}
			if r.hasTeamScore && earlier.hasTeamScore && earlier.team == r.team && earlier.teamScore != r.teamScore && !shared.friendly {
				rd.fault(colTeamScore, errors.New("an earlier row gives this team another score"))
				return
			}
		}
	}
}
