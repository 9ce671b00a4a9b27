package master

import (
	"errors"
	"net"
	"os"
	"testing"

	"github.com/pires/go-proxyproto"
)

func TestAProxyAtTheDirectPortLendsNobodyItsAddress(t *testing.T) {
	n := start(t)
	for _, version := range []byte{1, 2} {
		client, master := &net.TCPAddr{IP: net.IPv4(192, 0, 2, 1), Port: 50000}, &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: 28787}
		header, err := proxyproto.HeaderProxyFromAddrs(version, client, master).Format()
		must(t, err)
		p := n.dial(trusted)
		p.say("%s\nreqauth 1 pix", header)
		p.expect("failreg this port takes no PROXY header:")
		if more, err := p.lines.ReadString('\n'); err == nil || errors.Is(err, os.ErrDeadlineExceeded) {
			t.Errorf("with version %d the link went on: %q, %v", version, more, err)
		}
	}
}
