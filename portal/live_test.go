package portal

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/store"
	"github.com/sauerworld/sauerworld/internal/store/storetest"
	"github.com/sauerworld/sauerworld/internal/testenv"
	"github.com/sauerworld/sauerworld/portal/api"
	"github.com/sauerworld/sauerworld/templates/link"
)

// listed returns the facts of a ranked server, the nth on loopback, that shows a board now.
func listed(n int, board *model.Scoreboard) model.Server {
	now := time.Now()
	return model.Server{
		Addr: netip.AddrPortFrom(netip.MustParseAddr("127.0.0.1"), uint16(20000+10*n)), Name: "stadium", Ranked: true,
		RegisteredAt: now, SeenAt: now, Live: board, LiveAt: now, Canary: model.Canary{Verdict: model.VerdictPassed, VerdictAt: now},
	}
}

// show stores facts about servers, and returns the id of the first.
func show(tb testing.TB, st *store.Store, facts ...model.Server) (id int64) {
	tb.Helper()
	time.Sleep(time.Millisecond) // Of two facts in one millisecond, the first stands.
	err := st.Write(tb.Context(), func(tx *store.Tx) error {
		changes, err := tx.MergeServers(tb.Context(), facts...)
		if err == nil {
			id = changes[0].After.ID
		}
		return err
	})
	if err != nil {
		tb.Fatal(err)
	}
	return id
}

// crowd returns a game of guests, of whom the first has so many frags.
func crowd(players, frags int) *model.Scoreboard {
	board := &model.Scoreboard{Mode: model.ModeInsta, Map: "ot", SecondsLeft: 300, Clients: players, MaxClients: 128}
	for i := range players {
		board.Players = append(board.Players, model.BoardPlayer{Client: i, Nick: fmt.Sprint("guest", i)})
	}
	board.Players[0].Frags = frags
	return board
}

func TestLiveBoardLinksOnlyLogins(t *testing.T) {
	s, w := serveWorld(t)
	pix, miu := w.Player("pix"), w.Player("miu")
	w.Player("zed")
	board := crowd(4, 0)
	board.Players[0].Login = model.Login{AccountID: pix, Rating: 1700}
	board.Players[1] = model.BoardPlayer{Nick: "miu", Frags: 3, Login: model.Login{AccountID: miu, Rating: 1500, Provisional: true}}
	board.Players[2].Nick = "zed"
	board.Players[3].Login = model.Login{AccountID: 999, Rating: 1234} // since erased
	board.Outlook = &model.Outlook{Ladder: model.InstaDuel, Odds: &model.Odds{Accounts: [2]int64{pix, miu}, Chance: 0.75}}
	id := show(t, s.store, listed(0, board))

	for _, address := range []string{link.Home, link.Live, link.Server(id), link.ServerLive(id)} {
		page := s.page(address).reads("1700", "1500?", "zed", "25% 75% Win chance by ratings: miu against pix").lacks("/players/zed", "1234")
		if links := page.attrs("href"); !slices.Contains(links, "/players/pix") || !slices.Contains(links, "/players/miu") {
			t.Errorf("%s links to %q", address, links)
		}
	}
	s.page(link.Server(id)).reads("pix as guest0 1700")
	for _, live := range []*api.Live{fetch[api.ServerProfile](s, link.Server(id)).Live, fetch[api.Search](s, "/search?q=stad").Servers[0].Live} {
		if p := live.Players; *p[0].Account != "pix" || *p[0].Rating != 1700 || !*p[1].Provisional || p[2].Account != nil || p[3].Rating != nil {
			t.Errorf("the API has the players %+v", p)
		}
		if want := []api.LiveSide{{Name: "pix", WinChance: 0.75}, {Name: "miu", WinChance: 0.25}}; !slices.Equal(live.Outlook.Sides, want) {
			t.Errorf("the API has the sides %+v", live.Outlook.Sides)
		}
	}
}

