package portal

import (
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/stats/statstest"
	"github.com/sauerworld/sauerworld/internal/store"
	"github.com/sauerworld/sauerworld/master/record/recordtest"
	"github.com/sauerworld/sauerworld/portal/api"
	"github.com/sauerworld/sauerworld/templates/link"
)

const (
	instaTeam model.Mode = 4
	tactics   model.Mode = 7
	instaCTF  model.Mode = 12
)

// serveKinds serves one match of each kind in which a and b met.
func serveKinds(t *testing.T) (*site, *statstest.World) {
	t.Helper()
	s, w := serveWorld(t)
	line := func(player, team string, frags int) statstest.Line {
		return statstest.Line{Player: player, Team: team, Frags: frags}
	}
	open := w.Duel("a", 41, "b", 26)
	open.Board.MasterMode = model.MasterOpen
	for _, report := range []model.Report{
		w.Duel("a", 3, "b", 9),
		open,
		w.Game(tactics, "ot", line("a", "", 5), line("b", "", 4)),
		w.Game(instaTeam, "ot", line("a", "good", 7), line("b", "evil", 6)),
		w.Game(model.ModeInsta, "ot", line("c", "", 9), line("d", "", 8), line("a", "", 5), line("b", "", 4)),
		w.TeamGame([]string{"b", "c"}, []string{"a", "d"}),
		w.TeamGame([]string{"c", "d", "e"}, []string{"a", "b", "f"}),
	} {
		w.Record(report)
	}
	return s, w
}

func TestDuelsAreOneAgainstOneInAnyModeRatedOrNot(t *testing.T) {
	s, _ := serveKinds(t)
	for query, want := range map[string]string{
		"kind=duel": "4 3 2 1", "kind=duel&rated=yes": "1", "kind=duel&rated=no": "4 3 2", "kind=team": "7 6", "kind=free": "5",
		"player=a&result=win": "4 3 2", "player=a&player2=b&sides=same": "7", "player=a&player2=b&sides=opposite&kind=team": "6",
	} {
		s.page("/matches?" + query).lists(want)
	}
	versus := s.page("/players/a/vs/b").reads("a leads b 3 : 1 after 4 duels", "covers their 4 duels in any mode, rated or not",
		"duels 3-0-1 team games against each other 0-0-1 on the same team 0-0-1 free-for-alls with both 0-0-1", "7 matches · a won 3, drew 0 and lost 4")
	s.click(versus, "3-0-1").lists("4 3 2 1")
	s.page("/players/b").reads("a 4 1-0-3")
}

func TestRowsAreFromTheirSubjectsPointOfView(t *testing.T) {
	s, w := serveKinds(t)
	s.page("/matches?player=f").reads("f & co.", "18 : 153 e & co.")
	s.page("/matches?player=b&player2=a&kind=free").reads("b 4 : 5 a & co.")
	s.page("/players/b/vs/a?sides=same").reads("b , a & co.")
	rows := s.page("/players/a/vs/b?kind=team&sides=opposite").reads("a & co.", "11 : 101 b & co.")
	if strings.Contains(rows.text(), "c & co.") {
		t.Error("the opponent's team goes by its best player")
	}

	w.Clan("Won", "w1", "w2")
	w.Clan("Lost", "l1", "l2")
	w.Record(w.TeamGame([]string{"w1", "w2"}, []string{"l1", "l2"}))
	w.Record(w.TeamGame([]string{"x", "y"}, []string{"l1", "z"}))
	s.page("/players/l1").reads("l1 Lost 1500 11 : 101 Won 1500")
	s.page("/matches?clan=Lost").reads("Lost’s members won 0, drew 0 and lost 2", "Lost 1500 11 : 101 Won 1500", "l1 & co.")
}

func TestRowSaysWhoLeft(t *testing.T) {
	s, w := serveWorld(t)
	b := recordtest.New(recordtest.Insta, "ot").Lock()
	pix, miu := b.Player("p", w.Player("pix"), ""), b.Player("m", w.Player("miu"), "")
	w.AddRecord(b.At(time.Minute).Frag(pix, miu, 17).Frag(miu, pix, 14).At(5*time.Minute).Leave(pix, pix).At(7 * time.Minute).Finish())
	s.page("/players/pix").reads("pix left 1500 17 : 14 miu 1500")
	s.page("/matches").reads("miu 1500 14 : 17 pix left 1500")
}

