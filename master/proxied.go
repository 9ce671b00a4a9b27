package master

import "github.com/sauerworld/sauerworld/master/wire"

// The PROXY protocol's header has a line that starts with one of these.
const (
	proxyVersion1 wire.Verb = "PROXY"
	proxyVersion2 wire.Verb = "QUIT"
)

// refuseProxied answers a link that a proxy has brought to the port for direct ones. Its client
// would pass as the proxy, whose address is often a trusted one.
func (l *link) refuseProxied() {
	l.master.counters.refusals.Add(1)
	l.master.proxyWarning.Do(func() {
		l.master.cfg.Logger.Warn("refusing links with a PROXY header: if they are from your proxy, point it at --proxy-addr")
	})
	l.send(wire.AppendFailReg(nil, "this port takes no PROXY header: the master's host must point the proxy at --proxy-addr"))
}
