package stats_test

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/stats/statstest"
	"github.com/sauerworld/sauerworld/internal/store"
	"github.com/sauerworld/sauerworld/internal/store/storetest"
	"github.com/sauerworld/sauerworld/internal/testenv"
	"github.com/sauerworld/sauerworld/master/record"
	"github.com/sauerworld/sauerworld/master/record/recordtest"
)

// oddRecord returns a duel or a game of two clans, which someone may quit.
func oddRecord(w *statstest.World, random *rand.Rand) *record.Record {
	mode, players := recordtest.InstaCTF, []int{0, 1, 2, 3}
	if random.IntN(2) == 0 {
		mode, players = recordtest.Insta, random.Perm(statstest.OddPlayers)[:2]
	}
	b := recordtest.New(mode, "ot").Lock()
	for i, n := range players {
		b.Player(statstest.OddName(n), w.Player(statstest.OddName(n)), [...]string{"good", "evil"}[i%2])
	}
	b.At(time.Minute).Frag(0, 1, 1+random.IntN(20)).Frag(1, 0, random.IntN(20))
	for i := 0; mode == recordtest.InstaCTF && i < 5; i++ {
		b.Flag(record.Who(random.IntN(4)))
	}
	if who := record.Who(random.IntN(2)); random.IntN(2) == 0 {
		b.At(time.Duration(2+random.IntN(7))*time.Minute).Leave(who, who)
	}
	return b.Finish()
}

func TestNoWinLowersNoLossRaisesAndARebuildEqualsLive(t *testing.T) {
	eachWorld(t, func(t *testing.T, w *statstest.World) {
		random := rand.New(rand.NewPCG(14, 1))
		w.SetTime(noon)
		w.Clan("A", "odd0", "odd2", "odd4")
		w.Clan("B", "odd1", "odd3", "odd5")
		for range 400 {
			w.SetTime(w.Now().Add(time.Duration(random.IntN(1<<random.IntN(20))) * time.Second))
			if random.IntN(3) == 0 {
				w.AddRecord(oddRecord(w, random))
			} else {
				w.Record(w.OddGame(random))
			}
		}

		live := w.Figures()
		checkMoves(t, live.Matches)
		w.Write(func(tx *store.Tx) error { return tx.RequestRebuild(t.Context()) })
		mustEqual(t, live, w.Figures())
	})
}

// checkMoves checks that each rating goes on from its last game, and moves only as its result allows.
func checkMoves(t *testing.T, matches []model.JudgedMatch) {
	t.Helper()
	type place struct {
		id     int64
		ladder model.Ladder
	}
	last, moved, held := map[place]int32{}, map[model.Ladder]int{}, 0
	check := func(m *model.JudgedMatch, ladder model.Ladder, f *model.Forecast, result model.Result, rated bool) {
		before, played := last[place{f.ID, ladder}]
		if result == model.Win && f.After < f.Before || result == model.Loss && f.After > f.Before ||
			!rated && f.After != f.Before || played && f.Before != before {
			t.Errorf("match %d: a %s gives %+v, after the last game left %d", m.ID, result, f, before)
		}
		switch {
		case !rated:
			return
		case f.After == f.Before:
			held++
		default:
			moved[ladder]++
		}
		last[place{f.ID, ladder}] = f.After
	}
	for i := range matches {
		m := &matches[i]
		for _, side := range m.Sides() {
			for _, at := range side {
				check(m, m.Verdict.Ladder, m.Effect.Players.Of(m.Players[at].AccountID), m.Verdict.Players[at].Result, m.Effect.Unrated == model.Rated)
			}
			if m.Verdict.ClanMatch {
				clan, result := m.ClanSide(side)
				check(m, model.ClanLadder, m.Effect.Clans.Of(clan), result, m.Effect.ClansUnrated() == model.Rated)
			}
		}
	}
	if len(moved) != len(model.Ladders()) || held == 0 {
		t.Errorf("the games moved ratings %v times and held them %d times, want both, on every ladder", moved, held)
	}
}

// A rating of older rules has no skill either, and takes new matches until the rebuild is done.
func TestARatingWithoutItsSkillGoesOnFromWhatIsShown(t *testing.T) {
	testenv.EachDB(t, func(t *testing.T, location string) {
		w := statstest.New(t, storetest.Open(t, location))
		w.Record(w.Duel("pix", 9, "miu", 5))
		storetest.Exec(t, location, "UPDATE player_ratings SET skill = '', rating = 2000, deviation = 60")
		w.Record(w.Duel("pix", 5, "miu", 9))
		figures := w.Figures()
		pix := figures.Matches[1].Effect.Players.Of(w.Player("pix"))
		if pix.Before != 2000 || pix.After < 1950 || pix.After >= 2000 || pix.WinChance != 0.5 || figures.Standings[model.PlayerOf(pix.ID)][0].Skill.Games != 1 {
			t.Errorf("pix has %+v", pix)
		}
	})
}
