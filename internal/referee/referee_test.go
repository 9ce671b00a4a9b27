package referee_test

import (
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/sauerworld/sauerworld/internal/bracket"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/rating"
	"github.com/sauerworld/sauerworld/internal/referee"
	"github.com/sauerworld/sauerworld/internal/stats/statstest"
	"github.com/sauerworld/sauerworld/internal/store"
	"github.com/sauerworld/sauerworld/internal/store/storetest"
	"github.com/sauerworld/sauerworld/internal/tournament"
	"github.com/sauerworld/sauerworld/master/record"
	"github.com/sauerworld/sauerworld/master/record/recordtest"
)

func TestAnEventPlaysItselfOut(t *testing.T) {
	storetest.Each(t, func(t *testing.T, st *store.Store) {
		w := newWorld(t, st)
		id := w.start(bracket.Rules{Knockout: bracket.Single, Pool: []string{"ot"}, BestOf: bracket.BestOf{Final: 3}}, 1, "ann", "bob", "cat", "dan")
		w.wantTold(w.open(statstest.Ranked, w.duel("ot", "ann", "bob").Record()), "")
		w.wantTold(w.play(w.won("ot", "ann", "bob")), "")

		told, _, _ := strings.Cut(w.open(statstest.Ranked, w.duel("ot", "dan", "ann").Record()), "\n")
		w.wantTold(told, "event game: Cup, Semi-finals, one game decides")
		w.wantTold(w.play(w.won("ot", "dan", "ann")), "Cup, Semi-finals: dan beats ann 1 : 0\n"+
			"next for dan: Final, once the opponent is known: http://portal/events/1/pairings/w2-1\nann is out")
		w.wantTold(w.play(w.won("OT", "bob", "cat")), "Cup, Semi-finals: bob beats cat 1 : 0\nnext for bob: Final against dan on ot\ncat is out")
		w.wantTold(w.play(w.won("ot", "bob", "dan")), "Cup, Final: dan 0 : 1 bob. Play the next game on ot")
		w.wantTold(w.play(w.won("ot", "bob", "dan")), "Cup, Final: bob beats dan 2 : 0\nbob wins Cup: http://portal/events/1\ndan finishes in place 2")
		w.wantWinner(id, "bob")
		if game := w.event(id).Bracket.Pairing("w1-1").Games[0]; game.Score != [2]int{4, 9} || game.MatchID != 2 {
			t.Errorf("the first game is %+v", game)
		}
	})
}

func TestPlayersAreToldWhyAMatchDoesNotCount(t *testing.T) {
	w := newWorld(t, storetest.SQLite(t))
	id := w.start(onOt, 1, "ann", "bob")
	other := func(mode int) duel {
		b := recordtest.New(mode, "ot")
		d := duel{b, b.Player("ann", w.Player("ann"), ""), b.Player("bob", w.Player("bob"), "")}
		if mode != recordtest.Insta {
			d.Lock()
		}
		d.At(record.Start.Duration())
		return d
	}
	for _, c := range []struct {
		server int64
		duel   duel
		want   string
	}{
		{statstest.Ranked, w.duel("turbine", "ann", "bob"), "the map is ot"},
		{statstest.Ranked, other(recordtest.Effic), "the mode is " + model.ModeInsta.String()},
		{statstest.Ranked, other(recordtest.Insta), "only a rated game on a ranked server counts"},
		{statstest.Unranked, w.duel("ot", "ann", "bob"), "only a rated game on a ranked server counts"},
	} {
		want := "not counted for Cup, Final: " + c.want
		w.wantTold(w.open(c.server, c.duel.Record()), want)
		w.pass(recordtest.Limit.Duration())
		w.wantTold(w.arrive(c.server, w.Now(), c.duel.Frag(c.duel.first, c.duel.second, 3).Finish()), want)
	}
	w.wantWinner(id, "")
}

func TestOnlyAGameThatBeginsAfterTheVetoCounts(t *testing.T) {
	w := newWorld(t, storetest.SQLite(t))
	id := w.start(bracket.Rules{Knockout: bracket.Single, Pool: []string{"ot", "kffa", "turbine"}, Strikes: 2}, 1, "ann", "bob")
	w.wantTold(w.open(statstest.Ranked, w.duel("ot", "ann", "bob").Record()),
		"not counted for Cup, Final: bob must first strike a map\nmap veto: http://portal/events/1/pairings/w1-1")

	// Whoever leads in a warm-up cannot make it the game by striking the other maps.
	w.change(id, func(c *tournament.Change) error { return c.Strike("w1-1", 2, "kffa") })
	w.change(id, func(c *tournament.Change) error { return c.Strike("w1-1", 1, "turbine") })
	w.SetTime(evening)
	w.wantTold(w.play(w.won("ot", "ann", "bob")), "not counted for Cup, Final: it began before the pairing was ready, so start the map again")

	w.change(id, func(c *tournament.Change) error { return c.RestartVeto("w1-1", evening.Add(time.Hour)) })
	w.wantTold(w.play(w.won("ot", "ann", "bob")), "not counted for Cup, Final: the pairing is put off until 19:00 UTC on 9 January")

	// Neither strikes, and each is waited for.
	w.SetTime(evening.Add(time.Hour + 2*bracket.DefaultStrikeTime))
	w.play(w.won(w.event(id).Bracket.Pairing("w1-1").Veto(w.Now()).Maps[0], "bob", "ann"))
	w.wantWinner(id, "bob")
}

