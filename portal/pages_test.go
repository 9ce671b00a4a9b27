package portal

import (
	"fmt"
	"maps"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/stats/statstest"
	"github.com/sauerworld/sauerworld/internal/store"
	"github.com/sauerworld/sauerworld/internal/store/storetest"
	"github.com/sauerworld/sauerworld/portal/api"
	"github.com/sauerworld/sauerworld/templates/link"
)

// crawl follows links from the front page: every path, once for each set of parameter names.
func crawl(s *site, visit func(reply)) {
	seen, queue := map[string]bool{}, []string{"/", "/search"}
	for len(queue) > 0 {
		r := s.get(queue[0])
		queue = queue[1:]
		if strings.HasPrefix(r.header.Get("Location"), link.Login) || !strings.HasPrefix(r.is(http.StatusOK).header.Get("Content-Type"), "text/html") {
			continue
		}
		visit(r)
		for _, href := range r.attrs("href", "src") {
			u := must(must(url.Parse(s.origin + r.address)).Parse(href))
			shape := fmt.Sprint(u.EscapedPath(), slices.Sorted(maps.Keys(u.Query())), u.Query()["by"])
			if "http://"+u.Host == s.origin && !seen[shape] {
				seen[shape], queue = true, append(queue, u.RequestURI())
			}
		}
	}
}

func TestAwkwardNamesHaveWorkingPagesAndShowAsTyped(t *testing.T) {
	t.Parallel()
	players := []string{"A!M", "Tay|Z", "Bear's", "<b>x</b>", "q?a#z/", "a+b", "vs", "../x", `a\b`, "a&amp"}
	mapNames := []string{"..", ".", "~..", "100%", "%2F", "<b>x</b>", `a"b`, "café", "a/../b", "x?y#z", "a+b"}
	storetest.Each(t, func(t *testing.T, st *store.Store) {
		s, w := serve(t, st), statstest.New(t, st)
		w.Clan("|<b>/?#", players[:2]...)
		w.Clan("[x]", players[2:4]...)
		w.Record(w.TeamGame(players[:2], players[2:4]))
		for i, name := range mapNames {
			w.Record(w.Game(model.ModeInsta, name,
				statstest.Line{Player: players[i%len(players)], Frags: 9}, statstest.Line{Player: players[(i+1)%len(players)], Frags: 3}))
		}

		titles := map[string]bool{}
		crawl(s, func(r reply) {
			title, _, _ := strings.Cut(r.lacks("<b>x", "|<b>").text(), " · Sauerworld")
			titles[title] = true
		})
		for _, name := range slices.Concat(players, mapNames, []string{"|<b>/?# clan", "q?a#z/ vs a+b", "vs vs ../x"}) {
			if !titles[name] {
				t.Errorf("no link led to a page titled %q", name)
			}
		}
		for _, name := range players {
			if got := fetch[api.Player](s, link.Player(strings.ToUpper(name))).Name; got != name {
				t.Errorf("the API has %q for %q", got, name)
			}
		}
	})
}

func TestNewSiteSaysWhatFillsIt(t *testing.T) {
	s := serve(t, storetest.SQLite(t))
	visited := 0
	crawl(s, func(r reply) {
		visited++
		path, _, _ := strings.Cut(r.address, "?")
		if !slices.Contains([]string{link.Join, link.Login, link.Contact, link.Privacy, "/api"}, path) && !strings.HasPrefix(r.address, "/integrations/") &&
			!slices.Contains(r.attrs("class"), "empty") {
			t.Errorf("%s has no empty state", r.address)
		}
	})
	if visited < 20 {
		t.Errorf("only %d pages were reached", visited)
	}
}

func TestNewPlayerAndClanShowDashesNotZeros(t *testing.T) {
	s, w := serveWorld(t)
	w.Clan("SW", "pix")
	w.Player("miu")
	s.page("/players/pix").reads("Matches 0 Won – Frags 0 K/D – Accuracy –", "No rated games yet", "finishes a game")
	s.page("/clans/sw").reads("Matches 0 Won –", "pix – – – – 0", "each side is all of one clan")
	s.page("/clans").reads("SW SW clan 1 – – –")
	s.page("/players/pix/vs/miu").reads("have yet to meet", "No line to draw", "Accuracy –")
	if totals := fetch[api.Player](s, "/players/pix").Totals; totals.KD != nil || totals.Accuracy != nil || totals.WinRate != nil {
		t.Errorf("got %+v, want null ratios", totals)
	}

	w.Record(w.Duel("pix", 5, "miu", 3))
	s.page("/players/pix").reads("For a rank: 9 more games, 2 more opponents and a deviation of 150 or less.", "Peak –")
	s.page("/matches?mode=ctf").reads("mode ctf", "None fits")
}

