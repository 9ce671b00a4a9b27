package portal

import (
	"fmt"
	"net/http"
	"reflect"
	"strings"
	"testing"

	"github.com/sauerworld/sauerworld/internal/account"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/ops"
	"github.com/sauerworld/sauerworld/internal/stats/statstest"
	"github.com/sauerworld/sauerworld/internal/store"
	"github.com/sauerworld/sauerworld/internal/store/storetest"
	"github.com/sauerworld/sauerworld/master/record/recordtest"
	"github.com/sauerworld/sauerworld/portal/api"
	"github.com/sauerworld/sauerworld/templates/link"
)

func eachWorld(t *testing.T, test func(*testing.T, *site, *statstest.World)) {
	t.Helper()
	storetest.Each(t, func(t *testing.T, st *store.Store) { test(t, serve(t, st), statstest.New(t, st)) })
}

// run sends a command's form, which must work, and returns the console.
func (v visitor) run(command string, fields ...string) reply {
	v.tb.Helper()
	return v.follow(v.post(link.Command(command).Path, fields...))
}

// everywhere returns some pages and their twins in the API, with the lists and the feed, as one text in lower case.
func (s *site) everywhere(more ...string) string {
	s.tb.Helper()
	all := s.page(link.Feed).body
	for _, address := range append(more, "/", "/matches?counted=all", "/maps", "/servers", "/log", "/leaderboard?by=frags") {
		all += s.page(address).body + s.page(twin{path: address}.apiPath()).body
	}
	return strings.ToLower(all)
}

func (s *site) logAs(e model.LogEntry) (id string) {
	must(0, s.store.Write(s.tb.Context(), func(tx *store.Tx) error { return tx.Log(s.tb.Context(), e) }))
	return fmt.Sprint(must(s.store.LogPage(s.tb.Context(), model.LogFilter{})).Items[0].ID)
}

func (s *site) mustNotRebuild() {
	s.tb.Helper()
	if figures := must(s.store.Figures(s.tb.Context())); figures.Requests != 0 {
		s.tb.Errorf("%d rebuilds were asked for", figures.Requests)
	}
}

func TestAPostedAddressIsHiddenAndTheLogIsNotIndexed(t *testing.T) {
	eachWorld(t, func(t *testing.T, s *site, _ *statstest.World) {
		mod := s.signIn("mod", ops.Moderator)
		id := s.logAs(model.LogEntry{Event: model.EventSaid, Actor: "Visitor doxxer", Params: []string{"pix lives at 4 Elm Street, pix@example.org"}})
		mod.page("/log").reads("Elm Street", "Hide")
		mod.post(link.Command("hideentry").Path, "entry", id).is(http.StatusBadRequest).reads("Fill in “Reason”")
		mod.run("hideentry", "entry", id, "reason", "private address").reads("is hidden")

		if all := s.everywhere("/log/"+id, "/log?kind=chat"); strings.Contains(all, "elm street") || strings.Contains(all, "doxxer") {
			t.Error("the entry still shows")
		}
		s.page("/log").reads("The staff hid this entry.", "mod hid entry "+id+" of this log: private address")
		s.page("/log").lacks("entry  "+id, " : private")
		mod.page(link.Command("hidden").Path).reads("4 Elm Street")
		mod.run("showentry", "entry", id)
		s.page("/log/" + id).reads("4 Elm Street")

		for _, address := range []string{"/log", "/log/1", "/api/v1/log", "/api/v1/log/1"} {
			s.page(address).hasHeader("X-Robots-Tag", "noindex, noarchive")
		}
		s.page("/matches").hasHeader("X-Robots-Tag", "")
		s.page("/robots.txt").reads("Disallow: /log", "Disallow: /api/")
	})
}

