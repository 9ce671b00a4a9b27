// Package registry keeps a master's view of the game servers: which there are,
// what they show, what the canary found, and so which of them are listed.
//
// The view lives in memory and answers without the database. What a node learns
// is saved behind it, and what other nodes have learnt is read back, so that all
// come to the same facts: see [model.Server.Merge].
//
// An address and the server at it are two things. An entry is an address: what its info
// port shows, what the canary found, and so whether it is listed. An identity is a stored
// server, with its key, name and rank. The database decides which identity a link speaks
// for and which one has the address, and neither changes the list.
//
// The registry sends datagrams only to a server's own game and info ports.
package registry

import (
	"context"
	"log/slog"
	"net/netip"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"

	"github.com/sauerworld/sauerworld/internal/canary"
	"github.com/sauerworld/sauerworld/internal/limit"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/retry"
	"github.com/sauerworld/sauerworld/internal/store"
)

const (
	// tick is how often the servers are looked over for work that is due.
	tick = 200 * time.Millisecond
	// forgetAfter is how long a silent server is still asked whether it is back.
	forgetAfter = 7 * 24 * time.Hour
)

// Network reaches game servers, each by its game port.
type Network interface {
	// Ping, Scoreboard and Mod are those of info.Client.
	Ping(ctx context.Context, game netip.AddrPort) (*model.Scoreboard, error)
	Scoreboard(ctx context.Context, game netip.AddrPort) (*model.Scoreboard, error)
	Mod(ctx context.Context, game netip.AddrPort) (model.Mod, error)
	// Visit is [canary.Visit].
	Visit(ctx context.Context, game netip.AddrPort, tries ...canary.Try) error
}

// Config sets up a Registry.
type Config struct {
	Store   *store.Store
	Network Network
	// Observe stores a finished game of a server that sends no reports.
	Observe func(ctx context.Context, server Reporter, board *model.Scoreboard) error

	// Node tells this master from the others on the database.
	Node       string
	Domain     string
	PublicHost string
	Trust      limit.Trust
	Logger     *slog.Logger
}

// A Registry is safe for concurrent use.
type Registry struct {
	cfg           Config
	started       time.Time
	registrations *limit.AddrLimiter
	newKeys       *limit.AddrLimiter
	visits        *limit.Limiter[netip.AddrPort]

	// list is nil once a change has made it stale.
	list atomic.Pointer[listing]
	// saveNow wakes the saver.
	saveNow chan struct{}
	// jobs are the polls, visits and games being stored. Run waits for them.
	jobs sync.WaitGroup
	// revision is the last that was read back. Only Load and then the follower use it.
	revision int64

	// mu guards all below, and every entry and Link. It is never held over I/O.
	mu         sync.Mutex
	servers    map[netip.AddrPort]*entry
	sites      map[netip.Addr]*site
	marks      map[int64]*entry
	strays     map[*Link][]stray
	identities map[int64]*identity
	keys       map[model.ServerKey]*identity
	// waiting holds the registered links whose server is not known yet, or does not have its address.
	waiting map[*Link]struct{}

	// dirty, claiming and unlinked are what the next save writes.
	dirty    map[*entry]struct{}
	claiming map[*Link]struct{}
	unlinked []int64
	// saved is closed when the next save has ended, well or not.
	saved chan struct{}
	// nodes is the number of running masters, and place is ours among them.
	nodes, place int
	// cutOff is set while the database is away, and with it all news of other masters.
	cutOff            bool
	polling, visiting int
	stats             Stats
}

// Stats are a Registry's counters.
type Stats struct {
	Online, Listed int
	Polls, Visits  int64
}

// New returns an empty registry. [Registry.Load] fills it.
func New(cfg Config) *Registry {
	return &Registry{
		cfg:           cfg,
		registrations: limit.NewAddrLimiter(registrationRate, cfg.Trust),
		started:       time.Now(),
		newKeys:       limit.NewAddrLimiter(newKeyRate, cfg.Trust),
		identities:    make(map[int64]*identity),
		keys:          make(map[model.ServerKey]*identity),
		waiting:       make(map[*Link]struct{}),
		claiming:      make(map[*Link]struct{}),
		visits:        limit.NewLimiter[netip.AddrPort](visitRate),
		saveNow:       make(chan struct{}, 1),
		servers:       make(map[netip.AddrPort]*entry),
		sites:         make(map[netip.Addr]*site),
		marks:         make(map[int64]*entry),
		strays:        make(map[*Link][]stray),
		dirty:         make(map[*entry]struct{}),
		saved:         make(chan struct{}),
		nodes:         1,
	}
}

// Run polls, checks, saves and follows the servers until ctx ends, and then saves what is left.
func (r *Registry) Run(ctx context.Context) {
	var loops sync.WaitGroup
	loops.Go(func() { r.keepSaving(ctx) })
	loops.Go(func() { retry.Every(ctx, followEvery, r.outage("read servers"), r.Load) })
	loops.Go(func() { retry.Every(ctx, auditEvery, r.outage("compare servers"), r.audit) })
	loops.Go(func() { retry.Every(ctx, retireEvery, r.outage("retire servers"), r.retire) })
	loops.Go(func() { r.keepBeating(ctx) })
	for retry.Sleep(ctx, tick) == nil {
		r.startWork(ctx, time.Now())
	}
	loops.Wait()
	r.jobs.Wait()

	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), lastSaveTimeout)
	defer cancel()
	if err := r.save(ctx); err != nil {
		r.cfg.Logger.Warn("cannot save the last changes to servers", "error", err)
	}
}

// Stats returns the counters.
func (r *Registry) Stats() Stats {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.stats
}

// startWork starts the polls and visits that are due. A map's order is random,
// so when more are due than may start, none waits for ever.
func (r *Registry) startWork(ctx context.Context, now time.Time) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.reviewWaiting()
	polls := min(pollsPerTick, maxPolling-r.polling)
	for _, e := range r.servers {
		ours := r.keeps(e)
		if e.Online() {
			r.startVisit(ctx, e, ours, now)
			r.storeGame(ctx, e, now)
		} else if now.Sub(e.lastSign()) > forgetAfter && e.Canary.Verdict != model.VerdictUnsafe {
			// An unsafe one stays, since its links must be refused from their first line if it comes back.
			r.forget(e)
			continue
		}
		if ours && polls > 0 && r.startPoll(ctx, e, now) {
			polls--
		}
	}
}

// spawn runs a job about one server. A panic ends that job alone.
func (r *Registry) spawn(addr netip.AddrPort, job func()) {
	r.jobs.Go(func() {
		defer func() {
			if p := recover(); p != nil {
				r.cfg.Logger.Error("panic while handling a server", "server", addr, "panic", p, "stack", string(debug.Stack()))
			}
		}()
		job()
	})
}

// stamp returns now as the database will keep it, but after each of earlier,
// which may come from a node whose clock is ahead.
func stamp(now time.Time, earlier ...time.Time) time.Time {
	now = now.Truncate(time.Millisecond)
	for _, t := range earlier {
		if !now.After(t) {
			now = t.Add(time.Millisecond)
		}
	}
	return now
}

func count(b bool) int {
	if b {
		return 1
	}
	return 0
}
