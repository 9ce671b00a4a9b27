package portal

import (
	"fmt"
	"net/netip"
	"strings"
	"testing"
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/stats/statstest"
	"github.com/sauerworld/sauerworld/internal/store"
	"github.com/sauerworld/sauerworld/internal/store/storetest"
	"github.com/sauerworld/sauerworld/internal/testenv"
	"github.com/sauerworld/sauerworld/portal/api"
)

func TestInventedMatchesStayOnTheirServersPage(t *testing.T) {
	s, w := serveWorld(t)
	w.Clan("SW", "pix")
	w.Record(w.Duel("pix", 9, "miu", 5))
	for range 30 {
		invented := w.Game(model.ModeInsta, "pix_stinks", statstest.Line{Player: "troll", Frags: 99}, statstest.Line{Player: "pix", Deaths: 99})
		invented.ServerID = statstest.Unranked
		w.Record(invented)
	}

	for _, address := range []string{
		"/", "/matches", "/maps", "/players/pix", "/players/pix?server=2", "/players/pix/vs/troll", "/clans/SW", "/search?q=stink",
		"/matches?player=pix", "/matches?clan=SW", "/matches?player=pix&server=2",
	} {
		s.page(address).lacks("pix_stinks")
		s.page(twin{path: address}.apiPath()).lacks("pix_stinks")
	}
	s.page("/feed.atom").lacks("pix_stinks")
	s.page("/feed.atom?player=pix").lacks("pix_stinks")
	if home, found := fetch[api.Home](s, "/home"), fetch[api.Search](s, "/search?q=2"); home.MatchCount != 1 || found.Match != nil {
		t.Errorf("the front page counts %d matches, and a search finds match %v", home.MatchCount, found.Match)
	}

	s.page("/servers/2").reads("pix_stinks")
	s.page("/matches/2").reads("pix_stinks", "The server is not ranked")
	for query, want := range map[string]int{"counted=no": 30, "counted=no&player=pix": 30, "server=2": 30, "counted=all": 31, "server=2&counted=yes": 0} {
		if got := len(fetch[api.List[api.Match]](s, "/matches?limit=100&"+query).Items); got != want {
			t.Errorf("%s: %d matches, want %d", query, got, want)
		}
	}
}

func TestInventedServersGetOneCardBelowRankedOnes(t *testing.T) {
	s, w := serveWorld(t)
	busy := func(addr string, clients int, ranked bool) model.Server {
		now := time.Now()
		return model.Server{
			Addr: netip.MustParseAddrPort(addr), Name: addr, Ranked: ranked, SeenAt: now, LiveAt: now,
			Canary: model.Canary{Verdict: model.VerdictPassed, VerdictAt: now},
			Live:   &model.Scoreboard{Mode: model.ModeInsta, Map: "ot", Clients: clients, MaxClients: 128},
		}
	}
	servers := []model.Server{busy("192.0.2.1:1000", 1, true), busy("192.0.2.1:1010", 2, true), busy("192.0.2.3:1000", 3, false)}
	for i := range 10 {
		servers = append(servers, busy(fmt.Sprint("192.0.2.2:", 2000+10*i), 100+i, false))
	}
	w.Write(func(tx *store.Tx) error {
		_, err := tx.MergeServers(t.Context(), servers...)
		return err
	})
	var cards []string
	for _, server := range fetch[api.Home](s, "/home").Live {
		cards = append(cards, server.Name)
	}
	if got := strings.Join(cards, " "); got != "192.0.2.1:1010 192.0.2.1:1000 192.0.2.2:2090 192.0.2.3:1000" {
		t.Errorf("got %s", got)
	}
}

func TestServerThatLostItsAddressSendsNobodyThere(t *testing.T) {
	location := testenv.SQLite(t)
	st := storetest.Open(t, location)
	s, w := serve(t, st), statstest.New(t, st)
	w.Record(w.Duel("pix", 9, "miu", 5))
	storetest.Exec(t, location, fmt.Sprintf("UPDATE servers SET tenure = %d", model.Displaced))

	s.page("/servers/1").reads("another server has its last address").lacks("/connect 127")
	// The second has no rank and no matches.
	if servers := fetch[api.List[api.ServerRow]](s, "/servers").Items; len(servers) != 1 || servers[0].AtAddress {
		t.Errorf("got %+v", servers)
	}
}
