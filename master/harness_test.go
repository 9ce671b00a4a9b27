package master

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/netip"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/sauerworld/sauerworld/auth"
	"github.com/sauerworld/sauerworld/internal/account"
	"github.com/sauerworld/sauerworld/internal/limit"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/stats"
	"github.com/sauerworld/sauerworld/internal/store"
	"github.com/sauerworld/sauerworld/internal/store/storetest"
	"github.com/sauerworld/sauerworld/internal/testenv"
	"github.com/sauerworld/sauerworld/master/mastertest"
)

const domain = "sauerworld"

var (
	trusted   = netip.MustParseAddr("127.0.0.1")
	untrusted = netip.MustParseAddr("127.0.0.2")

	// Every account has this key: pix, miu, and p0 to p127.
	key = auth.GenerateKey()
)

// needUntrusted ends a test on a system whose loopback has one address only.
func needUntrusted(t *testing.T) {
	t.Helper()
	conn, err := net.ListenUDP("udp4", &net.UDPAddr{IP: untrusted.AsSlice()})
	if err != nil {
		testenv.Missing(t, "%s is not an address of this machine: %v", untrusted, err)
	}
	conn.Close()
}

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func withAccounts(tb testing.TB, st *store.Store) *store.Store {
	tb.Helper()
	names := []string{"pix", "miu"}
	for i := range 128 {
		names = append(names, fmt.Sprint("p", i))
	}
	accounts := make([]store.NewAccount, len(names))
	for i, text := range names {
		name, err := account.ParseName(text)
		must(tb, err)
		accounts[i] = store.NewAccount{Name: name, PublicKey: key.Public().Reveal(), JoinedAt: time.Now()}
	}
	must(tb, st.Write(tb.Context(), func(tx *store.Tx) error {
		_, err := tx.AddAccounts(tb.Context(), accounts...)
		return err
	}))
	return st
}

// run runs a service until the returned function is called, or the test ends.
func run(tb testing.TB, service func(context.Context) error) (stop func()) {
	tb.Helper()
	ctx, cancel := context.WithCancel(context.WithoutCancel(tb.Context()))
	done := make(chan error)
	go func() { done <- service(ctx) }()
	stop = sync.OnceFunc(func() {
		cancel()
		if err := <-done; err != nil {
			tb.Error(err)
		}
	})
	tb.Cleanup(stop)
	return stop
}

// A recorder is the real [Matches], and remembers the reports that it has stored.
type recorder struct {
	*stats.Service

	mu      sync.Mutex
	reports []model.Report
}

func (r *recorder) Record(ctx context.Context, report model.Report) (int64, error) {
	id, err := r.Service.Record(ctx, report)
	if err == nil {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.reports = append(r.reports, report)
	}
	return id, err
}

func (r *recorder) all() []model.Report {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.reports)
}

// A node is a master on real sockets.
type node struct {
	*Master
	t       *testing.T
	matches *recorder
	stop    func()
}

func newConfig(tb testing.TB, st *store.Store) (Config, *recorder) {
	tb.Helper()
	logger := slog.New(slog.NewTextHandler(tb.Output(), nil))
	accounts, matches := account.NewDirectory(st, logger), &recorder{Service: stats.New(st, logger)}
	must(tb, accounts.Refresh(tb.Context()))
	run(tb, matches.Run)
	return Config{
		Store: st, Accounts: accounts, Matches: matches, Node: "test", Domain: domain,
		Trust: limit.Trust{netip.PrefixFrom(trusted, 32)}, Logger: logger,
	}, matches
}

func listen(tb testing.TB, cfg *Config) {
	tb.Helper()
	var err error
	cfg.Listener, err = net.Listen("tcp", "127.0.0.1:0")
	must(tb, err)
	cfg.InfoConn, err = net.ListenUDP("udp4", &net.UDPAddr{IP: trusted.AsSlice()})
	must(tb, err)
}

func start(t *testing.T, options ...func(*Config)) *node {
	t.Helper()
	t.Parallel()
	return startOn(t, withAccounts(t, storetest.SQLite(t)), options...)
}

func startOn(t *testing.T, st *store.Store, options ...func(*Config)) *node {
	t.Helper()
	cfg, matches := newConfig(t, st)
	listen(t, &cfg)
	for _, option := range options {
		option(&cfg)
	}
	m, err := New(t.Context(), cfg)
	must(t, err)
	return &node{Master: m, t: t, matches: matches, stop: run(t, m.Run)}
}

func (n *node) write(change func(*store.Tx) error) {
	n.t.Helper()
	must(n.t, n.cfg.Store.Write(n.t.Context(), change))
	must(n.t, n.cfg.Accounts.Refresh(n.t.Context()))
}

