package matchcsv

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"golang.org/x/text/encoding/unicode"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/testenv"
)

var today = Options{Now: time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)}

// describe spells a file's matches, a line each.
func describe(f *File) string {
	var text strings.Builder
	for i := range f.Len() {
		m := f.Match(i)
		var rows []string
		for _, p := range m.Players {
			name := "guest " + p.Nick
			if p.AccountID != 0 {
				name = f.Players[p.AccountID-1].Key
			}
			if p.Presence == model.Left {
				name += " (gave up)"
			}
			rows = append(rows, fmt.Sprint(name, " ", p.Score))
		}
		slices.Sort(rows)
		fmt.Fprintf(&text, "%s %s %s %v: %s\n", m.EndedAt.Format(time.DateTime), m.Mode, m.Map, m.Teams, strings.Join(rows, ", "))
	}
	return text.String()
}

func read(text string, options Options) string {
	f, err := Read(strings.NewReader(text), options)
	if err != nil {
		return "error: " + err.Error()
	}
	return describe(f)
}

const (
	cleanHeader = "duel,event,time,mode,map,player,frags,deaths,damage,shotdamage\n"
	cleanRows   = "1,1,1700000000,5,memento,ann,60,55,14044,52000\n1,1,1700000000,5,memento,bob,51,64,11828,56330\n" +
		"2,1,1700003600,3,ot,bob,-1,30,100,9000\n2,1,1700003600,3,ot,cat,29,0,2900,6000\n"
	cleanFile = cleanHeader + cleanRows
)

func savedFiles() map[string]string {
	edit := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(cleanFile) }
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(edit(",", "\t", "\n", "\r\n"))
	rows := slices.Collect(strings.Lines(cleanRows))
	return map[string]string{
		"clean":               cleanFile,
		"BOM and CRLF":        "\uFEFF" + edit("\n", "\r\n"),
		"CR":                  edit("\n", "\r"),
		"UTF-16 with tabs":    utf16,
		"German":              "sep=;\n" + edit(",14044,52000", ";14.044;52.000", ",60,", ";60,00;", ",", ";"),
		"grouped":             edit("14044", `"14,044"`, "52000", `"52,000"`, "11828", "11\u00a0828", ",60,", ",60.0,", ",29,", ",2.9E+01,", "-1", "−1"),
		"title rows":          "Cup results, \"final\"\nmap,ot\n,,,\n" + cleanFile,
		"empty rows":          edit("\n", "\n,,,,,,,,,\n  \n\n") + "# a note,,,\n",
		"other case":          edit("duel", "Match", "shotdamage", "Shot Damage", "player", "PLAYER", "0,5,memento,bob", "0,5,MEMENTO,bob", "ot,bob", "Ot,Bob"),
		"modes by name":       edit(",5,m", ",Effic,m", ",3,ot", ",instagib,ot"),
		"spaces and quotes":   edit(",ann,", `, "ann",`, ",", " , "),
		"an unknown column":   edit("shotdamage\n", "shotdamage,notes,\n", "52000\n", "52000,\"a, \"\"b\"\"\nc\",\n"),
		"sorted by player":    cleanHeader + rows[3] + rows[1] + rows[2] + rows[0],
		"two files joined":    cleanHeader + rows[0] + rows[1] + "\uFEFF" + cleanHeader + rows[2] + rows[3],
		"numbered by event":   edit("2,1,17", "1,2,17"),
		"milliseconds":        edit("1700000000", "1700000000000", "1700003600", "1700003600000"),
		"date and time apart": edit("time", "date,time", "1700000000", "14.11.2023,22:13:20", "1700003600", "14.11.2023,23:13:20"),
	}
}

func TestFilesAsSpreadsheetsSaveThem(t *testing.T) {
	const want = "2023-11-14 22:13:20 efficiency memento []: ann {60 55 14044 52000 0}, bob {51 64 11828 56330 0}\n" +
		"2023-11-14 23:13:20 instagib ot []: bob {-1 30 100 9000 0}, cat {29 0 2900 6000 0}\n"
	for name, file := range savedFiles() {
		if got := read(file, today); got != want || !Recognize([]byte(file)) {
			t.Errorf("%s:\n%s", name, got)
		}
	}
	if Recognize([]byte("// player, mode and map\nadduser frags +1\n")) {
		t.Error("a script passes for matches")
	}
}

// duelsAt returns a file with a duel at each time.
func duelsAt(times ...string) string {
	file := "player,frags,map,mode,time,match\n"
	for i, at := range times {
		file += fmt.Sprintf("ann,%d,ot,3,%q,%[1]d\nbob,0,ot,3,%[2]q,%[1]d\n", i+1, at)
	}
	return file
}

