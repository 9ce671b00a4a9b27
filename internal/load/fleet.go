package load

import (
	"context"
	"fmt"
	"net/netip"

	"golang.org/x/sync/errgroup"

	"github.com/sauerworld/sauerworld/auth"
	"github.com/sauerworld/sauerworld/master/client"
)

const (
	// gamePort is not the game's default, which real servers here may hold.
	gamePort = 18785
	// joining is how many servers register at a time.
	joining = 32
)

// member is a simulated server of a scenario, with its players logged in.
type member struct {
	*Server
	players []*client.Login
}

// fleet holds a scenario's servers by number. One that failed to join is zero.
type fleet []member

// join starts the i-th server, on an address of its own, and logs players in.
func (s *session) join(ctx context.Context, i, players int) (member, error) {
	const hosts = 250 // of each 256 addresses, to stay clear of 0 and 255
	addr := netip.AddrFrom4([4]byte{127, s.block, byte(i / hosts), byte(1 + i%hosts)})
	// Those with a key have a port of their own, so that the others stay without one from scenario to scenario.
	port, key := uint16(gamePort), (*auth.PrivateKey)(nil)
	if s.keyed {
		port, key = gamePort+10, new(derivedKey(addr.String()))
	}
	server, err := startServer(ctx, s.Addr, netip.AddrPortFrom(addr, port), key)
	if err != nil {
		return member{}, err
	}
	m := member{server, make([]*client.Login, players)}
	for p := range m.players {
		if m.players[p], err = login(ctx, server.Client, i*players+p); err != nil {
			server.Close()
			return member{}, fmt.Errorf("on %v: %w", addr, err)
		}
	}
	return m, nil
}

// launch starts a fleet, all of which must join.
func (s *session) launch(ctx context.Context, servers, players int) (fleet, error) {
	f := make(fleet, servers)
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(joining)
	for i := range f {
		group.Go(func() (err error) {
			f[i], err = s.join(ctx, i, players)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		f.close()
		return nil, err
	}
	return f, nil
}

func (f fleet) close() {
	for _, m := range f {
		if m.Server != nil {
			m.Close()
		}
	}
}
