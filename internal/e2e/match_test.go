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

// venue is a patched server that is listed by a node of its own.
type venue struct {
	*arena
	node *testenv.Node
}

// openVenue returns once the canary has got the server listed.
func openVenue(t *testing.T, mode model.Mode) *venue {
	t.Helper()
	node := testenv.Serve(t, testenv.NodeConfig{})
	v := &venue{node: node, arena: startArena(t, mode, game.ServerConfig{
		Patched: true,
		Script:  statsServerSetting("sauerworld", node.MasterAddr),
	})}
	testenv.Eventually(t, "the server to be listed", func() bool {
		list, err := client.List(t.Context(), node.MasterAddr)
		return err == nil && slices.Contains(list.Servers, client.Server{Host: "127.0.0.1", Port: v.Addr.Port()})
	})
	v.Expect("^disconnected client")
	return v
}

// member registers an account and joins a client with its key. The nickname
// differs from the account's name, so that a page cannot confuse the two.
func (v *venue) member(name string) *player {
	v.t.Helper()
	p := v.player("~" + name)
	p.name = name
	v.node.Run("admin", "adduser", name, p.AddKey(name, name, "sauerworld"))
	testenv.Eventually(v.t, "the node to know "+name, func() bool {
		status, _ := v.node.Get("/api/v1/players/" + name)
		return status == http.StatusOK
	})
	v.join(p)
	p.Expect("^sauerworld: authenticated as '" + name + "'$")
	if p.Int("ismaster (getclientnum)") != 0 {
		v.t.Errorf("%s got privilege from the account", name)
	}
	return p
}

// pair seats two members opposite each other on a locked server.
func (v *venue) pair() (evil, good *player) {
	v.t.Helper()
	evil = v.member("pix")
	v.lock()
	good = v.member("miu")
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
func (v *venue) onlyMatch() playedMatch {
	v.t.Helper()
	var page struct{ Items []playedMatch }
	testenv.Eventually(v.t, "a match", func() bool {
		v.node.GetJSON("/api/v1/matches", &page)
		return len(page.Items) > 0
	})
	if len(page.Items) != 1 {
		v.t.Fatalf("one game was played, and these are stored: %+v", page.Items)
	}
	var match playedMatch
	v.node.GetJSON(fmt.Sprintf("/api/v1/matches/%d", page.Items[0].ID), &match)
	return match
}

// stored waits for the intermission and for the word that the player's row is
// stored, and returns the line that the match must then hold.
func (p *player) stored(team, result string) playedLine {
	p.t.Helper()
	line := playedLine{Name: p.name, Team: team, Result: result, shown: p.summary()}
	if verdict := p.Expect("^sauerworld: .*stored.*")[0]; verdict != "sauerworld: your stats were stored" {
		p.t.Fatalf("%s read %q", p.name, verdict)
	}
	return line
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
func (v *venue) wantPage(match playedMatch, headline string, lines ...playedLine) {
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
		"duel":             duelReachesThePortal,
		"leaver":           leaverLosesTheDuel,
		"master restarted": matchOutlivesARestart,
		"master down":      playersHearThatNothingWasStored,
		"never reported":   unreportedMatchIsUnverified,
	})
}

func duelReachesThePortal(t *testing.T) {
	v := openVenue(t, model.ModeInsta)
	pix, miu := v.pair()
	miu.frag()
	pix.respawn()
	pix.frag()
	miu.respawn()
	pix.frag()
	v.hurry()

	winner, loser := pix.stored("", "win"), miu.stored("", "loss")
	if winner.shown != (shown{Frags: 2, Deaths: 1}) || loser.shown != (shown{Frags: 1, Deaths: 2}) {
		t.Fatalf("the game showed %+v and %+v", winner, loser)
	}
	match := v.onlyMatch()
	wantLines(t, match.Players, winner, loser)
	if match.Map != game.ArenaMap || match.Mode.ID != model.ModeInsta || !match.Verified || !match.Rated {
		t.Errorf("want a rated instagib duel on the arena, got %+v", match)
	}
	v.wantPage(match, "pix beats miu", winner, loser)
}

func leaverLosesTheDuel(t *testing.T) {
	v := openVenue(t, model.ModeEffic)
	pix, miu := v.pair()
	miu.frag()
	miu.Disconnect()
	v.hurry()
	stayer := pix.stored("", "win")
	wantLines(t, v.onlyMatch().Players, stayer, playedLine{Name: "miu", Result: "loss", shown: shown{Frags: 1}})
}

func matchOutlivesARestart(t *testing.T) {
	v := openVenue(t, instaCTF)
	pix, miu := v.pair()
	pix.frag()
	v.node.Restart()
	pix.Expect("authenticated as 'pix'")
	miu.Expect("authenticated as 'miu'")
	pix.runFlags()
	winner, loser := pix.stored("evil", "win"), miu.stored("good", "loss")
	wantLines(t, v.onlyMatch().Players, winner, loser)
}

func playersHearThatNothingWasStored(t *testing.T) {
	v := openVenue(t, instaCTF)
	pix := v.member("pix")
	v.node.Kill()
	pix.runFlags()
	pix.Expect("^sauerworld: this match was not stored")

	// The server plays on, and the next game counts.
	pix.Expect("^game mode is insta ctf")
	v.node.Restart()
	pix.Expect("authenticated as 'pix'")
	pix.Do("team evil")
	pix.Until("=s (getteam) evil")
	pix.respawn()
	pix.runFlags()
	line := pix.stored("evil", "")
	wantLines(t, v.onlyMatch().Players, line)
}

func unreportedMatchIsUnverified(t *testing.T) {
	v := openVenue(t, instaCTF)
	ann, bob := v.player("ann"), v.player("bob")
	v.join(ann)
	v.lock()
	v.join(bob)
	v.field(bob)
	ann.frag()
	ann.runFlags()
	winner := playedLine{Name: "ann", Guest: true, Team: "evil", Result: "win", shown: ann.summary()}
	loser := playedLine{Name: "bob", Guest: true, Team: "good", Result: "loss", shown: bob.summary()}
	match := v.onlyMatch()
	wantLines(t, match.Players, winner, loser)
	if match.Verified || match.Rated {
		t.Errorf("a match without a report counts: %+v", match)
	}
}
