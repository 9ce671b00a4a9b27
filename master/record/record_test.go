package record_test

import (
	"bytes"
	"encoding/hex"
	"errors"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/sauerworld/sauerworld/master/record"
	"github.com/sauerworld/sauerworld/master/record/recordtest"
)

func longDuel() *record.Record {
	return recordtest.Duel(recordtest.Insta, "turbine",
		recordtest.Duellist{Nick: "pix", Account: 1_000_001, Frags: 110}, recordtest.Duellist{Nick: "miu", Account: 2, Frags: 90})
}

// short has two players. Its events are: lock; join, login, team, play and spawn for each; a death, a score and the end.
func short() *record.Record {
	g := recordtest.New(recordtest.InstaTeam, "ot").Lock()
	r := g.At(time.Second).Kill(g.Player("pïx", 7, "good"), g.Player("miu", 300, "evil")).Finish()
	r.ID = record.ID{15: 1}
	return r
}

func TestCheck(t *testing.T) {
	const spawn, death, end = 10, 11, 13
	for want, spoil := range map[string]func(r *record.Record){
		"match id":                        func(r *record.Record) { r.ID = record.ID{} },
		"at most 1024 players":            func(r *record.Record) { r.Players = make([]record.Player, 1025) },
		"age, length or time limit":       func(r *record.Record) { r.Age = -time.Second },
		"mode is negative":                func(r *record.Record) { r.Mode = -1 },
		"a map name":                      func(r *record.Record) { r.Map = "a\nb" },
		"a name of its own":               func(r *record.Record) { r.Teams[1] = "good" },
		"player 1: a nickname":            func(r *record.Record) { r.Players[1].Nick = "" },
		"at most 100 bytes":               func(r *record.Record) { r.Players[0].Ticket = strings.Repeat("t", 101) },
		"same as an earlier player":       func(r *record.Record) { r.Players[1].Same = 1 },
		"a bot cannot log in":             func(r *record.Record) { r.Players[0].Bot = true },
		"player 0: a score is out":        func(r *record.Record) { r.Players[0].Weapons[2].Shots = -1 },
		"player 1: a score is out":        func(r *record.Record) { r.Players[1].Damage = record.MaxDamage + 1 },
		"no such kind":                    func(r *record.Record) { r.Events[spawn].Kind = record.Kinds },
		"before that of the event above":  func(r *record.Record) { r.Events[end].At = 5 },
		"spawn at 1000: there is no such": func(r *record.Record) { r.Events[spawn].Player = 2 },
		"end at 600000: there is no such": func(r *record.Record) { r.Events[end].By = record.Nobody },
		"only a player can frag":          func(r *record.Record) { r.Events[death].By = record.Server },
		"no such team":                    func(r *record.Record) { r.Events[death+1].Team = 2 },
		"a number is out of range":        func(r *record.Record) { r.Events[0].Value = 5 },
		"has joined before":               func(r *record.Record) { r.Events[spawn].Kind = record.Join },
		"has not joined":                  func(r *record.Record) { r.Events[1].Kind = record.Spawn },
		"has left":                        func(r *record.Record) { r.Events[spawn-1].Kind = record.Leave },
		"comes before the end":            func(r *record.Record) { r.Events[spawn].Kind = record.Interrupted },
		"comes after the end":             func(r *record.Record) { r.Events[spawn].Kind = record.End },
		"needs an end event":              func(r *record.Record) { r.Events = r.Events[:end] },
		"an end event is final":           func(r *record.Record) { r.Final = false },
		"never joins":                     func(r *record.Record) { r.Players = append(r.Players, record.Player{Nick: "x"}) },
		"but the events give 1 and 0":     func(r *record.Record) { r.Players[0].Frags = 2 },
	} {
		r := short()
		if err := r.Check(); err != nil {
			t.Fatal(err)
		}
		if spoil(r); r.Check() == nil || !strings.Contains(r.Check().Error(), want) {
			t.Errorf("got %v, want %q", r.Check(), want)
		}
	}
}

func TestTimes(t *testing.T) {
	r := record.Record{Age: time.Hour, Length: 11 * record.Minute}
	began, ended := r.Times(time.Date(2027, 1, 2, 0, 30, 0, 0, time.UTC))
	if got := began.Format(time.DateTime) + " " + ended.Format(time.TimeOnly); got != "2027-01-01 23:19:00 23:30:00" {
		t.Error(got)
	}
}

func withoutTickets(r *record.Record) *record.Record {
	for i := range r.Players {
		r.Players[i].Ticket, r.Players[i].Name = "", ""
	}
	return r
}

// firstFormat is short as format 1 stores it. Every release must read it.
const firstFormat = "010000000000000000000000000000000102809f4908046f74809f49040870c3af7800010e02000000c80190032004c80190" +
	"03066d69750001d804000200000000000408676f6f64086576696c1c0e00030400d00f000200000400000300060000031a00" +
	"000000020200020400020302060002031a00021c0002000802260000022ab08f490300"

func TestStoredForm(t *testing.T) {
	stored, _ := hex.DecodeString(firstFormat)
	var got record.Record
	if err := got.UnmarshalBinary(stored); err != nil || !reflect.DeepEqual(&got, withoutTickets(short())) {
		t.Errorf("got %+v, %v", got, err)
	}
	for n := range stored {
		if err := got.UnmarshalBinary(stored[:n]); !errors.Is(err, record.ErrDamaged) {
			t.Errorf("the first %d bytes: %v", n, err)
		}
	}

	duel := longDuel()
	data, _ := duel.MarshalBinary()
	t.Logf("a duel of 200 frags takes %d bytes", len(data))
	if len(data) > 3<<10 || bytes.Contains(data, []byte("ticket")) {
		t.Errorf("it is too large, or holds a ticket: %q", data)
	}
	if err := got.UnmarshalBinary(data); err != nil || !reflect.DeepEqual(&got, withoutTickets(duel)) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func FuzzStoredForm(f *testing.F) {
	data, _ := short().MarshalBinary()
	f.Add(data)
	f.Fuzz(func(t *testing.T, data []byte) {
		var first, second record.Record
		if first.UnmarshalBinary(data) != nil {
			return
		}
		again, _ := first.MarshalBinary()
		if err := second.UnmarshalBinary(again); err != nil || !reflect.DeepEqual(first, second) {
			t.Errorf("%+v became %+v, %v", first, second, err)
		}
	})
}

func BenchmarkStoredForm(b *testing.B) {
	r := longDuel()
	data, _ := r.MarshalBinary()
	b.Run("Marshal", func(b *testing.B) {
		for b.Loop() {
			data, _ = r.MarshalBinary()
		}
		b.ReportMetric(float64(len(data)), "stored-bytes")
	})
	b.Run("Unmarshal", func(b *testing.B) {
		for b.Loop() {
			if err := r.UnmarshalBinary(data); err != nil {
				b.Fatal(err)
			}
		}
	})
}
