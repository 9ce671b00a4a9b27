package portal

import (
	"net/http"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/sauerworld/sauerworld/internal/store"
	"github.com/sauerworld/sauerworld/internal/store/storetest"
	"github.com/sauerworld/sauerworld/portal/api"
	"github.com/sauerworld/sauerworld/templates/link"
)

// benchVar names a database for BenchmarkPages, as --db would. Without it a demo is made.
const benchVar = "SAUERWORLD_BENCH_DB"

// A stop is one address of the tour.
type stop struct {
	name, address string
	page          bool
}

// tour returns every page and API route with each filter, deep pages included. It picks the
// busiest player, clan, map and server, and gives them filters that few matches pass.
func (s *site) tour() []stop {
	busiest := fetch[api.Board](s, "/leaderboard?by=matches&limit=2").Items
	a, b := busiest[0].Name, busiest[1].Name
	clans := fetch[api.List[api.ClanRow]](s, "/clans?limit=100").Items
	clan := clans[0]
	for _, other := range clans {
		if other.Totals.Matches > clan.Totals.Matches {
			clan = other
		}
	}
	played := fetch[api.List[api.MapRow]](s, "/maps?limit=100").Items
	common, rare := played[0].Name, played[len(played)-1].Name
	newest := fetch[api.List[api.Match]](s, "/matches?ladder=team&limit=1").Items[0]
	middle := fetch[api.Match](s, link.Match(newest.ID/2))
	day, early := middle.EndedAt.Format(time.DateOnly), strconv.FormatInt(newest.ID/10, 10)

	var stops []stop
	add := func(name, path string, params ...string) {
		address := link.To(path)
		for i := 0; i < len(params); i += 2 {
			address = address.With(params[i], params[i+1])
		}
		stops = append(stops, stop{"page/" + name, address.String(), true}, stop{"api/" + name, address.At(twin{path: path}.apiPath()).String(), false})
	}
	add("home", link.Home)
	for _, by := range []string{"insta", "team", "clan", "frags", "kd", "frags_per_minute"} {
		add("board-"+by, link.Leaderboard, "by", by)
	}
	add("board-unranked", link.Leaderboard, "by", "team", "list", "unranked")
	add("board-mode-period", link.Leaderboard, "by", "accuracy", "mode", "12", "period", "30d")
	add("board-find", link.Leaderboard, "by", "wins", "find", a)
	add("board-deep", link.Leaderboard, "by", "matches", link.Cursor, s.lastCursor("/leaderboard?by=matches"))
	add("board-100", link.Leaderboard, "by", "team", "limit", "100")
	add("player", link.Player(a))
	add("player-rare", link.Player(a), "mode", "7", "map", rare)
	add("player-deep", link.Player(a), link.Cursor, early)
	add("player-maps", link.Player(a)+link.Maps, "sort", "won", "mode", "12")
	add("player-rivals", link.Player(a)+link.Rivals)
	add("versus", link.Versus(a, b))
	add("clans", link.Clans)
	add("clan", link.Clan(clan.Tag))
	add("clan-rare", link.Clan(clan.Tag), "mode", "7", "map", rare)
	add("wars", link.ClanWars(clan.Tag).Path)
	add("series", link.Series(newest.ID))
	add("clan-maps", link.Clan(clan.Tag)+link.Maps)
	add("clan-rivals", link.Clan(clan.Tag)+link.Rivals)
	add("matches", link.Matches)
	add("matches-100", link.Matches, "limit", "100")
	add("matches-deep", link.Matches, link.Cursor, early)
	add("matches-player", link.Matches, "player", a)
	add("matches-pair", link.Matches, "player", a, "player2", b)
	add("matches-pair-rare", link.Matches, "player", a, "player2", b, "map", rare)
	add("matches-clan", link.Matches, "clan", clan.Tag)
	add("matches-clan-rare", link.Matches, "clan", clan.Tag, "ladder", "ffa", "map", rare)
	add("matches-clans", link.Matches, "clan", clans[0].Tag, "clan2", clans[1].Tag)
	add("matches-duels", link.Matches, "kind", "duel")
	add("matches-won", link.Matches, "player", a, "result", "win", "rated", "yes")
	add("matches-mode", link.Matches, "mode", "7")
	add("matches-map", link.Matches, "map", rare)
	add("matches-server", link.Matches, "server", "1")
	add("matches-ladder", link.Matches, "ladder", "clan")
	add("matches-day", link.Matches, "from", day, "to", day)
	add("matches-none", link.Matches, "map", common, "server", "1", "mode", "3", "ladder", "team")
	add("match", link.Match(newest.ID))
	add("play", link.Play)
	add("events", link.Events)
	for _, event := range fetch[api.Events](s, link.Events).Running {
		add("event", link.Event(event.ID))
		add("pairing", link.Pairing(event.ID, "w1-2"))
	}
	add("servers", link.Servers)
	add("server", link.Server(1))
	add("server-maps", link.ServerMaps(1))
	add("maps", link.Maps)
	add("maps-mode-period", link.Maps, "sort", "last", "mode", "12", "period", "7d")
	add("map", link.Map(common))
	add("log", link.Log)
	add("log-filtered", link.Log, "kind", "chat", "player", a)
	add("log-deep", link.Log, link.Cursor, "10")
	add("log-entry", link.LogEntry(1))
	add("search", link.Search, "q", "a")
	add("search-all", link.Search, "in", "players", link.Cursor, "-20_0")
	add("search-pair", link.Search, "q", "a vs e")
	add("search-none", link.Search, "q", "zzzzzz")
	return append(stops,
		stop{"page/join", "/join?name=new_here", true}, stop{"api/root", link.API, false},
		stop{"feed/events", link.Calendar, false}, stop{"feed/all", link.Feed, false}, stop{"feed/player", link.To(link.Feed).With("player", a).String(), false})
}

