//nolint:thelper // the scenarios are whole subtests, whose own lines a failure should name
package e2e

import (
	"net"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/sauerworld/sauerworld/auth"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/player"
	"github.com/sauerworld/sauerworld/internal/testenv/bot"
	"github.com/sauerworld/sauerworld/internal/testenv/game"
)

// These tests hold the patched server to its side of the link.

func TestPatch(t *testing.T) {
	t.Parallel()
	together(t, map[string]func(*testing.T){
		"logins go in batches":           patchAsksAgainInBatches,
		"text stays one word":            patchKeepsTextOneWord,
		"links are independent":          patchKeepsLinksApart,
		"a stats server without records": patchFallsBackToTheStatsLine,
		"tickets are renewed":            patchRenewsTickets,
		"a refused key is offered again": patchOffersARefusedKeyAgain,
		"lines to players":               patchShowsLinesAsText,

		"a duel's record":          patchRecordsADuel,
		"a team game's record":     patchRecordsTeamsAndFlags,
		"a restart is held back":   patchHoldsARestartBack,
		"overtime":                 patchRecordsOvertime,
		"watchers leave no trace":  patchForgetsWatchers,
		"who is put back in play":  patchPutsBackOnlyContenders,
		"the key follows a server": patchKeyFollowsItsServer,
		"keys stay apart":          patchKeepsKeysApart,
		"the queue":                patchQueueOutlivesTheServer,
		"a crash in mid-game":      patchSendsWhatACrashLeft,
		"a full disk":              func(t *testing.T) { patchWorksWithoutWriting(t, fullDisk) },
		"a read-only disk":         func(t *testing.T) { patchWorksWithoutWriting(t, readOnlyDisk(t)) },
	})
}

func patchAsksAgainInBatches(t *testing.T) {
	server, end := startPatched(t)
	pix := bot.Join(t, server.Addr, visitor("pix"))
	end.send("failauth", end.challenge("pix"))
	pix.Expect("the key for 'pix' was refused")
	end.enrol(server, "miu")

	end.send(strings.Repeat("x", 5000))
	server.Expect("line too long")
	end.accept(server)
	// On a busy machine the two may miss each other's batch.
	for asked := map[string]bool{}; !asked["pix"] || !asked["miu"]; {
		pairs := end.next(`reqauth \d+ (\w+)(?: \d+ (\w+))?`)
		asked[pairs[1]], asked[pairs[2]] = true, true
	}
}

func patchKeepsTextOneWord(t *testing.T) {
	server, end := startPatched(t)
	p := bot.Join(t, server.Addr, bot.Config{Nick: "pix", NoAutoAuth: true})
	offer := func(name string) {
		p.SetKey(domain, bot.Key{Name: name, Private: auth.GenerateKey()})
		p.Offer(domain)
	}
	offer(" \n")
	offer("a 7 b\nstats 3 ot")
	end.next(`reqauth \d+ a7bstats3ot`)
	offer("Ç%s" + strings.Repeat("x", 200))
	end.next(`reqauth \d+ _%sx{97}`)

	// Five tries in ten seconds pass, however many are made.
	p.Reconnect()
	for range 50 {
		offer("flood")
	}
	for tries := 0; tries < 5; {
		tries += strings.Count(end.next(`reqauth( \d+ flood){1,5}`)[0], "flood")
	}
	bot.Join(t, server.Addr, visitor("miu"))
	end.next(`reqauth \d+ miu`)
}

func patchKeepsLinksApart(t *testing.T) {
	ours, clans, official := listenForStats(t), listenForStats(t), listenForStats(t)
	server := game.StartServer(t, game.ServerConfig{
		Patched:    true,
		MasterPort: official.listener.Addr().(*net.TCPAddr).Port,
		Script:     ours.setting(domain) + strings.TrimSpace(clans.setting("clan")) + " a",
	})
	if ours.accept(server) == clans.accept(server) {
		t.Error("two stats servers got one key, so each could pass on the other's challenge")
	}
	official.pickUp()
	official.register(server)
	cfg := visitor("pix")
	cfg.Keys[""] = bot.Key{Name: "global", Private: auth.GenerateKey()}
	cfg.Keys["clan"] = bot.Key{Name: "local", Private: auth.GenerateKey()}
	p := bot.Join(t, server.Addr, cfg)
	p.Offer("")

	// Three requests are open at once, and a verdict counts only on its own link and in its turn.
	gauthID, clanID := official.challenge("global"), clans.challenge("local")
	id := ours.next(`reqauth (\d+) pix`)[1]
	ours.send("succauth 0\nsuccauth", id+"\naddgban 127.0.3.112\nchalauth", id, anyChallenge)
	ours.next("confauth " + id + " [0-9a-f]+")
	if saw(p, "authenticated") {
		t.Error("a verdict before the answer was taken")
	}
	ours.send("succauth", id)
	p.Expect("^sauerworld: authenticated as 'pix'")
	if p.Must(p.Sync); p.Self().Master {
		t.Error("a stats server gave privilege by default")
	}
	official.send("succauth", gauthID)
	p.Expect("claimed auth as 'global'")
	clans.send("succauth", clanID)
	p.Expect("claimed admin as 'local'")

	p.SetKey(domain, bot.Key{Name: "other", Private: auth.GenerateKey()})
	p.Offer(domain)
	p.Expect("you are playing as 'pix'")
}

