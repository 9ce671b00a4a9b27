package conformance

import (
	"errors"
	"net"
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"sync"
)

var errOtherServer = errors.New("this master is only for the servers under test")

// gate is the master's listener. A master asks the ports of each server that registers and sends it
// a canary, so the gate lets only the servers under test do that. It also overhears refusals.
type gate struct {
	net.Listener
	servers []netip.AddrPort
	// turnedAway is told of a stranger, and refused of a record's map and the master's reason.
	turnedAway func(who string)
	refused    func(mapName, reason string)

	mu    sync.Mutex
	links map[netip.AddrPort]net.Conn // by the server that has registered on each
}

func (g *gate) Accept() (net.Conn, error) {
	for {
		conn, err := g.Listener.Accept()
		if err != nil {
			return nil, err
		}
		from, _ := netip.ParseAddrPort(conn.RemoteAddr().String())
		if slices.ContainsFunc(g.servers, func(s netip.AddrPort) bool { return s.Addr() == from.Addr() }) {
			return &link{Conn: conn, gate: g, from: from.Addr()}, nil
		}
		g.turnedAway(from.Addr().String())
		_ = conn.Close()
	}
}

// cut ends a server's link, as a master that restarts does.
func (g *gate) cut(server netip.AddrPort) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if conn := g.links[server]; conn != nil {
		_ = conn.Close()
	}
}

type link struct {
	net.Conn
	gate       *gate
	from       netip.Addr
	read, sent lineWatch

	mu      sync.Mutex
	mapName string // of the last final record, which is the one that a server awaits an answer to
	final   bool
}

func (l *link) Read(b []byte) (int, error) {
	n, err := l.Conn.Read(b)
	for _, words := range l.read.lines(b[:n]) {
		if !l.heard(words) {
			return 0, errOtherServer
		}
	}
	return n, err
}

// heard returns false for a line that the master must not get.
func (l *link) heard(words []string) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	switch {
	case words[0] == "record":
		l.final = slices.Contains(words, "final")
	case words[0] == "game" && len(words) > 2 && l.final:
		l.mapName = words[2]
	case words[0] == "regserv" && len(words) > 1:
		port, _ := strconv.ParseUint(words[1], 10, 16)
		server := netip.AddrPortFrom(l.from, uint16(port))
		if !slices.Contains(l.gate.servers, server) {
			l.gate.turnedAway(server.String())
			return false
		}
		l.gate.mu.Lock()
		defer l.gate.mu.Unlock()
		l.gate.links[server] = l.Conn
	}
	return true
}

func (l *link) Write(b []byte) (int, error) {
	l.mu.Lock()
	for _, words := range l.sent.lines(b) {
		if words[0] == "failrecord" && len(words) > 2 {
			l.gate.refused(l.mapName, strings.Join(words[2:], " "))
		}
	}
	l.mu.Unlock()
	return l.Conn.Write(b)
}

// lineWatch follows a stream of lines.
type lineWatch struct{ line []byte }

// lines returns the words of each line that the bytes complete. A very long one is cut short.
func (w *lineWatch) lines(data []byte) (lines [][]string) {
	const maxLine = 64 << 10
	for _, c := range data {
		if c != '\n' {
			w.line = append(w.line[:min(len(w.line), maxLine)], c)
			continue
		}
		if words := strings.Fields(string(w.line)); len(words) > 0 {
			lines = append(lines, words)
		}
		w.line = w.line[:0]
	}
	return lines
}
