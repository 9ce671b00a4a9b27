//nolint:thelper // the scenarios are whole subtests, whose own lines a failure should name
package e2e

import (
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/testenv"
	"github.com/sauerworld/sauerworld/internal/testenv/game"
	"github.com/sauerworld/sauerworld/master/client"
)

// These tests go from a played match to the portal with nothing mocked: real
// clients, the patched server and our program.

// listedServer is a patched server that is listed by a node of its own.
type listedServer struct {
	*arena
	node *testenv.Node
}

// openListedServer returns once the canary has got the server listed.
func openListedServer(t *testing.T, mode model.Mode) *listedServer {
	t.Helper()
	node := testenv.Serve(t, testenv.NodeConfig{})
	v := &listedServer{node: node, arena: startArena(t, mode, game.ServerConfig{
		Patched: true,
		Script:  statsServerSetting(domain, node.MasterAddr),
	})}
	testenv.Eventually(t, "the server to be listed", func() bool {
		list, err := client.List(t.Context(), node.MasterAddr)
		return err == nil && slices.Contains(list.Servers, client.Server{Host: "127.0.0.1", Port: v.Addr.Port()})
	})
	v.Expect("^disconnected client")
	return v
}

// member starts a client with the key of a new account. The nickname differs
// from the account's name, so that a page cannot confuse the two.
func (v *listedServer) member(name string) *gamer {
	v.t.Helper()
	p := v.gamer("~" + name)
	p.name = name
	v.node.Run("admin", "adduser", name, p.AddKey(name, name, domain))
	testenv.Eventually(v.t, "the node to know "+name, func() bool {
		status, _ := v.node.Get("/api/v1/players/" + name)
		return status == http.StatusOK
	})
	return p
}

func (v *listedServer) logIn(p *gamer) {
	v.t.Helper()
	v.join(p)
	p.Expect("^sauerworld: authenticated as '" + p.name + "'$")
	if p.Int("ismaster (getclientnum)") != 0 {
		v.t.Errorf("%s got privilege from the account", p.name)
	}
}

// pair seats two members opposite each other on a locked server. Both have
// loaded before the first joins, so that both play at the start.
func (v *listedServer) pair() (evil, good *gamer) {
	v.t.Helper()
	evil, good = v.member("pix"), v.member("miu")
	v.logIn(evil)
	v.lock()
	v.logIn(good)
	v.field(good)
	return evil, good
}

// playedMatch is what these tests read of the API's match.
type playedMatch struct {
	ID       int
	Map      string
	Mode     struct{ ID model.Mode }
	Verified bool
	Rated    bool
	Players  []playedLine
}

type playedLine struct {
	Name, Team, Result string
	Guest, Bot         bool
	shown
}

// onlyMatch waits for the node's first match and requires it to be alone.
func (v *listedServer) onlyMatch() playedMatch {
	v.t.Helper()
	var page struct{ Items []playedMatch }
	testenv.Eventually(v.t, "a match", func() bool {
		v.node.GetJSON("/api/v1/matches?counted=all", &page)
		return len(page.Items) > 0
	})
	if len(page.Items) != 1 {
		v.t.Fatalf("one game was played, and these are stored: %+v", page.Items)
	}
	var match playedMatch
	v.node.GetJSON(fmt.Sprintf("/api/v1/matches/%d", page.Items[0].ID), &match)
	return match
}

// line waits for the intermission, and returns what the match must then hold.
func (p *gamer) line(team, result string) playedLine {
	p.t.Helper()
	return playedLine{Name: p.name, Team: team, Result: result, shown: p.summary()}
}

func wantLines(t *testing.T, got []playedLine, want ...playedLine) {
	t.Helper()
	byName := func(a, b playedLine) int { return strings.Compare(a.Name, b.Name) }
	got, want = slices.SortedFunc(slices.Values(got), byName), slices.SortedFunc(slices.Values(want), byName)
	if diff := cmp.Diff(want, got, cmp.AllowUnexported(playedLine{})); diff != "" {
		t.Errorf("the game showed (-) and the API shows (+):\n%s", diff)
	}
}

var htmlTags = regexp.MustCompile(`(<[^>]*>|\s)+`)

