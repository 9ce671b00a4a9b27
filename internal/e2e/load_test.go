//go:build linux

package e2e

import (
	"bytes"
	"net"
	"net/http"
	"net/netip"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/sauerworld/sauerworld/internal/load"
	"github.com/sauerworld/sauerworld/internal/testenv"
)

// peerVar names the variable that holds the path of a build of the game's own
// master, with AUTH_THROTTLE set to 0, for BenchmarkLoad to measure beside us.
const peerVar = "SAUERWORLD_BENCH_PEER"

// loadAccounts returns the path of a master.cfg, in a folder of its own.
func loadAccounts(tb testing.TB) string {
	tb.Helper()
	var accounts bytes.Buffer
	if err := load.WriteAccounts(&accounts); err != nil {
		tb.Fatal(err)
	}
	path := filepath.Join(tb.TempDir(), "master.cfg")
	if err := os.WriteFile(path, accounts.Bytes(), 0o600); err != nil {
		tb.Fatal(err)
	}
	return path
}

func loadTarget(tb testing.TB, db string) load.Target {
	tb.Helper()
	testenv.Run(tb, "import", "--db", db, loadAccounts(tb))
	node := testenv.Serve(tb, testenv.NodeConfig{DB: db, Args: []string{"--trust", "127.0.0.0/8"}})
	return load.Target{
		Name: "sauerworld", PID: node.PID(), Reports: true,
		Addr: netip.MustParseAddrPort(node.MasterAddr), Portal: netip.MustParseAddrPort(node.HTTPAddr),
	}
}

func loadPeer(tb testing.TB, program string) load.Target {
	tb.Helper()
	addr := netip.MustParseAddrPort(testenv.FreeAddr(tb))
	home := filepath.Dir(loadAccounts(tb)) + "/"
	process := testenv.Start(tb, exec.Command(program, home, strconv.Itoa(int(addr.Port())), addr.Addr().String()))
	testenv.Eventually(tb, "the peer to listen", func() bool {
		conn, err := net.Dial("tcp", addr.String())
		return err == nil && conn.Close() == nil
	})
	return load.Target{Name: "stock", Addr: addr, PID: process.PID()}
}

// loadCleanly runs a scenario in which every request must succeed.
func loadCleanly(tb testing.TB, runner *load.Runner, scenario load.Scenario, target load.Target) []load.Result {
	tb.Helper()
	results, err := runner.Run(tb.Context(), scenario, target)
	if err != nil || len(results) == 0 {
		tb.Fatalf("%s has no results: %v", scenario.Name, err)
	}
	for _, r := range results {
		if r.Done == 0 || r.Failed > 0 {
			tb.Errorf("%s: %d done, %d failed: %v", r.Work, r.Done, r.Failed, r.Failure)
		}
	}
	return results
}

func TestLightLoadOfEveryKindIsServed(t *testing.T) {
	target, runner := loadTarget(t, testenv.SQLite(t)), load.NewRunner(500*time.Millisecond)
	for _, scenario := range []load.Scenario{
		load.Logins(4, 8), load.Lists(10), load.Reports(16), load.Joining(), load.Mixed(16), load.MixedRecords(16), load.Held(100),
	} {
		loadCleanly(t, runner, scenario, target)
	}
}

// BenchmarkLoad puts a fresh process through each scenario for five seconds,
// whatever -benchtime says, and prints a table at the end.
func BenchmarkLoad(b *testing.B) {
	var table load.Table
	for _, scenario := range load.Scenarios() {
		b.Run(scenario.Name, func(b *testing.B) {
			runner := load.NewRunner(5 * time.Second)
			loadBench(b, &table, runner, scenario, loadTarget(b, testenv.SQLite(b)))
			if program := os.Getenv(peerVar); program != "" {
				peer := loadPeer(b, program)
				results, err := runner.Run(b.Context(), scenario, peer)
				if err != nil {
					b.Fatal(err)
				}
				table.Add(peer.Name, results...)
			}
		})
		if slices.Contains([]string{"reports", "mixed", "records"}, scenario.Name) {
			b.Run(scenario.Name+"-mysql", func(b *testing.B) {
				target := loadTarget(b, testenv.MySQL(b))
				target.Name += " on MySQL"
				loadBench(b, &table, load.NewRunner(5*time.Second), scenario, target)
			})
		}
	}
	if err := table.Print(os.Stdout); err != nil {
		b.Error(err)
	}
}

func loadBench(b *testing.B, table *load.Table, runner *load.Runner, scenario load.Scenario, target load.Target) {
	b.Helper()
	results := loadCleanly(b, runner, scenario, target)
	table.Add(target.Name, results...)
	last := results[len(results)-1]
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(last.Figure(), strings.ReplaceAll(string(last.Unit), " ", "-"))
	b.ReportMetric(float64(last.RSS>>20), "MiB")
}

// BenchmarkLoginsUnderReports times logins while reports come as fast as they can. Those come from
// another process, so that the logins do not also wait behind the load's own goroutines.
func BenchmarkLoginsUnderReports(b *testing.B) {
	tool := filepath.Join(b.TempDir(), "sauerload")
	if output, err := exec.Command("go", "build", "-o", tool, filepath.Join(testenv.Root(b), "cmd", "sauerload")).CombinedOutput(); err != nil {
		b.Fatalf("%v: %s", err, output)
	}
	target := loadTarget(b, testenv.SQLite(b))
	reports := testenv.Start(b, exec.Command(tool, "run", "--addr", target.Addr.String(), "--pid", strconv.Itoa(target.PID), "--only", "reports", "--duration", "12s"))
	testenv.Eventually(b, "the first match", func() bool {
		status, _ := testenv.Get(b, "http://"+target.Portal.String()+"/api/v1/matches/1")
		return status == http.StatusOK
	})
	logins := loadCleanly(b, load.NewRunner(10*time.Second), load.Joining(), target)[0]
	if err := reports.Wait(); err != nil {
		b.Fatal(err)
	}
	b.Log(reports.Output())
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(logins.P99.Seconds()*1000, "ms-p99")
}
