package wire_test

import (
	"errors"
	"fmt"
	"os"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/sauerworld/sauerworld/master/record"
	"github.com/sauerworld/sauerworld/master/record/recordtest"
	"github.com/sauerworld/sauerworld/master/wire"
)

const matchID = "5f0c6e1d9a7b4c3e8d2f1a0b9c8d7e6f"

func parseRecords(text string) (all []wire.Parsed) {
	var parser wire.RecordParser
	for line := range strings.Lines(text) {
		if verb, rest := wire.Cut(line); verb.InRecord() {
			if parsed, done := parser.Line(verb, rest); done {
				all = append(all, parsed)
			}
		}
	}
	return all
}

func parseOne(tb testing.TB, text string) *record.Record {
	tb.Helper()
	all := parseRecords(text)
	if len(all) != 1 || all[0].Err != nil || all[0].Bytes != len(text) {
		tb.Fatalf("got %+v of %d bytes", all, len(text))
	}
	return all[0].Record
}

// documented returns the example in the page for mod authors.
func documented(tb testing.TB) string {
	tb.Helper()
	page, err := os.ReadFile("../../docs/record.md")
	if err != nil {
		tb.Fatal(err)
	}
	return strings.Split(string(page), "```\n")[1]
}

func TestTheDocumentedRecord(t *testing.T) {
	text := documented(t)
	r := parseOne(t, text)
	miu := record.Player{
		Number: 1, Nick: "miu", Same: record.Nobody, Ticket: "T1cket0fMiu", Name: "miu",
		Score: record.Score{Frags: 1, Deaths: 2, Damage: 100, ShotDamage: 700},
	}
	miu.Weapons[record.Rifle] = record.WeaponScore{Shots: 7, Damage: 100, ShotDamage: 700}
	kick := record.Event{At: 432_000, Kind: record.Leave, Player: 0, By: 1}
	if r.ID.String() != matchID || !r.Final || r.Mode != 3 || r.Map != "turbine" || r.Limit != 10*record.Minute ||
		r.Length != 447*record.Second || r.Players[1] != miu || r.Events[len(r.Events)-2] != kick {
		t.Errorf("got %+v", r)
	}
	if got := string(wire.AppendRecord(nil, r)); got != text {
		t.Errorf("it is printed as\n%s", got)
	}
}

// everyKind has each kind of event and of actor, odd numbers, and letters beyond ASCII.
func everyKind() *record.Record {
	g := recordtest.New(recordtest.InstaCTF, "förge").Lock()
	a, b := g.Player("Àб", 1, "gööd"), g.Player("b", 0, "evil")
	g.Same(g.Watcher("b", 0), b).Bot(a, "evil")
	g.Master(a, record.Operator).Frag(a, b, 1).Flag(a).Spectate(b, record.Voters).Leave(b, record.Timeout).Wait(time.Second)
	for _, kind := range []record.Kind{record.DropFlag, record.ReturnFlag, record.Vote, record.Pause, record.Resume} {
		g.Add(record.Event{Kind: kind})
	}
	g.Set(record.Speed, a, 50).Set(record.Limit, a, 5).End(a, record.MapChange).Rematch(a, b).Add(record.Event{Kind: record.Interrupted})
	r := g.Finish()
	r.Age, r.Players[0].Account = 6*24*time.Hour, 0
	r.Players[0].Number, r.Players[1].Number, r.Players[3].Number = 65535, 0, 1
	return r
}

func TestEveryKindOfEventIsSentAndDocumented(t *testing.T) {
	r := everyKind()
	text := string(wire.AppendRecord(nil, r))
	if got := parseOne(t, text); !reflect.DeepEqual(got, r) {
		t.Errorf("got %+v\nwant %+v", got, r)
	}
	page, _ := os.ReadFile("../../docs/record.md")
	for kind := range record.Kind(record.Kinds) {
		if !strings.Contains(text, " "+kind.String()) || !strings.Contains(string(page), "`"+kind.String()) {
			t.Errorf("%s is not in the test, or not in the docs", kind)
		}
	}
}

func TestWhatIsSkippedOrMended(t *testing.T) {
	text := documented(t)
	want := parseOne(t, text)
	for _, change := range [][2]string{
		{"event 850", "event 700 pickup 0 quad\nevent 850"},
		{"event 850", "event 700 login 0 AnotherTicket zed\nevent 850"},
		{"weapon 0 4", "weapon 0 12 1 1 1\nweapon 0 4"},
		{"\n", " more words\n"},
		{"0 pix human", "0 p\f3i\tx human"},
		{matchID, strings.ToUpper(matchID)},
	} {
		if got := parseOne(t, strings.ReplaceAll(text, change[0], change[1])); !reflect.DeepEqual(got, want) {
			t.Errorf("with %q: got %+v", change[1], got)
		}
	}
}

