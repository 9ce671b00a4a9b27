package portal

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/sauerworld/sauerworld/portal/api"
	"github.com/sauerworld/sauerworld/templates/link"
)

func searchFor(text string) string { return link.To(link.Search).With("q", text).String() }

func TestSearchGoesStraightToASoleExactHit(t *testing.T) {
	s, w := serveWorld(t, func(c *Config) { c.PublicHost = "play.example.org" })
	w.Clan("[NR]", "a_b", "axb", "A!M", "Bear's")
	w.Record(w.Duel("a_b", 9, "axb", 3))
	for text, target := range map[string]string{
		"a!m": "/players/A%21M", "Bear’s": link.Player("Bear's"), "[nr]": link.Clan("[NR]"), "OT": "/maps/ot", "arena": "/servers/1",
		"axb VS a_b": "/players/axb/vs/a_b", "axb  versus a_b": "/players/axb/vs/a_b", "axb v. a_b": "/players/axb/vs/a_b",
		"127.0.0.1:10000": "/servers/1", "127.0.0.1 10000": "/servers/1", "/connect Play.example.org 10000": "/servers/1",
	} {
		s.get(searchFor(text)).is(http.StatusFound).hasHeader("Location", target)
	}
	s.page(searchFor("play.example.org")).reads("Servers 2 found Arena")
	s.page(searchFor("127.0.0.1:9")).reads("Nothing is called")
}

func TestSearchTakesEveryCharacterAsItself(t *testing.T) {
	s, w := serveWorld(t)
	w.Clan("ot", "a_b", "axb", "1")
	w.Record(w.Duel("a_b", 9, "axb", 3))
	s.page(searchFor("ot")).reads("Clans 1 found ot", "Maps 1 found ot")
	s.page(searchFor("1")).reads("Match 1", "Players 1 found 1")
	s.page(searchFor("2")).lacks("Match 2")
	s.page(searchFor("_")).reads("a_b").lacks("axb")
	s.page(searchFor("%")).reads("Nothing is called “%”").lacks("come close")
}

func TestSearchOffersCandidates(t *testing.T) {
	s, w := serveWorld(t)
	w.Clan("[NR]", "pinix")
	for _, name := range []string{"Bokara", "nyna", "nynox", "Bear's", "unrelated"} {
		w.Player(name)
	}
	for text, want := range map[string]string{
		"[NR]pinix": "pinix", "pinx": "pinix", "pinxi": "pinix", "pimix": "pinix", "Bökara": "Bokara", "bears": "Bear's", "bokaroo": "Bokara",
		"nyna vs": "nyna", "nyna vs qqq": "nyna",
	} {
		s.page(searchFor(text)).reads("these come close", "found "+want).lacks("unrelated")
		if got := fetch[api.Search](s, searchFor(text)); len(got.Players) > 0 || got.Similar == nil || got.Similar.Players[0].Name != want {
			t.Errorf("%s: the API has %+v", text, got)
		}
	}
	s.page(searchFor("[NR]pinix")).reads("Clans 1 found [NR]")
	s.page(searchFor("boka vs nyn")).reads("Head to head Bokara vs nyna Bokara vs nynox")
	s.page(searchFor("pinx versus nyna")).reads("Head to head pinix vs nyna")
	s.get("/players/pinixx").is(http.StatusNotFound).reads("There is no player named pinixx.", "found pinix")
}

func TestExactHitComesFirstAndHidesNoOther(t *testing.T) {
	s, w := serveWorld(t)
	w.Clan("zur", "azuro", "zuro5", "zuro")
	s.page(searchFor("zuro")).reads("3 found zuro zur zuro5 zur azuro")
	if text := s.page(searchFor("zur")).text(); strings.Index(text, "Clans 1 found") > strings.Index(text, "Players 3 found") {
		t.Errorf("the exact hit does not lead: %s", text)
	}
}

func TestSearchLeadsToEveryHit(t *testing.T) {
	s, w := serveWorld(t)
	var want []string
	for i := range 30 {
		name := fmt.Sprintf("fox%02d", i)
		w.Player(name)
		want = append(want, link.Player(name))
	}
	w.Player("hound")
	cut := s.page(searchFor("fox")).reads("20 of 30 are shown")
	if got := s.walk(cut.link("See all 30"), "/players/"); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	if got := fetch[api.Search](s, searchFor("fox")); len(got.Players) != 20 || got.Totals.Players != 30 {
		t.Errorf("the API gives %d of %d", len(got.Players), got.Totals.Players)
	}
	if got := s.walk(s.page(link.Home).link("31"), "/players/"); !slices.Equal(got, append(want, link.Player("hound"))) {
		t.Errorf("the front page's count of players leads to %q", got)
	}
}

func TestEventsAreFoundAndOnTheFrontPage(t *testing.T) {
	s := serveDemoEvents(t, 300)
	current := fetch[api.Home](s, "/home").Events
	if len(current) == 0 {
		t.Fatal("the front page has no event")
	}
	e := current[0]
	for _, address := range []string{link.Home, searchFor(strings.ToUpper(e.Title[1:])), searchFor("x" + e.Title), link.Search + "?in=events"} {
		if got := s.page(address).link(e.Title); got != link.Event(e.ID) {
			t.Errorf("%s: %s leads to %s", address, e.Title, got)
		}
	}
}
