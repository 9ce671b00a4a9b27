//nolint:thelper // the scenarios are whole subtests, whose own lines a failure should name
package e2e

import (
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/sauerworld/sauerworld/internal/cube"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/player"
	"github.com/sauerworld/sauerworld/internal/testenv/bot"
	"github.com/sauerworld/sauerworld/master/record"
)

// These tests compare what the patched server witnessed with what was played.
// Nothing is judged here, so they may raise the speed to reach the start.

var (
	timings = regexp.MustCompile(`(?m)^record .*\n|^event \d+ spawn .*\n|^event \d+ |^endrecord\n`)
	lengths = regexp.MustCompile(`(?m)^(game \S+ \S+ \S+|wait|limit server) \d+$`)
)

// wantRecord compares all but the times and spawns, which differ from run to run.
func wantRecord(t *testing.T, got *sentRecord, want string) {
	t.Helper()
	plain := lengths.ReplaceAllString(timings.ReplaceAllString(cube.Decode([]byte(got.text)), ""), "$1")
	plain = strings.ReplaceAll(plain, "wait\nwait\n", "wait\n") // a spawn may have split it
	want = strings.ReplaceAll(strings.TrimSpace(want), "\t", "")
	if diff := cmp.Diff(strings.Split(want, "\n"), strings.Split(strings.TrimSpace(plain), "\n")); diff != "" {
		t.Errorf("what was played (-) and recorded (+):\n%s\n%s", diff, got.text)
	}
}

func patchRecordsADuel(t *testing.T) {
	ctx, must := acts(t)
	server, end := startPatched(t)
	pix, miu := end.enrol(server, "pix"), end.enrol(server, "miu")
	beginMatch(miu, model.ModeEffic, pix)

	// Everyone spawns with 100 health and 100 armour, which takes half of the damage.
	must(pix.Hit(ctx, miu.ClientNum(), player.Rocket))
	must(pix.Frag(ctx, miu.ClientNum(), player.Rifle))
	must(miu.Miss(ctx, player.Chaingun))
	must(miu.Frag(ctx, pix.ClientNum(), player.Shotgun))
	must(pix.Suicide(ctx))
	must(miu.Pause(ctx, true))
	time.Sleep(time.Second)
	must(miu.Pause(ctx, false))
	must(miu.SetSpeed(ctx, 1000))
	if soFar := end.started(); strings.Contains(soFar.text, "death") || len(soFar.Players) != 2 {
		t.Errorf("want both players and no detail in:\n%s", soFar.text)
	}

	// The game restores the score of one who reconnects, and the record must not.
	pix.Leave()
	pix.Reconnect()
	end.confirm(pix, "pix")
	must(pix.Rename(ctx, "Žofie"))
	must(pix.Frag(ctx, miu.ClientNum(), player.Shotgun))
	must(miu.Kick(ctx, pix.ClientNum()))
	server.TimeUp()
	got := end.final()
	wantRecord(t, got, `
		game 5 nowhere 600000
		player 0 pix human - 0 2 0 0 220 220
		player 1 miu human - 1 2 0 0 200 230
		player 2 Žofie human 0 1 0 0 0 200 200
		weapon 0 3 1 120 120
		weapon 0 4 1 100 100
		weapon 1 1 1 200 200
		weapon 1 2 1 0 30
		weapon 2 1 1 200 200
		lock server 2
		join 0
		login 0 Tpix pix
		join 1
		login 1 Tmiu miu
		play 0 server
		play 1 server
		privilege 1 server 1
		death 1 0 4 1
		death 0 1 1 1
		death 0 0 -1 -1
		pause 1
		wait
		resume 1
		speed 1 1000
		leave 0 0
		join 2
		login 2 Tpix pix
		play 2 server
		death 1 2 1 1
		leave 2 1
		limit server
		end server time`)
	var paused int32
	for _, e := range got.Events {
		if e.Kind == record.Wait {
			paused += e.Value
		}
	}
	if paused < 900 || paused > int32(got.Length) {
		t.Errorf("a pause of a second is recorded as %d ms", paused)
	}
}

