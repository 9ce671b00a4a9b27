//go:build linux

package e2e

import (
	"bufio"
	"database/sql"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	_ "modernc.org/sqlite"

	"github.com/sauerworld/sauerworld/internal/store/storetest"
	"github.com/sauerworld/sauerworld/internal/testenv"
	"github.com/sauerworld/sauerworld/master/client"
	"github.com/sauerworld/sauerworld/master/mastertest"
)

func newReporters(t *testing.T, node *testenv.Node, n int) []*reporter {
	t.Helper()
	reporters := make([]*reporter, n)
	for i := range reporters {
		reporters[i] = newReporter(t, node)
	}
	return reporters
}

func TestKillsUnderLoadLoseAndDoubleNothing(t *testing.T) {
	t.Parallel()
	testenv.EachDB(t, func(t *testing.T, db string) {
		const kills = 20
		players := newRoster()
		node := testenv.Serve(t, testenv.NodeConfig{DB: players.startRoundRobin(t, players.importInto(t, db)), Args: allowReceiver})
		tr, reporters, receiver := newTraffic(t, players, 0), newReporters(t, node, 8), subscribe(t, node)

		repeated := 0
		for range kills {
			storetest.Exec(t, db, "UPDATE webhook_lease SET ends_at = 0") // So that the next start sends at once, and is killed at it.
			stop := tr.start(reporters...)
			tr.awaitAcks(len(reporters))
			time.Sleep(rand.N(100 * time.Millisecond))
			node.Kill()
			stop()
			node.Restart()
			for _, rep := range reporters {
				if rep.connect(t); rep.pending != nil {
					repeated++
				}
			}
		}
		tr.settle(reporters...)
		tr.audit(node)
		auditRoundRobin(t, node)
		auditWebhook(t, node, receiver)
		t.Logf("after %d kills, %d unanswered reports were sent again", kills, repeated)
	})
}

// The two members here are one server, reached by two ways, of which the first takes connections and says nothing.
func TestTheFirstMemberIsFrozen(t *testing.T) {
	t.Parallel()
	db, err := url.Parse(testenv.MySQL(t))
	if err != nil {
		t.Fatal(err)
	}
	frozen, err := net.Listen("tcp", "127.0.0.1:0") // The kernel accepts for it.
	if err != nil {
		t.Fatal(err)
	}
	defer frozen.Close()
	players := newRoster()
	players.importInto(t, db.String())
	db.Host, db.RawQuery = frozen.Addr().String(), "fallback="+db.Host
	node := testenv.Serve(t, testenv.NodeConfig{DB: db.String()})

	// Long enough for every connection to have been replaced.
	tr, rep := newTraffic(t, players, 0), newReporter(t, node)
	for range 12 {
		if status, body := node.Get("/api/v1/log"); status != http.StatusOK {
			t.Fatalf("status %d: %s", status, body)
		}
		if err := tr.report(t.Context(), rep); err != nil {
			t.Fatal(err)
		}
		time.Sleep(500 * time.Millisecond)
	}
	tr.audit(node)
}

// An outage takes a node's database away, or only its writes.
type outage struct {
	begin, end func()
	// pages is the status of a page while it lasts.
	pages int
}

