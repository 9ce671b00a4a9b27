package portal

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/stats/statstest"
	"github.com/sauerworld/sauerworld/internal/store"
	"github.com/sauerworld/sauerworld/portal/api"
	"github.com/sauerworld/sauerworld/templates/link"
)

// descending has twelve players duel, so that p00 has the most frags and the best rating, and p11 the fewest. It returns their profiles.
func descending(w *statstest.World) (profiles []string) {
	for i := range 6 {
		w.Record(w.Duel(fmt.Sprintf("p%02d", i), 30-i, fmt.Sprintf("p%02d", 11-i), i+1))
	}
	for i := range 12 {
		profiles = append(profiles, link.Player(fmt.Sprintf("p%02d", i)))
	}
	return profiles
}

func TestBoardsPageBothWays(t *testing.T) {
	s, w := serveWorld(t)
	want := descending(w)
	if got := s.walk("/leaderboard?by=frags&limit=5", "/players/"); !slices.Equal(got, want) {
		t.Errorf("the totals are %q", got)
	}
	if got := s.walk("/leaderboard?list=unranked&limit=5", "/players/"); len(got) != len(want) {
		t.Errorf("the ladder is %q", got)
	}
	s.page("/leaderboard?by=frags&limit=5").lacks("Previous page")
}

func TestJumpShowsTheRowsAbove(t *testing.T) {
	s, w := serveWorld(t)
	profiles := descending(w)
	page := s.page("/leaderboard?by=frags&limit=6&find=P08").reads("9 p08")
	if got := page.linksUnder("/players/"); !slices.Equal(got, profiles[5:11]) || strings.Count(page.body, `"found"`) != 1 {
		t.Errorf("the page has %q", got)
	}
	if got := s.page(page.link("Previous page")).linksUnder("/players/"); !slices.Equal(got, profiles[:6]) {
		t.Errorf("the page before has %q", got)
	}
	if got := s.page("/leaderboard?by=frags&limit=6&find=p01").lacks("Previous page").linksUnder("/players/"); !slices.Equal(got, profiles[:6]) {
		t.Errorf("near the top, the page has %q", got)
	}

	ladder := s.page("/leaderboard?list=unranked").linksUnder("/players/")
	at := slices.Index(ladder, "/players/p08?chart=insta")
	if got := s.page("/leaderboard?find=p08").linksUnder("/players/"); at < rowsAbove || !slices.Equal(got, ladder[at-rowsAbove:]) {
		t.Errorf("of the ladder %q, the page has %q", ladder, got)
	}
	if got := fetch[api.Board](s, "/leaderboard?by=frags&find=p08").Items[0].Name; got != "p08" {
		t.Errorf("the API starts with %s", got)
	}
}

func TestSlipOnABoardKeepsTheBoardAndItsForm(t *testing.T) {
	s, w := serveWorld(t)
	w.Clan("[FR]", "pinix")
	w.Record(w.Duel("pinix", 9, "cheat", 3))
	w.Player("idle")
	cheat := w.Player("cheat")
	w.Write(func(tx *store.Tx) error { return tx.SetBanned(t.Context(), cheat, true, time.Now()) })
	for query, want := range map[string]string{
		"by=frags&find=pinx":  "There is no player named pinx. Did you mean pinix",
		"by=insta&find=pinx":  "Did you mean pinix",
		"by=clan&find=FR":     "Did you mean [FR]",
		"by=effic&find=pinix": "not on the effic duel ladder: that takes a rated game on it.",
		"by=insta&find=cheat": "the account is banned",
		"by=frags&find=cheat": "the account is banned",
		"by=frags&find=idle":  "not on this board: it covers none of their matches.",
		"by=kd&find=pinix":    "they have played too little for it",
	} {
		_, typed, _ := strings.Cut(query, "find=")
		if page := s.page("/leaderboard?"+query).reads(want, "Jump to a"); !slices.Contains(page.attrs("value"), typed) {
			t.Errorf("%s: the form has lost %s", query, typed)
		}
		s.get(link.API + "/leaderboard?" + query).is(http.StatusNotFound)
	}
	s.page(s.page("/leaderboard?by=frags&find=pinx").reads("1 pinix").link("pinix")).lacks("Did you mean")
	s.page("/leaderboard?by=insta&mode=3").reads("Insta duel ladder", "only the totals do")
}

func TestBoardTabsKeepTheFilters(t *testing.T) {
	s, w := serveWorld(t)
	w.Record(w.Duel("pix", 9, "miu", 3))
	page := s.page("/leaderboard?by=frags&mode=3&period=7d&find=miu")
	for text, want := range map[string]string{
		"30 days":    "/leaderboard?by=frags&find=miu&mode=3&period=30d",
		"Wins":       "/leaderboard?by=wins&find=miu&mode=3&period=7d",
		"Insta duel": "/leaderboard?by=insta&find=miu",
		"Clan":       "/leaderboard?by=clan",
	} {
		if got := page.link(text); got != want {
			t.Errorf("%s leads to %s, want %s", text, got, want)
		}
	}
}

func TestRatioBoardsCountPlayAsWellAsMatches(t *testing.T) {
	s, w := serveWorld(t)
	for i := range 3 {
		w.Record(scored(w, model.Score{Frags: 1, Damage: 100, ShotDamage: 100}, model.Score{Frags: 9, Deaths: 1, Damage: 900, ShotDamage: 2000 + i}))
	}
	for by, takes := range map[string]string{"accuracy": "3 matches and 6,000 damage fired", "kd": "3 matches and 30 frags or deaths"} {
		address := "/leaderboard?period=today&by=" + by
		s.page(address).reads("1 player with at least " + takes)
		if got := fetch[api.Board](s, address).Items; len(got) != 1 || got[0].Name != "miu" {
			t.Errorf("%s has %+v", by, got)
		}
	}
}

func TestNobodyIsFirstWithNothing(t *testing.T) {
	s, w := serveWorld(t)
	w.Record(w.Duel("pix", 9, "miu", 3))
	s.page("/leaderboard?by=frags&mode=instagib").reads("Frags/min").lacks("by=flags", "by=teamkills", "Flags")
	s.page("/leaderboard?by=frags&mode=ctf").reads("Flags", "Teamkills", "Flags/min")
	s.page("/leaderboard?by=flags").reads("insta ctf", "– pix").lacks("instagib", "rank first")
	s.page("/leaderboard?by=flags&mode=instagib").reads("Instagib has no flags").lacks("pix")
	if got := fetch[api.Board](s, "/leaderboard?by=flags&mode=instagib"); got.Total != 0 {
		t.Errorf("the API has %+v", got)
	}
}