func TestASoreLoserEarnsNoReplay(t *testing.T) {
	// In each, ann is first and bob, who has master, second. It is two minutes in.
	for name, c := range map[string]struct {
		lead   int // ann's
		act    func(d duel)
		winner string
	}{
		"quits":                    {3, func(d duel) { d.Leave(d.second, d.second).End(d.first, record.MapChange) }, "ann"},
		"quits while ahead":        {-3, func(d duel) { d.Leave(d.second, d.second) }, "ann"},
		"changes the map":          {3, func(d duel) { d.End(d.second, record.MapChange) }, "ann"},
		"changes the map if ahead": {-3, func(d duel) { d.End(d.second, record.MapChange) }, "ann"},
		"kicks while ahead":        {-3, func(d duel) { d.Leave(d.first, d.second) }, "ann"},
		"adds a bot":               {3, func(d duel) { d.Bot(d.second, "") }, "ann"},
		"changes the speed":        {3, func(d duel) { d.Set(record.Speed, d.second, 50) }, "ann"},
		"opens the server":         {3, func(d duel) { d.Set(record.Lock, d.second, 0) }, "ann"},
		"lets an entrant in":       {3, func(d duel) { d.Play(d.Watcher("cat", 3), d.second) }, "ann"},

		"both restart":            {3, func(d duel) { d.End(d.second, record.MapChange).Rematch(d.first, d.second) }, ""},
		"the server stops":        {3, func(d duel) { d.End(record.Server, record.Stopped) }, ""},
		"the game ends in a draw": {0, func(duel) {}, ""},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t, storetest.SQLite(t))
			for _, name := range []string{"ann", "bob", "cat"} {
				w.Player(name)
			}
			id := w.start(onOt, 1, "cat", "ann", "bob")
			d := w.duel("ot", "ann", "bob")
			d.Frag(d.first, d.second, 5+c.lead).Frag(d.second, d.first, 5).At(2 * time.Minute)
			c.act(d)
			told := w.play(d.Finish())
			event := w.event(id)
			if got := event.Bracket.Pairing("w1-2").Winner; got == 0 && c.winner != "" || got != 0 && event.NameOf(got) != c.winner || told == "" {
				t.Errorf("%s has won, want %q. The players are told %q", event.NameOf(got), c.winner, told)
			}
		})
	}
}

func TestTheDailyCapKeepsNoGameOut(t *testing.T) {
	w := newWorld(t, storetest.SQLite(t))
	for range rating.DailyCap {
		w.play(w.won("ot", "ann", "bob"))
	}
	id := w.start(onOt, 1, "ann", "bob")
	w.play(w.won("ot", "bob", "ann"))
	w.wantWinner(id, "bob")
	if last := w.Figures().Matches[rating.DailyCap]; last.Effect.Unrated != model.UnratedDailyCap {
		t.Errorf("the game is %q, so it has not met the cap", last.Effect.Unrated)
	}
}

func TestLateAndResentRecords(t *testing.T) {
	storetest.Each(t, func(t *testing.T, st *store.Store) {
		w := newWorld(t, st)
		id := w.start(bracket.Rules{Knockout: bracket.Single, Pool: []string{"ot", "kffa", "turbine"}, BestOf: bracket.BestOf{Final: 3}}, 1, "ann", "bob")
		maps := w.event(id).Bracket.Pairing("w1-1").Veto(evening).Maps
		w.pass(time.Hour)
		w.arrive(statstest.Ranked, evening.Add(-time.Hour), w.won(maps[0], "bob", "ann")) // from before the event

		second := w.won(maps[1], "ann", "bob")
		told := w.play(second)
		w.wantTold(w.arrive(statstest.Ranked, w.Now(), second), told)
		w.play(w.won(maps[1], "ann", "bob")) // on a map that has been played
		w.wantWinner(id, "")

		w.arrive(statstest.Ranked, evening.Add(recordtest.Limit.Duration()), w.won(maps[0], "ann", "bob"))
		w.wantWinner(id, "ann")
	})
}

func TestNodesThatStoreAtOnceFillAPairingOnce(t *testing.T) {
	storetest.Each(t, func(t *testing.T, st *store.Store) {
		w := newWorld(t, st)
		other := newWorld(t, st)
		older, newer := w.start(onOt, 1, "ann", "bob"), w.start(onOt, 1, "ann", "bob")
		w.pass(time.Hour)
		other.pass(time.Hour)
		w.play(w.won("ot", "ann", "bob"))
		w.wantWinner(older, "ann")
		w.wantWinner(newer, "")

		var storing sync.WaitGroup
		for i := range 8 {
			rec := w.won("ot", "bob", "ann")
			storing.Go(func() {
				if _, err := []*world{w, other}[i%2].Stats.AddRecord(t.Context(), statstest.Ranked, w.Now(), rec); err != nil {
					t.Error(err)
				}
			})
		}
		storing.Wait()
		if games := w.event(newer).Games; len(games) != 1 {
			t.Errorf("the pairing has the games %+v", games)
		}
		w.wantWinner(newer, "bob")
	})
}

