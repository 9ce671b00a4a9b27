package portal

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/sauerworld/sauerworld/internal/store/storetest"
	"github.com/sauerworld/sauerworld/templates/link"
)

func TestBadParameterIsNamed(t *testing.T) {
	s := serve(t, storetest.SQLite(t))
	addresses := []string{
		"/matches?mode=99", "/matches?mode=-1", "/matches?ladder=chess", "/matches?server=x", "/matches?server=99999999999999999999",
		"/matches?from=yesterday", "/matches?from=0001-01-01", "/matches?to=2026-02-30", "/matches?to=2026-01-01&from=2026-01-02",
		"/matches?player=%ff", "/matches?player2=a%00", "/matches?map=" + strings.Repeat("x", maxParamBytes+1), "/matches?clan=a&clan=b",
		"/leaderboard?by=luck", "/leaderboard?period=1y", "/leaderboard?list=x", "/leaderboard?by=insta&period=7d",
		"/maps?sort=size", "/log?kind=secret", "/search?q=a%0Ab",
	}
	for _, list := range []string{link.Matches, link.Leaderboard, link.Clans, link.Servers, link.Maps, link.Log} {
		addresses = append(addresses, list+"?limit=0", list+"?limit=101", list+"?limit=ten", list+"?cursor=zz")
		s.page(link.API + list + "?limit=100&cursor=&unknown=1")
	}
	for _, address := range addresses {
		_, query, _ := strings.Cut(address, "?")
		name, _, _ := strings.Cut(query, "=")
		if page := s.get(address); page.status != http.StatusOK {
			page.is(http.StatusBadRequest).reads("The parameter " + name + " must")
		} else if page.slips().body == "" { // A page that keeps its form goes on without the parameter.
			t.Errorf("%s says nothing of %s", address, name)
		}
		s.get(link.API+address).is(http.StatusBadRequest).reads(`"code":"invalid"`, "the parameter "+name+" must")
	}
}

func TestUnknownNameOrNumberIsNotFound(t *testing.T) {
	s, w := serveWorld(t)
	w.Player("pix")
	for _, address := range []string{
		"/nowhere", "/players", "/players/nobody", "/players/100%", "/players/%ff", "/players/%00", "/players/pix/vs/nobody", "/clans/none",
		"/maps/none", "/matches/1", "/matches/0", "/matches/-1", "/matches/x", "/matches/9223372036854775807", "/matches/9223372036854775808",
		"/servers/9", "/log/9", "/players/nobody/maps", "/clans/none/rivals",
	} {
		s.get(address).is(http.StatusNotFound).reads("Not found", "Player, clan,")
		s.get(link.API + address).is(http.StatusNotFound).reads(`"code":"not_found"`)
	}
	for _, address := range []string{"/matches?player=nobody", "/matches?server=9", "/leaderboard?find=pix", "/log?clan=none"} {
		s.get(link.API + address).is(http.StatusNotFound).reads(`"code":"not_found"`)
	}
}

// FuzzAddress asks for anything at all, and must never find a fault of ours.
func FuzzAddress(f *testing.F) {
	s := serveDemo(f, storetest.SQLite(f), 100)
	for _, t := range s.twins() {
		path, query, _ := strings.Cut(t.example, "?")
		f.Add(path, query)
		f.Add(link.API+path, "cursor=1_1&limit=1")
	}
	f.Add("/players/a_b", "chart=clan&period=today&cursor=9223372036854775807")
	f.Add("/players/a_b/vs/A!M", "chart=team&from=9999-12-31&to=9999-12-31")
	f.Add("/leaderboard", "by=kd&cursor=NaN_1&find=a_b")
	f.Add("/join", "name=%22%3Bquit&code=%ff")
	f.Add("/feed.atom", "player=a_b&player2=a_b")
	f.Fuzz(func(t *testing.T, path, query string) {
		// Only what fits in a request line.
		address := "/" + strings.TrimLeft(path, "/") + "?" + query
		if _, err := url.ParseRequestURI(address); err != nil || strings.Contains(address, " ") || len(address) > maxHeaderBytes/2 {
			t.Skip()
		}
		if r := s.as(t).get(address); r.status >= http.StatusInternalServerError {
			t.Fatalf("status %d: %s", r.status, r.text())
		}
	})
}
