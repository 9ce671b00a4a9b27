package registry

import (
	"net/netip"
	"slices"
	"sync"

	"github.com/sauerworld/sauerworld/master/wire"
)

// maxListHosts bounds the replies that a listing keeps, one for each of our own addresses.
const maxListHosts = 16

// A listing is the reply to list for one set of listed servers.
type listing struct {
	// fixed is the reply without the servers at localPorts, whose host depends on the asker.
	fixed      []byte
	localPorts []uint16

	mu     sync.Mutex
	byHost map[netip.Addr][]byte
}

// List returns the reply to list, which must not be changed. It calls reached
// for the address at which the asker reached us, if that is in the reply.
func (r *Registry) List(reached func() netip.Addr) []byte {
	l := r.list.Load()
	if l == nil {
		l = r.buildList()
	}
	if len(l.localPorts) == 0 {
		return l.fixed
	}
	host := reached().Unmap()
	if !host.Is4() {
		host = netip.AddrFrom4([4]byte{127, 0, 0, 1}) // The game itself never asks over IPv6.
	}

	l.mu.Lock()
	defer l.mu.Unlock()
	reply := l.byHost[host]
	if reply == nil {
		reply = l.withLocal(host.String())
		if len(l.byHost) < maxListHosts {
			l.byHost[host] = reply
		}
	}
	return reply
}

func (r *Registry) buildList() *listing {
	r.mu.Lock()
	defer r.mu.Unlock()
	l := &listing{byHost: make(map[netip.Addr][]byte)}
	var remote []netip.AddrPort
	for addr, e := range r.servers {
		switch {
		case !e.Listed():
		case e.Local():
			l.localPorts = append(l.localPorts, addr.Port())
		default:
			remote = append(remote, addr)
		}
	}
	slices.Sort(l.localPorts)
	slices.SortFunc(remote, netip.AddrPort.Compare)
	for _, addr := range remote {
		l.fixed = wire.AppendAddServer(l.fixed, addr)
	}
	l.fixed = wire.AppendListEnd(l.fixed)
	if r.cfg.PublicHost != "" {
		l.fixed, l.localPorts = l.withLocal(r.cfg.PublicHost), nil
	}
	r.list.Store(l)
	return l
}

func (l *listing) withLocal(host string) []byte {
	var reply []byte
	for _, port := range l.localPorts {
		reply = wire.AppendAddHost(reply, host, port)
	}
	return append(reply, l.fixed...)
}