func TestSpellingsOfTime(t *testing.T) {
	for want, spellings := range map[string][]string{
		"2024-03-25 00:00:00": {
			"2024-03-25", "2024/3/25", "20240325", "25.03.2024", "25.3.24", "25/03/2024", "3/25/2024", "3/25/24", "25-03-2024",
			"25 Mar 2024", "25-Mar-24", "March 25, 2024", "Monday, March 25th, 2024", "25. MARCH 2024",
		},
		"2024-03-25 18:30:00": {
			"1711391400", "1711391400.0", "1711391400.25", "1,711,391,400", "2024-03-25T18:30:00Z", "2024-03-25T19:30:00.000+01:00", "2024-03-25T18:30", "2024-03-25 18:30",
			"2024-03-25 18:30:00 UTC", "2024-03-25 13:30:00-05", "2024-03-25 19:30:00 +0100", "3/25/2024 6:30 pm", "Mon, 25 Mar 2024 18:30:00 GMT",
		},
	} {
		for _, spelling := range spellings {
			if got := read(duelsAt(spelling), today); !strings.HasPrefix(got, want) {
				t.Errorf("%s is %s", spelling, got)
			}
		}
	}

	inSummer := today
	inSummer.Zone = time.FixedZone("CEST", 2*60*60)
	testenv.MustHold(t, read(duelsAt("2024-07-01", "2024-07-02 20:00", "2024-07-03 20:00Z"), inSummer), "07-01 00:00", "07-02 18:00", "07-03 20:00")
}

func TestAmbiguousDates(t *testing.T) {
	for _, c := range []struct {
		order DateOrder
		dates []string
		want  string
	}{
		{"", []string{"05/05/2024", "01/02/2024"}, `line 4, column time: the date "01/02/2024" is ambiguous: add --dates dmy`},
		{"", []string{"05/05/2024"}, "2024-05-05"},
		{"", []string{"01/02/2024", "13/02/2024"}, "2024-02-01"},
		{"", []string{"01/02/2024", "02/13/2024"}, "2024-01-02"},
		{"", []string{"13/02/2024", "02/13/2024"}, "on line 2 has the day first"},
		{DayFirst, []string{"01/02/2024"}, "2024-02-01"},
		{MonthFirst, []string{"01/02/2024"}, "2024-01-02"},
		{MonthFirst, []string{"13/02/2024"}, "against --dates mdy"},
		{DayFirst, []string{"02/13/2024"}, "against --dates dmy"},
	} {
		testenv.MustHold(t, read(duelsAt(c.dates...), Options{Dates: c.order, Now: today.Now}), c.want)
	}
}

func TestMatchesOfOneDayKeepTheirOrder(t *testing.T) {
	frags := func(dates ...string) (all []int) {
		f, err := Read(strings.NewReader(duelsAt(dates...)), today)
		if err != nil {
			t.Fatal(err)
		}
		for i := range f.Len() {
			all = append(all, f.Match(i).Players[0].Frags)
		}
		return all
	}
	const first, second = "2024-01-01", "2024-01-02"
	if got := frags(first, second, first, second); !slices.Equal(got, []int{1, 3, 2, 4}) {
		t.Errorf("oldest first: %v", got)
	}
	if got := frags(second, second, first, first); !slices.Equal(got, []int{4, 3, 2, 1}) {
		t.Errorf("newest first: %v", got)
	}
}

func TestErrorsNameTheLineAndColumn(t *testing.T) {
	const row = "2,1,1700003600,3,ot,cat,29,0,2900,6000"
	for edit, want := range map[[2]string]string{
		{",29,", ",n/a,"}:              `line 6, column frags: "n/a" is not a whole number`,
		{",29,", ",29.5,"}:             `line 6, column frags: "29.5" is not a whole number`,
		{",29,", ",,"}:                 "line 6, column frags: the cell is empty",
		{",0,", ",-3,"}:                "line 6, column deaths: -3 is not from 0 to 100000",
		{"6000", "6.000"}:              `line 6, column shotdamage: "6.000" is ambiguous`,
		{"cat", "c t"}:                 `line 6, column player: "c t" cannot be an account`,
		{"cat", "\x1b[31m"}:            `line 6, column player: "\x1b[31m" cannot`,
		{"cat", "BOB"}:                 "line 6, column player: bob has a row already in the match of line 5",
		{",3,", ",duel,"}:              `line 6, column mode: "duel" is not a mode`,
		{",3,", ",1,"}:                 "line 6, column mode: coop edit has no matches",
		{",3,", ",5,"}:                 "line 6, column mode: this differs from line 5",
		{",ot,", ",caf\xe9,"}:          "line 6, column map: \"caf\\xe9\" is not UTF-8",
		{"1700003600", "1700003601"}:   "line 6, column time: this differs from line 5",
		{"1700003600", "45244"}:        `line 6, column time: "45244" looks like a spreadsheet's count of days`,
		{"1700003600", "31.02.2024"}:   `line 6, column time: "31.02.2024" is not a time`,
		{"1700003600", "1.7E+12"}:      "has lost digits",
		{"2,1,1700", "3,1,1900"}:       "line 6, column time: 2030-03-17 18:46:40 UTC is in the future",
		{"2,1,", "3,1,"}:               "line 5, column duel: this match has only one player",
		{",2900,6000", ",29"}:          "line 6: the row has 9 cells and the header has 10",
		{",2900,6000", ",2,900,6,000"}: "line 6: the row has 12 cells",
		{"cat", `"cat`}:                "line 6: a quote is out of place",
	} {
		file := "Title\r\n" + strings.Replace(cleanFile, row, strings.Replace(row, edit[0], edit[1], 1), 1)
		testenv.MustHold(t, read(file, today), want)
	}
	for file, want := range map[string]string{
		"":              "the file is empty",
		"PK\x03\x04...": "save the sheet as CSV",
		"a,b\n1,2\n":    "found no header",
		cleanHeader:     "no matches",
		strings.Replace(cleanFile, "player", "name", 1):                  "line 1: there is no column named player",
		strings.Replace(cleanFile, "event", "match", 1):                  "line 1: two columns stand for match",
		cleanHeader + strings.Repeat("1,1,1700000000,3,ot,a,x,,,\n", 25): "is not a whole number\nand 24 more",
	} {
		testenv.MustHold(t, read(file, today), want)
	}
}

