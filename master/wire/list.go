package wire

import (
	"errors"
	"math"
	"net/netip"
)

// Reasons for refusing a line about the server list.
var (
	ErrBadPort    = errors.New("invalid port")
	ErrBadAddress = errors.New("invalid address")
)

// AppendList appends a request for the server list.
func AppendList(dst []byte) []byte { return end(begin(dst, List)) }

// AppendAddServer appends one entry of the list, with the server's game port.
func AppendAddServer(dst []byte, server netip.AddrPort) []byte {
	return AppendAddHost(dst, server.Addr().Unmap().String(), server.Port())
}

// AppendAddHost is [AppendAddServer] for a host name, which the game resolves.
func AppendAddHost(dst []byte, host string, port uint16) []byte {
	return end(appendNumber(appendWord(begin(dst, AddServer), host), port))
}

// AppendEcho appends text that the game prints when it fetches the list.
func AppendEcho(dst []byte, text string) []byte { return endWith(begin(dst, Echo), text) }

// AppendListEnd ends the list. It also keeps a list without servers from being
// an empty reply, which the game takes for a failure.
func AppendListEnd(dst []byte) []byte { return append(dst, 0) }

// ParseAddServer reads the rest of an addserver line.
func ParseAddServer(rest string) (host string, port uint16, err error) {
	w := words(rest)
	if host = w.next(); !IsWord(host) {
		return "", 0, ErrBadAddress
	}
	port, err = w.port()
	return host, port, err
}

// AppendRegServ appends a request to register the given game port.
func AppendRegServ(dst []byte, port uint16) []byte {
	return end(appendNumber(begin(dst, RegServ), port))
}

// ParseRegServ reads the rest of a regserv line. The error is [ErrBadPort].
func ParseRegServ(rest string) (port uint16, err error) {
	w := words(rest)
	return w.port()
}

// port reads a game port, which must leave room for the info port above it.
func (w *words) port() (uint16, error) {
	w.more()
	port, ok := w.number()
	if !ok || port < 1 || port >= math.MaxUint16 {
		return 0, ErrBadPort
	}
	return uint16(port), nil
}

// AppendSuccReg appends the acceptance of a regserv.
func AppendSuccReg(dst []byte) []byte { return end(begin(dst, SuccReg)) }

// AppendFailReg appends the refusal of a regserv.
func AppendFailReg(dst []byte, reason string) []byte { return endWith(begin(dst, FailReg), reason) }