// wantPage requires the match's page to name the winner and show each line.
func (v *listedServer) wantPage(match playedMatch, headline string, lines ...playedLine) {
	v.t.Helper()
	_, page := v.node.Get(fmt.Sprintf("/matches/%d", match.ID))
	text := strings.ReplaceAll(htmlTags.ReplaceAllString(page, " "), "−", "-")
	want := []string{headline}
	for _, line := range lines {
		flags := ""
		if match.Mode.ID.FlagName() != "" {
			flags = fmt.Sprintf("%d ", line.Flags)
		}
		want = append(want, fmt.Sprintf(" %s (guest |bot )?%s%d %d ", line.Name, flags, line.Frags, line.Deaths))
	}
	for _, pattern := range want {
		if !regexp.MustCompile("(?i)" + pattern).MatchString(text) {
			v.t.Errorf("the match's page lacks %q:\n%s", pattern, text)
		}
	}
}

func TestPlayedMatch(t *testing.T) {
	t.Parallel()
	together(t, map[string]func(*testing.T){
		"duel":                 duelReachesThePortal,
		"the loser kicks":      kickLosesTheDuel,
		"guests against a bot": guestsAreRecordedToo,
	})
}

func duelReachesThePortal(t *testing.T) {
	v := openListedServer(t, model.ModeInsta)
	pix, miu := v.pair()
	miu.frag()
	pix.respawn()
	pix.frag()
	miu.respawn()
	pix.frag()
	miu.respawn()
	for _, p := range []*gamer{pix, miu} {
		p.Expect(`^sauerworld: rated duel: pix \d+ against miu \d+`)
	}
	v.TimeUp()

	winner, loser := pix.line("", "win"), miu.line("", "loss")
	if winner.shown != (shown{Frags: 2, Deaths: 1}) || loser.shown != (shown{Frags: 1, Deaths: 2}) {
		t.Fatalf("the game showed %+v and %+v", winner, loser)
	}
	match := v.onlyMatch()
	wantLines(t, match.Players, winner, loser)
	if match.Map != game.ArenaMap || match.Mode.ID != model.ModeInsta || !match.Verified || !match.Rated {
		t.Errorf("want a rated instagib duel on the arena, got %+v", match)
	}
	v.wantPage(match, "pix beats miu", winner, loser)
	v.wantStory(match, "rifle")

	var rated struct {
		Players []struct {
			Name   string
			Rating struct{ Before, After int }
		}
	}
	v.node.GetJSON(fmt.Sprintf("/api/v1/matches/%d", match.ID), &rated)
	for _, p := range []*gamer{pix, miu} {
		p.Expect(fmt.Sprintf(`^sauerworld: .*/matches/%d\b`, match.ID))
		for _, line := range rated.Players {
			if line.Name == p.name && !p.Saw(fmt.Sprintf(`^sauerworld: .*\b%d\b.*\b%d\b`, line.Rating.Before, line.Rating.After)) {
				t.Errorf("%s was not told of %+v", p.name, line.Rating)
			}
		}
	}
}

func kickLosesTheDuel(t *testing.T) {
	v := openListedServer(t, model.ModeEffic)
	pix, miu := v.pair()
	miu.frag()
	pix.respawn()
	pix.pastTheStart()
	pix.Do("kick " + miu.Eval("getclientnum"))
	miu.Expect("kicked")
	v.TimeUp()

	loser, match := pix.line("", "loss"), v.onlyMatch()
	wantLines(t, match.Players, loser, playedLine{Name: "miu", Result: "win", shown: shown{Frags: 1}})
	if !match.Rated {
		t.Errorf("the kick left the duel unrated: %+v", match)
	}
	pix.Expect("^sauerworld: .*pix kicked miu")
}

func guestsAreRecordedToo(t *testing.T) {
	v := openListedServer(t, instaCTF)
	ann := v.gamer("ann")
	v.join(ann)
	ann.Do("setmaster 1; addbot 1")
	ann.Until("=s (getclientteam 128) good")
	ann.pastTheStart()
	v.TimeUp()

	guest, match := ann.line("evil", ""), v.onlyMatch()
	if len(match.Players) != 2 || !match.Verified || match.Rated {
		t.Fatalf("want an unrated match of a guest and a bot, got %+v", match)
	}
	for _, line := range match.Players {
		if line.Bot != (line.Team == "good") || !line.Bot && (!line.Guest || line.Name != guest.Name || line.shown != guest.shown) {
			t.Errorf("the game showed %+v, and the API shows %+v", guest, line)
		}
	}
}
