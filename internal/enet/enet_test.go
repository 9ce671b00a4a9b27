package enet

import (
	"bytes"
	"errors"
	"log/slog"
	"math/rand/v2"
	"slices"
	"testing"
	"testing/synctest"
	"time"
)

type failingWriter struct{ t *testing.T }

func (w failingWriter) Write(b []byte) (int, error) {
	w.t.Errorf("logged: %s", b)
	return len(b), nil
}

// failingLogger fails the test on any line, since a host logs only panics.
func failingLogger(t *testing.T) *slog.Logger {
	t.Helper()
	return slog.New(slog.NewTextHandler(failingWriter{t}, nil))
}

func expect(t *testing.T, h *Host, kind EventKind) Event {
	t.Helper()
	select {
	case event := <-h.Events():
		if event.Kind != kind {
			t.Fatalf("got event %+v, want kind %d", event, kind)
		}
		return event
	case <-time.After(time.Minute):
		t.Fatalf("no event of kind %d", kind)
		return Event{}
	}
}

func expectQuiet(t *testing.T, h *Host, d time.Duration) {
	t.Helper()
	select {
	case event := <-h.Events():
		t.Fatalf("unexpected event %+v", event)
	case <-time.After(d):
	}
}

// pair is a server at address 1 and a client at address 2, connected.
type pair struct {
	server, client     *Host
	toClient, toServer *Peer
}

func connect(t *testing.T, n *network) pair {
	t.Helper()
	p := pair{server: n.host(t, 1, 4), client: n.host(t, 2, 0)}
	p.toServer = p.client.Connect(address(1))
	expect(t, p.client, Connected)
	p.toClient = expect(t, p.server, Connected).Peer
	return p
}

func TestPacketsArriveOnceAndInOrderOnABadNetwork(t *testing.T) {
	for seed := range uint64(20) {
		synctest.Test(t, func(t *testing.T) {
			n := newNetwork(seed)
			n.loss, n.duplicate, n.jitter = 0.15, 0.1, 80*time.Millisecond
			p := connect(t, n)
			random := rand.NewChaCha8([32]byte{byte(seed)})
			sizes := []int{0, 1, 30, 30, 30, 1372, 1373, 2744, 9000}

			for _, way := range []struct {
				from *Peer
				to   *Host
			}{{p.toServer, p.server}, {p.toClient, p.client}} {
				var want [Channels][][]byte
				const count = 150
				for range count {
					channel, packet := random.Uint64()%Channels, make([]byte, sizes[random.Uint64()%uint64(len(sizes))])
					_, _ = random.Read(packet)
					want[channel] = append(want[channel], packet)
					way.from.Send(uint8(channel), packet)
				}
				for range count {
					got := expect(t, way.to, Received)
					if !bytes.Equal(got.Data, want[got.Channel][0]) {
						t.Fatalf("seed %d: channel %d delivered the wrong packet", seed, got.Channel)
					}
					want[got.Channel] = want[got.Channel][1:]
				}
			}
			expectQuiet(t, p.server, 5*time.Minute)
		})
	}
}

func TestSequenceNumbersWrap(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		n := newNetwork(1)
		n.loss, n.jitter = 0.02, 10*time.Millisecond
		p := connect(t, n)
		for batch := range uint32(70) {
			for i := range uint32(1000) {
				p.toServer.Send(1, be.AppendUint32(nil, batch*1000+i))
			}
			for i := range uint32(1000) {
				if got := be.Uint32(expect(t, p.server, Received).Data); got != batch*1000+i {
					t.Fatalf("packet %d came in place of %d", got, batch*1000+i)
				}
			}
		}
	})
}

func TestUnreliablePacketsNeverOvertake(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		n := newNetwork(1)
		n.duplicate, n.jitter = 0.3, 50*time.Millisecond
		p := connect(t, n)
		for i := range byte(200) {
			if i%10 == 9 {
				p.toServer.Send(1, []byte{i})
			} else {
				p.toServer.SendUnreliable(1, []byte{i})
			}
			time.Sleep(10 * time.Millisecond)
		}
		got := []int{-1}
		for got[len(got)-1] != 199 {
			got = append(got, int(expect(t, p.server, Received).Data[0]))
		}
		if len(got) < 50 || !slices.IsSorted(got) || len(slices.Compact(slices.Clone(got))) != len(got) {
			t.Errorf("delivered %v", got)
		}
	})
}

