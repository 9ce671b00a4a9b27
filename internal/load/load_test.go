package load

import (
	"context"
	"errors"
	"net/netip"
	"os"
	"runtime"
	"strings"
	"testing"
	"time"
)

func needLinux(t *testing.T) {
	t.Helper()
	if runtime.GOOS != "linux" {
		t.Skip("a process's usage is read from /proc")
	}
}

func TestOnlyLoopbackIsPutUnderLoad(t *testing.T) {
	never := Scenario{"never", func(context.Context, *session) ([]Result, error) {
		t.Error("the scenario ran")
		return nil, nil
	}}
	local := netip.MustParseAddrPort("127.0.0.1:1")
	for _, other := range []string{"192.0.2.1:28787", "0.0.0.0:28787", "[2001:db8::1]:28787"} {
		addr := netip.MustParseAddrPort(other)
		for _, target := range []Target{{Addr: addr}, {Addr: local, Portal: addr}} {
			target.PID = os.Getpid()
			if _, err := NewRunner(0).Run(t.Context(), never, target); !errors.Is(err, ErrNotLoopback) {
				t.Errorf("%v: %v", target, err)
			}
		}
	}
}

const sampleStat = "7 (a) b (c) S 1 7 7 0 -1 4194304 90 0 0 0 150 25 9 9 20 0 1 0 800 5000000 3 18446744073709551615"

func TestParseStat(t *testing.T) {
	want := usage{cpu: 1750 * time.Millisecond, rss: 3 * int64(os.Getpagesize())}
	if got, err := parseStat([]byte(sampleStat)); got != want || err != nil {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
	for _, bad := range []string{"", sampleStat[:60], strings.Replace(sampleStat, "150", "x", 1)} {
		if _, err := parseStat([]byte(bad)); err == nil {
			t.Errorf("%q was accepted", bad)
		}
	}
}

func FuzzParseStat(f *testing.F) {
	f.Add([]byte(sampleStat))
	f.Fuzz(func(_ *testing.T, stat []byte) { _, _ = parseStat(stat) })
}

func TestFailuresAreCountedApart(t *testing.T) {
	needLinux(t)
	refused, calls := errors.New("refused"), 0
	s := session{Runner: Runner{duration: 200 * time.Millisecond}, Target: Target{PID: os.Getpid()}}
	results, err := s.measure(t.Context(), work{name: "rows", unit: PerSecond, workers: []request{func(context.Context) []error {
		calls++
		return []error{nil, refused, nil}
	}}})
	if err != nil {
		t.Fatal(err)
	}
	if r := results[0]; calls == 0 || r.Done != 2*calls || r.Failed != calls || !errors.Is(r.Failure, refused) || r.RSS == 0 {
		t.Errorf("after %d calls: %+v", calls, r)
	}
}

func TestTable(t *testing.T) {
	logins := Result{Work: "logins", Unit: PerCPUSecond, Done: 3000, Elapsed: 2 * time.Second, CPU: time.Second, RSS: 40 << 20}
	rows := logins
	rows.Work, rows.Unit, rows.Failed, rows.Failure = "rows", PerSecond, 2, errors.New("disk full")
	var table Table
	table.Add("ours", logins, rows)
	logins.CPU, logins.P99 = 2*time.Second, 1500*time.Microsecond
	table.Add("peer", logins)
	logins.Done, rows.Failed, rows.Failure = 9000, 0, nil
	table.Add("ours", logins, rows) // A second round.
	logins.Done = 3000
	table.Add("peer", logins)

	var got strings.Builder
	const want = `WORK    MASTER  FIGURE               RATIO  FAILED  P99     CPU    RSS
logins  ours    3000 per CPU-second  2.00x  0       0.0 ms  50 %   40 MiB
logins  peer    1500 per CPU-second  -      0       1.5 ms  100 %  40 MiB
logins  ours    4500 per CPU-second  3.00x  0       1.5 ms  100 %  40 MiB
logins  peer    1500 per CPU-second  -      0       1.5 ms  100 %  40 MiB
rows    ours    1500 per second      -      2       0.0 ms  50 %   40 MiB
rows    ours    1500 per second      -      0       0.0 ms  50 %   40 MiB

First failures:
rows, ours: disk full
`
	if err := table.Print(&got); err != nil || got.String() != want {
		t.Errorf("got %v\n%s", err, &got)
	}
}
