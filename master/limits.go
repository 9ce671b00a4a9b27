package master

import (
	"net/netip"
	"time"

	"github.com/sauerworld/sauerworld/internal/limit"
)

// Limits on links. Those on servers are in the registry, and that on a line is wire.MaxLine.
const (
	maxLinks = 50_000
	// maxLinksPerAddr lets each of the 64 servers that an address may have reconnect at once.
	maxLinksPerAddr = 128

	// maxChallenges is four for each player of a full server. One more fails the oldest.
	maxChallenges = 512
	// keptLogins is how many of a link's newest logins are sure to be good for a report.
	keptLogins = 4096
	// maxJobs is how many pings and reports a link can have under way. It is not read while it has more.
	maxJobs = 32

	// sendBuffer is the most that the kernel holds for a peer that does not read.
	sendBuffer = 64 << 10
)

// Times allowed.
const (
	challengeLife = 30 * time.Second
	// firstRequestTimeout is for a link that has asked nothing, and idleTimeout for
	// the others: a registered server may say nothing between its hourly regservs.
	firstRequestTimeout = time.Minute
	idleTimeout         = 3 * time.Hour
	keepAlive           = 2 * time.Minute
	writeTimeout        = 10 * time.Second
	// burstGap is the silence after which a link gives up what it needs only for answering.
	burstGap = 100 * time.Millisecond

	boardTimeout = time.Second
	// reportTimeout is when a report that is still not stored gets failstats. Servers do
	// not send one again, so a slow database is given longer than a working one needs.
	reportTimeout = 4 * time.Second

	// When the master stops, a link is read for drainIdle more, or for drainLogins while a challenge is out.
	drainIdle   = 100 * time.Millisecond
	drainLogins = 2 * time.Second
)

// Rates, from which trusted addresses are exempt.
var (
	listRate = limit.Rate{Every: time.Second, Burst: 60}
	// loginRate is by address. Its burst is every player of 16 full servers.
	loginRate = limit.Rate{Every: 10 * time.Millisecond, Burst: 2048}
	// reportRate is by server, and is a game every 15 seconds.
	reportRate = limit.Per(240, time.Hour)
)

type limits struct {
	links   *limit.AddrCounter
	lists   *limit.AddrLimiter
	logins  *limit.AddrLimiter
	reports *limit.Limiter[reportSource]
}

// A reportSource keeps a server's own reports apart from those of a neighbour
// that has registered its port, who could otherwise use up its allowance.
type reportSource struct {
	server  netip.AddrPort
	vouched bool
}

func newLimits(trust limit.Trust) limits {
	return limits{
		links:   limit.NewAddrCounter(maxLinksPerAddr, trust),
		lists:   limit.NewAddrLimiter(listRate, trust),
		logins:  limit.NewAddrLimiter(loginRate, trust),
		reports: limit.NewLimiter[reportSource](reportRate),
	}
}
