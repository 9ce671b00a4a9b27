package ops

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/sauerworld/sauerworld/internal/bracket"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/secret"
	"github.com/sauerworld/sauerworld/internal/stats/statstest"
	"github.com/sauerworld/sauerworld/internal/store"
	"github.com/sauerworld/sauerworld/internal/store/storetest"
	"github.com/sauerworld/sauerworld/internal/testenv"
	"github.com/sauerworld/sauerworld/internal/tournament"
)

// cup is a world with an event, its organiser, a clock that tests move, and a server to play on.
type cup struct {
	*world
	events    Tournaments
	id        int64
	organiser Actor
	players   map[string]Actor
	clock     time.Time
	games     *statstest.World
}

// newCup announces a single elimination without check-in or veto, unless change says otherwise.
func newCup(t *testing.T, st *store.Store, change func(*tournament.Settings)) *cup {
	t.Helper()
	c := &cup{world: newWorld(t, st), players: map[string]Actor{}, clock: noon, games: statstest.New(t, st)}
	c.cfg.Now = func() time.Time { return c.clock }
	c.events, c.organiser = c.Tournaments(), c.appointed("olga", model.OfficeOrganiser)
	settings := tournament.Defaults()
	settings.Title, settings.StartsAt, settings.CheckIn = "Cup", noon.Add(time.Hour), 0
	if change != nil {
		change(&settings)
	}
	var err error
	c.id, err = c.events.Create(t.Context(), c.organiser, settings)
	c.must(err)
	return c
}

func eachCup(t *testing.T, change func(*tournament.Settings), test func(*testing.T, *cup)) {
	t.Helper()
	storetest.Each(t, func(t *testing.T, st *store.Store) { test(t, newCup(t, st, change)) })
}

func ofTeams(s *tournament.Settings) { s.Mode, s.TeamSize = 4, 2 }

func (c *cup) appointed(name string, office model.Office) Actor {
	c.t.Helper()
	holder := c.named(name)
	p, err := c.appoint(c.t.Context(), TheOperator(), name, office)
	c.must(err)
	return Actor{Role: roleOf(office), AccountID: holder.AccountID, Name: name, DomainHash: secret.Hash(p.Domain)}
}

// named returns a player, whose account it makes on first use.
func (c *cup) named(name string) Actor {
	c.t.Helper()
	if _, known := c.players[name]; !known {
		c.players[name] = c.player(name)
	}
	return c.players[name]
}

// ok fails the test on an error, and lets a second pass.
func (c *cup) ok(err error) {
	c.t.Helper()
	c.must(err)
	c.clock = c.clock.Add(time.Second)
}

// refused fails the test unless the error has that code and holds those words.
func (c *cup) refused(err error, code model.Code, words string) {
	c.t.Helper()
	if err == nil || model.CodeOf(err) != code || !strings.Contains(err.Error(), words) {
		c.t.Errorf("got %v (%v), and not %v with %q", err, model.CodeOf(err), code, words)
	}
}

func (c *cup) get() *tournament.Tournament {
	c.t.Helper()
	t, err := c.events.Get(c.t.Context(), c.id)
	c.must(err)
	return t
}

func (c *cup) enter(names ...string) {
	c.t.Helper()
	for _, name := range names {
		_, err := c.events.Enter(c.t.Context(), c.named(name), c.id, "")
		c.ok(err)
	}
}

// enterTeam enters a team whose first player is the captain, and returns its id.
func (c *cup) enterTeam(team string, names ...string) int64 {
	c.t.Helper()
	id, err := c.events.Enter(c.t.Context(), c.named(names[0]), c.id, team)
	c.ok(err)
	for _, name := range names[1:] {
		c.ok(c.events.Invite(c.t.Context(), c.named(names[0]), c.id, id, c.named(name).Name))
		c.ok(c.events.Answer(c.t.Context(), c.named(name), c.id, id, true))
	}
	return id
}

// start enters players, who are seeded in that order, and starts the event.
func (c *cup) start(names ...string) {
	c.t.Helper()
	c.enter(names...)
	c.ok(c.events.Start(c.t.Context(), c.organiser, c.id))
}

func (c *cup) entrant(name string) int64 {
	c.t.Helper()
	return c.get().EntrantOf(c.named(name).AccountID).ID
}

// duel stores a match, and returns its id.
func (c *cup) duel(a string, fragsA int, b string, fragsB int) int64 {
	c.t.Helper()
	report := c.games.Duel("first", fragsA, "second", fragsB)
	report.Rows[0].AccountID, report.Rows[1].AccountID = c.named(a).AccountID, c.named(b).AccountID
	return c.games.Record(report)
}

// beats attaches a new duel to the winner's next pairing, and returns its id.
func (c *cup) beats(winner, loser string) int64 {
	c.t.Helper()
	id := c.duel(winner, 20, loser, 10)
	c.ok(c.events.Attach(c.t.Context(), c.organiser, c.id, c.get().Next(c.entrant(winner)).Key, id))
	return id
}

// shows fails the test unless the event's state and its pairings read as the lines do.
func (c *cup) shows(want ...string) {
	c.t.Helper()
	t := c.get()
	got := []string{string(t.State)}
	if t.WinnerID != 0 {
		got[0] += ", won by " + t.NameOf(t.WinnerID)
	}
	for _, p := range t.Bracket.Pairings {
		switch {
		case p.State == bracket.Ready:
			got = append(got, fmt.Sprintf("%s: %s meets %s", p.Key, t.NameOf(p.Sides[0]), t.NameOf(p.Sides[1])))
		case p.Known() && p.State != bracket.Unneeded:
			got = append(got, fmt.Sprintf("%s: %s", p.Key, t.Result(p)))
		}
	}
	if !slices.Equal(got, want) {
		c.t.Errorf("the event shows\n%s\nand not\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

// log returns the event's part of the public log, newest first.
func (c *cup) log() string {
	c.t.Helper()
	page, err := c.store.LogPage(c.t.Context(), model.LogFilter{TournamentID: c.id, Paging: model.Paging{Limit: model.MaxLimit}})
	c.must(err)
	var text strings.Builder
	for _, e := range page.Items {
		text.WriteString(e.Sentence() + "\n")
	}
	return text.String()
}

func (c *cup) logged(sentences ...string) {
	c.t.Helper()
	testenv.MustHold(c.t, c.log(), sentences...)
}

// placeOf returns a player's place, as their profile would read it.
func (c *cup) placeOf(name string) int {
	c.t.Helper()
	all, err := c.store.Participations(c.t.Context(), model.PlayerOf(c.named(name).AccountID))
	if c.must(err); len(all) != 1 {
		c.t.Fatalf("%s has a part in %d events", name, len(all))
	}
	return all[0].Place
}

// seeds returns the names of those who have a seed, in its order.
func (c *cup) seeds() string {
	c.t.Helper()
	var names []string
	for i, e := range c.get().Entrants {
		if e.Seed == i+1 {
			names = append(names, e.Name())
		}
	}
	return strings.Join(names, " ")
}
