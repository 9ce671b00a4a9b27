// Package canary visits a game server as a client without a key, to find out
// where that server sends its auth requests.
//
// The canary learns nothing from the visit itself. It tries names that the
// caller made up, and the caller watches for them to arrive at the master.
package canary

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"time"

	"github.com/sauerworld/sauerworld/internal/cube"
	"github.com/sauerworld/sauerworld/internal/enet"
)

// Nickname is the name under which players see the canary come and go.
const Nickname = "sauerworld-test"

const (
	// joinTimeout is how long a server has to let the canary in.
	joinTimeout = 8 * time.Second
	// stayFor follows each try. Some mods pass a request on only in their next
	// frame, and forget it if the player has left or tried again by then.
	stayFor = 250 * time.Millisecond
)

// Why a visit can fail. The texts are fit to show to the server's operator.
var (
	ErrSilent   = errors.New("the game port does not answer")
	ErrProtocol = errors.New("the server does not speak protocol 260")
	ErrPassword = errors.New("the server asks for a password")
	ErrPrivate  = errors.New("the server is private")
	ErrFull     = errors.New("the server is full")
	ErrRefused  = errors.New("the server turned the canary away")
)

// Try is one offer of a key. The empty domain is the official master's.
type Try struct {
	Domain, Name string
}

// Visit joins the game server at addr, makes each try in order, and leaves. It
// returns nil if the server let it in and acknowledged every try. Otherwise the
// error wraps one of this package's, or is the context's or the socket's.
//
// A server announces a refusal to its players, so ask its info port first
// whether it is private or full.
func Visit(ctx context.Context, addr netip.AddrPort, tries ...Try) error {
	conn, err := net.ListenUDP("udp", source(addr))
	if err != nil {
		return fmt.Errorf("open the canary's socket: %w", err)
	}
	host := enet.NewHost(conn, enet.Config{})
	defer host.Close()
	v := visit{events: host.Events(), server: host.Connect(addr)}

	if err := v.join(ctx); err != nil {
		return err
	}
	for _, try := range tries {
		v.send(new(cube.Writer).Message(cube.MsgAuthTry).Text(try.Domain).Text(try.Name))
		if err := v.stay(ctx); err != nil {
			return err
		}
	}
	return v.leave(ctx)
}

// source keeps the socket off the network for a server on this machine.
func source(addr netip.AddrPort) *net.UDPAddr {
	if ip := addr.Addr().Unmap(); ip.Is4() && ip.IsLoopback() {
		return &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1)}
	}
	return nil
}

type visit struct {
	events <-chan enet.Event
	server *enet.Peer
}

func (v visit) send(w *cube.Writer) { v.server.Send(cube.MessageChannel, w.Bytes()) }

func (v visit) join(ctx context.Context) error {
	ctx, cancel := context.WithTimeoutCause(ctx, joinTimeout, ErrSilent)
	defer cancel()

	info, err := v.await(ctx, cube.MsgServInfo)
	if err != nil {
		return err
	}
	switch greeting := info.Greeting(); {
	case info.Err() != nil || greeting.Protocol != cube.ProtocolVersion:
		return ErrProtocol
	case greeting.HasPassword:
		return ErrPassword
	}

	v.send(new(cube.Writer).Connect(Nickname, 0, "", ""))
	_, err = v.await(ctx, cube.MsgWelcome)
	return err
}

// await returns the fields of the next packet that starts with want.
func (v visit) await(ctx context.Context, want cube.Message) (*cube.Reader, error) {
	for {
		event, err := v.next(ctx)
		if err != nil {
			return nil, err
		}
		if event.Kind == enet.Disconnected {
			return nil, refusal(event)
		}
		if r := cube.NewReader(event.Data); event.Channel == cube.MessageChannel && cube.Message(r.Int()) == want {
			return r, nil
		}
	}
}

// stay ignores what the server says for a moment.
func (v visit) stay(ctx context.Context) error {
	moment, cancel := context.WithTimeout(ctx, stayFor)
	defer cancel()
	for {
		switch event, err := v.next(moment); {
		case event.Kind == enet.Disconnected:
			return refusal(event)
		case moment.Err() != nil:
			return context.Cause(ctx)
		case err != nil:
			return err
		}
	}
}

func (v visit) leave(ctx context.Context) error {
	v.server.Disconnect(uint32(cube.ReasonNone))
	for {
		event, err := v.next(ctx)
		switch {
		case err != nil:
			return err
		case event.Kind != enet.Disconnected:
		case event.Err != nil || event.Code != 0:
			return refusal(event)
		default:
			return nil
		}
	}
}

func (v visit) next(ctx context.Context) (enet.Event, error) {
	select {
	case <-ctx.Done():
		return enet.Event{}, context.Cause(ctx)
	case event, ok := <-v.events:
		if !ok {
			return event, ErrSilent
		}
		return event, nil
	}
}

// refusal explains a disconnection that the canary did not ask for.
func refusal(event enet.Event) error {
	switch reason := cube.Reason(event.Code); {
	case event.Err != nil:
		return ErrSilent
	case reason == cube.ReasonPassword:
		return ErrPassword
	case reason == cube.ReasonPrivate:
		return ErrPrivate
	case reason == cube.ReasonFull:
		return ErrFull
	default:
		return fmt.Errorf("%w (%v)", ErrRefused, reason)
	}
}
