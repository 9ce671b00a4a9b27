package canary_test

import (
	"bufio"
	"context"
	"errors"
	"net"
	"net/netip"
	"strings"
	"testing"
	"time"

	"github.com/sauerworld/sauerworld/internal/canary"
	"github.com/sauerworld/sauerworld/internal/cube"
	"github.com/sauerworld/sauerworld/internal/enet"
	"github.com/sauerworld/sauerworld/internal/testenv"
	"github.com/sauerworld/sauerworld/internal/testenv/game"
)

func TestTheStockServerPassesOnOnlyTheEmptyDomain(t *testing.T) {
	master, err := net.ListenTCP("tcp4", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		t.Fatal(err)
	}
	defer master.Close()
	server := game.StartServer(t, game.ServerConfig{MasterPort: int(netip.MustParseAddrPort(master.Addr().String()).Port())})

	err = canary.Visit(t.Context(), server.Addr, canary.Try{Domain: "sauerworld", Name: "first"}, canary.Try{Name: "second"})
	if err != nil {
		t.Fatal(err)
	}
	server.Expect(`^disconnected client`)

	deadline := time.Now().Add(testenv.Patience)
	if err := master.SetDeadline(deadline); err != nil {
		t.Fatal(err)
	}
	link, err := master.Accept()
	if err != nil {
		t.Fatal(err)
	}
	defer link.Close()
	if err := link.SetDeadline(deadline); err != nil {
		t.Fatal(err)
	}
	for lines := bufio.NewScanner(link); lines.Scan(); {
		if words := strings.Fields(lines.Text()); words[0] == "reqauth" {
			if words[2] != "second" {
				t.Errorf("the master was asked %q", lines.Text())
			}
			return
		}
	}
	t.Error("no name reached the master")
}

func TestTheStockServersRefusalsAreToldApart(t *testing.T) {
	for script, want := range map[string]error{
		`serverpass "secret"`: canary.ErrPassword,
		`ipban 127.0.0.1`:     canary.ErrRefused,
	} {
		t.Run(want.Error(), func(t *testing.T) {
			server := game.StartServer(t, game.ServerConfig{Script: script})
			if err := canary.Visit(t.Context(), server.Addr, canary.Try{Name: "x"}); !errors.Is(err, want) {
				t.Errorf("got %v", err)
			}
		})
	}
}

func TestAFullStockServer(t *testing.T) {
	server := game.StartServer(t, game.ServerConfig{Script: "maxclients 1"})
	conn, err := net.ListenUDP("udp4", &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		t.Fatal(err)
	}
	player := enet.NewHost(conn, enet.Config{})
	defer player.Close()
	player.Connect(server.Addr)
	for event := range player.Events() {
		if event.Kind == enet.Connected {
			hello := new(cube.Writer).Message(cube.MsgConnect).Text("pix").Int(0).Text("").Text("").Text("")
			event.Peer.Send(cube.MessageChannel, hello.Bytes())
		} else if event.Kind == enet.Disconnected || cube.Message(cube.NewReader(event.Data).Int()) == cube.MsgWelcome {
			break
		}
	}
	if err := canary.Visit(t.Context(), server.Addr); !errors.Is(err, canary.ErrFull) {
		t.Errorf("got %v", err)
	}
}

func TestASilentServer(t *testing.T) {
	mute, err := net.ListenUDP("udp4", &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		t.Fatal(err)
	}
	defer mute.Close()
	addr := netip.MustParseAddrPort(mute.LocalAddr().String())

	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if err := canary.Visit(cancelled, addr); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled visit gave %v", err)
	}
	if err := canary.Visit(t.Context(), addr); !errors.Is(err, canary.ErrSilent) {
		t.Errorf("got %v", err)
	}
}
