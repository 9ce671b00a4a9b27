package judge

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/master/record"
	"github.com/sauerworld/sauerworld/master/record/recordtest"
)

// wantWellFormed checks what those who store and rate a verdict rely on.
func wantWellFormed(t *testing.T, m *model.Match, v model.Verdict) {
	t.Helper()
	sides := map[int]bool{}
	for i, p := range v.Players {
		if p.Team < 0 || p.Team > len(m.Teams) || p.Rated && (m.Players[i].AccountID == 0 || p.Result == model.NoResult || p.Watcher) {
			t.Fatalf("player %d of %+v", i, v)
		}
		if p.Rated && m.Mode.Teams() {
			sides[p.Team] = true
		} else if p.Rated {
			sides[i] = true
		}
	}
	rated := v.Unrated == model.Rated
	if len(v.Players) != len(m.Players) || len(v.Teams) != len(m.Teams) || rated != (v.Ladder != model.NoLadder) || len(sides) != 2*oneIf(rated) {
		t.Fatalf("%d sides in %+v", len(sides), v)
	}
	for _, i := range v.Incidents {
		i.Sentence(func(row int) string { return m.Players[row].Nick })
	}
}

// FuzzAnyRecord has the judge hear records that pass their check, but that no game would produce.
func FuzzAnyRecord(f *testing.F) {
	rng := rand.New(rand.NewPCG(1, 1))
	for range 300 {
		script := make([]byte, 1+4*rng.IntN(60))
		for i := range script {
			script[i] = byte(rng.Uint32())
		}
		f.Add(script)
	}
	f.Fuzz(func(t *testing.T, script []byte) {
		if len(script) == 0 {
			return
		}
		g := duel()
		if script[0]%2 == 1 {
			g = ctf()
		}
		if script[0]%8 > 5 {
			g = lineUp(recordtest.InstaTeam) // the script begins before the start
		}
		g.Watcher("x", 0)
		g.Watcher("y", 1)
		g.Watcher("z", 9)
		g.Score("ugly", 0)
		for step := range slices.Chunk(script[1:], 4) {
			if len(step) == 4 {
				act(g, step)
			}
		}
		r := g.End(record.Who(script[0]%4), record.Ending(script[0]/8%record.Endings)).Finish()
		m := judged(t, r)
		wantWellFormed(t, m, Match(m))
		if again := FromRecord(r); !reflect.DeepEqual(m, again) {
			t.Fatal("the judge changed the match")
		}
	})
}

// act adds the event that four bytes stand for, unless the record's check would refuse it.
func act(g game, step []byte) {
	r := g.Record()
	n := len(r.Players)
	e := record.Event{
		Kind: record.Kind(step[0]) % record.End, Player: record.Who(int(step[1]) % n), By: record.Who(int(step[2])%(n+5) - 5),
		Team: step[3] % uint8(len(r.Teams)), Value: int32(step[3] % 4), At: record.Millis(g.Now().Milliseconds()),
	}
	if e.Kind == record.Wait {
		e.Value *= 100_000
	}
	r.Events = append(r.Events, e)
	switch {
	case r.Check() != nil:
	case e.Kind == record.Death:
		g.Kill(e.By, e.Player)
	default:
		g.Add(e)
	}
	g.At(g.Now() + time.Duration(step[0]/32)*3*time.Second)
}