func patchRecordsTeamsAndFlags(t *testing.T) {
	ctx, must := acts(t)
	server, end := startPatched(t)
	pix := end.enrol(server, "pix")
	beginMatch(pix, instaCTF)
	miu := bot.Join(t, server.Addr, bot.Config{Nick: "miu"})
	must(miu.JoinTeam(ctx, "evil"))
	must(pix.SetSpectator(ctx, miu.ClientNum(), false))
	must(miu.TakeFlag(ctx))
	must(pix.Frag(ctx, miu.ClientNum(), player.Rifle))
	must(pix.TouchOwnFlag(ctx))
	must(pix.TakeFlag(ctx))
	must(pix.TouchOwnFlag(ctx))
	must(pix.SetSpeed(ctx, 1000))
	// The server passes a spawn on late. If this one reached pix after the death below, pix would shoot at a ghost.
	victim := miu.ClientNum()
	must(pix.Until(ctx, "see miu spawn", func(v *player.View) bool { return v.Clients[victim].Alive }))
	must(pix.SetTeam(ctx, miu.ClientNum(), "good"))
	must(pix.Frag(ctx, miu.ClientNum(), player.Rifle))
	must(pix.AddBot(ctx))
	must(pix.SetMaster(ctx, miu.ClientNum(), true))
	end.started()
	must(pix.SetMaster(ctx, pix.ClientNum(), false))
	must(miu.SetMaster(ctx, miu.ClientNum(), false))
	server.TimeUp()
	wantRecord(t, end.final(), `
		game 12 nowhere 600000
		player 0 pix human - 0 0 1 1 100 200
		player 1 miu human - -1 3 0 0 0 0
		player 2 bot bot - 0 0 0 0 0 0
		weapon 0 4 2 100 200
		lock server 2
		join 0
		login 0 Tpix pix
		team 0 server good
		play 0 server
		privilege 0 server 1
		join 1
		team 1 server evil
		play 1 0
		takeflag 1
		death 1 0 4 1
		dropflag 1
		returnflag 0
		takeflag 0
		scoreflag 0 1
		score good 1
		speed 0 1000
		death 1 1 -1 -1
		team 1 0 good
		death 1 0 4 -1
		join 2
		team 2 server evil
		play 2 0
		privilege 1 0 1
		privilege 0 0 0
		privilege 1 1 0
		lock 1 0
		limit server
		end server time`)
}

func patchHoldsARestartBack(t *testing.T) {
	ctx, must := acts(t)
	server, end := startPatched(t)
	pix, miu := end.enrol(server, "pix"), end.enrol(server, "miu")
	beginMatch(miu, model.ModeInsta)
	must(miu.SetSpeed(ctx, 1000))
	end.started()
	must(miu.SetMasterMode(ctx, model.MasterOpen))
	pix.Vote(model.ModeInsta, "elsewhere")
	must(pix.Sync(ctx))
	must(miu.ChangeMap(ctx, model.ModeInsta, "elsewhere"))
	must(pix.Sync(ctx))
	must(pix.Frag(ctx, miu.ClientNum(), player.Rifle))
	must(pix.Frag(ctx, miu.ClientNum(), player.Rifle))
	must(miu.Frag(ctx, pix.ClientNum(), player.Rifle))
	waitForFile(t, server, "*.record", " interrupted\nendrecord\n")
	must(miu.SetSpeed(ctx, 1000))
	_, ending, _ := strings.Cut(timings.ReplaceAllString(end.final().text, ""), "lock 1 0\n")
	if want := "vote 0\nvote 1\nend vote map\nrematch 1 0\nrematch 0 1\n"; ending != want {
		t.Errorf("the record ends with %q, want %q", ending, want)
	}
}

