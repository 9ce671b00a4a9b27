package portal

import (
	"io"
	"net"
	"strings"
	"testing"

	"github.com/sauerworld/sauerworld/internal/store/storetest"
)

func TestUnreadableRequestIsNotTakenForAProxy(t *testing.T) {
	s := serve(t, storetest.SQLite(t))
	conn := must(net.Dial("tcp", strings.TrimPrefix(s.origin, "http://")))
	defer conn.Close()
	must(io.WriteString(conn, "nonsense\r\n\r\n"))
	if answer := string(must(io.ReadAll(conn))); !strings.HasPrefix(answer, "HTTP/1.1 400") {
		t.Errorf("the answer is %.80q", answer)
	}
	if s.silentProxyAt.Load() != 0 {
		t.Error("this machine's visitors now share the limits of a proxy's")
	}
}