// scored returns a duel with these scores, on which report and scoreboard agree.
func scored(w *statstest.World, pix, miu model.Score) model.Report {
	report := w.Duel("pix", pix.Frags, "miu", miu.Frags)
	for i, score := range []model.Score{pix, miu} {
		report.Rows[i].Score = score
		report.Board.Players[i].Deaths, report.Board.Players[i].Accuracy = score.Deaths, score.Percent()
	}
	return report
}

func TestRatiosAtTheirEdges(t *testing.T) {
	s, w := serveWorld(t)
	w.Record(scored(w, model.Score{Frags: 2, Damage: 240, ShotDamage: 120}, model.Score{Frags: -2, Deaths: 2}))
	match := s.page("/matches/1").reads("pix 2 0 2.00 240 200%", "miu −2 2 −1.00 0 –").lacks("NaN", "Inf")
	if widths := match.attrs("width"); slices.Contains(widths, "200%") || !slices.Contains(widths, "100%") {
		t.Errorf("the bar is not capped: %q", widths)
	}

	// 200 % and 10 % average to 105 %, but the sums make 340 of 1,120.
	w.Record(scored(w, model.Score{Frags: 1, Damage: 100, ShotDamage: 1000}, model.Score{Deaths: 1}))
	s.page("/players/pix").reads("Accuracy 30%")
}

func TestNegativeScoresAndTies(t *testing.T) {
	s, w := serveWorld(t)
	reckless := func(player string, frags int) statstest.Line {
		return statstest.Line{Player: player, Frags: frags, Deaths: 9}
	}
	w.Record(w.Game(model.ModeInsta, "ot", reckless("a", -1), reckless("d", -3)))
	w.Record(w.Game(model.ModeInsta, "ot", reckless("b", -2), reckless("c", -2)))
	s.page("/matches/1").reads("a beats d −1 : −3")
	s.page("/matches/2").reads("b and c draw −2 : −2")
	s.page("/players/b").reads("W-D-L 0-1-0")
	s.page("/leaderboard?by=frags").reads("1 a −1 ", "2 b −2 ", "2 c −2 ", "4 d −3 ")
}

func TestRatedMatchAddsUp(t *testing.T) {
	s, w := serveWorld(t)
	for range 3 {
		w.Record(w.Duel("pix", 9, "miu", 3))
	}
	address := link.Match(w.Record(w.Duel("pix", 3, "miu", 9)))
	page, m := s.page(address).reads("Upset", "Head to head"), fetch[api.Match](s, address)
	winner := m.Players[0]
	r, percent := winner.Rating, int(100**winner.WinChance+0.5)
	page.reads(fmt.Sprintf("miu %d +%d = %d", r.Before, r.After-r.Before, r.After), fmt.Sprintf("%d%% %d%% Chance", percent, 100-percent))
	if !slices.Contains(page.attrs("content"), "miu beats pix 9 : 3") || !winner.Upset || m.Players[1].Upset {
		t.Errorf("link preview %q, players %+v", page.attrs("content"), m.Players)
	}
}

func TestGuestsAreMarkedAndUnlinked(t *testing.T) {
	s, w := serveWorld(t)
	w.Player("famous")
	report := w.Duel("pix", 3, "miu", 9)
	report.Rows, report.Board.Players[1].Nick = report.Rows[:1], "famous"
	w.Record(report)
	s.page("/matches/1").reads("famous (guest) beats pix 9 : 3", "famous guest 9 3 3.00 – 19%", model.UnratedGuests.Sentence()).
		lacks("/players/famous", "Head to head")
	if guest := fetch[api.Match](s, "/matches/1").Players[0]; !guest.Guest || guest.Damage != nil || guest.WinChance != nil {
		t.Errorf("got %+v", guest)
	}
}

