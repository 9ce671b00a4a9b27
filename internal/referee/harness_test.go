package referee_test

import (
	"log/slog"
	"strings"
	"testing"
	"time"

	"github.com/sauerworld/sauerworld/internal/bracket"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/referee"
	"github.com/sauerworld/sauerworld/internal/stats/statstest"
	"github.com/sauerworld/sauerworld/internal/store"
	"github.com/sauerworld/sauerworld/internal/tournament"
	"github.com/sauerworld/sauerworld/master/record"
	"github.com/sauerworld/sauerworld/master/record/recordtest"
)

var (
	evening = time.Date(2027, time.January, 9, 18, 0, 0, 0, time.UTC)
	// onOt is a single elimination on one map, so with no veto.
	onOt = bracket.Rules{Knockout: bracket.Single, Pool: []string{"ot"}}
)

// world is a league with a referee. Its clock moves only when a test moves it.
type world struct {
	*statstest.World
	*referee.Referee
	tb testing.TB
}

func newWorld(tb testing.TB, st *store.Store) *world {
	tb.Helper()
	w := &world{statstest.New(tb, st), referee.New(st, slog.New(slog.DiscardHandler)), tb}
	w.Stats.Hooks = append(w.Stats.Hooks, w.Count)
	w.SetTime(evening)
	return w
}

func (w *world) must(err error) {
	w.tb.Helper()
	if err != nil {
		w.tb.Fatal(err)
	}
}

func (w *world) pass(d time.Duration) { w.SetTime(w.Now().Add(d)) }

// start starts an event, in which the entrants are seeded as given. Each is a name, or those of a team
// parted by spaces. A team is named after its first player, and may have one more than teamSize.
func (w *world) start(format bracket.Rules, teamSize int, entrants ...string) (eventID int64) {
	w.tb.Helper()
	settings := tournament.Settings{Title: "Cup", Mode: model.ModeInsta, TeamSize: teamSize, Format: format, StartsAt: w.Now()}
	if teamSize > 1 {
		settings.Mode = recordtest.InstaTeam
	}
	accounts := make([][]model.Account, len(entrants))
	for i, names := range entrants {
		for name := range strings.FieldsSeq(names) {
			accounts[i] = append(accounts[i], model.Account{ID: w.Player(name), Name: name})
		}
	}
	w.Write(func(tx *store.Tx) error {
		t, err := tx.AddTournament(w.tb.Context(), w.Now(), store.ByTheMaster, func(c *tournament.Change) error { return c.Announce(0, settings) })
		eventID = t.ID
		return err
	})
	w.change(eventID, func(c *tournament.Change) error {
		for _, players := range accounts {
			team := ""
			if teamSize > 1 {
				team = "Team of " + players[0].Name
			}
			id, err := c.Enter(players[0], team)
			w.must(err)
			for _, mate := range players[1:] {
				w.must(c.Invite(id, mate))
				w.must(c.Answer(id, mate, true))
			}
		}
		return nil
	})
	w.change(eventID, func(c *tournament.Change) error { return c.Start(7) })
	return eventID
}

func (w *world) change(eventID int64, change func(*tournament.Change) error) {
	w.tb.Helper()
	w.Write(func(tx *store.Tx) error {
		_, err := tx.ChangeTournament(w.tb.Context(), eventID, w.Now(), store.ByTheMaster, change)
		return err
	})
}

func (w *world) event(id int64) (t *tournament.Tournament) {
	w.tb.Helper()
	w.must(w.Store.Read(w.tb.Context(), func(q store.Queries) (err error) {
		t, err = q.Tournament(w.tb.Context(), id)
		return err
	}))
	return t
}

// duel is a locked duel of instagib that has just passed its start. The second player has master.
type duel struct {
	*recordtest.Builder
	first, second record.Who
}

func (w *world) duel(mapName, first, second string) duel {
	b := recordtest.New(recordtest.Insta, mapName).Lock()
	d := duel{b, b.Player(first, w.Player(first), ""), b.Player(second, w.Player(second), "")}
	d.Master(d.second, d.second).At(record.Start.Duration())
	return d
}

// won returns a whole duel.
func (w *world) won(mapName, winner, loser string) *record.Record {
	d := w.duel(mapName, winner, loser)
	return d.Frag(d.first, d.second, 9).Frag(d.second, d.first, 4).Finish()
}

func onPortal(path string) string { return "http://portal" + path }

// play has a match begin now on the ranked server, and returns what its players are told at its end.
func (w *world) play(rec *record.Record) string {
	w.tb.Helper()
	w.pass(rec.Length.Duration())
	return w.arrive(statstest.Ranked, w.Now(), rec)
}

func (w *world) arrive(serverID int64, endedAt time.Time, rec *record.Record) string {
	w.tb.Helper()
	m, err := w.Stats.AddRecord(w.tb.Context(), serverID, endedAt, rec)
	w.must(err)
	lines, err := w.Result(w.tb.Context(), &m, onPortal)
	w.must(err)
	return strings.Join(lines, "\n")
}

// open has a match begin now, and returns what its players are told at its start.
func (w *world) open(serverID int64, soFar *record.Record) string {
	w.tb.Helper()
	w.pass(soFar.Length.Duration())
	m, err := w.Stats.Preview(w.tb.Context(), serverID, soFar)
	w.must(err)
	lines, err := w.Opening(w.tb.Context(), &m, onPortal)
	w.must(err)
	return strings.Join(lines, "\n")
}

// wantWinner takes "" for an event that is not over.
func (w *world) wantWinner(eventID int64, want string) {
	w.tb.Helper()
	t, got := w.event(eventID), ""
	if t.WinnerID != 0 {
		got = t.NameOf(t.WinnerID)
	}
	if got != want {
		w.tb.Errorf("the event is won by %q, want %q; its games are %+v", got, want, t.Games)
	}
}

func (w *world) wantTold(got, want string) {
	w.tb.Helper()
	if got != want {
		w.tb.Errorf("the players are told\n%s\nwant\n%s", got, want)
	}
}
