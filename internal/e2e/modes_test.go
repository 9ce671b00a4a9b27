//nolint:thelper // the scenarios are whole subtests, whose own lines a failure should name
package e2e

import (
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
	v := openVenue(t, mode)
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
func playForFrags(v *venue, mode model.Mode, pix, miu *player) {
	pix.frag()
	if !mode.Teams() {
		v.hurry()
		winner, loser := pix.stored("", "win"), miu.stored("", "loss")
		wantLines(v.t, v.onlyMatch().Players, winner, loser)
		return
	}
	pix.suicide()
	v.hurry()
	one, other := pix.stored("evil", "draw"), miu.stored("good", "draw")
	wantLines(v.t, v.onlyMatch().Players, one, other)
}

// playForObjective has pix win for evil with fewer frags than miu, beside a bot
// and against a guest, while a spectator watches.
func playForObjective(v *venue, mode model.Mode, pix, miu *player) {
	guest, watcher := v.player("guest"), v.player("watcher")
	miu.frag()
	pix.respawn()
	fill := func() {
		v.join(watcher)
		v.join(guest)
		v.field(guest)
		pix.Do("addbot 50")
		pix.Until("=s (getclientteam 128) evil")
	}

	// Scoring ends ctf and capture. Elsewhere it comes first, with no bot in the way.
	switch name := mode.String(); name[strings.LastIndex(name, " ")+1:] {
	case "ctf":
		fill()
		pix.runFlags()
	case "capture":
		// Without flags, pix could not be told from the guest once the bot has fragged that too.
		pix.suicide()
		pix.respawn()
		fill()
		walkToBase(pix)
	case "hold":
		walkToBase(pix)
		fill()
		v.hurry()
	case "protect":
		pix.Until("< (timeremaining) 579") // its flags appear after 20 seconds
		pix.holdUntil("backward", "> (getflags) 0")
		fill()
		v.hurry()
	case "collect":
		deliverSkull(pix, miu)
		fill()
		v.hurry()
	}

	want := []playedLine{
		pix.stored("evil", "win"),
		miu.stored("good", "loss"),
		{Name: "guest", Guest: true, Team: "good", Result: "loss", shown: guest.summary()},
	}
	match := v.onlyMatch()
	bot := slices.IndexFunc(match.Players, func(line playedLine) bool { return line.Bot })
	if bot < 0 {
		v.t.Fatalf("no bot among %+v", match.Players)
	}
	// The game prints no summary for a bot.
	want = append(want, playedLine{Name: "bot", Bot: true, Team: "evil", Result: "win", shown: match.Players[bot].shown})
	wantLines(v.t, match.Players, want...)
	if match.Rated {
		v.t.Error("a match with a bot and a guest was rated")
	}
	v.wantPage(match, "Team evil beats Team good", want...)
}

// deliverSkull tries a few times, since a skull may fall out of reach of the lane.
func deliverSkull(runner, victim *player) {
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

func walkToBase(p *player) {
	north, west := "right", "forward"
	if p.Int(game.FacingEast) == 1 {
		north, west = "left", "backward"
	}
	p.holdUntil(north, game.AtNorthWall)
	p.holdUntil(west, game.AtWestWall)
}
