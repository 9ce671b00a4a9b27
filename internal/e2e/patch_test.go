//nolint:thelper // the scenarios are whole subtests, whose own lines a failure should name
package e2e

import (
	"bufio"
	"fmt"
	"net"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/sauerworld/sauerworld/internal/testenv"
	"github.com/sauerworld/sauerworld/internal/testenv/game"
)

// These tests hold the patched server to its side of the wire. The test plays
// the stats server, so that it sees each byte and can answer as ours never would.

// anyChallenge is a point on the curve; the answers to it go unchecked.
const anyChallenge = "+ccd83415ff9ccc0abf421667dd49b5025381d2d8d05d3aa9"

type statsEnd struct {
	t        *testing.T
	listener *net.TCPListener
	conn     net.Conn
	lines    *bufio.Reader
}

func listenForStats(t *testing.T) *statsEnd {
	t.Helper()
	listener, err := net.ListenTCP("tcp4", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	return &statsEnd{t: t, listener: listener}
}

func (e *statsEnd) setting(domain string) string {
	return statsServerSetting(domain, e.listener.Addr().String())
}

func statsServerSetting(domain, addr string) string {
	return "addstatsserver " + domain + " " + strings.Replace(addr, ":", " ", 1)
}

func (e *statsEnd) accept(a *arena) {
	e.t.Helper()
	_ = e.listener.SetDeadline(time.Now().Add(testenv.Patience))
	conn, err := e.listener.Accept()
	if err != nil {
		e.t.Fatal(err)
	}
	e.t.Cleanup(func() { _ = conn.Close() })
	e.conn, e.lines = conn, bufio.NewReader(conn)
	e.next(fmt.Sprintf("regserv %d", a.Addr.Port()))
	e.send("succreg")
}

// next requires the very next line to match whole, and returns its submatches.
func (e *statsEnd) next(pattern string) []string {
	e.t.Helper()
	_ = e.conn.SetReadDeadline(time.Now().Add(testenv.Patience))
	line, err := e.lines.ReadString('\n')
	match := regexp.MustCompile("^" + pattern + "\n$").FindStringSubmatch(line)
	if match == nil {
		e.t.Fatalf("the server sent %q (%v), want %s", line, err, pattern)
	}
	return match
}

func (e *statsEnd) send(words ...string) {
	e.t.Helper()
	if _, err := fmt.Fprintln(e.conn, strings.Join(words, " ")); err != nil {
		e.t.Fatal(err)
	}
}

// challenge takes one request as far as its answer, and returns its id.
func (e *statsEnd) challenge(name string) string {
	e.t.Helper()
	id := e.next(`reqauth (\d+) ` + regexp.QuoteMeta(name))[1]
	e.send("chalauth", id, anyChallenge)
	e.next("confauth " + id + " [0-9a-f]+")
	return id
}

func (e *statsEnd) confirm(p *player, name string) string {
	e.t.Helper()
	id := e.challenge(name)
	e.send("succauth", id)
	p.Expect("authenticated as '" + regexp.QuoteMeta(name) + "'")
	return id
}

// startPatched returns a patched server in insta ctf with one stats server.
func startPatched(t *testing.T) (*arena, *statsEnd) {
	t.Helper()
	end := listenForStats(t)
	a := startArena(t, instaCTF, game.ServerConfig{Patched: true, Script: end.setting("sauerworld")})
	end.accept(a)
	return a, end
}

// enrol joins a new client that has a key under its nickname.
func (a *arena) enrol(nick string) *player {
	a.t.Helper()
	p := a.player(nick)
	p.AddKey(nick, nick, "sauerworld")
	a.join(p)
	return p
}

func TestPatch(t *testing.T) {
	t.Parallel()
	together(t, map[string]func(*testing.T){
		"one row an account, leavers too": patchReportsEachAccountOnce,
		"asks again in batches":           patchAsksAgainInBatches,
		"text stays one word":             patchKeepsTextOneWord,
		"links are independent":           patchKeepsLinksApart,
		"a lost link":                     patchSurvivesALostLink,
	})
}

func patchReportsEachAccountOnce(t *testing.T) {
	a, end := startPatched(t)
	pix := a.enrol("pix")
	pixID := end.confirm(pix, "pix")
	a.lock()

	// The leaver comes back, spelt otherwise, and has the score that the game restores.
	miu := a.enrol("miu")
	end.confirm(miu, "miu")
	a.field(miu)
	pix.frag()
	miu.Disconnect()
	miu.Do(`authkey miu "" sauerworld`)
	miu.AddKey("MIU", "miu", "sauerworld")
	a.join(miu)
	miuID := end.confirm(miu, "MIU")
	a.field(miu)
	miu.suicide()
	miu.Disconnect()

	// The next to join takes the leaver's client number, and only watches.
	miu.Do(`name watcher; authkey MIU "" sauerworld`)
	miu.AddKey("watcher", "watcher", "sauerworld")
	a.join(miu)
	end.confirm(miu, "watcher")

	pix.runFlags()
	end.next("stats 12 arena " + miuID + " MIU -1 2 0 0 0 " + pixID + ` pix 1 0 100 \d+00 10`)
	end.send("succstats", miuID)
	end.send("failstats", pixID, "the disk is full")
	pix.Expect("^sauerworld: your stats were not stored: the disk is full$")
	a.Expect("report answered")
	if miu.Eval("getname"); miu.Saw("your stats") {
		t.Error("the spectator was told of the leaver's row")
	}
}

func patchAsksAgainInBatches(t *testing.T) {
	a, end := startPatched(t)
	pix := a.enrol("pix")
	end.send("failauth", end.challenge("pix"))
	pix.Expect("the key for 'pix' was refused")
	a.lock()
	miu := a.enrol("miu")
	end.send("failauth", end.challenge("miu"))
	a.field(miu)
	pix.frag()
	pix.runFlags()

	// On a busy machine the two may miss each other's batch.
	ids := map[string]string{}
	for ids["pix"] == "" || ids["miu"] == "" {
		pairs := end.next(`reqauth (\d+) (\w+)(?: (\d+) (\w+))?`)
		ids[pairs[2]], ids[pairs[4]] = pairs[1], pairs[3]
	}
	end.send("chalauth", ids["pix"], anyChallenge+"\nchalauth", ids["miu"], anyChallenge)
	if end.next(`confauth \d+ [0-9a-f]+( \d+ [0-9a-f]+)?`)[1] == "" {
		end.next(`confauth \d+ [0-9a-f]+`)
	}
	end.send("succauth", ids["pix"]+"\nsuccauth", ids["miu"])
	end.next("stats 12 arena " + ids["pix"] + ` pix 1 0 100 \d+00 10 ` + ids["miu"] + " miu 0 1 0 0 0")

	// Silence is not taken for success, and the link is replaced.
	pix.Expect("your stats may not have been stored")
	end.accept(a)
}

func patchKeepsTextOneWord(t *testing.T) {
	a, end := startPatched(t)
	p := a.player("pix")
	p.Do("autoauth 0")
	a.join(p)
	offer := func(name string) {
		p.AddKey(name, "secret", "sauerworld")
		p.Do("dauth sauerworld; authkey " + game.Quote(name) + ` "" sauerworld`)
	}
	offer(" \n")
	offer("a 7 b\nstats 3 ot")
	end.next(`reqauth \d+ a7bstats3ot`)
	offer("Ç%s" + strings.Repeat("x", 200))
	end.next(`reqauth \d+ _%sx{97}`)

	// Five tries in ten seconds pass, however many are made.
	p.Disconnect()
	a.join(p)
	p.AddKey("flood", "secret", "sauerworld")
	p.Do("loop i 50 [dauth sauerworld]")
	end.next(`reqauth( \d+ flood){5}`)
	p.Disconnect()
	a.enrol("miu")
	end.next(`reqauth \d+ miu`)
}

func patchKeepsLinksApart(t *testing.T) {
	ours, clans, official := listenForStats(t), listenForStats(t), listenForStats(t)
	a := startArena(t, instaCTF, game.ServerConfig{
		Patched:    true,
		MasterPort: official.listener.Addr().(*net.TCPAddr).Port,
		Script:     ours.setting("sauerworld") + "\n" + clans.setting("clan") + " a",
	})
	ours.accept(a)
	clans.accept(a)
	official.accept(a)
	p := a.player("pix")
	p.AddKey("global", "1", "")
	p.AddKey("local", "2", "clan")
	p.AddKey("pix", "3", "sauerworld")
	a.join(p)
	p.Do("auth")

	// Three requests are open at once, and a verdict counts only on its own link and in its turn.
	gauthID, clanID := official.challenge("global"), clans.challenge("local")
	id := ours.next(`reqauth (\d+) pix`)[1]
	ours.send("succauth 0\nsuccauth", id+"\naddgban 127.0.0.1\nchalauth", id, anyChallenge)
	ours.next("confauth " + id + " [0-9a-f]+")
	if p.Saw("authenticated") {
		t.Error("a verdict before the answer was taken")
	}
	ours.send("succauth", id)
	p.Expect("^sauerworld: authenticated as 'pix'")
	if p.Int("ismaster (getclientnum)") != 0 {
		t.Error("a stats server gave privilege by default")
	}
	official.send("succauth", gauthID)
	p.Expect("claimed auth as 'global'")
	clans.send("succauth", clanID)
	p.Expect("claimed admin as 'local'")

	p.Do(`authkey pix "" sauerworld`)
	p.AddKey("other", "4", "sauerworld")
	p.Do("dauth sauerworld")
	p.Expect("you are playing as 'pix'")
}

func patchSurvivesALostLink(t *testing.T) {
	a, end := startPatched(t)
	pix := a.enrol("pix")
	end.confirm(pix, "pix")
	a.lock()
	miu := a.enrol("miu")
	end.confirm(miu, "miu")
	a.field(miu)
	pix.frag()
	miu.Disconnect()

	end.send(strings.Repeat("x", 5000))
	a.Expect("line too long")
	end.accept(a)
	id := end.confirm(pix, "pix")
	pix.runFlags()
	end.next("stats 12 arena " + id + ` pix 1 0 100 \d+00 10`)
	a.Expect("stats of 'miu' not stored")
}