func TestABadRecordFailsAlone(t *testing.T) {
	good := documented(t)
	var players, teams strings.Builder
	for i := range record.MaxPlayers {
		fmt.Fprintln(&players, "player", 2+i, "x human - 0 0 0 0 0 0")
		fmt.Fprintln(&teams, "event 0 score", i, 0)
	}
	for _, c := range []struct{ old, new, want string }{
		{"record 1", "record 2", "only version 1"},
		{matchID, "xyz", "32 hexadecimal digits"},
		{"final 0", "done 0", "a record begins with"},
		{"final 0", "final -5", "age"},
		{"game 3 turbine 600000 447000\n", "", "line 2: a record has one game line"},
		{"player 0", "game 3 ot 1 1\nplayer 0", "line 3: a record has one game line"},
		{"turbine 600000 447000", "turbine 600000", "line 2: a number is missing"},
		{"player 1", "player 0", "line 4: each player needs a number of its own"},
		{"player 1", "player 65536", "line 4: each player needs a number of its own"},
		{"miu human", "miu alien", "human or bot"},
		{"weapon 1", "weapon 2", "line 6: no player line"},
		{"lock server", "lock nobody", "no player line"},
		{"lock server", "lock -", "no such player"},
		{"T1cket0fPix pix", "T1cket0fPix", "a word is missing"},
		{"event 850", "event 99999999999", "32 bits"},
		{"end 1 map", "end 1 boredom", "a match ends by"},
		{"event 41200 death 1 0 4 1\n", "", "but the events give"},
		{"endrecord\n", "", "cut off"},
		{"weapon 0", players.String() + "weapon 0", "at most 1024 players"},
		{"event 850", teams.String() + "event 850", "at most 256 teams"},
		{"event 850", strings.Repeat("event 0 x\n", wire.MaxRecordLines) + "event 850", "at most 250000 lines"},
		{"event 850", strings.Repeat("event 0 "+strings.Repeat("x", 30_000)+"\n", 300) + "event 850", "8388608 bytes"},
	} {
		all := parseRecords("event 0 join 0\nendrecord\n" + strings.Replace(good, c.old, c.new, 1) + good)
		if len(all) != 2 || all[1].Err != nil || all[0].Record != nil || all[0].Err == nil {
			t.Fatalf("%s: got %+v", c.want, all)
		}
		reason := all[0].Err.Error()
		if !strings.Contains(reason, c.want) || strings.Contains(reason, "T1cket") || (all[0].ID.String() == matchID) == (c.old == matchID) {
			t.Errorf("got %q for %s, want %q", reason, all[0].ID, c.want)
		}
	}
}

func TestRefusingARecordFreesIt(t *testing.T) {
	var parser wire.RecordParser
	parser.Line(wire.Record, "1 "+matchID+" sofar 0")
	parser.Line(wire.GameLine, "3 ot 1 1")
	if held := parser.Held(); held != 64 {
		t.Errorf("it holds %d bytes", held)
	}
	busy := errors.New("busy")
	parser.Refuse(busy)
	held := parser.Held()
	if parsed, done := parser.Line(wire.EndRecord, ""); held != 0 || !done || !errors.Is(parsed.Err, busy) || !parsed.SoFar {
		t.Errorf("it held %d bytes, and gave %+v", held, parsed)
	}
}

func TestTell(t *testing.T) {
	id, _ := record.ParseID(matchID)
	for _, c := range []struct {
		player           int
		text, line, back string
	}{
		{wire.Everyone, "rated duel", "all rated duel", "rated duel"},
		{7, "À\f3 b\nsuccreg\x00☃", "7 \x01 b succreg", "À b succreg"},
		{0, strings.Repeat("x", 300), "0 " + strings.Repeat("x", 250), strings.Repeat("x", 250)},
	} {
		line := string(wire.AppendTell(nil, wire.Message{Match: id, Player: c.player, Text: c.text}))
		_, rest := wire.Cut(line)
		got, err := wire.ParseTell(rest)
		if line != "tell "+matchID+" "+c.line+"\n" || err != nil || got != (wire.Message{Match: id, Player: c.player, Text: c.back}) {
			t.Errorf("%q came back as %+v, %v", line, got, err)
		}
	}
	for _, rest := range []string{"", "12 all x", matchID + " -1 x", matchID + " 65536 x", matchID} {
		if _, err := wire.ParseTell(rest); err == nil {
			t.Errorf("%q was taken", rest)
		}
	}
}

func FuzzRecord(f *testing.F) {
	f.Add(documented(f))
	f.Add(string(wire.AppendRecord(nil, everyKind())))
	f.Fuzz(func(t *testing.T, text string) {
		for _, parsed := range parseRecords(text) {
			if (parsed.Err == nil) != (parsed.Record != nil) {
				t.Fatalf("got %+v", parsed)
			}
			if r := parsed.Record; r != nil {
				if again := parseOne(t, string(wire.AppendRecord(nil, r))); !reflect.DeepEqual(again, r) {
					t.Fatalf("%+v became %+v", r, again)
				}
			}
		}
	})
}

func BenchmarkRecord(b *testing.B) {
	r := recordtest.Duel(recordtest.Insta, "ot", recordtest.Duellist{Nick: "pix", Account: 1, Frags: 110}, recordtest.Duellist{Nick: "miu", Account: 2, Frags: 90})
	lines := wire.AppendRecord(nil, r)
	b.Run("Parse", func(b *testing.B) {
		b.SetBytes(int64(len(lines)))
		for text := string(lines); b.Loop(); {
			if parsed := parseRecords(text); parsed[0].Err != nil {
				b.Fatal(parsed[0].Err)
			}
		}
	})
	b.Run("Append", func(b *testing.B) {
		for b.Loop() {
			lines = wire.AppendRecord(lines[:0], r)
		}
	})
}