func TestDisconnectDeliversTheGoodbyeFirst(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		n := newNetwork(1)
		p := connect(t, n)
		n.change(func() { n.loss = 1 })
		p.toClient.Send(1, []byte("bye"))
		p.toClient.Disconnect(7)
		n.change(func() { n.loss = 0 })

		expect(t, p.client, Received)
		if event := expect(t, p.client, Disconnected); event.Code != 7 || event.Err != nil {
			t.Errorf("the client saw %+v", event)
		}
		if event := expect(t, p.server, Disconnected); event.Err != nil {
			t.Errorf("the server saw %+v", event)
		}
	})
}

func TestAHostSleepsOnceItsLastPeerHasTimedOut(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		n := newNetwork(1)
		p := connect(t, n)
		n.change(func() { n.loss = 1 })
		if event := expect(t, p.server, Disconnected); !errors.Is(event.Err, ErrTimeout) {
			t.Errorf("got %+v", event)
		}
		time.Sleep(time.Second)
		n.change(func() { n.sockets[address(1)].reads = 0 })
		time.Sleep(time.Hour)
		n.change(func() {
			if reads := n.sockets[address(1)].reads; reads != 0 {
				t.Errorf("an empty host woke %d times", reads)
			}
		})
	})
}

func TestAPeerThatNeverAcksIsDroppedBeforeItCostsMuch(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		n := newNetwork(1)
		p := connect(t, n)
		n.change(func() { n.loss = 1 })
		for range maxBacklog / 1000 {
			p.toClient.Send(1, make([]byte, 1000))
		}
		if event := expect(t, p.server, Disconnected); !errors.Is(event.Err, ErrOverflow) {
			t.Errorf("got %+v", event)
		}
	})
}

func TestAFloodOfPingsEndsTheConnection(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := connect(t, newNetwork(1))
		p.client.mu.Lock()
		p.toServer.write(time.Now(), slices.Repeat([]command{newPing(9)}, 2*maxChatter)...)
		p.client.mu.Unlock()
		if event := expect(t, p.server, Disconnected); !errors.Is(event.Err, ErrOverflow) {
			t.Errorf("got %+v", event)
		}
	})
}

func TestAnOversizedPacketIsSkipped(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := connect(t, newNetwork(1))
		p.toServer.Send(2, make([]byte, MaxPacket+1))
		p.toServer.Send(2, make([]byte, MaxPacket))
		if got := len(expect(t, p.server, Received).Data); got != MaxPacket {
			t.Errorf("received %d bytes", got)
		}
	})
}

func TestASecondConnectionFromTheSamePortIsANewPeer(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := connect(t, newNetwork(1))
		p.client.Connect(address(1))
		second := expect(t, p.server, Connected).Peer
		p.toServer.Drop(0)
		if left := expect(t, p.server, Disconnected).Peer; left != p.toClient || left == second {
			t.Error("the wrong peer left")
		}
		expectQuiet(t, p.server, time.Minute)
	})
}

func TestTheHandshakeSurvivesTheLossOfAnyStep(t *testing.T) {
	for _, step := range []kind{kindConnect, kindVerify, kindAck} {
		synctest.Test(t, func(t *testing.T) {
			n := newNetwork(1)
			lost := 0
			n.lose = func(datagram []byte) bool {
				if command(datagram[headerSize:]).kind() != step || lost == 2 {
					return false
				}
				lost++
				return true
			}
			connect(t, n)
		})
	}
}

func TestAFullHostIsSilent(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		n := newNetwork(1)
		n.host(t, 1, 0)
		client := n.host(t, 2, 0)
		client.Connect(address(1))
		if event := expect(t, client, Disconnected); !errors.Is(event.Err, ErrTimeout) || n.sentTo(address(2)) != 0 {
			t.Errorf("got %+v after %d bytes", event, n.sentTo(address(2)))
		}
	})
}

func connectDatagram(connectID uint32) []byte {
	offer := terms{mtu: ourMTU, window: maxWindow, channels: Channels, connectID: connectID}
	return append(header{peer: noPeer}.appendTo(nil), offer.command(kindConnect)...)
}

