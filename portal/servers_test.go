package portal

import (
	"fmt"
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/sauerworld/sauerworld/integrations"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/stats/statstest"
	"github.com/sauerworld/sauerworld/internal/store"
	"github.com/sauerworld/sauerworld/portal/api"
	"github.com/sauerworld/sauerworld/templates/link"
)

func TestServerPageSaysWhetherGamesCount(t *testing.T) {
	s, w := serveWorld(t, func(c *Config) { c.PublicHost, c.Domain, c.MasterPort = "play.example.org", "league", 4000 })
	const setting, steps = "addstatsserver league play.example.org 4000", "Steps for"
	hide := func(s *model.Server) { s.Live.Players, s.Live.MasterMode = nil, model.MasterPrivate }
	for i, tt := range []struct {
		mod          model.Mod
		sends        model.Reports
		edit         func(*model.Server)
		counts       bool
		reads, lacks []string
	}{
		{model.ModRemod, model.ReportsRecords, nil, true, []string{"It runs remod.", "full records"}, []string{steps, "Next:"}},
		{model.ModP1xbraten, model.ReportsNothing, nil, false,
			[]string{"It has sent no reports", "Steps for p1xbraten", s.origin + "/integrations/p1xbraten/sauerworld.patch", setting}, []string{"ts matches count"}},
		{model.ModStock, model.ReportsScores, nil, true, []string{"or a mod that does not give its name", "fewer are rated", "Steps for the stock server"}, nil},
		{model.ModWaiter, model.ReportsScores, nil, true, []string{"It runs waiter.", "final scores only"}, []string{steps, "Next:"}},
		{model.ModWaiter, model.ReportsNothing, nil, false, []string{"Play a game to its end"}, []string{"our patch"}},
		{model.ModOther, model.ReportsNothing, nil, false, []string{"a mod that we do not know", "There are steps for the stock server"}, []string{setting}},
		{model.ModStock, model.ReportsRecords, func(s *model.Server) { s.Ranked = false }, false, []string{"it is not ranked", "/servcmd rank"}, nil},
		{model.ModZeromod, model.ReportsRecords, hide, true, []string{"no live scoreboard", "extinfo_firewall 0", "2 players are here"}, nil},
		{model.ModZeromod, model.ReportsScores, hide, true, []string{"this game cannot be rated"}, nil},
		{model.ModStock, model.ReportsRecords, func(s *model.Server) { s.Canary.Verdict = model.VerdictUnsafe }, false, nil, []string{"ts matches count"}},
		{model.ModStock, model.ReportsRecords, func(s *model.Server) { s.Live.Map = "" }, true, []string{"no map yet"}, []string{"instagib on"}},
		{model.ModUnknown, model.ReportsNothing, func(s *model.Server) { s.Live, s.SeenAt = nil, time.Time{} }, false,
			[]string{"No answer yet", "Answers on its info port never"}, []string{"last never", "It runs"}},
	} {
		facts := listed(i, crowd(2, 0))
		if facts.Live.Mod, facts.AuthAt = tt.mod, facts.SeenAt; tt.sends != model.ReportsNothing {
			facts.ReportAt = facts.SeenAt
		}
		if tt.edit != nil {
			tt.edit(&facts)
		}
		address := link.Server(show(t, s.store, facts))
		if tt.sends == model.ReportsRecords {
			w.Write(func(tx *store.Tx) error {
				claim := model.ServerClaim{Addr: facts.Addr, Key: model.NewServerKey(address), Name: "arena", Proof: model.ProofConfirmed, Trusted: facts.Ranked, At: facts.SeenAt}
				_, _, err := tx.ClaimServers(t.Context(), claim)
				return err
			})
		}
		s.page(address).reads(map[bool]string{true: "Games here count", false: "Games here do not count"}[tt.counts]).reads(tt.reads...).lacks(tt.lacks...)
		if got := fetch[api.ServerProfile](s, address); got.Counts != tt.counts || got.Reports != tt.sends.String() {
			t.Errorf("%s: the API has counts %v and reports %q", address, got.Counts, got.Reports)
		}
	}
}

func TestLobbyAndUnrankedServersReadSensibly(t *testing.T) {
	s, w := serveWorld(t)
	lobby := listed(0, &model.Scoreboard{Mode: model.ModeCoopEdit, Clients: 1})
	lobby.Lobby = true
	s.page(link.Server(show(t, s.store, lobby))).reads("This is the lobby").lacks("coop edit", "Games here", "Steps for", "hides")
	s.page(link.Servers).lacks("coop edit")

	duel := w.Duel("pix", 3, "miu", 1)
	duel.ServerID = statstest.Unranked
	w.Record(duel)
	s.page(link.Server(statstest.Unranked)).reads("Matches 1", "this server has no such match").lacks("<dt>Players</dt>", "No one yet")
}

func TestEachKindOfServerHasItsStepsAndPatchHere(t *testing.T) {
	s, _ := serveWorld(t, func(c *Config) { c.PublicHost = "play.example.org" })
	for mod := model.ModP1xbraten; mod < model.ModOther; mod++ {
		s.page(link.Integration(mod.String()))
	}
	for _, kind := range integrations.Servers() {
		s.page(link.Integration(kind.ID)).reads(kind.Name, "play.example.org", "28787")
		if patch := s.get(kind.PatchPath()); kind.Patch == "" {
			patch.is(http.StatusNotFound)
		} else if patch.is(http.StatusOK).body != kind.Patch {
			t.Errorf("%s is not the patch", kind.PatchPath())
		}
	}
}

func TestFrontPageCountsLeadToThoseServers(t *testing.T) {
	s, _ := serveWorld(t) // Its own two servers have never answered.
	var busy, empty []string
	for i := range 8 {
		busy = append(busy, link.Server(show(t, s.store, listed(i, crowd(20-i, 0)))))
	}
	for i := range 2 {
		empty = append(empty, link.Server(show(t, s.store, listed(10+i, &model.Scoreboard{}))))
	}
	lobby := listed(20, crowd(1, 0))
	lobby.Lobby = true
	show(t, s.store, lobby)

	home := s.page(link.Home)
	for text, want := range map[string][]string{"All 8 busy servers": busy, "2 empty servers": empty, "10": slices.Concat(busy, empty)} {
		if got := s.walk(home.link(text)+"&limit=3", "/servers/"); !slices.Equal(got, want) {
			t.Errorf("%q leads to %q, want %q", text, got, want)
		}
	}
	s.page(link.Servers).reads("All 13 Listed 10 Busy 8 Empty 2 Unlisted 2")
	s.page(home.link("14 more players")).reads("guest0", "guest19")
}

func TestServerPageLeadsPastItsTopTens(t *testing.T) {
	s, w := serveWorld(t)
	var want []string
	for i := range 12 {
		name := fmt.Sprintf("map%02d", i)
		w.Record(w.Game(model.ModeInsta, name, statstest.Line{Player: "pix", Frags: 2}, statstest.Line{Player: fmt.Sprint("rival", i)}))
		want = append(want, link.Map(name))
	}
	page := s.page(link.Server(statstest.Ranked)).reads("10 of 12 are shown", "10 of 13 players", "Another player’s matches here")
	if got := s.walk(page.link("See all 12")+"?limit=5", "/maps/"); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