func TestAnInsultingNameIsHiddenEverywhere(t *testing.T) {
	eachWorld(t, func(t *testing.T, s *site, w *statstest.World) {
		w.Clan("SW", "PixStinks")
		w.Record(w.Duel("PixStinks", 9, "miu", 5))
		w.Player("hidden-1")
		s.logAs(model.LogEntry{Event: model.EventLobbyJoined, Actor: "Visitor pixstinks"})
		s.logAs(model.LogEntry{Event: model.EventKeyPassed, ActorID: 1, Params: []string{"PixStinks"}})
		mod := s.signIn("mod", ops.Moderator)
		mod.run("ban", "name", "pixstinks")
		mod.run("hidename", "name", "pixstinks", "reason", "PixStinks is an insult").reads("hidden-1_")

		if strings.Contains(s.everywhere("/matches/1", "/players/miu", "/players/hidden-1_", "/clans/SW", "/search?q=stink", "/maps/ot", "/servers/1"), "pixstinks") {
			t.Error("the name still shows")
		}
		s.page("/log").reads("mod hid the name of hidden-1_ : [hidden] is an insult")
		if err := account.CheckNameIsFree(t.Context(), s.store.Queries, account.FormsOf("pixstinks"), 1); err == nil {
			t.Error("the account can take its hidden name back")
		}
		mod.run("showname", "name", "hidden-1_")
		s.page("/matches/1").reads("PixStinks")
		s.page("/log").reads("Visitor pixstinks joined")
		s.mustNotRebuild()
	})
}

func TestAMatchsTextsAreHiddenEverywhere(t *testing.T) {
	eachWorld(t, func(t *testing.T, s *site, w *statstest.World) {
		game := w.Game(4, "vile_map", statstest.Line{Player: "pix", Team: "vile", Frags: 9}, statstest.Line{Player: "miu", Team: "evil", Frags: 5})
		game.Board.Players[0].Nick = "vile_nick"
		game.Board.Players, game.Board.Clients = append(game.Board.Players, model.BoardPlayer{Nick: "vile_guest", Team: "evil", Deaths: 7}), 3
		w.Record(game)
		w.AddRecord(recordtest.Duel(recordtest.Insta, "ot",
			recordtest.Duellist{Nick: "vile_a", Account: w.Player("pix"), Frags: 3}, recordtest.Duellist{Nick: "vile_b", Frags: 2}))
		w.Record(w.Duel("pix", 9, "miu", 6))
		s.page("/matches/2").reads("vile_b")
		s.page("/matches/1").reads("vile_map", "vile_guest")

		mod := s.signIn("mod", ops.Moderator)
		mod.run("hidematch", "match", "1", "reason", "slurs")
		mod.run("hidematch", "match", "2", "reason", "slurs")
		if strings.Contains(s.everywhere("/matches/1", "/matches/2", "/players/pix", "/players/pix/vs/miu", "/search?q=_m", "/servers/1"), "vile") {
			t.Error("a text still shows")
		}
		s.get("/maps/vile_map").is(http.StatusNotFound)
		s.page("/maps/ot")
		s.page("/matches/1").reads("a hidden map", "pix")
		mod.run("showmatch", "match", "1")
		s.page("/maps").reads("vile_map")
		s.mustNotRebuild()
	})
}

// standing is a player's totals and ratings, as the API has them.
func (s *site) standing(w *statstest.World, name string) any {
	s.tb.Helper()
	must(0, w.Stats.Settle(s.tb.Context(), nil))
	player := fetch[struct {
		Totals  api.Totals
		Ratings []struct{ Rating int }
	}](s, "/players/"+name)
	return []any{player.Totals.Matches, player.Totals.Frags, player.Totals.Losses, player.Ratings}
}

func TestABanForCheatingRestoresEveryVictim(t *testing.T) {
	eachWorld(t, func(t *testing.T, s *site, w *statstest.World) {
		w.Record(w.Duel("pix", 9, "miu", 5))
		before := []any{s.standing(w, "pix"), s.standing(w, "miu")}
		for _, victim := range []string{"pix", "pix", "miu"} {
			w.Record(w.Duel("aimbot", 50, victim, 1))
		}
		cheated := s.standing(w, "pix")

		boss := s.signIn("boss", ops.Admin)
		s.signIn("mod", ops.Moderator).post(link.Command("bancheater").Path, "name", "aimbot").is(http.StatusForbidden)
		boss.run("bancheater", "name", "aimbot", "reason", "see the demo")
		if after := []any{s.standing(w, "pix"), s.standing(w, "miu")}; !reflect.DeepEqual(after, before) || reflect.DeepEqual(cheated, before[0]) {
			t.Errorf("the victims have %v, and had %v", after, before)
		}
		s.page("/matches/2").reads("banned for cheating")

		boss.run("unban", "name", "aimbot")
		boss.run("void", "match", "2")
		boss.run("unvoid", "match", "2")
		if again := s.standing(w, "pix"); !reflect.DeepEqual(again, cheated) {
			t.Errorf("after the undoing, pix has %v and not %v", again, cheated)
		}
		s.page("/log").reads("for cheating, and took their matches", "their matches count again", "made match 2 count again")
	})
}

