package judge

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/master/record"
	"github.com/sauerworld/sauerworld/master/record/recordtest"
)

type game = *recordtest.Builder

// at is a time on the game's clock.
func at(minutes, seconds int) time.Duration { return time.Duration(minutes*60+seconds) * time.Second }

// told spells a verdict: the reason if it is unrated, each player in the order of the alphabet with
// their result, and the decisive incident. A result is in capitals if it is rated, and has a
// minus if there is nothing to gain.
func told(m *model.Match) string {
	v := Match(m)
	var players []string
	for i, p := range v.Players {
		word := cmp.Or(p.Result.String(), "none")
		switch {
		case p.Watcher:
			word = "watcher"
		case p.NoGain:
			word = strings.ToUpper(word) + "-"
		case p.Rated:
			word = strings.ToUpper(word)
		}
		players = append(players, m.Players[i].Nick+" "+word)
	}
	slices.Sort(players)
	text := strings.Join(players, ", ")
	if v.Unrated != model.Rated {
		text = v.Unrated.String() + ": " + text
	}
	for _, incident := range v.Incidents {
		if incident.Decisive {
			text += "; " + incident.Sentence(func(i int) string { return m.Players[i].Nick })
		}
	}
	return text
}

func judged(t *testing.T, r *record.Record) *model.Match {
	t.Helper()
	if err := r.Check(); err != nil {
		t.Fatal(err)
	}
	return FromRecord(r)
}

// story is what happens in a match, and the verdict as told spells it.
type story struct {
	name string
	play func(g game)
	want string
}

func tell(t *testing.T, begin func() game, stories []story) {
	t.Helper()
	for _, s := range stories {
		t.Run(s.name, func(t *testing.T) {
			g := begin()
			s.play(g)
			if got := told(judged(t, g.Finish())); got != s.want {
				t.Errorf("\n got %s\nwant %s", got, s.want)
			}
		})
	}
}

func TestAnAccountHasOneRow(t *testing.T) {
	g := level()
	g.At(at(1, 0)).Frag(pix, miu, 5).At(at(2, 0)).Leave(miu, miu)
	again := g.At(at(2, 10)).Player("newnick", miuID, "")
	g.Frag(again, pix, 1)
	idler := g.Watcher("idler", 9)
	r := g.Finish()

	want := []model.Participant{
		{AccountID: pixID, Nick: "pix", Score: model.Score{Frags: 5, Deaths: 1, Damage: 500, ShotDamage: 1000}, Accuracy: 50},
		{AccountID: miuID, Nick: "miu", Score: model.Score{Frags: 1, Deaths: 5, Damage: 100, ShotDamage: 200}, Accuracy: 50},
	}
	m := judged(t, r)
	if !reflect.DeepEqual(m.Players, want) || m.Evidence != model.Recorded || m.MasterMode != model.MasterLocked {
		t.Errorf("got %+v", m)
	}
	if got := Rows(r); !slices.Equal(got, []int{pix: 0, miu: 1, 2: 1, 3: -1}) {
		t.Errorf("rows are %v, with the idler at %d", got, idler)
	}
	if v := Match(m); v.Ladder != model.InstaDuel || v.Players[0].Played != 600 || v.Players[1].Played != 590 {
		t.Errorf("got %+v", v)
	}
}

func TestWorth(t *testing.T) {
	empty := recordtest.New(recordtest.Insta, "ot").Lock()
	empty.Watcher("idler", 1)
	steppedOut := level().At(at(0, 5)).Spectate(pix, pix).Leave(miu, miu)
	steppedOut.Bot(pix, "")
	for name, c := range map[string]struct {
		r    *record.Record
		want bool
	}{
		"a duel":              {level().Finish(), true},
		"so far":              {level().Record(), true},
		"ended at 29 s":       {level().At(at(0, 29)).End(miu, record.MapChange).Finish(), false},
		"only a watcher":      {empty.Finish(), false},
		"only a bot, at 30 s": {steppedOut.Finish(), false},
	} {
		if got := Worth(c.r); got != c.want {
			t.Errorf("%s: got %t", name, got)
		}
	}
}

func TestSoFar(t *testing.T) {
	// A record so far may have no spawns, which must not look like staying dead.
	r := level().At(at(5, 0)).Master(pix, miu).Record()
	r.Events = slices.DeleteFunc(r.Events, func(e record.Event) bool { return e.Kind == record.Spawn })
	if got := told(judged(t, r)); got != "miu NONE, pix NONE" {
		t.Error(got)
	}

	g := recordtest.New(recordtest.InstaCTF, "forge")
	for i, team := range []string{"good", "good", "evil", "evil"} {
		g.Player(fmt.Sprint("p", i), int64(i), team)
	}
	m := judged(t, g.Record())
	want := []model.PlayerVerdict{{Team: 1, Guest: true, Played: 30}, {Team: 1, Played: 30}, {Team: 2, Played: 30}, {Team: 2, Played: 30}}
	if v := Match(m); v.Unrated != model.UnratedGuests || !slices.Equal(v.Players, want) || !strings.Contains(v.Unrated.Advice("league"), "/dauth league") {
		t.Errorf("got %+v", v)
	}
}

func TestIncidents(t *testing.T) {
	g := duel().At(at(3, 0)).Leave(pix, record.Timeout)
	back := g.At(at(3, 20)).Player("pix", pixID, "")
	m := judged(t, g.At(at(7, 12)).Leave(back, miu).Finish())
	var got []string
	for _, i := range Match(m).Incidents {
		got = append(got, fmt.Sprint(i.Kind, ": ", i.Sentence(func(row int) string { return m.Players[row].Nick })))
	}
	want := []string{"timed_out: pix lost the connection at 3:00", "returned: pix came back at 3:20", "kicked: miu kicked pix at 7:12"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}

	g = duel().At(at(3, 0))
	for range 100 {
		g.Spectate(miu, miu).Play(miu, miu)
	}
	v := Match(judged(t, g.At(at(4, 0)).Leave(pix, miu).Finish()))
	if n := len(v.Incidents); n != model.MaxIncidents || !v.Incidents[n-1].Decisive {
		t.Errorf("a flood left %d incidents, the last %+v", n, v.Incidents[n-1])
	}
}

func TestRowsOfAnotherRecordAreNotRated(t *testing.T) {
	m := judged(t, duel().Finish())
	m.Players = m.Players[:1]
	if v := Match(m); v.Unrated == model.Rated || len(v.Players) != 1 {
		t.Errorf("got %+v", v)
	}
}

func BenchmarkRecord(b *testing.B) {
	r := recordtest.Duel(recordtest.Insta, "ot", recordtest.Duellist{Nick: "pix", Account: 1, Frags: 110}, recordtest.Duellist{Nick: "miu", Account: 2, Frags: 90})
	b.Run("FromRecord", func(b *testing.B) {
		for b.Loop() {
			FromRecord(r)
		}
	})
	b.Run("Match", func(b *testing.B) {
		for m := FromRecord(r); b.Loop(); {
			Match(m)
		}
	})
}