func saw(p *bot.Bot, text string) bool {
	return slices.ContainsFunc(p.Lines(), func(line string) bool { return strings.Contains(line, text) })
}

func patchFallsBackToTheStatsLine(t *testing.T) {
	ctx, must := acts(t)
	end := listenForStats(t)
	server := game.StartServer(t, end.serverConfig())
	end.pickUp()
	end.next(`reqkey \S+`)
	end.register(server)
	pix, miu := bot.Join(t, server.Addr, visitor("pix")), bot.Join(t, server.Addr, bot.Config{Nick: "miu"})
	pixID := end.confirm(pix, "pix")
	miu.SetKey(domain, visitor("miu").Keys[domain])
	miu.Offer(domain)
	miuID := end.confirm(miu, "miu")
	beginMatch(pix, model.ModeInsta)
	must(pix.Frag(ctx, miu.ClientNum(), player.Rifle))
	miu.Leave()
	must(pix.SetSpeed(ctx, 1000))
	server.TimeUp()

	end.next("stats 3 nowhere " + pixID + " pix 1 0 100 100 0 " + miuID + " miu 0 1 0 0 0")
	end.send("succstats", miuID)
	end.send("failstats", pixID, "the disk is full")
	pix.Expect("^sauerworld: your stats were not stored: the disk is full$")
	wantQueue(t, server)
}

func patchRenewsTickets(t *testing.T) {
	server, end := startPatched(t)
	pix := end.enrol(server, "pix")
	wantTicket := func(want string) {
		t.Helper()
		got := end.final()
		end.send("succrecord", got.ID.String())
		if got.Players[0].Ticket != want {
			t.Errorf("want the ticket %q in\n%s", want, got.text)
		}
	}

	// The old ticket serves until the new one has come.
	server.Age()
	beginMatch(pix, model.ModeInsta)
	id := end.challenge("pix")
	end.send("ticket", id, "renewed\nsuccauth", id)
	hurry(t, server, pix)
	wantTicket("Tpix")
	playQuickly(t, server, pix)
	wantTicket("renewed")

	// One that has run out would have the whole record refused.
	server.Age()
	server.Age()
	beginMatch(pix, model.ModeInsta)
	end.send("failauth", end.challenge("pix"))
	pix.Expect("the key for 'pix' was refused")
	hurry(t, server, pix)
	wantTicket("")
}

func patchOffersARefusedKeyAgain(t *testing.T) {
	end := listenForStats(t)
	server := game.StartServer(t, end.serverConfig())
	end.pickUp()
	key := end.next(`reqkey (\S+)`)[1]
	end.send("succkey\nchalkey +" + strings.Repeat("f", 500) + "\nfailkey another server has it")
	server.Expect("the server key was refused: another server has it$")
	end.next("reqkey " + regexp.QuoteMeta(key))
}

func patchShowsLinesAsText(t *testing.T) {
	ctx, must := acts(t)
	server, end := startPatched(t)
	pix, miu := end.enrol(server, "pix"), end.enrol(server, "miu")
	beginMatch(pix, model.ModeInsta)
	must(pix.SetSpeed(ctx, 1000))
	match := end.started().ID.String()

	end.send("tell", strings.Repeat("1", 32), "all of another match")
	end.send("tell", match, "1 for miu alone")
	end.send("tell", match, "all %s%n \f3[quit] $x ^\"; "+strings.Repeat("y", 220))
	pix.Expect(`^sauerworld: %s%n \[quit\] \$x \^"; y{220}$`)
	miu.Expect("^sauerworld: for miu alone$")

	// On the next map, lines about this one reach its players, and no newcomer.
	server.TimeUp()
	end.final()
	must(pix.ChangeMap(ctx, model.ModeInsta, "elsewhere"))
	miu.Reconnect()
	end.confirm(miu, "miu")
	newcomer := end.enrol(server, "zed")
	end.send("tell", match, "all the result")
	pix.Expect("^sauerworld: the result$")
	miu.Expect("^sauerworld: the result$")
	newcomer.Must(newcomer.Sync)
	if saw(pix, "another match") || saw(pix, "miu alone") || saw(newcomer, "the result") {
		t.Errorf("a line went astray:\n%q\n%q", pix.Lines(), newcomer.Lines())
	}
}
