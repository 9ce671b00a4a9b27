package app

import (
	"errors"
	"io"
	"log/slog"
	"net"
	"net/netip"
	"os"
	"testing"
	"time"

	"github.com/pires/go-proxyproto"

	"github.com/sauerworld/sauerworld/internal/limit"
	"github.com/sauerworld/sauerworld/internal/testenv"
)

const proxyHeader = "PROXY TCP4 127.9.9.9 127.0.0.1 5000 28787\r\n"

func startProxyListener(t *testing.T, proxies string) *proxyListener {
	t.Helper()
	listen := func() net.Listener {
		ln, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			t.Fatal(err)
		}
		return ln
	}
	l := newProxyListener(listen(), listen(), limit.Trust{netip.MustParsePrefix(proxies)}, slog.New(slog.DiscardHandler))
	t.Cleanup(func() { _ = l.Close() })
	return l
}

func send(t *testing.T, to net.Listener, text string) net.Conn {
	t.Helper()
	conn, err := net.Dial("tcp", to.Addr().String())
	if err == nil {
		t.Cleanup(func() { _ = conn.Close() })
		_ = conn.SetDeadline(time.Now().Add(testenv.Patience))
		_, err = io.WriteString(conn, text)
	}
	if err != nil {
		t.Fatal(err)
	}
	return conn
}

func TestProxyListenerNamesThePeer(t *testing.T) {
	l := startProxyListener(t, "127.0.0.1/32")
	v2, err := proxyproto.HeaderProxyFromAddrs(2, &net.TCPAddr{IP: net.IPv4(127, 8, 8, 8), Port: 5000}, l.Addr()).Format()
	if err != nil {
		t.Fatal(err)
	}
	send(t, l.proxied, "PROX") // a slow proxy holds up nobody

	for _, tc := range []struct {
		name             string
		port             net.Listener
		sent, peer, read string
	}{
		{"version 1", l.proxied, proxyHeader + "list\n", "127.9.9.9", "list\n"},
		{"version 2", l.proxied, string(v2) + "list\n", "127.8.8.8", "list\n"},
		{"a header on the direct port is only text", l.direct, proxyHeader, "127.0.0.1", proxyHeader},
	} {
		_ = send(t, tc.port, tc.sent).Close()
		conn, err := l.Accept()
		if err != nil {
			t.Fatal(err)
		}
		read, err := io.ReadAll(conn)
		if peer := addrPort(conn.RemoteAddr()).Addr().String(); err != nil || peer != tc.peer || string(read) != tc.read {
			t.Errorf("%s: read %q (%v) from %s, want %q from %s", tc.name, read, err, peer, tc.read, tc.peer)
		}
		_ = conn.Close()
	}
}

func TestProxyListenerDropsWhatItCannotName(t *testing.T) {
	for _, tc := range []struct{ name, proxies, sent string }{
		{"not a trusted proxy", "127.0.0.2/32", proxyHeader},
		{"no header", "127.0.0.1/32", "regserv 28785\n"},
		{"no client", "127.0.0.1/32", "PROXY UNKNOWN\r\n"},
	} {
		conn := send(t, startProxyListener(t, tc.proxies).proxied, tc.sent)
		if _, err := conn.Read(make([]byte, 1)); err == nil || errors.Is(err, os.ErrDeadlineExceeded) {
			t.Errorf("%s: the connection stayed open (%v)", tc.name, err)
		}
	}
}

func TestProxyListenerCloses(t *testing.T) {
	l := startProxyListener(t, "127.0.0.1/32")
	send(t, l.direct, "list\n")
	send(t, l.proxied, "PROX")
	if err := l.Close(); err != nil {
		t.Error(err)
	}
	if _, err := l.Accept(); !errors.Is(err, net.ErrClosed) {
		t.Errorf("Accept after Close: %v", err)
	}
}
