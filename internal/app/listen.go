package app

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"os"
	"syscall"
)

// listenTCP opens addr, the value of flag. The node closes it in the end, if
// its role has not.
func (n *node) listenTCP(ctx context.Context, flag, addr string) (net.Listener, error) {
	ln, err := new(net.ListenConfig).Listen(ctx, "tcp", addr)
	if err != nil {
		return nil, listenError("TCP", flag, addr, err)
	}
	n.sockets = append(n.sockets, ln)
	return ln, nil
}

// listenMaster opens the master's port, and its port for proxies if it has one.
func (n *node) listenMaster(ctx context.Context) (net.Listener, error) {
	direct, err := n.listenTCP(ctx, "--master-addr", n.MasterAddr)
	if err != nil {
		return nil, err
	}
	n.bound.master.Store(new(direct.Addr().String()))
	if n.ProxyAddr == "" {
		return direct, nil
	}
	proxied, err := n.listenTCP(ctx, "--proxy-addr", n.ProxyAddr)
	if err != nil {
		return nil, err
	}
	n.announce(roleMaster, proxied.Addr(), "for proxies that speak the PROXY protocol")
	both := newProxyListener(direct, proxied, n.TrustedProxy, n.log)
	n.sockets = append(n.sockets, both)
	return both, nil
}

// listenLobby opens the lobby's game port and the info port after it. The
// game speaks IPv4 only.
func (n *node) listenLobby() (game, info *net.UDPConn, err error) {
	const flag = "--lobby-addr"
	addr, err := net.ResolveUDPAddr("udp4", n.LobbyAddr)
	if err != nil {
		return nil, nil, listenError("UDP", flag, n.LobbyAddr, err)
	}
	var conns [2]*net.UDPConn
	for i := range conns {
		if conns[i], err = net.ListenUDP("udp4", addr); err != nil {
			return nil, nil, listenError("UDP", flag, addr.String(), err)
		}
		n.sockets = append(n.sockets, conns[i])
		addr.Port = int(addrPort(conns[i].LocalAddr()).Port()) + 1
	}
	return conns[0], conns[1], nil
}

// listenError says why a port could not be opened and what to do about it.
func listenError(network, flag, addr string, err error) error {
	advice := "give " + flag + " a free address of this machine, as HOST:PORT or :PORT"
	switch {
	case errors.Is(err, syscall.EADDRINUSE):
		advice = "stop the program that holds the port, or choose another with " + flag
	case errors.Is(err, os.ErrPermission):
		advice = "choose a port above 1023 with " + flag + ", or grant CAP_NET_BIND_SERVICE"
	}
	if op, ok := errors.AsType[*net.OpError](err); ok {
		err = op.Err // the rest of it repeats the address
	}
	return fmt.Errorf("cannot listen on %s %s (%w): %s", network, addr, err, advice)
}

// addrPort returns a TCP or UDP address in its comparable form.
func addrPort(addr net.Addr) netip.AddrPort {
	ap, _ := netip.ParseAddrPort(addr.String()) // the zero value for any other kind
	return ap
}

// localAddr turns an address that is listened on into one at which this
// machine can dial it.
func localAddr(listening string) string {
	host, port, err := net.SplitHostPort(listening)
	if err == nil && (host == "" || net.ParseIP(host).IsUnspecified()) {
		return net.JoinHostPort("127.0.0.1", port)
	}
	return listening
}

// portalURL returns the portal's address for a browser on this machine.
func (s *settings) portalURL(listening string) string {
	if s.servesTLS() {
		return "https://" + localAddr(listening)
	}
	return "http://" + localAddr(listening)
}