// checkOutage holds a node under load to what is promised for an outage, and for the time after.
func checkOutage(t *testing.T, node *testenv.Node, players roster, o outage) {
	t.Helper()
	tr, reporters := newTraffic(t, players, 10*time.Millisecond), newReporters(t, node, 4)
	stop := tr.start(reporters...)
	tr.awaitAcks(40)
	for _, rep := range reporters {
		testenv.Eventually(t, "a server to be listed", func() bool { return rep.listedBy(t, node) })
	}

	o.begin()
	testenv.Eventually(t, "failstats", func() bool { return tr.refused.Load() >= int64(len(reporters)) })
	for _, rep := range reporters {
		if !rep.listedBy(t, node) {
			t.Errorf("%v left the list", rep.addr)
		}
	}
	// A server that starts now is served too, in all but its report.
	late := newReporter(t, node)
	if _, err := players[0].login(t.Context(), late.server.Client); err != nil {
		t.Errorf("login: %v", err)
	}
	if err := tr.report(t.Context(), late); !errors.Is(err, client.ErrRefused) || !strings.Contains(err.Error(), "database") {
		t.Errorf("a report got %v, want failstats that names the database", err)
	}
	for _, path := range []string{"/matches", "/api/v1/matches"} {
		status, body := node.Get(path)
		if status != o.pages || status == http.StatusServiceUnavailable && !strings.Contains(body, "database") {
			t.Errorf("%s: status %d, want %d with the reason:\n%s", path, status, o.pages, body)
		}
	}
	if status, body := node.Get("/healthz"); status != http.StatusServiceUnavailable || !strings.Contains(body, "database") {
		t.Errorf("/healthz: status %d: %s", status, body)
	}

	o.end()
	tr.awaitAcks(40)
	stop()
	tr.settle(append(reporters, late)...)
	tr.audit(node)
	testenv.Eventually(t, "/healthz to pass", func() bool {
		status, _ := node.Get("/healthz")
		return status == http.StatusOK
	})
	if err := node.Terminate(); err != nil {
		t.Errorf("stopping afterwards: %v", err)
	}
}

func TestMySQLIsKilledAndComesBack(t *testing.T) {
	t.Parallel()
	db, players := testenv.StartMariaDB(t), newRoster()
	node := testenv.Serve(t, testenv.NodeConfig{DB: players.importInto(t, db.URL)})
	checkOutage(t, node, players, outage{begin: db.Kill, end: db.Restart, pages: http.StatusServiceUnavailable})

	if _, password, _ := strings.Cut(strings.Split(db.URL, "@")[0], "sauerworld:"); strings.Contains(node.Output(), password) {
		t.Error("the log holds the database's password")
	}
}

// A server that hangs, or a network that drops packets, closes no connection.
func TestMySQLHangsAndComesBack(t *testing.T) {
	t.Parallel()
	db, players := testenv.StartMariaDB(t), newRoster()
	node := testenv.Serve(t, testenv.NodeConfig{DB: players.importInto(t, db.URL)})
	checkOutage(t, node, players, outage{
		begin: func() { db.Signal(syscall.SIGSTOP) },
		end:   func() { db.Signal(syscall.SIGCONT) },
		pages: http.StatusServiceUnavailable,
	})
}

func TestSQLiteIsLockedByAnotherProgram(t *testing.T) {
	t.Parallel()
	players := newRoster()
	node := testenv.Serve(t, testenv.NodeConfig{DB: players.importInto(t, testenv.SQLite(t))})
	var unlock func()
	checkOutage(t, node, players, outage{
		begin: func() { unlock = lockSQLite(t, node.DB) },
		end:   func() { unlock() },
		pages: http.StatusOK,
	})
}

// lockSQLite holds the write lock of the database at path, as a forgotten shell would.
func lockSQLite(t *testing.T, path string) (unlock func()) {
	t.Helper()
	db, err := sql.Open("sqlite", "file:"+path+"?_txlock=immediate")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = db.Close() })
	var tx *sql.Tx
	testenv.Eventually(t, "the write lock", func() bool {
		tx, err = db.BeginTx(t.Context(), nil)
		return err == nil
	})
	return func() { _ = tx.Rollback() }
}

// The disk is a small tmpfs that only the node sees, and that goes with it.
func TestDiskIsFullForAWhile(t *testing.T) {
	t.Parallel()
	const size = 64 << 20
	disk, players := t.TempDir(), newRoster()
	mount := fmt.Sprintf("mount -t tmpfs -o size=%d tmpfs %q", size, disk)
	unshare := []string{testenv.Program(t, "unshare"), "--map-root-user", "--mount", "sh", "-c"}
	if out, err := exec.CommandContext(t.Context(), unshare[0], append(unshare[1:], mount)...).CombinedOutput(); err != nil {
		testenv.Missing(t, "this test needs user and mount namespaces: %v: %s", err, out)
	}
	seed := players.importInto(t, testenv.SQLite(t))
	node := testenv.Serve(t, testenv.NodeConfig{
		DB:      filepath.Join(disk, filepath.Base(seed)),
		Program: append(unshare, fmt.Sprintf(`%s && cp %q %q && exec "$0" "$@"`, mount, seed, disk), testenv.Binary(t)),
	})

	filler := fmt.Sprintf("/proc/%d/root%s/filler", node.PID(), disk)
	checkOutage(t, node, players, outage{
		begin: func() {
			if err := os.WriteFile(filler, make([]byte, size), 0o600); !errors.Is(err, syscall.ENOSPC) {
				t.Fatalf("filling the disk: %v", err)
			}
		},
		end: func() {
			if err := os.Remove(filler); err != nil {
				t.Fatal(err)
			}
		},
		pages: http.StatusOK,
	})
}

