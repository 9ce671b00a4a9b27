package tournament

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/sauerworld/sauerworld/internal/bracket"
	"github.com/sauerworld/sauerworld/internal/model"
)

// desk keeps an event as the store does: a change that fails leaves it as it was.
type desk struct {
	t     *testing.T
	event *Tournament
	now   time.Time
	news  News
	// matches is the last match's id.
	matches int64
}

func newDesk(t *testing.T, s Settings, entrants int64) *desk {
	t.Helper()
	d := &desk{t: t, event: &Tournament{ID: 7}, now: noon}
	d.must(func(c *Change) error { return c.Announce(1, s) })
	for id := int64(1); id <= entrants; id++ {
		d.must(func(c *Change) error { _, err := c.Enter(accountOf(id), ""); return err })
	}
	d.must(func(c *Change) error { return c.Start(1) })
	return d
}

func accountOf(id int64) model.Account { return model.Account{ID: id, Name: fmt.Sprint("p", id)} }

func (d *desk) try(change func(*Change) error) error {
	d.t.Helper()
	t := *d.event
	t.Entrants, t.Games, t.Rulings = slices.Clone(t.Entrants), slices.Clone(t.Games), slices.Clone(t.Rulings)
	t.Strikes, t.Restarts = slices.Clone(t.Strikes), slices.Clone(t.Restarts)
	for i := range t.Entrants {
		t.Entrants[i].Players = slices.Clone(t.Entrants[i].Players)
	}
	d.now = d.now.Add(time.Minute)
	c := t.Begin(d.now)
	if err := change(c); err != nil {
		return err
	}
	news, err := c.Finish()
	if err != nil {
		return err
	}
	d.event, d.news.Log, d.news.Notices = &t, append(d.news.Log, news.Log...), append(d.news.Notices, news.Notices...)
	return nil
}

func (d *desk) must(change func(*Change) error) {
	d.t.Helper()
	if err := d.try(change); err != nil {
		d.t.Fatal(err)
	}
}

func (d *desk) play(p *bracket.Pairing, winner bracket.ID) func(*Change) error {
	d.matches++
	return func(c *Change) error {
		return c.Attach(bracket.Game{Meeting: p.Meeting, MatchID: d.matches, Map: "ot", Winner: winner})
	}
}

func TestWhatWebhooksAreTold(t *testing.T) {
	d := newDesk(t, cupSettings(), 3)
	d.must(d.play(d.event.Next(3), 3))
	d.must(func(c *Change) error { return c.Correct(c.Bracket.Pairing("w1-2").Meeting, [2]int{0, 1}) }) // the same winner is no news
	d.must(func(c *Change) error { return c.Withdraw(1) })
	var got []string
	for _, n := range d.news.Notices {
		got = append(got, fmt.Sprint(n.Type, " ", n.Path, " ", n.Title, " ", n.Mentions))
	}
	want := `event.announced /events/7 Cup is open for sign-up [event7]
event.started /events/7 Cup has started [event7]
event.pairing_decided /events/7/pairings/w1-2 p3 beats p2 1 : 0 [event7 account2 account3]
event.pairing_decided /events/7/pairings/w2-1 p3 gets a walkover against p1 [event7 account1 account3]
event.finished /events/7 p3 wins Cup [event7 account3]`
	if strings.Join(got, "\n") != want {
		t.Fatalf("the notices are\n%s", strings.Join(got, "\n"))
	}
	data, err := json.Marshal(d.news.Notices[2].Data)
	want = `{"event":7,"title":"Cup","mode":"instagib","starts_at":"2026-03-01T12:00:00Z","pairing":"w1-2","round":"Semi-finals",` +
		`"result":"played","sides":[{"name":"p2","wins":0},{"name":"p3","wins":1}],"winner":"p3"}`
	if err != nil || string(data) != want {
		t.Errorf("a pairing's data is %s (%v)", data, err)
	}
}

