//nolint:thelper // the scenarios are whole subtests, whose own lines a failure should name
package e2e

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/testenv"
	"github.com/sauerworld/sauerworld/internal/testenv/game"
)

// usualModes has a mode for each way to win. The rest differ only in weapons.
var usualModes = []string{"insta team", "regen capture", "insta ctf", "insta protect", "effic hold", "insta collect"}

func TestEachWayToWin(t *testing.T) {
	t.Parallel()
	playModes(t, usualModes)
}

func TestEveryOtherMode(t *testing.T) {
	testenv.Long(t)
	var names []string
	for mode := range model.Mode(model.ModeCount) {
		if mode != model.ModeCoopEdit && !slices.Contains(usualModes, mode.String()) {
			names = append(names, mode.String())
		}
	}
	for group := range slices.Chunk(names, len(usualModes)) {
		playModes(t, group)
	}
}

func playModes(t *testing.T, names []string) {
	t.Helper()
	tests := map[string]func(*testing.T){}
	for _, name := range names {
		mode, err := model.ParseMode(name)
		if err != nil {
			t.Fatal(err)
		}
		tests[name] = func(t *testing.T) { playMode(t, mode) }
	}
	together(t, tests)
}

func playMode(t *testing.T, mode model.Mode) {
	v := openListedServer(t, mode)
	pix, miu := v.pair()
	if !pix.Saw("^game mode is " + mode.String() + "$") {
		t.Fatalf("the game does not call mode %d %s", mode, mode)
	}
	if mode.FlagName() != "" || strings.HasSuffix(mode.String(), "capture") {
		playForObjective(v, mode, pix, miu)
	} else {
		playForFrags(v, mode, pix, miu)
	}
}

// playForFrags wins alone, or draws in teams.
func playForFrags(v *listedServer, mode model.Mode, pix, miu *gamer) {
	pix.frag()
	if !mode.Teams() {
		v.TimeUp()
		winner, loser := pix.line("", "win"), miu.line("", "loss")
		wantLines(v.t, v.onlyMatch().Players, winner, loser)
		return
	}
	pix.suicide()
	v.TimeUp()
	one, other := pix.line("evil", "draw"), miu.line("good", "draw")
	match := v.onlyMatch()
	wantLines(v.t, match.Players, one, other)
	v.wantStory(match, "rifle", "pistol")
}

// playForObjective has pix win for evil with fewer frags than miu.
func playForObjective(v *listedServer, mode model.Mode, pix, miu *gamer) {
	miu.frag()
	pix.respawn()

	// Scoring ends ctf and capture, so there it has to wait for the start.
	switch name := mode.String(); name[strings.LastIndex(name, " ")+1:] {
	case "ctf":
		pix.runFlags()
	case "capture":
		pix.pastTheStart()
		walkToBase(pix)
	case "hold":
		walkToBase(pix)
		pix.Until("> (getflags) 0")
		v.TimeUp()
	case "protect":
		pix.Until("< (timeremaining) 579") // its flags appear after 20 seconds
		pix.holdUntil("backward", "> (getflags) 0")
		v.TimeUp()
	case "collect":
		deliverSkull(pix, miu)
		v.TimeUp()
	}

	want := []playedLine{pix.line("evil", "win"), miu.line("good", "loss")}
	match := v.onlyMatch()
	wantLines(v.t, match.Players, want...)
	v.wantPage(match, "Team evil beats Team good", want...)
	v.wantStory(match, "rifle", "pistol")
	if _, page := v.node.Get(fmt.Sprintf("/matches/%d", match.ID)); allBases.MatchString(htmlTags.ReplaceAllString(page, " ")) {
		v.t.Error("the page shows the game's mark for an outright win as a score")
	}
}

var allBases = regexp.MustCompile(`\b10,?000\b`)

// deliverSkull tries a few times, since a skull may fall out of reach of the lane.
func deliverSkull(runner, victim *gamer) {
	for range 5 {
		victim.respawn()
		runner.frag()
		runner.holdUntil("forward", game.AtEastWall)
		runner.holdUntil("backward", game.AtWestWall)
		if runner.Int("getflags") > 0 {
			return
		}
	}
	runner.t.Fatal("no skull was delivered")
}

func walkToBase(p *gamer) {
	north, west := "right", "forward"
	if p.Int(game.FacingEast) == 1 {
		north, west = "left", "backward"
	}
	p.holdUntil(north, game.AtNorthWall)
	p.holdUntil(west, game.AtWestWall)
}
