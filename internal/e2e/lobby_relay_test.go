package e2e

import (
	"fmt"
	"math/rand/v2"
	"net"
	"net/netip"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/sauerworld/sauerworld/internal/testenv"
	"github.com/sauerworld/sauerworld/internal/testenv/bot"
	"github.com/sauerworld/sauerworld/internal/testenv/game"
)

// relayIP is where the lobby sees a relayed player. Unlike 127.0.0.1 it is held
// to the limits, and nothing but a leak can put it on a page.
const relayIP = "127.0.0.77"

// relay passes one client's datagrams to a server and back.
type relay struct {
	addr netip.AddrPort
	// loss and lateness are the shares of datagrams, each way, that are dropped
	// and that are overtaken by those of the next fraction of a second.
	loss, lateness         float64
	passed, dropped, stale atomic.Int64
}

func startRelay(t *testing.T, server string, loss, lateness float64) *relay {
	t.Helper()
	var workers sync.WaitGroup
	t.Cleanup(workers.Wait)
	listen := func(ip string) *net.UDPConn {
		conn, err := net.ListenUDP("udp4", &net.UDPAddr{IP: net.ParseIP(ip)})
		if err != nil {
			testenv.Missing(t, "cannot use the loopback address %s: %v", ip, err)
		}
		t.Cleanup(func() { conn.Close() })
		return conn
	}
	front, back := listen("127.0.0.1"), listen(relayIP)
	r := &relay{addr: netip.MustParseAddrPort(front.LocalAddr().String()), loss: loss, lateness: lateness}

	var client atomic.Pointer[netip.AddrPort]
	workers.Go(func() {
		r.pass(front, back, 1, func(from netip.AddrPort) netip.AddrPort {
			client.Store(&from)
			return netip.MustParseAddrPort(server)
		})
	})
	workers.Go(func() { r.pass(back, front, 2, func(netip.AddrPort) netip.AddrPort { return *client.Load() }) })
	return r
}

func (r *relay) pass(in, out *net.UDPConn, seed uint64, route func(from netip.AddrPort) netip.AddrPort) {
	random, buf := rand.New(rand.NewPCG(seed, 0)), make([]byte, 4096)
	for {
		n, from, err := in.ReadFromUDPAddrPort(buf)
		if err != nil {
			return
		}
		datagram, to := slices.Clone(buf[:n]), route(from)
		send := func() { _, _ = out.WriteToUDPAddrPort(datagram, to) }
		switch chance := random.Float64(); {
		case chance < r.loss:
			r.dropped.Add(1)
		case chance < r.loss+r.lateness:
			r.stale.Add(1)
			time.AfterFunc(time.Duration(50+random.IntN(250))*time.Millisecond, send)
		default:
			r.passed.Add(1)
			send()
		}
	}
}

func TestLobbyLosesNoMessageBehindALossyRelay(t *testing.T) {
	t.Parallel()
	chatThroughLoss(t, 15*time.Second)
}

func TestLobbyLosesNoMessageInFiveMinutesBehindALossyRelay(t *testing.T) {
	testenv.Long(t)
	t.Parallel()
	chatThroughLoss(t, 5*time.Minute)
}

func chatThroughLoss(t *testing.T, stay time.Duration) {
	t.Helper()
	player := game.StartClient(t, game.ClientConfig{Name: "far"})
	node := testenv.Serve(t, testenv.NodeConfig{})
	lobby := netip.MustParseAddrPort(node.LobbyAddr)
	near := bot.Join(t, lobby, bot.Config{Nick: "near"})
	// The crowd makes the welcome, and the long line the chat, too big for one datagram.
	const crowd = 70
	for i := range crowd {
		bot.Join(t, lobby, bot.Config{Nick: fmt.Sprint("onlooker_no_", i)})
	}
	r := startRelay(t, node.LobbyAddr, 0.10, 0.20)
	player.Connect(r.addr)
	player.Until(fmt.Sprintf("= (listlen (listclients)) %d", crowd+1))
	player.Do("say " + strings.Repeat("z", 3000))
	near.Expect("^far: z{259}$")

	var want []string
	for end := time.Now().Add(stay); time.Now().Before(end); time.Sleep(time.Second) {
		line := fmt.Sprint("line ", len(want))
		want = append(want, line)
		near.Say(line)
		player.Do("say " + line)
	}
	last := want[len(want)-1]
	near.Expect("^far: " + last + "$")
	player.Expect("^near: " + last + "$")

	for speaker, console := range map[string][]string{"far": near.Lines(), "near": player.Lines()} {
		var got []string
		for _, line := range console {
			if strings.HasPrefix(line, speaker+": line") {
				got = append(got, strings.TrimPrefix(line, speaker+": "))
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s said %d lines, and these arrived: %q", speaker, len(want), got)
		}
	}
	if slices.Contains(near.Lines(), "leave: far") || r.dropped.Load() == 0 || r.stale.Load() == 0 {
		t.Error("the player was disconnected, or the relay did no harm")
	}
	t.Logf("%d lines each way; of the datagrams %d passed, %d were late and %d were dropped",
		len(want), r.passed.Load(), r.stale.Load(), r.dropped.Load())
}
