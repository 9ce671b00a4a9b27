//go:build linux

package e2e

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"net/netip"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	gocmp "github.com/google/go-cmp/cmp"

	"github.com/sauerworld/sauerworld/auth"
	"github.com/sauerworld/sauerworld/internal/load"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/testenv"
	"github.com/sauerworld/sauerworld/master/client"
)

// A roster is some accounts and their keys. Servers share them, so that their
// reports contend for the same totals and ratings.
type roster []rosterEntry

type rosterEntry struct {
	name string
	key  auth.PrivateKey
}

func newRoster() roster {
	r := make(roster, 24)
	for i := range r {
		r[i] = rosterEntry{fmt.Sprint("player", 20+i), auth.GenerateKey()}
	}
	return r
}

// importInto gives the database at db the accounts, and returns db.
func (r roster) importInto(tb testing.TB, db string) string {
	tb.Helper()
	var text []byte
	for _, a := range r {
		text = fmt.Appendf(text, "adduser %q %q\n", a.name, a.key.Public().Reveal())
	}
	path := filepath.Join(tb.TempDir(), "master.cfg")
	if err := os.WriteFile(path, text, 0o600); err != nil {
		tb.Fatal(err)
	}
	testenv.Run(tb, "import", "--db", db, path)
	return db
}

func (a rosterEntry) login(ctx context.Context, link *client.Client) (*client.Login, error) {
	return load.Login(ctx, link, a.name, a.key)
}

// A bout is a duel that can be told from all others wherever it shows: its
// number is each side's deaths.
type bout struct {
	number        int
	winner, loser rosterEntry
}

const winnerFrags, loserFrags = 30, 20

// A reporter is a simulated game server. It reports a bout until that is
// acknowledged, on a new link if need be, so a master that forgets what it has
// stored will store it twice.
type reporter struct {
	addr    netip.AddrPort
	server  *load.Server
	logins  map[string]*client.Login
	pending *bout
}

func newReporter(t *testing.T, node *testenv.Node) *reporter {
	t.Helper()
	addr := netip.MustParseAddrPort(testenv.FreeAddr(t))
	server, err := load.StartServer(t.Context(), netip.MustParseAddrPort(node.MasterAddr), addr)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(server.Close)
	return &reporter{addr: addr, server: server, logins: map[string]*client.Login{}}
}

// connect registers on a new link. The info port stays open: while another test starts a
// process, the child holds our sockets for a moment, and a closed port cannot be opened again.
func (rep *reporter) connect(t *testing.T) {
	t.Helper()
	if err := rep.server.Link(t.Context()); err != nil {
		t.Fatal(err)
	}
	clear(rep.logins)
}

// play reports b, and returns nil if both rows were acknowledged.
func (rep *reporter) play(ctx context.Context, b bout) error {
	match := client.Match{Mode: int(model.ModeInsta), Map: "ot"}
	for i, side := range []rosterEntry{b.winner, b.loser} {
		if rep.logins[side.name] == nil {
			login, err := side.login(ctx, rep.server.Client)
			if err != nil {
				return err
			}
			rep.logins[side.name] = login
		}
		frags := []int{winnerFrags, loserFrags}[i]
		match.Players = append(match.Players, client.Player{
			Login: rep.logins[side.name],
			Score: client.Score{Frags: frags, Deaths: b.number, Damage: 100 * frags, ShotDamage: 5000},
		})
	}
	return cmp.Or(rep.server.Play(ctx, match)...)
}

// listedBy reports whether node's list holds the reporter.
func (rep *reporter) listedBy(t *testing.T, node *testenv.Node) bool {
	t.Helper()
	return listHolds(t, node, rep.addr)
}

func listHolds(t *testing.T, node *testenv.Node, game netip.AddrPort) bool {
	t.Helper()
	listing, err := client.List(t.Context(), node.MasterAddr)
	if err != nil {
		t.Fatal(err)
	}
	return slices.Contains(listing.Servers, client.Server{Host: game.Addr().String(), Port: game.Port()})
}

// traffic keeps reporters reporting, and remembers what was acknowledged.
type traffic struct {
	t      *testing.T
	roster roster
	// pause is each reporter's rest between reports.
	pause time.Duration

	played, refused atomic.Int64

	mu    sync.Mutex
	acked map[int]bout
}

func newTraffic(t *testing.T, r roster, pause time.Duration) *traffic {
	t.Helper()
	return &traffic{t: t, roster: r, pause: pause, acked: map[int]bout{}}
}

func (tr *traffic) newBout() *bout {
	order := rand.Perm(len(tr.roster))
	return &bout{int(tr.played.Add(1)), tr.roster[order[0]], tr.roster[order[1]]}
}

// report sends rep's pending bout, or else a new one.
func (tr *traffic) report(ctx context.Context, rep *reporter) error {
	if rep.pending == nil {
		rep.pending = tr.newBout()
	}
	err := rep.play(ctx, *rep.pending)
	switch {
	case err == nil:
		tr.mu.Lock()
		defer tr.mu.Unlock()
		tr.acked[rep.pending.number], rep.pending = *rep.pending, nil
	case errors.Is(err, client.ErrRefused):
		tr.refused.Add(1)
	default:
		clear(rep.logins) // The link may have been lost, and its logins with it.
	}
	return err
}