func TestAnUnprovenAddressGetsNoMoreThanItSent(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		n := newNetwork(1)
		server := n.host(t, 1, 4)
		victim, sent := address(9), 0
		for id := range uint32(10) {
			datagram := connectDatagram(id / 2)
			n.send(victim, address(1), datagram)
			sent += len(datagram)
		}
		expectQuiet(t, server, time.Minute)
		if got := n.sentTo(victim); got == 0 || got > sent {
			t.Errorf("%d bytes were answered with %d", sent, got)
		}
	})
}

func TestAnAckWithoutTheCookieProvesNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		n := newNetwork(1)
		server := n.host(t, 1, 4)
		server.step(address(9), connectDatagram(1), time.Now())
		var half halfOpen
		server.mu.Lock()
		for _, only := range server.halfOpen {
			half = *only
		}
		server.mu.Unlock()

		head := header{peer: half.terms.peer, session: half.terms.clientSession}
		for _, cookie := range []uint16{half.cookie + 1, half.cookie} {
			n.send(address(9), address(1), append(head.appendTo(nil), newAck(half.terms.command(kindVerify), cookie)...))
			expectQuiet(t, server, time.Second)
		}
	})
}

func TestUnfinishedHandshakesDoNotLockVisitorsOut(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		n := newNetwork(1)
		server, client := n.host(t, 1, 1), n.host(t, 2, 0)
		for i := range maxHalfOpen + 1000 {
			server.step(address(10+i), connectDatagram(0), time.Now())
		}
		halfOpen := func() int {
			server.mu.Lock()
			defer server.mu.Unlock()
			return len(server.halfOpen)
		}
		if got := halfOpen(); got != maxHalfOpen {
			t.Errorf("%d handshakes are kept", got)
		}
		client.Connect(address(1))
		expect(t, server, Connected)
		time.Sleep(2 * halfOpenLife)
		if got := halfOpen(); got != 0 {
			t.Errorf("%d handshakes outlived their time", got)
		}
	})
}

func TestEarlyCommandsAreBoundedAndNotAckedPastTheBound(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := connect(t, newNetwork(1))
		p.server.mu.Lock()
		defer p.server.mu.Unlock()
		kept := 0
		for sequence := range uint16(maxAhead) {
			if p.toClient.receiveReliable(newReliable(1, sequence+2, make([]byte, 1000))) {
				kept++
			}
		}
		if kept == 0 || kept*1000 > maxHeld {
			t.Fatalf("kept %d early commands", kept)
		}
		if !p.toClient.receiveReliable(newReliable(1, 1, nil)) || len(p.server.outbox) != kept+1 || p.toClient.held != 0 {
			t.Errorf("the missing command released %d of %d", len(p.server.outbox)-1, kept)
		}
	})
}

// FuzzDatagrams gives a host the same bytes from a stranger, from a server that
// it is connecting to, and from a connected peer.
func FuzzDatagrams(f *testing.F) {
	f.Add(connectDatagram(1), []byte(newPing(2)))
	f.Add([]byte(newReliable(1, 2, []byte("b"))), []byte(newReliable(1, 1, []byte("a"))))
	f.Add([]byte(newFragment(1, 1, fragment{2, 0, 2, 0}, []byte("a"))), []byte(newFragment(1, 2, fragment{2, 1, 2, 1}, []byte("b"))))
	f.Add([]byte(newUnreliable(0, 0, 1, nil)), []byte(newDisconnect(flagAck, 2, 3)))
	f.Add([]byte(terms{channels: 1}.command(kindVerify)), []byte(newAck(newPing(1), 0)))
	f.Fuzz(func(t *testing.T, first, second []byte) {
		synctest.Test(t, func(t *testing.T) {
			n := newNetwork(1)
			p := connect(t, n)
			pending := p.server.Connect(address(8))
			p.server.mu.Lock()
			pending.connectID = 0
			p.server.mu.Unlock()

			for _, b := range [][]byte{first, second} {
				p.server.step(address(9), b, time.Now())
				for _, peer := range []*Peer{p.toClient, pending} {
					head := header{peer: peer.link.id, session: peer.theirSession}
					for _, event := range p.server.step(peer.Addr(), append(head.appendTo(nil), b...), time.Now()) {
						if len(event.Data) > len(first)+len(second) || event.Channel >= Channels {
							t.Fatalf("made up %+v", event)
						}
					}
				}
			}
			time.Sleep(time.Second)
			if got := n.sentTo(address(9)); got > len(first)+len(second) {
				t.Fatalf("a stranger's %d bytes were answered with %d", len(first)+len(second), got)
			}
		})
	})
}