func TestTeamsAndResults(t *testing.T) {
	game := func(mode string, rows ...string) string {
		start := "\n1,2024-01-01," + mode + ",forge,"
		return read("match,date,mode,map,player,frags,team,team score,flags,result,rated,guest"+start+strings.Join(rows, start), today)
	}
	for got, want := range map[string]string{
		game("insta team", "a,5,Red", "b,6,red", "c,20,blue", "d,-1,blue"):                 "[{Red 11} {blue 19}]",
		game("ictf", "a,50,good,,1", "b,6,good,,2", "c,2,evil,,4", "d,1,evil"):             "[{good 3} {evil 4}]",
		game("capture", "a,50,good,7", "b,6,good", "c,2,evil,90", "d,1,evil,90"):           "[{good 7} {evil 90}]",
		game("capture", "a,50,good,,1", "c,2,evil,90"):                                     `column team score: the players' rows do not tell who won this game of capture, so team "good" needs`,
		game("ctf", "a,50,good", "c,2,evil"):                                               "needs a score",
		game("ctf", "a,50,good,1", "b,6,good,2", "c,2,evil,0"):                             "line 3, column team score: an earlier row gives this team another score",
		game("ctf", "a,50,good,1", "b,6"):                                                  "column team: ctf is played in teams",
		game("ctf", "a,50,,,,,no", "b,6"):                                                  "ctf forge []: a {50",
		game("3", "a,17,,,,loss", "b,14,,,,win"):                                           "a (gave up) {17 0 0 0 0}, b {14",
		game("3", "a,17", "b,14,,,,W"):                                                     "a (gave up) {17 0 0 0 0}, b {14",
		game("3", "a,17,,,,win", "b,14,,,,loss"):                                           "a {17 0 0 0 0}, b {14",
		game("3", "a,17,,,,win", "b,14,,,,forfeit"):                                        "a {17 0 0 0 0}, b (gave up)",
		game("3", "a,17,,,,draw", "b,14"):                                                  "column result: this match is marked as a draw, but its scores differ",
		game("3", "a,17,,,,1-0", "b,14"):                                                   `column result: "1-0" is not win`,
		game("3", "a,17", ",14,,,,,,Žofie B"):                                              "guest Žofie B {14",
		game("4", "a,9,x,,,loss", "b,9,x,,,forfeit", "c,1,y,,,win", "d,1,y,,,", "e,1,y,,"): "a (gave up) {9 0 0 0 0}, b (gave up) {9 0 0 0 0}, c {1 0 0 0 0}, d {1",
	} {
		testenv.MustHold(t, got, want)
	}
}

// endless repeats a text for ever.
type endless string

func (e endless) Read(p []byte) (int, error) { return copy(p, e), nil }

func TestARowIsBounded(t *testing.T) {
	_, err := Read(io.MultiReader(strings.NewReader(cleanFile+`3,"`), endless("never closed\n")), today)
	testenv.MustHold(t, fmt.Sprint(err), "after line 5: a row is over 1 MiB")
}

func TestALineEndMayStraddleTwoReads(t *testing.T) {
	file := strings.ReplaceAll(cleanFile+"3,1,x\n", "\n", "\r\n")
	_, err := Read(iotest.OneByteReader(strings.NewReader(file)), today)
	testenv.MustHold(t, fmt.Sprint(err), "line 6: ")
}

func FuzzRead(f *testing.F) {
	for _, file := range savedFiles() {
		f.Add(file)
	}
	f.Fuzz(func(t *testing.T, text string) {
		file, err := Read(strings.NewReader(text), today)
		if err != nil {
			if model.CodeOf(err) != model.Invalid {
				t.Errorf("not a fault of the file: %v", err)
			}
			return
		}
		for i := range file.Len() {
			m := file.Match(i)
			if err := model.CheckGame(m.Mode, m.Map); err != nil || m.EndedAt.Unix() < earliest || m.EndedAt.After(today.Now) {
				t.Errorf("%+v: %v", m, err)
			}
		}
	})
}
