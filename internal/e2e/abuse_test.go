//go:build linux

package e2e

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"net/netip"
	"os"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/sauerworld/sauerworld/internal/canary"
	"github.com/sauerworld/sauerworld/internal/cube/info"
	"github.com/sauerworld/sauerworld/internal/testenv"
)

// TestBadPeersLeaveLoginsWorking runs the node under a hard cap on memory, at
// which the kernel refuses it more. No peer here is in the default --trust.
func TestBadPeersLeaveLoginsWorking(t *testing.T) {
	t.Parallel()
	players := newRoster()
	node := testenv.Serve(t, testenv.NodeConfig{
		DB:      players.importInto(t, testenv.SQLite(t)),
		Program: underLimit(t, "data", memoryCap),
	})

	var logins atomic.Int64
	honest := plainLink(t, node, "127.0.0.2")
	stop := repeatEvery(t, 20*time.Millisecond, func(ctx context.Context) {
		if _, err := players[0].login(ctx, honest); err == nil {
			logins.Add(1)
		} else if ctx.Err() == nil {
			t.Errorf("an honest login failed: %v", err)
		}
	})
	awaitLogins := func() {
		want := logins.Load() + 10
		testenv.Eventually(t, "honest logins", func() bool { return logins.Load() >= want })
	}

	holdIdleLinks(t, node, "127.0.0.3", 2000)
	endless, deaf := dialLines(t, "127.0.0.4", node.MasterAddr), dialLines(t, "127.0.0.5", node.MasterAddr)
	lobby := netip.MustParseAddrPort(node.LobbyAddr)
	var bad sync.WaitGroup
	defer bad.Wait()
	bad.Go(func() { writeUntilDropped(t, "an endless line", endless, "x") })
	bad.Go(func() { writeUntilDropped(t, "a peer that never reads", deaf, "reqauth 1 "+players[1].name+"\n") })
	bad.Go(func() { floodUDP(t, "127.0.0.6", lobby) })
	bad.Go(func() { floodUDP(t, "127.0.0.6", info.Port(lobby)) })
	awaitLogins()
	bad.Wait()
	awaitLogins()
	stop()

	if _, err := players[0].login(t.Context(), plainLink(t, node, "127.0.0.7")); err != nil {
		t.Errorf("a login on a new link: %v", err)
	}
	if err := canary.Visit(t.Context(), lobby); err != nil {
		t.Errorf("joining the lobby: %v", err)
	}
	peak := peakMemory(t, node.PID())
	t.Logf("%d honest logins; peak memory %d MiB", logins.Load(), peak>>20)
	if peak > memoryCap/4 {
		t.Errorf("four bad peers took the node to %d MiB", peak>>20)
	}
}

// holdIdleLinks opens n links that say nothing, and checks that the surplus is told why it is dropped.
func holdIdleLinks(t *testing.T, node *testenv.Node, from string, n int) {
	t.Helper()
	var last *lineConn
	for range n {
		last = dialLines(t, from, node.MasterAddr)
	}
	if refusal, err := io.ReadAll(last); err != nil || !bytes.Contains(refusal, []byte("failreg too many links")) {
		t.Errorf("link %d from one address got %q (%v)", n, refusal, err)
	}
	if open := metric(t, node, "sauerworld_master_links"); open < 64 || open > float64(n)/10 {
		t.Errorf("the master holds %v of %d links from one address", open, n)
	}
}

// writeUntilDropped repeats text, up to twice what would break the memory cap, and reads nothing.
func writeUntilDropped(t *testing.T, who string, conn net.Conn, text string) {
	t.Helper()
	chunk := bytes.Repeat([]byte(text), 1<<16/len(text))
	var err error
	for sent := 0; err == nil && sent < 1<<30; sent += len(chunk) {
		_, err = conn.Write(chunk)
	}
	if err == nil || errors.Is(err, os.ErrDeadlineExceeded) {
		t.Errorf("%s kept its link (%v)", who, err)
	}
}

// floodUDP sends noise and the shortest queries that get an answer, and checks
// that less comes back, as it would go to whoever's address was forged.
func floodUDP(t *testing.T, from string, to netip.AddrPort) {
	t.Helper()
	conn, err := net.DialUDP("udp4", &net.UDPAddr{IP: net.ParseIP(from)}, net.UDPAddrFromAddrPort(to))
	if err != nil {
		t.Error(err)
		return
	}
	defer conn.Close()
	echoed := make(chan int64)
	go func() {
		n, _ := io.Copy(io.Discard, conn) // ends at the deadline
		echoed <- n
	}()

	noise, random := make([]byte, 64), rand.NewChaCha8([32]byte{})
	var sent int64
	for i := range 150_000 {
		_, _ = random.Read(noise)
		packet := [][]byte{noise[:1+i%len(noise)], {1}, {0, 1, 0xff}}[i%3]
		n, _ := conn.Write(packet) // a flood does not care
		sent += int64(n)
	}
	_ = conn.SetReadDeadline(time.Now().Add(200 * time.Millisecond))
	if back := <-echoed; back > sent {
		t.Errorf("port %d answered %d bytes with %d", to.Port(), sent, back)
	}
}

// peakMemory returns the most that a process has had resident, in bytes.
func peakMemory(tb testing.TB, pid int) int64 {
	tb.Helper()
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	if err != nil {
		tb.Fatal(err)
	}
	return int64(numberAfter(tb, string(status), "VmHWM:")) << 10
}
