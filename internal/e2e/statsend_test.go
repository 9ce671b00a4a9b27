package e2e

import (
	"bufio"
	"context"
	"fmt"
	"net"
	"net/netip"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/sauerworld/sauerworld/auth"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/testenv"
	"github.com/sauerworld/sauerworld/internal/testenv/bot"
	"github.com/sauerworld/sauerworld/internal/testenv/game"
	"github.com/sauerworld/sauerworld/master/record"
	"github.com/sauerworld/sauerworld/master/wire"
)

const (
	domain = "sauerworld"
	// lenient lets a master pause and change the speed.
	lenient = "restrictpausegame 0; restrictgamespeed 0\n"
	// anyChallenge is a point on the curve; the answers to it go unchecked.
	anyChallenge = "+ccd83415ff9ccc0abf421667dd49b5025381d2d8d05d3aa9"
)

func statsServerSetting(domain, addr string) string {
	return "addstatsserver " + domain + " " + strings.Replace(addr, ":", " ", 1) + "\n"
}

// statsEnd plays a stats server, so that a test sees each byte that the patched
// server sends, and can answer as ours never would.
type statsEnd struct {
	t        *testing.T
	listener *net.TCPListener
	conn     net.Conn
	lines    *bufio.Reader
	soFar    *sentRecord // the latest
}

// sentRecord is a record that has passed the master's own parser.
type sentRecord struct {
	*record.Record
	text string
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

// serverConfig is that of a patched server with this stats server alone.
func (e *statsEnd) serverConfig() game.ServerConfig {
	return game.ServerConfig{Patched: true, Script: lenient + e.setting(domain)}
}

func (e *statsEnd) pickUp() {
	e.t.Helper()
	_ = e.listener.SetDeadline(time.Now().Add(testenv.Patience))
	conn, err := e.listener.Accept()
	if err != nil {
		e.t.Fatal(err)
	}
	e.t.Cleanup(func() { _ = conn.Close() })
	e.conn, e.lines = conn, bufio.NewReader(conn)
}

// accept takes a link as far as its registration, and returns the key that it proved.
func (e *statsEnd) accept(server *game.Server) (publicKey string) {
	e.t.Helper()
	e.pickUp()
	publicKey = e.next(`reqkey (\S+)`)[1]
	key, err := auth.ParsePublicKey(publicKey)
	if err != nil {
		e.t.Fatal(err)
	}
	challenge := auth.NewChallenge(key)
	e.send("chalkey", challenge.Text())
	if !challenge.Verify(e.next(`confkey (\S+)`)[1]) {
		e.t.Fatal("the server did not prove its key")
	}
	e.send("succkey")
	e.register(server)
	return publicKey
}

func (e *statsEnd) register(server *game.Server) {
	e.t.Helper()
	e.next(fmt.Sprintf("regserv %d", server.Addr.Port()))
	e.send("succreg")
}

// start starts a server, and accepts its link.
func (e *statsEnd) start(cfg game.ServerConfig) (server *game.Server, publicKey string) {
	e.t.Helper()
	server = game.StartServer(e.t, cfg)
	return server, e.accept(server)
}

func startPatched(t *testing.T) (*game.Server, *statsEnd) {
	t.Helper()
	end := listenForStats(t)
	server, _ := end.start(end.serverConfig())
	return server, end
}

// read returns the next line, or the next final record. It keeps a record so far aside.
func (e *statsEnd) read() (line string, final *sentRecord) {
	e.t.Helper()
	for {
		if line, final = e.readAny(); final == nil || final.Final {
			return line, final
		}
		e.soFar = final
	}
}

func (e *statsEnd) readAny() (line string, sent *sentRecord) {
	e.t.Helper()
	var (
		parser wire.RecordParser
		text   strings.Builder
	)
	for {
		_ = e.conn.SetReadDeadline(time.Now().Add(testenv.Patience))
		line, err := e.lines.ReadString('\n')
		if err != nil {
			e.t.Fatalf("the server sent %q, and then: %v", text.String()+line, err)
		}
		text.WriteString(line)
		verb, rest := wire.Cut(strings.TrimSuffix(line, "\n"))
		if !verb.InRecord() {
			return line, nil
		}
		if parsed, done := parser.Line(verb, rest); parsed.Err != nil {
			e.t.Fatalf("%v:\n%s", parsed.Err, &text)
		} else if done {
			return text.String(), &sentRecord{parsed.Record, text.String()}
		}
	}
}

// next requires the very next line to match whole, and returns its submatches.
func (e *statsEnd) next(pattern string) []string {
	e.t.Helper()
	line, _ := e.read()
	match := regexp.MustCompile("^" + pattern + "\n$").FindStringSubmatch(line)
	if match == nil {
		e.t.Fatalf("the server sent %q, want %s", line, pattern)
	}
	return match
}

// final requires a final record to come next.
func (e *statsEnd) final() *sentRecord {
	e.t.Helper()
	line, sent := e.read()
	if sent == nil {
		e.t.Fatalf("the server sent %q, want a record", line)
	}
	return sent
}

// started waits for the first record so far.
func (e *statsEnd) started() *sentRecord {
	e.t.Helper()
	if e.soFar == nil {
		var line string
		if line, e.soFar = e.readAny(); e.soFar == nil || e.soFar.Final {
			e.t.Fatalf("the server sent %q, want a record so far", line)
		}
	}
	return e.soFar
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

// confirm gives a player the ticket "T" + name.
func (e *statsEnd) confirm(p *bot.Bot, name string) (id string) {
	e.t.Helper()
	id = e.challenge(name)
	e.send("ticket", id, "T"+name)
	e.send("succauth", id)
	p.Expect("authenticated as '" + regexp.QuoteMeta(name) + "'")
	return id
}

// visitor has a key under its nickname, and an address of its own.
func visitor(nick string) bot.Config {
	return bot.Config{
		Nick: nick, From: netip.AddrFrom4([4]byte{127, 0, 3, nick[0]}),
		Keys: map[string]bot.Key{domain: {Name: nick, Private: auth.GenerateKey()}},
	}
}

func (e *statsEnd) enrol(server *game.Server, nick string) *bot.Bot {
	e.t.Helper()
	p := bot.Join(e.t, server.Addr, visitor(nick))
	e.confirm(p, nick)
	return p
}

// acts gives a test a context for its players' acts, and a check of their errors.
func acts(tb testing.TB) (ctx context.Context, must func(error)) {
	tb.Helper()
	ctx, cancel := context.WithTimeout(tb.Context(), 3*testenv.Patience)
	tb.Cleanup(cancel)
	return ctx, func(err error) {
		tb.Helper()
		if err != nil {
			tb.Fatal(err)
		}
	}
}

// beginMatch has a player take master, lock the server and start a map, and
// waits until the others have heard of it.
func beginMatch(master *bot.Bot, mode model.Mode, others ...*bot.Bot) {
	master.Must(func(ctx context.Context) error { return master.SetMaster(ctx, master.ClientNum(), true) })
	master.Must(func(ctx context.Context) error { return master.SetMasterMode(ctx, model.MasterLocked) })
	master.Must(func(ctx context.Context) error { return master.ChangeMap(ctx, mode, "nowhere") })
	for _, p := range others {
		p.Must(p.Sync)
	}
}
