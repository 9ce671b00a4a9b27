package client

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"strings"

	"github.com/sauerworld/sauerworld/master/wire"
)

// maxListSize is room for some hundred thousand servers.
const maxListSize = 4 << 20

// Listing is a master's reply to a request for its servers.
type Listing struct {
	Servers []Server
	// Notices are for the player, such as why the list was withheld.
	Notices []string
}

// Server is where a listed game server can be joined.
type Server struct {
	Host string
	Port uint16
}

// List fetches the servers of the master at addr, as the game's server browser
// does. It needs no [Client].
func List(ctx context.Context, addr string) (Listing, error) {
	ctx, cancel := context.WithTimeout(ctx, replyTimeout)
	defer cancel()
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", addr)
	if err != nil {
		return Listing{}, fmt.Errorf("%w: %w", ErrUnreachable, err)
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()

	var reply []byte
	if _, err = conn.Write(wire.AppendList(nil)); err == nil {
		reply, err = io.ReadAll(io.LimitReader(conn, maxListSize+1))
	}
	switch {
	case err != nil && ctx.Err() != nil:
		return Listing{}, ctx.Err()
	case err != nil:
		return Listing{}, fmt.Errorf("%w: %w", ErrLinkLost, err)
	case len(reply) == 0:
		return Listing{}, fmt.Errorf("%w before the list came", ErrLinkLost)
	case len(reply) > maxListSize:
		return Listing{}, errors.New("the master's list is too long")
	}
	return parseListing(string(reply)), nil
}

// parseListing skips what the game skips, which includes an unfinished line.
func parseListing(reply string) Listing {
	var listing Listing
	for line := range strings.Lines(reply[:strings.LastIndexByte(reply, '\n')+1]) {
		verb, rest := wire.Cut(line)
		if verb == wire.Echo {
			listing.Notices = append(listing.Notices, rest)
		} else if host, port, err := wire.ParseAddServer(rest); verb == wire.AddServer && err == nil {
			listing.Servers = append(listing.Servers, Server{host, port})
		}
	}
	return listing
}