func patchRecordsOvertime(t *testing.T) {
	ctx, must := acts(t)
	end := listenForStats(t)
	cfg := end.serverConfig()
	cfg.Limit, cfg.Script = 31*time.Second, cfg.Script+"overtime 1"
	server, _ := end.start(cfg)
	pix, miu := end.enrol(server, "pix"), end.enrol(server, "miu")
	beginMatch(pix, model.ModeInsta)
	must(pix.SetSpeed(ctx, 1000))
	pix.Expect("tied with overtime")
	must(pix.Frag(ctx, miu.ClientNum(), player.Rifle))
	got := end.final()
	if !regexp.MustCompile(`(?s)^record .*\ngame 3 nowhere 31000 .* limit server 15\d{4}\n.*event 15\d{4} end server time\n`).MatchString(got.text) ||
		!strings.Contains(got.text, " death 1 0 ") {
		t.Errorf("want two more minutes in\n%s", got.text)
	}
}

// The canary's visit starts a match, which nobody may play on for hours.
func patchRecordsAMatchThatStoodEmpty(t *testing.T) {
	ctx, must := acts(t)
	server, end := startPatched(t)
	pix := end.enrol(server, "pix")
	beginMatch(pix, model.ModeInsta)
	must(pix.SetSpeed(ctx, 1000))
	end.started()
	pix.Leave()
	time.Sleep(time.Minute)
	first := end.final()
	end.send("succrecord", first.ID.String())
	if !regexp.MustCompile(` leave 0 0\n(.*\n)*.* wait \d{5,}\n.* end server empty\n`).MatchString(first.text) {
		t.Errorf("want the wait and the end of an empty server in\n%s", first.text)
	}

	finish(t, server, end.enrol(server, "miu"))
	if second := end.final(); second.ID == first.ID || len(second.Players) != 1 || second.Players[0].Name != "miu" {
		t.Errorf("want a new record with the newcomer alone, and got\n%s", second.text)
	}
}

func patchForgetsWatchers(t *testing.T) {
	ctx, must := acts(t)
	server, end := startPatched(t)
	pix := end.enrol(server, "pix")
	beginMatch(pix, instaCTF)
	must(pix.Pause(ctx, true))
	var previous *bot.Bot
	for range 20 {
		watcher := bot.Join(t, server.Addr, bot.Config{Nick: "zed"})
		must(watcher.JoinTeam(ctx, "evil"))
		must(watcher.JoinTeam(ctx, "good"))
		if previous != nil {
			previous.Leave()
		}
		previous = watcher
	}
	previous.Leave()
	must(pix.Pause(ctx, false))
	must(pix.SetSpeed(ctx, 1000))
	server.TimeUp()
	wantRecord(t, end.final(), `
		game 12 nowhere 600000
		player 0 pix human - 0 0 0 0 0 0
		lock server 2
		join 0
		login 0 Tpix pix
		team 0 server good
		play 0 server
		privilege 0 server 1
		pause 0
		wait
		resume 0
		speed 0 1000
		limit server
		end server time`)
}

func patchPutsBackOnlyContenders(t *testing.T) {
	ctx, must := acts(t)
	server, end := startPatched(t)
	boss, pix, miu := end.enrol(server, "boss"), end.enrol(server, "pix"), end.enrol(server, "miu")
	beginMatch(boss, model.ModeInsta)
	must(boss.SetSpeed(ctx, 1000))
	end.started()
	plays := func(p *bot.Bot) bool {
		p.Must(p.Sync)
		return !p.Self().Spectator
	}
	back := func(v *player.View) bool { return !v.Self().Spectator }

	if plays(end.enrol(server, "zed")) {
		t.Error("a newcomer was let into a locked game")
	}
	must(miu.SetSpectator(ctx, miu.ClientNum(), true))
	miu.Leave()
	if plays(end.enrol(server, "miu")) {
		t.Error("someone who had stepped out was put back")
	}
	second := end.enrol(server, "pix")
	if plays(second) {
		t.Error("one account plays on two connections")
	}
	pix.Vanish()
	must(second.Until(ctx, "take over from its lost connection", back))

	// With the stats server away, the address and nickname have to do.
	_ = end.listener.Close()
	_ = end.conn.Close()
	server.Expect("connection lost")
	second.Leave()
	second.Reconnect()
	must(second.Until(ctx, "get back in play", back))
	if plays(bot.Join(t, server.Addr, bot.Config{Nick: "pix"})) {
		t.Error("a nickname alone got someone into a locked game")
	}
}
