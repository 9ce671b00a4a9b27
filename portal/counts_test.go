package portal

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/stats/statstest"
	"github.com/sauerworld/sauerworld/internal/store"
	"github.com/sauerworld/sauerworld/internal/store/storetest"
	"github.com/sauerworld/sauerworld/master/record"
	"github.com/sauerworld/sauerworld/master/record/recordtest"
	"github.com/sauerworld/sauerworld/portal/api"
	"github.com/sauerworld/sauerworld/templates/link"
)

func TestEveryCountAndRecordOfTheDemoEqualsItsList(t *testing.T) {
	t.Parallel()
	figures := checkFigures(t, serveDemo(t, storetest.SQLite(t), 100))
	for _, section := range []string{"players", "clans", "maps", "servers", "leaderboard"} {
		if figures[section] < 10 {
			t.Errorf("only %d figures were followed from /%s", figures[section], section)
		}
	}
}

// The demo is well behaved. This league has what makes two rules differ.
func TestEveryCountAndRecordOfAnOddLeagueEqualsItsList(t *testing.T) {
	t.Parallel()
	storetest.Each(t, func(t *testing.T, st *store.Store) {
		s, w, random := serve(t, st), statstest.New(t, st), rand.New(rand.NewPCG(1, 4))
		w.Clan("Even", "odd0", "odd2", "odd4")
		w.Clan("Odd", "odd1", "odd3", "odd5")
		for range 7 { // past the daily cap
			w.Record(w.TeamGame([]string{"odd0", "odd2"}, []string{"odd1", "odd3"}))
			w.Record(w.Duel("odd0", 3, "odd1", 9))
		}
		// The game itself allows no space in a map's name.
		for played := 0; played < 60; {
			if game := w.OddGame(random); len(game.Rows) <= statstest.OddPlayers && !strings.HasSuffix(game.Map, " ") {
				w.Record(game)
				played++
			}
		}
		w.Clan("Late", "odd6", "odd7")
		w.AddRecord(clanMatchWithALateJoiner(w))
		w.Write(func(tx *store.Tx) error { return tx.VoidMatch(t.Context(), 2) })
		s.importMatches("match,time,mode,map,player,frags,deaths\n1,2020-01-02,instagib,ot,odd0,5,3\n1,2020-01-02,instagib,ot,odd1,3,5\n")

		if figures := checkFigures(t, s); figures["players"] < 100 {
			t.Errorf("followed only %v", figures)
		}
	})
}

// clanMatchWithALateJoiner has Late beat Even, with a last-minute substitute from Odd. One of the winners has left early.
func clanMatchWithALateJoiner(w *statstest.World) *record.Record {
	b := recordtest.New(4, "reissen")
	join := func(player, team string) record.Who { return b.Player(player, w.Player(player), team) }
	leaver, winner, loser := join("odd6", "good"), join("odd7", "good"), join("odd0", "evil")
	join("odd2", "evil")
	b.At(time.Minute).Frag(winner, loser, 9).Score("good", 9).At(2*time.Minute).Leave(leaver, leaver).At(9 * time.Minute)
	join("odd5", "evil")
	return b.Finish()
}

// checkFigures crawls a site, and counts the list behind each count and record. It returns how many
// it has followed from each section.
func checkFigures(t *testing.T, s *site) map[string]int {
	t.Helper()
	followed, counted := map[string]int{}, map[string]listCount{}
	crawl(s, func(page reply) {
		section, _, _ := strings.Cut(must(url.Parse(page.address)).Path[1:], "/")
		if !slices.Contains([]string{"events", "series"}, section) { // Their tables count series.
			for _, figure := range unlinkedFigures(page.tree()) {
				t.Errorf("%s: %s leads to no list", page.address, figure)
			}
		}
		for _, a := range page.anchors() {
			if a.class != "count" && a.class != "record" {
				continue
			}
			list, known := counted[a.href]
			if !known {
				list = s.countList(a.href)
				counted[a.href] = list
			}
			want := fmt.Sprint(list.matches)
			if a.class == "record" {
				want = fmt.Sprintf("%d-%d-%d", list.results["win"], list.results["draw"], list.results["loss"])
			}
			if followed[section]++; strings.ReplaceAll(a.text, ",", "") != want {
				t.Errorf("%s says %s, but %s has %s", page.address, a.text, a.href, want)
			}
		}
	})
	t.Logf("followed %v to %d lists", followed, len(counted))
	return followed
}

// listCount is a list of matches as someone would count it who read every row.
type listCount struct {
	matches int64
	results map[string]int64
}

// countList reads all of a list, and holds it against the total and record that it claims.
func (s *site) countList(address string) listCount {
	s.tb.Helper()
	u, list := must(url.Parse(address)), listCount{results: map[string]int64{}}
	next := link.Address{Path: u.Path, Query: u.Query()}.With("limit", fmt.Sprint(model.MaxLimit))
	for {
		page := fetch[api.MatchList](s, next.String())
		for _, m := range page.Items {
			list.matches++
			list.results[resultFor(m, u.Query())]++
		}
		if next = next.With(link.Cursor, page.Next); page.Next != "" {
			continue
		}
		record := api.Record{Wins: list.results["win"], Draws: list.results["draw"], Losses: list.results["loss"]}
		if *page.Total != list.matches || page.Record != nil && *page.Record != record {
			s.tb.Errorf("%s claims %d matches and %+v, but has %+v", address, *page.Total, page.Record, list)
		}
		return list
	}
}

// resultFor reads the result of a list's player, or else of its clan, off a scoreboard.
func resultFor(m api.Match, filters url.Values) string {
	var result *string
	for _, team := range m.Teams {
		if team.Clan != nil && *team.Clan == filters.Get("clan") {
			result = team.Result
		}
	}
	for _, p := range m.Players {
		if !p.Guest && p.Name == filters.Get("player") {
			result = p.Result
		}
	}
	return *cmp.Or(result, new(""))
}

var (
	recordText = regexp.MustCompile(`^[\d,]+-[\d,]+-[\d,]+$`)
	countText  = regexp.MustCompile(`^[1-9][\d,]*$`)
)

// unlinkedFigures finds records, and numbers under a heading that says matches, which are not links.
func unlinkedFigures(page *html.Node) (found []string) {
	for cell := range page.Descendants() {
		if cell.DataAtom != atom.Td && cell.DataAtom != atom.Dd || len(childrenOf(cell, atom.A)) > 0 {
			continue
		}
		text, label := wordsIn(cell), labelOf(cell)
		if recordText.MatchString(text) || countText.MatchString(text) && slices.Contains([]string{"Matches", "Met", "Wins", "This week"}, label) {
			found = append(found, label+" "+text)
		}
	}
	return found
}

// labelOf returns the heading of a table's cell, or the term of a description.
func labelOf(cell *html.Node) string {
	if own := childrenOf(cell.Parent, atom.Dt, atom.Th); len(own) > 0 {
		return wordsIn(own[0])
	}
	column := slices.Index(childrenOf(cell.Parent, atom.Td), cell)
	for _, head := range childrenOf(cell.Parent.Parent.Parent, atom.Thead) {
		if headings := childrenOf(childrenOf(head, atom.Tr)[0], atom.Th, atom.Td); column >= 0 && column < len(headings) {
			return wordsIn(headings[column])
		}
	}
	return ""
}

func childrenOf(n *html.Node, kinds ...atom.Atom) (children []*html.Node) {
	for child := range n.ChildNodes() {
		if slices.Contains(kinds, child.DataAtom) {
			children = append(children, child)
		}
	}
	return children
}