func TestTeamGameWithoutAScoreboardHasNoWinner(t *testing.T) {
	s, w := serveWorld(t)
	report := w.TeamGame([]string{"a", "b"}, []string{"c", "d"})
	report.Board = nil
	w.Record(report)
	page := s.page("/matches/1").reads("Insta team on reissen, 4 players", model.UnratedSilent.Sentence()).lacks("beats", "Team good")
	if tables := strings.Count(page.body, "<table"); tables != 1 {
		t.Errorf("%d tables", tables)
	}
	s.page("/players/d").reads("d & co. – teams unknown")
}

func TestLeaverLosesInTheHeadline(t *testing.T) {
	s, w := serveWorld(t)
	report := w.Duel("pix", 9, "miu", 3)
	report.Board.Players = report.Board.Players[:1]
	w.Record(report)
	s.page("/matches/1").reads("pix beats miu, who left at 9 : 3")
}

func TestOldMatchesKeepTheOldClan(t *testing.T) {
	s, w := serveWorld(t)
	w.Clan("Old", "a", "b")
	w.Clan("Foe", "c", "d")
	w.Record(w.TeamGame([]string{"a", "b"}, []string{"c", "d"}))
	w.Clan("New", "a")
	s.page("/matches/1").reads("Old beats Foe 101 : 11", "a Old").lacks("/clans/New")
	s.page("/clans/Foe").reads("Foe 1500 11 : 101 Old 1500")
	s.page("/players/a").reads("Plays for New")
}

func TestServerPage(t *testing.T) {
	s, w := serveWorld(t, func(c *Config) { c.PublicHost = "play.example.org" })
	seen := time.Date(2026, 5, 1, 23, 30, 0, 0, time.FixedZone("", -3600))
	w.Player("pix")
	w.Write(func(tx *store.Tx) error {
		board := &model.Scoreboard{
			Description: "\f3<i>\fs\f1&\frhot\f", Mode: model.ModeInsta, Map: "ot", SecondsLeft: 65, Clients: 1, MaxClients: 8,
			Players: []model.BoardPlayer{{Nick: "pix", Frags: -1}},
		}
		_, err := tx.MergeServers(t.Context(),
			model.Server{
				Addr: netip.MustParseAddrPort("127.0.0.1:10000"), Name: "<i>&hot", SeenAt: seen, Live: board, LiveAt: seen,
				Canary: model.Canary{Verdict: model.VerdictUnsafe, VerdictAt: seen},
			},
			model.Server{Addr: netip.MustParseAddrPort("127.0.0.1:10010"), SeenAt: seen, LostAt: seen.Add(time.Hour)})
		return err
	})

	page := s.page("/servers/1").reads("<i>&hot · Sauerworld", "/connect play.example.org 10000", "1:05", "pix −1", "Next: Remove the mastername").
		lacks("\f", "<i>", "/players/pix")
	if want := `<span class="c-red">&lt;i&gt;</span><span class="c-blue">&amp;</span><span class="c-red">hot</span>`; !strings.Contains(page.body, want) {
		t.Errorf("the name is not coloured: %s", page.body)
	}
	s.page("/servers").reads("takes us for the official master", "Remove the mastername", "Last seen 2 May 2026, 00:30")
	s.page("/servers/2").reads("It last answered on 2 May 2026, 00:30 UTC")
	s.page("/api/v1/servers/1").lacks(`\f`, `\u000c`)
}

func TestVersusMirrors(t *testing.T) {
	s, w := serveWorld(t)
	w.Record(w.Duel("a", 9, "b", 5))
	w.Record(w.Duel("a", 9, "b", 5))
	w.Record(w.Duel("a", 5, "b", 9))
	w.Record(w.TeamGame([]string{"a", "c"}, []string{"b", "d"}))
	s.page("/players/a/vs/b").reads("a leads b 2 : 1 after 3 duels", "a 2 : 1 b W W L", "against each other 1-0-0")
	s.page("/players/b/vs/a").reads("a leads b 2 : 1 after 3 duels", "b 1 : 2 a L L W", "against each other 0-0-1")
	s.get("/players/a/vs/A").is(http.StatusFound).hasHeader("Location", "/players/a")
	w.Player("q?a")
	s.get("/players/a/vs?name=q%3Fa").is(http.StatusFound).hasHeader("Location", "/players/a/vs/q%3Fa")
}