func TestLivePartsAreDrawnOnceForEachChange(t *testing.T) {
	var ahead atomic.Int64
	began := time.Now()
	s, _ := serveWorld(t, func(c *Config) { c.League.Now = func() time.Time { return began.Add(time.Duration(ahead.Load())) } })
	id := show(t, s.store, listed(0, crowd(18, 41)))
	address := link.ServerLive(id)
	drawing := func() *byte {
		return &s.live.page(liveKey{link.ServerLive(id), s.origin}).current(began, recheckEvery, nil).gzipped[0]
	}

	etag, first := s.page(address).reads("guest0 41").lacks("<html").header.Get("ETag"), drawing()
	s.page(link.Live).reads("guest0 41", "12 more players")
	show(t, s.store, listed(1, crowd(1, 0)))
	ahead.Add(int64(recheckEvery))
	s.get(address, "If-None-Match", etag).is(http.StatusNotModified)
	s.get(address, "Accept-Encoding", "br, gzip").hasHeader("Content-Encoding", "gzip")
	if drawing() != first {
		t.Error("another server's change had this one drawn again")
	}

	show(t, s.store, listed(0, crowd(18, 42)))
	ahead.Add(int64(recheckEvery))
	s.get(address, "If-None-Match", etag).is(http.StatusOK).reads("guest0 42")
	s.page(link.Live).reads("guest0 42")

	s.get(link.Live, "Host", "other.example").reads("/connect other.example")
	s.page(link.Live).lacks("other.example")
	s.get(link.ServerLive(99)).is(http.StatusNotFound)
	s.get(link.Live + "/servers/0").is(http.StatusNotFound)
	for i := range int64(2 * maxLivePages) {
		s.live.page(liveKey{path: link.ServerLive(i)})
	}
	if kept := len(s.live.pages); kept > maxLivePages {
		t.Errorf("%d pages are kept", kept)
	}
}

func TestALANPartyThatWatchesCanStillOpenPages(t *testing.T) {
	s, _ := untrusted(t, func(*Config) {})
	// The first is drawn, and so is a whole request. The others use up all but one of the rest.
	for range 1 + (requestBurst-2)*pollsPerRequest {
		s.get(link.Live).is(http.StatusOK)
	}
	s.page(link.Home)
	s.get(link.Live).is(http.StatusTooManyRequests)
}

func TestOnlyLivePagesMayAskForAnything(t *testing.T) {
	s, _ := serveWorld(t)
	for address, may := range map[string]bool{link.Home: true, link.Server(1): true, link.Join: false, link.Login: false, link.Servers: false} {
		if policy := s.page(address).header.Get("Content-Security-Policy"); strings.Contains(policy, "connect-src") != may {
			t.Errorf("%s has the policy %s", address, policy)
		}
	}
}

func TestSlowAndSilentWatchersAreDropped(t *testing.T) {
	s := serveTuned(t, storetest.SQLite(t), func(p *Portal) {
		server := p.app.Server()
		for _, timeout := range []*time.Duration{&server.ReadTimeout, &server.WriteTimeout, &server.IdleTimeout} {
			*timeout = min(*timeout, 3*time.Second) // One that is not set stays so.
		}
	})
	address, host := link.ServerLive(show(t, s.store, listed(0, crowd(128, 1)))), s.listener.Addr().String()
	var writing sync.WaitGroup
	defer writing.Wait()

	request := "GET " + address + " HTTP/1.1\r\nHost: " + host + "\r\n\r\n"
	const flood = 2000 // answers, far more than the sockets hold
	for _, says := range []string{strings.Repeat(request, flood), "", request[:20], request} {
		conn := must(net.Dial("tcp", host))
		defer conn.Close()
		writing.Go(func() { _, _ = io.WriteString(conn, says) })
	}
	s.page(address)
	show(t, s.store, listed(0, crowd(128, 77)))
	testenv.Eventually(t, "another watcher sees the change", func() bool { return strings.Contains(s.page(address).text(), "guest0 77") })
	s.client.CloseIdleConnections()
	testenv.Eventually(t, "all four are dropped", func() bool { return s.openConnections() == 0 })
	if answered := s.Stats().Requests; answered >= flood {
		t.Errorf("%d requests were answered, so the one that reads nothing never held the portal", answered)
	}
}
