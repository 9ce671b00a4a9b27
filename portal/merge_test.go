package portal

import (
	"net/http"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/sauerworld/sauerworld/auth"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/ops"
	"github.com/sauerworld/sauerworld/internal/stats/statstest"
	"github.com/sauerworld/sauerworld/internal/store"
	"github.com/sauerworld/sauerworld/internal/store/storetest"
	"github.com/sauerworld/sauerworld/master/record/recordtest"
	"github.com/sauerworld/sauerworld/portal/api"
	"github.com/sauerworld/sauerworld/templates/link"
)

func TestAMergedAccountIsAsIfOnePlayerHadPlayed(t *testing.T) {
	// The figures to expect are those of a league in which pix never had another account.
	play := func(w *statstest.World, second, third string) {
		w.Record(w.Duel("pix", 9, "miu", 5))
		w.Record(w.Duel(second, 3, "miu", 8))
		w.AddRecord(recordtest.Duel(recordtest.Insta, "ot",
			recordtest.Duellist{Nick: "thirdnick", Account: w.Player(third), Frags: 7}, recordtest.Duellist{Nick: "miu", Account: w.Player("miu"), Frags: 2}))
	}
	st := storetest.SQLite(t)
	single, one := serve(t, st), statstest.New(t, st)
	play(one, "pix", "pix")

	eachWorld(t, func(t *testing.T, s *site, w *statstest.World) {
		play(w, "alt", "third")
		var key model.KeyID
		w.Write(func(tx *store.Tx) (err error) {
			key, err = tx.SetKey(t.Context(), w.Player("alt"), auth.GenerateKey().Public().Reveal(), "", time.Now())
			return err
		})
		boss := s.signIn("boss", ops.Admin)
		boss.post(link.Command("merge").Path, "name", "boss", "intoname", "pix", "confirmed", "yes").is(http.StatusConflict)
		boss.run("merge", "name", "third", "intoname", "alt", "confirmed", "yes")
		boss.run("merge", "name", "alt", "intoname", "pix", "confirmed", "yes")

		for _, name := range []string{"pix", "miu"} {
			if got, want := s.standing(w, name), single.standing(one, name); !reflect.DeepEqual(got, want) {
				t.Errorf("%s has %+v, want %+v", name, got, want)
			}
		}
		if got := fetch[api.List[api.Match]](s, "/matches?player=pix").Items; len(got) != 3 {
			t.Errorf("pix has %d matches", len(got))
		}
		s.page("/matches/3").reads("pix").lacks("deleted player")
		s.page("/log").reads("boss merged the account alt into pix").lacks("deleted account")
		if to := s.get("/players/third").header.Get("Location"); to != "/players/pix" {
			t.Errorf("an old link leads to %q", to)
		}
		if moved, _ := s.accounts.Lookup("alt"); moved.Name != "pix" || moved.KeyID() != key {
			t.Errorf("the old key's name leads to %+v", moved)
		}

		boss.run("erase", "name", "pix", "confirmed", "yes")
		must(0, s.store.FinishErasures(t.Context(), time.Now().Add(time.Hour)))
		for _, m := range must(s.store.Matches(t.Context(), []int64{2, 3})) {
			for _, p := range m.Players {
				if p.Nick != "miu" && p.Nick != model.Erased {
					t.Errorf("after an erasure, match %d keeps the nickname %s", m.ID, p.Nick)
				}
			}
		}
		if strings.Contains(s.everywhere("/matches/3"), "third") {
			t.Error("an erasure leaves the name of a merged account")
		}
	})
}

func TestMergedAccountsThatMetGainNothing(t *testing.T) {
	eachWorld(t, func(t *testing.T, s *site, w *statstest.World) {
		w.AddRecord(recordtest.Duel(recordtest.Insta, "ot",
			recordtest.Duellist{Nick: "a", Account: w.Player("alt"), Frags: 1}, recordtest.Duellist{Nick: "b", Account: w.Player("pix"), Frags: 9}))
		w.Record(w.TeamGame([]string{"pix", "alt"}, []string{"miu", "bolt"}))
		late := w.Duel("alt", 4, "miu", 2)
		s.signIn("boss", ops.Admin).run("merge", "name", "pix", "intoname", "alt", "confirmed", "yes")
		s.page("/matches/1") // before the rebuild
		must(0, w.Stats.Settle(t.Context(), nil))
		for _, match := range []string{"/matches/1", "/matches/2"} {
			s.page(match).reads("have since been merged into one", "guest")
		}
		w.Record(late)
		// The better row of each match is the account's: 9 and 51 frags, and then 4.
		if totals := w.Totals("alt"); totals.Matches != 3 || totals.Frags != 64 {
			t.Errorf("the account has %+v", totals)
		}
	})
}