// mishap returns something that can happen to a running event.
func (d *desk) mishap(r *rand.Rand) (string, func(*Change) error) {
	b := d.event.Bracket
	p, who, match := b.Pairings[r.IntN(len(b.Pairings))], 1+r.Int64N(int64(len(b.Entrants))), r.Int64N(d.matches+1)
	winner := []bracket.ID{p.Sides[0], p.Sides[1], p.Sides[0], p.Sides[1], 0}[r.IntN(5)]
	ban := func(banned bool) func(*Change) error {
		return func(c *Change) error {
			if e := c.EntrantOf(who); e != nil {
				e.Players[0].Banned = banned
			}
			c.Readmit(who)
			return nil
		}
	}
	switch r.IntN(40) {
	case 0:
		return "withdraw", func(c *Change) error { return c.Withdraw(who) }
	case 1:
		return "disqualify", func(c *Change) error { return c.Disqualify(who, "") }
	case 2:
		return "ban", ban(true)
	case 3:
		return "erase", func(c *Change) error { c.Erase(who); return nil }
	case 4:
		return "merge", func(c *Change) error { c.Merge(who, accountOf(who+1)); return nil }
	case 5, 6:
		return "unban", ban(false)
	case 7, 8, 9:
		return "reinstate", func(c *Change) error { return c.Reinstate(who) }
	case 10, 11, 12:
		return "void", func(c *Change) error { c.Void(match); return nil }
	case 13, 14, 15:
		return "unvoid", func(c *Change) error { c.Unvoid(match); return nil }
	case 16, 17:
		return "detach", func(c *Change) error { return c.Detach(match) }
	case 18, 19:
		return "walkover", func(c *Change) error { return c.Walkover(p.Key, winner) }
	case 20, 21:
		return "undo", func(c *Change) error { return c.UndoRuling(p.Key) }
	}
	return "play", d.play(p, winner)
}

// check holds an event to what no change may break. Before is its bracket before that change.
func (d *desk) check(what string, before *bracket.Bracket) {
	d.t.Helper()
	e := d.event
	if lost := before.Displaced(e.Bracket); len(lost) > 0 {
		d.t.Fatalf("%s took away the result of %s", what, lost[0].Key)
	}
	var firsts []int64
	accounts := map[int64]bool{}
	for _, entrant := range e.Entrants {
		for _, p := range entrant.Players {
			if accounts[p.AccountID] {
				d.t.Fatalf("after %s, %s plays for two", what, p.Name)
			}
			accounts[p.AccountID] = true
		}
		placed := e.State == model.TournamentFinished && entrant.Status != model.EntrantDisqualified
		if (entrant.Place > 0) != placed || entrant.Available() == 0 && e.Next(entrant.ID) != nil {
			d.t.Fatalf("after %s, the event is %s and has %+v", what, e.State, entrant)
		}
		if entrant.Place == 1 {
			firsts = append(firsts, entrant.ID)
		}
	}
	if e.WinnerID != 0 && !slices.Equal(firsts, []int64{e.WinnerID}) || e.WinnerID == 0 && firsts != nil {
		d.t.Fatalf("after %s, the winner is %d and the first are %v", what, e.WinnerID, firsts)
	}
}

func TestNoRunOfMishapsBreaksAnEvent(t *testing.T) {
	formats := []bracket.Rules{
		{Knockout: bracket.Single, ThirdPlace: true}, {Knockout: bracket.Double}, {Knockout: bracket.NoKnockout},
		{Knockout: bracket.Single, Groups: 2, Advance: 2}, {Knockout: bracket.Double, Groups: 2, Advance: 1, BestOf: bracket.BestOf{Rounds: 3}},
	}
	for seed := range 250 {
		r, s := rand.New(rand.NewPCG(uint64(seed), 0)), cupSettings()
		s.Format = formats[seed%len(formats)]
		d := newDesk(t, s, 2+r.Int64N(7))
		for step := range 150 {
			before := d.event.Bracket
			what, change := d.mishap(r)
			switch err := d.try(change); {
			case err == nil:
				d.check(fmt.Sprintf("%s (seed %d, step %d)", what, seed, step), before)
			case model.CodeOf(err) == model.Internal, slices.Contains([]string{"ban", "unban", "erase", "merge", "void", "unvoid"}, what):
				t.Fatalf("%s (seed %d, step %d) failed: %v", what, seed, step, err)
			}
		}
		// However it stands, playing what is ready brings it to an end.
		for d.event.State == model.TournamentRunning {
			at := slices.IndexFunc(d.event.Bracket.Pairings, func(p *bracket.Pairing) bool { return p.State == bracket.Ready })
			if at < 0 {
				t.Fatalf("seed %d is stuck", seed)
			}
			d.must(d.play(d.event.Bracket.Pairings[at], d.event.Bracket.Pairings[at].Sides[r.IntN(2)]))
		}
		for _, e := range d.news.Log {
			if e.Event.Kind() != model.LogTournament || strings.ContainsAny(e.Sentence(), "{}") {
				t.Fatalf("the log has %q", e.Sentence())
			}
		}
	}
}