func TestTwoClansHaveExactlyTheirClanMatches(t *testing.T) {
	s, w := serveWorld(t)
	w.Clan("A", "a1", "a2")
	w.Clan("B", "b1", "b2")
	w.Clan("C", "c1", "c2")
	w.Record(w.TeamGame([]string{"a1", "a2"}, []string{"b1", "b2"}))
	w.Record(w.TeamGame([]string{"a1", "b1"}, []string{"a2", "b2"}))
	w.Record(w.TeamGame([]string{"c1", "c2"}, []string{"a1", "a2"}))
	w.Record(w.TeamGame([]string{"b1", "b2"}, []string{"a1", "a2"}))
	s.click(s.page("/clans/A").reads("B 2 1-0-1"), "1-0-1").lists("4 1").reads("2 matches · A won 1, drew 0 and lost 1")
	s.page("/matches?clan=A&clan2=B").lists("4 2 1")
	s.page("/clans/A?clan2=b&result=loss").lists("4")
	s.page("/matches/1").reads("A Clan rating 1500", "Total", "mean 1500", "from the clans’ ratings")
}

func TestFiltersAreKept(t *testing.T) {
	s, _ := serveKinds(t)
	filters := url.Values{"mode": {"3"}, "map": {"ot"}, "rated": {"no"}, "from": {"2020-01-01"}, "server": {"1"}}
	check := func(where string, got url.Values) {
		t.Helper()
		for name := range filters {
			if got.Get(name) != filters.Get(name) {
				t.Errorf("%s drops %s: %v", where, name, got)
			}
		}
	}
	for address, links := range map[string][]string{
		"/players/a/vs/b": {"Swap sides", "More filters", "Feed", "Atom feed", "30 days", "Insta duel"},
		"/players/a":      {"More filters", "Feed", "Atom feed", "30 days", "Team", "instagib"},
		"/matches":        {"Feed", "Download CSV", "the others"},
	} {
		page := s.page(address + "?" + filters.Encode()).lists("5 2")
		check(address+"’s form", page.fields())
		for _, text := range links {
			check(address+" "+text, must(url.Parse(page.linkNamed(text))).Query())
		}
	}
	s.click(s.page("/players/a/vs/b?kind=team"), "More filters").lists("7 6")
}

func TestPagingGoesBack(t *testing.T) {
	s, _ := serveKinds(t)
	last := s.click(s.click(s.page("/matches?player=a&limit=3").lists("7 6 5").lacks("Previous"), "Next page"), "Next page").lists("1").reads("7 matches")
	s.click(s.click(last, "Previous page").lists("4 3 2"), "Previous page").lists("7 6 5").lacks("Previous")
}

func TestVoidMatchIsMarkedThroughout(t *testing.T) {
	s, w := serveWorld(t)
	for range 3 {
		w.Record(w.Duel("pix", 19, "miu", 3))
	}
	id := w.Record(w.Duel("pix", 3, "miu", 9))
	s.page(link.Match(id)).reads("Upset", "Chance of winning")
	w.Write(func(tx *store.Tx) error { return tx.VoidMatch(t.Context(), id) })

	s.page(link.Match(id)).reads("miu beats pix 9 : 3 (void)").lacks("Upset", "Chance of winning", `"ahead"`)
	s.page("/matches?counted=all&void=yes&player=miu").lists("4").reads("on ot void").lacks("side win", "result win")
	if m := fetch[api.Match](s, link.Match(id)); m.Players[0].Upset {
		t.Errorf("got %+v", m.Players[0])
	}
}

func TestImportedMatchesAreMarkedAndInTheirPlace(t *testing.T) {
	s, w := serveWorld(t)
	for _, day := range []model.Day{20000, 20010} {
		w.SetTime(day.Time())
		w.Record(w.Duel("pix", 9, "miu", 3))
	}
	s.page("/players/pix").lists("2 1")
	file := "match,time,mode,map,player,frags,deaths\n"
	for _, day := range []string{"2020-01-02", model.Day(20005).Time().Format(time.DateOnly)} {
		file += strings.ReplaceAll("D,D,instagib,ot,pix,3,5\nD,D,instagib,ot,miu,5,3\n", "D", day)
	}
	s.importMatches(file)
	w.SetTime(model.Day(20020).Time())
	w.Record(w.Duel("pix", 9, "miu", 3))

	for _, list := range []string{"/matches?", "/players/pix?", "/players/pix/vs/miu?", "/matches?map=ot&mode=3&"} {
		s.page(list).lists("5 2 4 1 3").reads("2 Jan 2020 instagib on ot imported")
		s.click(s.click(s.page(list+"limit=3"), "Next page").lists("1 3"), "Previous page").lists("5 2 4")
	}
	s.page("/players/pix").reads("L W L W W Current streak 2 wins")
	s.page("/matches?source=import").lists("4 3")
	s.page("/matches/3").reads("Instagib on ot , 2 Jan 2020", "Imported.").lacks("/servers/0", "00:00 UTC")
	if m := fetch[api.Match](s, "/matches/3"); !m.Imported || m.MasterMode != nil || m.Players[0].Teamkills != nil || fetch[api.Match](s, "/matches/1").Imported {
		t.Errorf("got %+v", m)
	}
}