func TestTheConsoleShowsWhatWaits(t *testing.T) {
	s := serveDemo(t, storetest.SQLite(t), 12)
	pix, mod, boss := s.signIn("reporter", ops.Player), s.signIn("mod", ops.Moderator), s.signIn("boss", ops.Admin)
	long := strings.Repeat("x ", model.MaxNoteLen)
	pix.post(link.Report, "about", "match 3", "text", long).is(http.StatusBadRequest).reads("cut it to 1000", long[:99])
	pix.follow(pix.post(link.Report, "about", "match 3", "text", "<b>speed hack</b>")).reads("The staff have your report")
	pix.get(link.Console).is(http.StatusForbidden)
	if strings.Contains(s.everywhere(), "speed hack") {
		t.Error("a report is public")
	}
	mod.page(link.Console).reads("<b>speed hack</b>", "by reporter", "hideentry").lacks("Requests for a rank", "resetkey")

	// Nothing runs a rebuild here, so it stays due.
	boss.run("recompute").reads("being recomputed", "Up to match 0 of", "Requests for a rank", "owned by").lacks("promote")
	boss.post(link.Command("resetkey").Path, "name", "reporter").is(http.StatusOK).reads("/servcmd newkey", "Copy this now")
	refused := boss.post(link.Command("tempban").Path, "name", "mod", "length", "soon", "reason", "kept").is(http.StatusBadRequest).reads("such as 7d")
	if !strings.Contains(refused.body, `value="kept"`) {
		t.Error("what was typed is lost")
	}
}

func TestABannedServerLosesItsName(t *testing.T) {
	eachWorld(t, func(t *testing.T, s *site, w *statstest.World) {
		game := w.Duel("pix", 9, "miu", 5)
		game.ServerID = statstest.Unranked
		w.Record(game)
		s.logAs(model.LogEntry{Event: model.EventServerListed, Actor: model.ActorMaster, ServerID: statstest.Unranked, Params: []string{"Backyard"}})
		mod := s.signIn("mod", ops.Moderator)
		mod.run("banserver", "server", "2", "reason", "its name")
		if all := s.everywhere("/servers/2", "/matches/1", "/search?q=yard"); strings.Contains(all, "backyard") || !strings.Contains(all, "arena") {
			t.Error("the wrong names show")
		}
		mod.run("unbanserver", "server", "2")
		s.page("/servers/2").reads("Backyard")
	})
}

func TestJoiningServersMovesTheirHistory(t *testing.T) {
	eachWorld(t, func(t *testing.T, s *site, w *statstest.World) {
		game := w.Duel("pix", 9, "miu", 5)
		game.ServerID = statstest.Unranked
		w.Record(game)
		boss := s.signIn("boss", ops.Admin)
		boss.post(link.Command("joinservers").Path, "server", "2", "intoserver", "1").is(http.StatusOK).reads("cannot be undone")
		boss.post(link.Command("joinservers").Path, "server", "2", "intoserver", "2", "confirmed", "yes").reads("two different servers")
		boss.run("joinservers", "server", "2", "intoserver", "1", "confirmed", "yes")
		must(0, w.Stats.Settle(t.Context(), nil))
		if got := fetch[api.List[api.Match]](s, "/matches?server=1&counted=yes").Items; len(got) != 1 || w.Totals("pix").Frags != 9 {
			t.Errorf("server 1 has %d counted matches", len(got))
		}
	})
}
