package portal

import (
	"net/http"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/stats/statstest"
	"github.com/sauerworld/sauerworld/portal/api"
	"github.com/sauerworld/sauerworld/templates/link"
)

// serveSlips serves a duel on turbine, one on ot, and a clan match.
func serveSlips(t *testing.T) (*site, *statstest.World) {
	t.Helper()
	s, w := serveWorld(t)
	w.Clan("[FR]", "pinix", "a")
	w.Clan("SW", "miu", "b")
	w.Record(w.Game(model.ModeInsta, "turbine", statstest.Line{Player: "pinix", Frags: 9}, statstest.Line{Player: "miu", Frags: 3}))
	w.Record(w.Duel("a", 9, "miu", 3))
	w.Record(w.TeamGame([]string{"pinix", "a"}, []string{"miu", "b"}))
	return s, w
}

func TestCaseDoesNotMatterInAForm(t *testing.T) {
	s, w := serveSlips(t)
	s.page("/matches?map=Turbine&player=PINIX&clan=%5Bfr%5D&kind=Duel&mode=INSTAGIB").lists("1").
		reads("player pinix", "clan [FR]", "duels", "mode instagib", "map turbine").lacks("slip")
	s.page("/players/miu?map=TURBINE").lists("1")
	if name, list := fetch[api.Map](s, "/maps/Turbine").Name, fetch[api.MatchList](s, "/matches?map=Turbine"); name != "turbine" || *list.Total != 1 {
		t.Errorf("the API has the map %q, and %d matches", name, *list.Total)
	}

	// The game tells them apart, so where both exist each keeps its own.
	w.Record(w.Game(model.ModeInsta, "OT", statstest.Line{Player: "a", Frags: 9}, statstest.Line{Player: "b", Frags: 3}))
	w.Record(w.Duel("a", 9, "b", 3))
	s.page("/matches?map=OT").lists("4")
	s.page("/matches?map=Ot").lists("5 2")
}

func TestSlipKeepsThePageAndSuggestsWhatWasMeant(t *testing.T) {
	s, _ := serveSlips(t)
	for _, c := range []struct{ address, field, typed, says, meant, lists string }{
		{"/matches?kind=duel&player=pinx", "player", "pinx", "There is no player named pinx.", "pinix", "1"},
		{"/matches?player=a&player2=mui", "player2", "mui", "There is no player named mui.", "miu", "3 2"},
		{"/matches?ladder=clan&clan=FR", "clan", "FR", "There is no clan with the tag FR.", "[FR]", "3"},
		{"/clans/SW?clan2=FR", "clan2", "FR", "There is no clan with the tag FR.", "[FR]", "3"},
		{"/players/miu?result=loss&map=turbin", "map", "turbin", "No match has been played on a map named turbin.", "turbine", "1"},
		{"/players/miu/vs/pinix?map=trubine", "map", "trubine", "No match has been played on a map named trubine.", "turbine", "1"},
	} {
		page := s.page(c.address).reads(c.says + " Did you mean " + c.meant)
		if got := page.fields().Get(c.field); got != c.typed {
			t.Errorf("%s: the form has %q", c.address, got)
		}
		s.click(page.slips(), c.meant).lists(c.lists).lacks("slip")
	}
	s.page("/matches?server=9&map=ot").reads("There is no server 9.").lists("2")
	s.page("/matches?from=yesterday&map=ot").reads("“from” must be a date").lists("2")
	s.page("/matches?sides=same&player=miu").reads("Sides take two players").lists("3 2 1")
	s.page("/maps?mode=chess").reads("“mode” must be a number", "turbine")
	s.get(link.API + "/matches?player=pinx").is(http.StatusNotFound)
	s.get(link.Feed + "?player=pinx").is(http.StatusNotFound)
}

func TestTwoSlipsAreMendedInTurn(t *testing.T) {
	s, _ := serveSlips(t)
	half := s.click(s.page("/matches?player=pinx&map=turbin").slips(), "pinix").reads("a map named turbin.").lacks("no player")
	s.click(half.slips(), "turbine").lists("1").lacks("slip")
}

func TestSwappedDatesAreTurnedRound(t *testing.T) {
	s, _ := serveSlips(t)
	yesterday, tomorrow := time.Now().UTC().AddDate(0, 0, -1).Format(time.DateOnly), time.Now().UTC().AddDate(0, 0, 1).Format(time.DateOnly)
	page := s.page("/matches?from=" + tomorrow + "&to=" + yesterday).reads("the two dates have been swapped").lists("3 2 1")
	if form := page.fields(); form.Get("from") != yesterday || form.Get("to") != tomorrow {
		t.Errorf("the form has %v", form)
	}
}

func TestSlipInTheHeadToHeadFormGoesBackToIt(t *testing.T) {
	s, _ := serveSlips(t)
	s.get("/players/miu/vs?name=PINIX").is(http.StatusFound).hasHeader("Location", "/players/miu/vs/pinix")
	s.get("/players/miu/vs?name=pinx").is(http.StatusFound).hasHeader("Location", "/players/miu?vs=pinx#compare")
	page := s.page("/players/miu?vs=pinx").reads("Compare There is no player named pinx. Did you mean pinix")
	if typed := page.fields().Get("name"); typed != "pinx" {
		t.Errorf("the form has %q", typed)
	}
	s.get("/players/miu?vs=pinix").is(http.StatusFound).hasHeader("Location", "/players/miu/vs/pinix")
	s.page("/players/miu?vs=MIU").reads("A head to head takes another player.")
}

// slips cuts a page down to what it says of its slips.
func (r reply) slips() reply {
	r.body = strings.Join(regexp.MustCompile(`<p class="notice slip".*?</p>`).FindAllString(r.body, -1), "")
	return r
}
