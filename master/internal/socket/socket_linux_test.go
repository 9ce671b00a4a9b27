package socket_test

import (
	"errors"
	"io"
	"net"
	"net/netip"
	"syscall"
	"testing"

	"golang.org/x/net/nettest"

	"github.com/sauerworld/sauerworld/internal/testenv"
	"github.com/sauerworld/sauerworld/master/internal/socket"
)

func TestQuietConnBehavesAsAnyOther(t *testing.T) {
	nettest.TestConn(t, func() (a, b net.Conn, stop func(), err error) {
		listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
		if err != nil {
			return nil, nil, nil, err
		}
		defer listener.Close()
		dialled, err := net.DialTCP("tcp", nil, listener.Addr().(*net.TCPAddr))
		if err != nil {
			return nil, nil, nil, err
		}
		accepted, err := listener.AcceptTCP()
		a, b = socket.Quiet(dialled), socket.Quiet(accepted)
		return a, b, func() { _, _ = a.Close(), b.Close() }, err
	})
}

func TestOneExchangeOnABareDescriptor(t *testing.T) {
	for _, c := range []struct{ listenOn, from string }{{"127.0.0.1", "127.1.2.3"}, {"::1", "::1"}} {
		t.Run(c.listenOn, func(t *testing.T) {
			if c.from == "::1" && !nettest.SupportsIPv6() {
				t.Skip("this machine has no IPv6")
			}
			listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.ParseIP(c.listenOn)})
			if err != nil {
				t.Fatal(err)
			}
			defer listener.Close()
			accept := func() (fd int, peer netip.Addr, err error) {
				raw, rawErr := listener.SyscallConn()
				if rawErr == nil {
					rawErr = raw.Control(func(own uintptr) { fd, peer, err = socket.Accept(int(own)) })
				}
				return fd, peer, errors.Join(rawErr, err)
			}
			if _, _, err := accept(); !errors.Is(err, syscall.EAGAIN) {
				t.Fatalf("with nobody waiting: %v", err)
			}
			client, err := net.DialTCP("tcp", &net.TCPAddr{IP: net.ParseIP(c.from)}, listener.Addr().(*net.TCPAddr))
			if err != nil {
				t.Fatal(err)
			}
			defer client.Close()

			var fd int
			testenv.Eventually(t, "the connection from "+c.from, func() bool {
				var peer netip.Addr
				fd, peer, err = accept()
				return err == nil && peer.String() == c.from
			})
			if n, err := socket.Receive(fd, make([]byte, 8)); n != 0 || !errors.Is(err, syscall.EAGAIN) {
				t.Errorf("from a silent peer: %d, %v", n, err)
			}
			_, sendErr := socket.SendLast(fd, []byte("bye"))
			socket.Close(fd)
			if got, err := io.ReadAll(client); string(got) != "bye" || errors.Join(sendErr, err) != nil {
				t.Errorf("the peer got %q: %v, %v", got, sendErr, err)
			}
		})
	}
}