func (s *site) lastCursor(board string) (cursor string) {
	for {
		next := fetch[api.Board](s, board+"&limit=100&cursor="+cursor).Next
		if next == "" {
			return cursor
		}
		cursor = next
	}
}

func TestQueriesDoNotGrowWithRows(t *testing.T) {
	t.Parallel()
	const most = 24
	storetest.Each(t, func(t *testing.T, st *store.Store) {
		s := serveDemo(t, st, 1000)
		queries := func(address string) int64 {
			before := st.QueryCount()
			s.page(address)
			return st.QueryCount() - before
		}
		for _, c := range s.tour() {
			if strings.Contains(c.address, "limit=") {
				continue
			}
			sized := c.address + "?limit="
			if strings.Contains(c.address, "?") {
				sized = c.address + "&limit="
			}
			few, many := queries(sized+"5"), queries(sized+"100")
			if many > few || many > most {
				t.Errorf("%s: %d queries for 5 rows, %d for 100", c.name, few, many)
			}
		}
		if queries(link.Matches) == 0 {
			t.Error("queries are not being counted")
		}
	})
}

// serveBench serves the database that benchVar names, or else a simulated league of some matches.
func serveBench(b *testing.B, matches int) *site {
	b.Helper()
	if location := os.Getenv(benchVar); location != "" {
		return serve(b, storetest.Open(b, location))
	}
	return serveDemo(b, storetest.SQLite(b), matches)
}

// BenchmarkPages times each stop of the tour over loopback, compressed as for a browser.
// No answer is cached anywhere, so every request does all of its work.
func BenchmarkPages(b *testing.B) {
	s := serveBench(b, 10_000)
	for _, c := range s.tour() {
		b.Run(c.name, func(b *testing.B) {
			visit, before := s.as(b), s.store.QueryCount()
			var size int
			for b.Loop() {
				size = len(visit.get(c.address, "Accept-Encoding", "gzip, br").is(http.StatusOK).body)
			}
			b.ReportMetric(b.Elapsed().Seconds()*1000/float64(b.N), "ms/op")
			b.ReportMetric(float64(s.store.QueryCount()-before)/float64(b.N), "queries/op")
			b.ReportMetric(float64(size), "bytes/page")
			b.ReportMetric(0, "ns/op")
		})
	}
}