func TestPagingIsNotShiftedByNewMatches(t *testing.T) {
	s, w := serveWorld(t)
	for range 5 {
		w.Record(w.Duel("pix", 9, "miu", 3))
	}
	var seen []string
	for next, pages := "/matches?limit=2&player=pix", 0; next != "" && pages < 5; pages++ {
		page := s.page(next)
		next = page.linkNamed("Next page")
		for _, href := range page.attrs("href") {
			if id, ok := strings.CutPrefix(href, "/matches/"); ok {
				seen = append(seen, id)
			}
		}
		w.Record(w.Duel("pix", 9, "miu", 3))
	}
	if got := strings.Join(seen, " "); got != "5 4 3 2 1" {
		t.Errorf("paging gave %s", got)
	}
}

func TestDatesAreWholeUTCDays(t *testing.T) {
	s, w := serveWorld(t)
	w.Record(w.Duel("pix", 9, "miu", 3))
	ended := *fetch[api.Match](s, "/matches/1").EndedAt
	day := func(offset int) string { return ended.AddDate(0, 0, offset).Format(time.DateOnly) }
	for query, want := range map[string]int{"from=" + day(0) + "&to=" + day(0): 1, "from=" + day(1): 0, "to=" + day(-1): 0} {
		if got := len(fetch[api.List[api.Match]](s, "/matches?"+query).Items); got != want {
			t.Errorf("%s: %d matches, want %d", query, got, want)
		}
	}
}

func TestLogLinksOnlyWhatItKnows(t *testing.T) {
	s, w := serveWorld(t)
	w.Clan("SW", "pix")
	pix, miu := w.Player("pix"), w.Player("miu")
	w.Write(func(tx *store.Tx) error {
		return tx.Log(t.Context(),
			model.LogEntry{Event: model.EventMemberAdded, ActorID: pix, TargetID: miu, ClanID: 1},
			model.LogEntry{Event: model.EventSaid, Actor: "Visitor pix", Params: []string{"<b>x</b> miu"}})
	})
	entry := s.page("/log/1").reads("pix added miu to clan SW .")
	for _, want := range []string{"/players/pix", "/players/miu", "/clans/SW"} {
		if !slices.Contains(entry.attrs("href"), want) {
			t.Errorf("no link to %s", want)
		}
	}
	s.page("/log?kind=chat").reads("Visitor pix said: <b>x</b> miu").lacks("/players/", "added")
	s.page("/clans/SW").reads("added miu").lacks("said")
}

func TestBannedPlayerKeepsAPageButNoPlace(t *testing.T) {
	s, w := serveWorld(t)
	w.Record(w.Duel("pix", 9, "miu", 3))
	pix := w.Player("pix")
	w.Write(func(tx *store.Tx) error { return tx.SetBanned(t.Context(), pix, true, time.Now()) })
	s.page("/players/pix").reads("Banned.")
	s.page("/leaderboard?by=frags").reads("1 miu 3").lacks("pix")
}

func TestDemoIsMarkedOnErrorsToo(t *testing.T) {
	st := storetest.SQLite(t)
	s := serve(t, st, func(c *Config) { c.Demo = true })
	crawl(s, func(r reply) { r.reads("simulated") })
	s.get("/nowhere").is(http.StatusNotFound).reads("simulated")
	serve(t, st).page("/").lacks("simulated")
}

func TestTeamkillsAreATotalAndABoard(t *testing.T) {
	s, w := serveWorld(t)
	for _, teamkills := range [][4]int{{1, 0, 4, 0}, {2, 0, 1, 0}} {
		report := w.TeamGame([]string{"a", "b"}, []string{"c", "d"})
		for i, n := range teamkills {
			report.Board.Players[i].Teamkills = n
		}
		w.Record(report)
	}
	for _, period := range []string{"all", "today"} {
		var rows []string
		for _, row := range fetch[api.Board](s, "/leaderboard?by=teamkills&period="+period).Items {
			rows = append(rows, fmt.Sprint(*row.Rank, ".", row.Name, "=", row.Totals.Teamkills))
		}
		if got := strings.Join(rows, " "); got != "1.c=5 2.a=3 3.b=0 3.d=0" {
			t.Errorf("%s: got %s", period, got)
		}
	}
	s.page("/leaderboard?by=teamkills").reads("Most teamkills, all time")
}