func TestSIGTERMFinishesWhatIsInFlight(t *testing.T) {
	t.Parallel()
	players := newRoster()
	player := players[0]
	node := testenv.Serve(t, testenv.NodeConfig{DB: players.importInto(t, testenv.SQLite(t))})
	server, err := mastertest.Listen(netip.MustParseAddr("127.0.0.1"))
	if err != nil {
		t.Fatal(err)
	}
	defer server.Close()

	link := dialLines(t, "127.0.0.1", node.MasterAddr)
	link.register(server, player)
	testenv.Eventually(t, "the server to be listed", func() bool { return listHolds(t, node, server.Addr()) })

	// The lock holds the report up. The challenge after it shows that it has been read.
	unlock := lockSQLite(t, node.DB)
	link.send("stats 3 ot 1 %s 7 3 700 900 0\nreqauth 2 %[1]s", player.name)
	answer := link.answer(2, player)
	node.Signal(syscall.SIGTERM)
	testenv.Eventually(t, "the master to take no more links", func() bool {
		conn, err := net.Dial("tcp", node.MasterAddr)
		return err != nil || conn.Close() != nil
	})
	link.send("confauth 2 %s", answer)
	link.expect("succauth 2")
	unlock()
	link.expect("succstats 1")
	if err := node.Wait(); err != nil {
		t.Errorf("exit: %v", err)
	}

	node.Restart()
	if shown := boutsShown(node); len(shown) != 1 || shown[0].Players[0].Frags != 7 {
		t.Errorf("after the restart the matches are %+v", shown)
	}
	if !listHolds(t, node, server.Addr()) {
		t.Error("the server is not listed after the restart")
	}
}

// A lineConn is a link written by hand, for tests in which the order of lines matters.
type lineConn struct {
	net.Conn
	t     *testing.T
	lines *bufio.Reader
}

func dialLines(t *testing.T, from, to string) *lineConn {
	t.Helper()
	conn, err := dialerAt(from).DialContext(t.Context(), "tcp", to)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = conn.Close() })
	_ = conn.SetDeadline(time.Now().Add(testenv.Patience))
	return &lineConn{conn, t, bufio.NewReaderSize(conn, 256)}
}

func (c *lineConn) send(format string, args ...any) {
	c.t.Helper()
	if _, err := fmt.Fprintf(c, format+"\n", args...); err != nil {
		c.t.Fatal(err)
	}
}

// expect reads a line that must begin with prefix, and returns the rest of it.
func (c *lineConn) expect(prefix string) string {
	c.t.Helper()
	line, err := c.lines.ReadString('\n')
	rest, ok := strings.CutPrefix(line, prefix)
	if !ok {
		c.t.Fatalf("read %q (%v), want %q", line, err, prefix)
	}
	return strings.TrimSpace(rest)
}

// answer reads the challenge to request id, and returns player's answer to it.
func (c *lineConn) answer(id int, player rosterEntry) string {
	c.t.Helper()
	answer, err := player.key.Answer(c.expect(fmt.Sprintf("chalauth %d ", id)))
	if err != nil {
		c.t.Fatal(err)
	}
	return answer
}

// register registers server, and logs player in as request 1, which lists it.
func (c *lineConn) register(server *mastertest.Server, player rosterEntry) {
	c.t.Helper()
	c.send("regserv %d", server.Addr().Port())
	c.expect("succreg")
	c.send("reqauth 1 %s", player.name)
	c.send("confauth 1 %s", c.answer(1, player))
	c.expect("succauth 1")
}