func TestAStatsLineCountsIfItIsRated(t *testing.T) {
	w := newWorld(t, storetest.SQLite(t))
	id := w.start(onOt, 1, "ann", "bob")
	w.pass(5 * time.Minute)
	w.Record(w.Duel("ann", 9, "bob", 5)) // it must have begun before the event
	w.pass(10 * time.Minute)
	open := w.Duel("ann", 9, "bob", 5)
	open.Board.MasterMode = model.MasterOpen
	w.Record(open)
	w.wantWinner(id, "")
	w.Record(w.Duel("ann", 5, "bob", 9))
	w.wantWinner(id, "bob")
}

// teamGame is at its start. Players are numbered from 0, those of good first.
func (w *world) teamGame(good, evil string) *recordtest.Builder {
	b := recordtest.New(recordtest.InstaTeam, "ot")
	for i, names := range []string{good, evil} {
		for name := range strings.FieldsSeq(names) {
			b.Player(name, w.Player(name), [...]string{"good", "evil"}[i])
		}
	}
	return b.At(record.Start.Duration())
}

func TestTeamsPlayWithTheirOwnPlayers(t *testing.T) {
	for name, c := range map[string]struct {
		good, evil string
		// substitute takes the place of good's first player.
		substitute string
		goodWins   bool
		want       string
	}{
		"as entered":            {"a1 a2 a3", "b1 b2 b3", "", true, "Team of a1 beats Team of b1"},
		"one short":             {"a1 a2", "b1 b2 b3", "", false, "Team of b1 beats Team of a1"},
		"a smaller practice":    {"a1 a2", "b1 b2", "", true, "it is played 3 against 3"},
		"with a stranger":       {"x a1 a2", "b1 b2 b3", "", true, "x does not play for Team of a1"},
		"mixed":                 {"a1 a2 b1", "a3 b2 b3", "", true, "does not play for"},
		"its own substitute":    {"a1 a2 a3", "b1 b2 b3", "a4", true, "Team of a1 beats Team of b1"},
		"a stranger helps win":  {"a1 a2 a3", "b1 b2 b3", "x", true, "x does not play for Team of a1, so play it again"},
		"a stranger helps lose": {"a1 a2 a3", "b1 b2 b3", "x", false, "Team of b1 beats Team of a1"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t, storetest.SQLite(t))
			w.start(onOt, 3, "a1 a2 a3 a4", "b1 b2 b3")
			b, good, evil := w.teamGame(c.good, c.evil), record.Who(1), record.Who(len(strings.Fields(c.good)))
			if c.substitute != "" {
				b.At(time.Minute).Leave(0, 0).Player(c.substitute, w.Player(c.substitute), "good")
			}
			if c.goodWins {
				b.Frag(good, evil, 5).Score("good", 5)
			} else {
				b.Frag(evil, good, 5).Score("evil", 5)
			}
			if told := w.play(b.Finish()); !strings.Contains(told, c.want) {
				t.Errorf("the players are told %q, want %q", told, c.want)
			}
		})
	}
}

func TestAnOrganiserCanAttachAnyGameBetweenTheEntrants(t *testing.T) {
	w := newWorld(t, storetest.SQLite(t))
	event := w.event(w.start(onOt, 1, "ann", "bob"))
	gameOf := func(rec *record.Record) (bracket.Game, error) {
		m, err := w.Stats.AddRecord(t.Context(), statstest.Unranked, w.Now(), rec)
		w.must(err)
		return referee.GameOf(&m, event, event.Bracket.Pairing("w1-1").Meeting)
	}
	if g, err := gameOf(w.won("kffa", "bob", "ann")); err != nil || event.NameOf(g.Winner) != "bob" || g.Score != [2]int{4, 9} {
		t.Errorf("got %+v, %v", g, err)
	}
	if _, err := gameOf(w.won("ot", "ann", "cat")); model.CodeOf(err) != model.Invalid || !strings.Contains(err.Error(), "bob did not play") {
		t.Errorf("another's match gave %v", err)
	}
	if _, err := gameOf(w.teamGame("ann bob", "cat dan").Frag(0, 2, 1).Finish()); model.CodeOf(err) != model.Invalid {
		t.Errorf("a match on one team gave %v", err)
	}
}

func TestADamagedEventKeepsNoMatchOut(t *testing.T) {
	storetest.EachLocation(t, func(t *testing.T, location string) {
		w := newWorld(t, storetest.Open(t, location))
		w.start(onOt, 1, "ann", "bob")
		sound := w.start(onOt, 1, "ann", "bob")
		storetest.Exec(t, location, "UPDATE tournaments SET format = 'x' WHERE id = 1")
		w.play(w.won("ot", "bob", "ann"))
		w.wantWinner(sound, "bob")
	})
}
