package portal

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/sauerworld/sauerworld/internal/stats/statstest"
	"github.com/sauerworld/sauerworld/internal/store"
	"github.com/sauerworld/sauerworld/internal/store/storetest"
	"github.com/sauerworld/sauerworld/master/record/recordtest"
	"github.com/sauerworld/sauerworld/portal/api"
	"github.com/sauerworld/sauerworld/templates/link"
)

// playTimedGames gives pix 70 recorded minutes with 130 frags: six duels, of which three were ten days
// ago, and one ctf game with two flags. miu has the duels with 10 frags each, and zed only the ctf game.
func playTimedGames(w *statstest.World) {
	for i := range 6 {
		w.SetTime(time.Now().AddDate(0, 0, -10*(1-i/3)))
		w.AddRecord(recordtest.Duel(recordtest.Insta, "ot",
			recordtest.Duellist{Nick: "pix", Account: w.Player("pix"), Frags: 20}, recordtest.Duellist{Nick: "miu", Account: w.Player("miu"), Frags: 10}))
	}
	b := recordtest.New(recordtest.InstaCTF, "forge")
	pix, zed := b.Player("pix", w.Player("pix"), "good"), b.Player("zed", w.Player("zed"), "evil")
	w.AddRecord(b.At(time.Minute).Frag(pix, zed, 10).Frag(zed, pix, 90).Flag(pix).Flag(pix).Finish())
	w.Record(w.Duel("pix", 500, "miu", 900)) // a stats line, which tells no time
}

func TestProfileCountsOnlyRecordedMatchesByTheMinute(t *testing.T) {
	storetest.EachLocation(t, func(t *testing.T, location string) {
		st := storetest.Open(t, location)
		s, w := serve(t, st), statstest.New(t, st)
		playTimedGames(w)
		timed := &api.Timed{
			Matches: 7, Seconds: 4200, Frags: 130, Damage: 13_000, Flags: 2, FlagSeconds: 600,
			FragsPerMinute: new(130.0 / 70), DamagePerMinute: new(13_000.0 / 70), FlagsPerMinute: new(0.2),
		}
		weapons := []api.Weapon{{Name: "rifle", Kills: 130, Shots: 260, Damage: 13_000, ShotDamage: 26_000, Accuracy: new(0.5)}}
		check := func(when string) {
			got := fetch[api.Player](s, link.Player("pix"))
			if diff := cmp.Diff(timed, got.Timed) + cmp.Diff(weapons, got.Weapons); diff != "" {
				t.Errorf("%s: %s", when, diff)
			}
		}
		check("as the matches came in")
		s.page(link.Player("pix")).reads("Rifle 130 260 13,000 50%", "Time played 1 h 10 min Frags per minute 1.86", "From the 7 of 8 matches whose server")

		storetest.Exec(t, location, "UPDATE summaries SET body = ''")
		check("after a repair")
		w.Write(func(tx *store.Tx) error { return tx.RequestRebuild(t.Context()) })
		check("after a rebuild")

		w.Record(w.Duel("ann", 5, "miu", 9))
		s.page(link.Player("ann")).lacks("Weapons", "Time in play")
	})
}

func TestBoardsByTheMinute(t *testing.T) {
	s, w := serveWorld(t)
	playTimedGames(w)
	for query, want := range map[string][]string{
		"by=frags_per_minute":                    {"pix", "miu"}, // zed's 9 a minute are over only 10 minutes
		"by=frags_per_minute&period=7d&mode=3":   {"pix", "miu"}, // with just the 30 minutes that it takes
		"by=damage_per_minute&period=7d&mode=12": nil,
		"by=flags_per_minute":                    nil,
		"by=time_played":                         {"pix", "miu", "zed"},
		"by=time_played&mode=12&period=today":    {"pix", "zed"},
	} {
		var got []string
		for _, row := range fetch[api.Board](s, link.Leaderboard+"?"+query).Items {
			got = append(got, row.Name)
		}
		if !cmp.Equal(got, want) {
			t.Errorf("%s has %q, want %q", query, got, want)
		}
	}
	// In the last week pix has three duels and the ctf game: 70 frags in 40 minutes.
	s.page(link.Leaderboard+"?by=frags_per_minute&period=7d").reads("at least 30 minutes of recorded play", "pix 1.750 175 0.20 40 min", "miu 1.000 100 – 30 min")
}