// start has the reporters report until stop is called, which cuts short what they are waiting for.
func (tr *traffic) start(reporters ...*reporter) (stop func()) {
	var stops []func()
	for _, rep := range reporters {
		stops = append(stops, repeatEvery(tr.t, tr.pause, func(ctx context.Context) { _ = tr.report(ctx, rep) }))
	}
	return func() {
		for _, stop := range stops {
			stop()
		}
	}
}

// repeatEvery calls step over and over, until stop is called or the test ends.
func repeatEvery(tb testing.TB, pause time.Duration, step func(context.Context)) (stop func()) {
	tb.Helper()
	ctx, cancel := context.WithCancel(tb.Context())
	var running sync.WaitGroup
	running.Go(func() {
		for ; ctx.Err() == nil; time.Sleep(pause) {
			step(ctx)
		}
	})
	stop = func() { cancel(); running.Wait() }
	tb.Cleanup(stop)
	return stop
}

func (tr *traffic) ackedCount() int {
	tr.mu.Lock()
	defer tr.mu.Unlock()
	return len(tr.acked)
}

// awaitAcks waits until n more bouts have been acknowledged.
func (tr *traffic) awaitAcks(n int) {
	tr.t.Helper()
	want := tr.ackedCount() + n
	testenv.Eventually(tr.t, "reports to be acknowledged", func() bool { return tr.ackedCount() >= want })
}

// settle has the stopped reporters' pending bouts acknowledged.
func (tr *traffic) settle(reporters ...*reporter) {
	tr.t.Helper()
	for _, rep := range reporters {
		testenv.Eventually(tr.t, "a last report", func() bool { return rep.pending == nil || tr.report(tr.t.Context(), rep) == nil })
	}
}

// A shownBout is what the API says of a bout.
type shownBout struct {
	ID      int
	Players []struct {
		Name          string
		Frags, Deaths int
		WinChance     *float64 `json:"win_chance"`
	}
}

// boutsShown pages through all of node's matches, and returns them oldest first.
func boutsShown(node *testenv.Node) []shownBout {
	var all []shownBout
	for cursor := ""; ; {
		var page struct {
			Items []shownBout
			Next  string
		}
		node.GetJSON("/api/v1/matches?limit=100&cursor="+url.QueryEscape(cursor), &page)
		all = append(all, page.Items...)
		if cursor = page.Next; cursor == "" {
			slices.Reverse(all)
			return all
		}
	}
}

// audit checks that node shows each acknowledged bout once and whole, shows no
// other, and has totals that add up. Call it after settle.
func (tr *traffic) audit(node *testenv.Node) {
	tr.t.Helper()
	type row struct {
		Name          string
		Frags, Deaths int
	}
	type totals struct{ Matches, Frags, Deaths int }
	unseen, sums := map[row]int{}, map[string]totals{}
	for _, b := range tr.acked {
		for _, r := range []row{{b.winner.name, winnerFrags, b.number}, {b.loser.name, loserFrags, b.number}} {
			unseen[r]++
			sum := sums[r.Name]
			sums[r.Name] = totals{sum.Matches + 1, sum.Frags + r.Frags, sum.Deaths + r.Deaths}
		}
	}
	for _, shown := range boutsShown(node) {
		for _, p := range shown.Players {
			unseen[row{p.Name, p.Frags, p.Deaths}]--
		}
	}
	for r, n := range unseen {
		if n > 0 {
			tr.t.Errorf("acknowledged and lost: %+v", r)
		} else if n < 0 {
			tr.t.Errorf("stored more often than it was played: %+v", r)
		}
	}
	for _, a := range tr.roster {
		var profile struct{ Totals totals }
		node.GetJSON("/api/v1/players/"+a.name, &profile)
		if diff := gocmp.Diff(sums[a.name], profile.Totals); diff != "" {
			tr.t.Errorf("totals of %s (-acknowledged +shown):\n%s", a.name, diff)
		}
	}
	tr.t.Logf("%d rows acknowledged and audited; %d reports were refused on the way", 2*len(tr.acked), tr.refused.Load())
}

// plainLink opens a link that registers nothing, from the given address of this machine.
func plainLink(tb testing.TB, node *testenv.Node, from string) *client.Client {
	tb.Helper()
	link := client.New(client.Config{Addr: node.MasterAddr, Dial: dialerAt(from).DialContext})
	repeatEvery(tb, 0, func(ctx context.Context) { _ = link.Run(ctx) })
	return link
}

func dialerAt(ip string) *net.Dialer {
	return &net.Dialer{LocalAddr: &net.TCPAddr{IP: net.ParseIP(ip)}}
}

// metric reads one of node's metrics that has no labels.
func metric(t *testing.T, node *testenv.Node, name string) float64 {
	t.Helper()
	_, text := testenv.Get(t, "http://"+node.MetricsAddr+"/metrics")
	return numberAfter(t, text, "\n"+name+" ")
}

// numberAfter reads the number that follows label in text.
func numberAfter(tb testing.TB, text, label string) (value float64) {
	tb.Helper()
	_, rest, _ := strings.Cut(text, label)
	if _, err := fmt.Sscan(rest, &value); err != nil {
		tb.Fatalf("no number after %q: %v", label, err)
	}
	return value
}
