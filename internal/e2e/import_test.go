//go:build linux

package e2e

import (
	"bufio"
	"cmp"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"syscall"
	"testing"

	"github.com/sauerworld/sauerworld/internal/testenv"
)

// pastMatches writes a file of matches over ten years, with so many rows each and a player for every ten matches.
func pastMatches(tb testing.TB, matches, rows int) string {
	tb.Helper()
	const start, length = 1_400_000_000, 10 * 365 * 24 * 60 * 60
	path := filepath.Join(tb.TempDir(), "past.csv")
	file, err := os.Create(path)
	if err != nil {
		tb.Fatal(err)
	}
	out, random, players := bufio.NewWriter(file), rand.New(rand.NewPCG(1, 1)), max(matches/10, 2*rows)
	fmt.Fprintln(out, "match,time,mode,map,player,team,frags,deaths,damage,shotdamage")
	for i := range matches {
		mode, mapNumber, player := [...]int{0, 3, 5}[random.IntN(3)], random.IntN(100), random.IntN(players)
		if rows > 2 {
			mode = 4
		}
		for row := range rows {
			player = (player + 1 + random.IntN(players/rows)) % players
			fmt.Fprintf(out, "%d,%d,%d,map%d,p%d,%s,%d,%d,%d,%d\n", i, start+int64(i)*length/int64(matches), mode, mapNumber, player,
				[...]string{"good", "evil"}[row%2], random.IntN(80), random.IntN(80), random.IntN(15_000), 15_000+random.IntN(40_000))
		}
	}
	if err := cmp.Or(out.Flush(), file.Close()); err != nil {
		tb.Fatal(err)
	}
	return path
}

func TestImportWhileServing(t *testing.T) {
	t.Parallel()
	node := testenv.Serve(t, testenv.NodeConfig{DB: testenv.SQLite(t)})
	file := pastMatches(t, 50, 2)
	statuses := func(want int) {
		t.Helper()
		for _, address := range []string{"/matches/50", "/players/p1", "/api/v1/players/p1"} {
			if status, body := node.Get(address); status != want {
				t.Errorf("%s: status %d: %s", address, status, body)
			}
		}
	}
	testenv.MustHold(t, testenv.Run(t, "import", "--db", node.DB, "--dry-run", file), "dry run", "matches imported: 50;")
	statuses(http.StatusNotFound)
	testenv.MustHold(t, testenv.Run(t, "import", "--db", node.DB, file), "matches imported: 50;", "without a key: 5;", "admin unimport 1")
	statuses(http.StatusOK)
	testenv.MustHold(t, testenv.Run(t, "import", "--db", node.DB, file), "matches imported: 0; already there: 50")
	testenv.MustHold(t, testenv.Run(t, "admin", "--db", node.DB, "unimport", "1"), "with its 50 matches")
	statuses(http.StatusNotFound)
}

// BenchmarkImport times the command from a file to the last rating, on SQLite. SAUERWORLD_BENCH_MATCHES sets the size.
func BenchmarkImport(b *testing.B) {
	matches, err := strconv.Atoi(cmp.Or(os.Getenv("SAUERWORLD_BENCH_MATCHES"), "10000"))
	if err != nil {
		b.Fatal(err)
	}
	for _, kind := range []struct {
		name string
		rows int
	}{{"duels", 2}, {"teams", 8}} {
		b.Run(kind.name, func(b *testing.B) {
			file, memory := pastMatches(b, matches, kind.rows), int64(0)
			testenv.Binary(b)
			for b.Loop() {
				cmd := testenv.Command(b, "import", file)
				out, err := cmd.CombinedOutput()
				if err != nil {
					b.Fatalf("%v: %s", err, out)
				}
				testenv.MustHold(b, string(out), fmt.Sprintf("matches imported: %d;", matches))
				memory = max(memory, cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(b.Elapsed().Seconds()/float64(b.N), "s/op")
			b.ReportMetric(float64(memory>>10), "MiB")
		})
	}
}