func (n *node) dial(from netip.Addr) *peer {
	n.t.Helper()
	dialer := net.Dialer{LocalAddr: &net.TCPAddr{IP: from.AsSlice()}}
	conn, err := dialer.Dial("tcp", n.cfg.Listener.Addr().String())
	must(n.t, err)
	return newPeer(n.t, conn)
}

func (n *node) listFor(from netip.Addr) string {
	n.t.Helper()
	p := n.dial(from)
	defer p.conn.Close()
	p.say("list")
	return p.rest()
}

func (n *node) lists(game *mastertest.Server) bool {
	n.t.Helper()
	return strings.Contains(n.listFor(trusted), fmt.Sprintf("addserver %s %d\n", game.Addr().Addr(), game.Addr().Port()))
}

// await waits until the database has the server in that state, and returns it.
func (n *node) await(game *mastertest.Server, state model.ServerState) (s model.Server) {
	n.t.Helper()
	testenv.Eventually(n.t, "the server to be "+state.String(), func() bool {
		s, _ = n.cfg.Store.ServerByAddr(n.t.Context(), game.Addr())
		return s.ID != 0 && s.State() == state
	})
	return s
}

func gameAt(tb testing.TB, ip netip.Addr) *mastertest.Server {
	tb.Helper()
	game, err := mastertest.Listen(ip)
	must(tb, err)
	tb.Cleanup(func() { game.Close() })
	return game
}

// register opens a link for game, and registers it.
func (n *node) register(game *mastertest.Server) *peer {
	n.t.Helper()
	p := n.dial(game.Addr().Addr())
	p.say("regserv %d", game.Addr().Port())
	p.expect("succreg")
	return p
}

// A peer is the far end of a link.
type peer struct {
	t     *testing.T
	conn  net.Conn
	lines *bufio.Reader
	// tickets holds the latest for each request id.
	tickets map[uint32]string
}

func newPeer(t *testing.T, conn net.Conn) *peer {
	t.Helper()
	t.Cleanup(func() { conn.Close() })
	return &peer{t: t, conn: conn, lines: bufio.NewReader(conn), tickets: map[uint32]string{}}
}

func (p *peer) say(format string, args ...any) {
	p.t.Helper()
	_, err := fmt.Fprintf(p.conn, format+"\n", args...)
	must(p.t, err)
}

func (p *peer) line() string {
	p.t.Helper()
	must(p.t, p.conn.SetReadDeadline(time.Now().Add(testenv.Patience)))
	line, err := p.lines.ReadString('\n')
	must(p.t, err)
	return strings.TrimSuffix(line, "\n")
}

// rest reads until the master closes the link.
func (p *peer) rest() string {
	p.t.Helper()
	must(p.t, p.conn.SetReadDeadline(time.Now().Add(testenv.Patience)))
	rest, err := io.ReadAll(p.lines)
	must(p.t, err)
	return string(rest)
}

// expect reads a line for each of want, which must be that line or its first words.
func (p *peer) expect(want ...string) {
	p.t.Helper()
	for _, w := range want {
		if got := p.line(); !strings.HasPrefix(got+" ", w+" ") {
			p.t.Fatalf("got %q, want %q", got, w)
		}
	}
}

// quiet shows that the link is open and that nothing more was sent, by asking and reading the answer.
func (p *peer) quiet() {
	p.t.Helper()
	p.say("reqauth 999999 nobody")
	p.expect("failauth 999999")
}

// answer reads the challenge for id, and returns the right answer.
func (p *peer) answer(id uint32) string {
	p.t.Helper()
	line := p.line()
	challenge, ok := strings.CutPrefix(line, fmt.Sprintf("chalauth %d ", id))
	if !ok {
		p.t.Fatalf("got %q, want the challenge for %d", line, id)
	}
	answer, err := key.Answer(challenge)
	must(p.t, err)
	return answer
}

// try logs in with the right key, and returns the master's verb.
func (p *peer) try(id uint32, name string) (verdict string) {
	p.t.Helper()
	p.say("reqauth %d %s", id, name)
	p.say("confauth %d %s", id, p.answer(id))
	line := p.line()
	if ticket, ok := strings.CutPrefix(line, fmt.Sprintf("ticket %d ", id)); ok {
		p.tickets[id], line = ticket, p.line()
	}
	return strings.TrimSuffix(line, fmt.Sprint(" ", id))
}

func (p *peer) login(id uint32, name string) {
	p.t.Helper()
	if verdict := p.try(id, name); verdict != "succauth" {
		p.t.Fatalf("the login of %s got %q", name, verdict)
	}
}
