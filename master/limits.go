package master

import (
	"net/netip"
	"time"

	"github.com/sauerworld/sauerworld/internal/limit"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/master/internal/registry"
)

// Limits on links. Those on servers are in the registry, those on a line and a record in
// package wire, and those on what links hold and store in memory.go and storage.go.
const (
	maxLinks = 50_000
	// maxLinksPerAddr lets each of the 64 servers that an address may have reconnect at once.
	maxLinksPerAddr = 128

	// maxChallenges is four for each player of a full server. One more fails the oldest.
	maxChallenges = 512
	// keptLogins is how many of a link's newest logins are sure to be good for a report.
	keptLogins = 4096
	// maxJobs is how many pings, reports and records a link can have under way. It is not read while it has more.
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
	// answerTimeout is when a report or a record that is still not stored gets its answer. Servers wait 30 seconds.
	answerTimeout = 10 * time.Second
	// reportLife is how long a report is kept while the database is away, since servers do not
	// send one again, and reportPause the longest wait between two tries to store it.
	reportLife  = time.Hour
	reportPause = 2 * time.Second
	// recordReadTimeout is the time from a record's first line to its last.
	recordReadTimeout = time.Minute
	// maxRecordAge is the week for which a server sends a record again, and a day to spare.
	maxRecordAge = 8 * 24 * time.Hour

	// When the master stops, a link is read for drainIdle more, or for drainLogins while a challenge
	// is out. What it has sent by then has drainReports to be stored.
	drainReports = 4 * time.Second
	drainIdle    = 100 * time.Millisecond
	drainLogins  = 2 * time.Second
)

// Rates, from which trusted addresses are exempt.
var (
	listRate = limit.Rate{Every: time.Second, Burst: 60}
	// loginRate is by address. Its burst is every player of 16 full servers.
	loginRate = limit.Rate{Every: 10 * time.Millisecond, Burst: 2048}
	// reportRate is by server, and is a game every 15 seconds.
	reportRate = limit.Per(240, time.Hour)
	// lineupRate is by server too. It has room for a record so far every 5 seconds, and for balanceRate.
	lineupRate = limit.Rate{Every: 3 * time.Second, Burst: 10}
)

// balanceRate is by server, trusted or not.
var balanceRate = limit.Rate{Every: 15 * time.Second, Burst: 3}

type limits struct {
	links  *limit.AddrCounter
	lists  *limit.AddrLimiter
	logins *limit.AddrLimiter
	// reports, starts and lineups keep a server apart from a neighbour that has registered its
	// port, who could otherwise use up its allowance.
	reports, starts, lineups *limit.Limiter[registry.Sender]
	balanceAnswers           *limit.Limiter[model.ServerKey]
	memory                   memory
	storage                  *storage
}

// A source is the ranked servers of one address, or its others.
type source struct {
	addr   netip.Addr
	ranked bool
}

func newLimits(trust limit.Trust) limits {
	return limits{
		links:          limit.NewAddrCounter(maxLinksPerAddr, trust),
		lists:          limit.NewAddrLimiter(listRate, trust),
		logins:         limit.NewAddrLimiter(loginRate, trust),
		reports:        limit.NewLimiter[registry.Sender](reportRate),
		starts:         limit.NewLimiter[registry.Sender](reportRate),
		lineups:        limit.NewLimiter[registry.Sender](lineupRate),
		balanceAnswers: limit.NewLimiter[model.ServerKey](balanceRate),
		memory:         newMemory(),
		storage:        newStorage(trust),
	}
}
