package registry

import (
	"cmp"
	"context"
	"net/netip"
	"slices"
	"time"

	"github.com/sauerworld/sauerworld/internal/limit"
	"github.com/sauerworld/sauerworld/internal/model"
)

// Limits on servers. Trusted addresses are held only to the first.
const (
	maxServers = 50_000
	// maxOnlinePerAddr is well above the dozen or so that the largest hosts run.
	maxOnlinePerAddr = 64
	// maxKnownPerAddr also counts servers that went silent in the last week, and so
	// bounds the rows that one address can add by moving from port to port.
	maxKnownPerAddr = 256
)

var registrationRate = limit.Rate{Every: 5 * time.Second, Burst: 4 * maxOnlinePerAddr}

const (
	pingTimeout = 5 * time.Second
	// registerSaveWait is how long succreg waits for the database before it goes without.
	registerSaveWait = 2 * time.Second
	// authGrain and reportGrain keep a busy server's row from being written without end.
	authGrain   = time.Minute
	reportGrain = 10 * time.Second
)

// A Link is what the registry knows of one TCP connection: which server is behind it.
type Link struct {
	registry *Registry
	ip       netip.Addr

	// claimed is the server that the link has named in regserv, attempts the
	// number of its pings under way, and registered whether one was answered.
	claimed    netip.AddrPort
	attempts   int
	registered bool
	// proven and suspect are the servers whose canary's name came back on this
	// link, under our domain and under the empty one.
	proven, suspect netip.AddrPort
	// heardAt is the start of the last visit to the claimed server from which a name came back on this link.
	heardAt  time.Time
	loggedIn bool

	// key is the one that the link has proved, and evict ends the link if that key moves away.
	key   model.ServerKey
	evict func()
	// note puts a line in the server's own log.
	note func(text string)
	// since is when the link first earned succreg, and name the description that its last ping showed.
	since time.Time
	name  string
	// server is the one that it speaks for, once the database has said, and tried is how things stood when we last asked.
	server *identity
	tried  situation
	closed bool

	// lineup is from the record so far that arrived at lineupAt, or nil.
	lineup   *model.Lineup
	lineupAt time.Time
}

// Open starts to track a link from ip. The caller must close it.
func (r *Registry) Open(ip netip.Addr) *Link {
	l := &Link{registry: r, ip: ip}
	r.mu.Lock()
	defer r.mu.Unlock()
	if s := r.site(ip); s != nil {
		s.links = append(s.links, l)
	}
	return l
}

// Close forgets the link. Its server stays.
func (l *Link) Close() {
	r := l.registry
	r.mu.Lock()
	defer r.mu.Unlock()
	l.closed = true
	r.unbind(l)
	delete(r.waiting, l)
	r.leaveSite(l.ip, func(s *site) { s.links = without(s.links, l) })
}

// Claim notes at once that the link speaks for the server with that game port
// at its own address. If it succeeds, [Link.Register] must follow.
func (l *Link) Claim(port uint16) error {
	r, addr := l.registry, netip.AddrPortFrom(l.ip, port)
	r.mu.Lock()
	defer r.mu.Unlock()
	switch {
	case !l.ip.Is4():
		return model.Errorf(model.Invalid, "the game speaks IPv4 only: reach the master over IPv4")
	case l.claimed != addr && (l.registered || l.attempts > 0):
		return model.Errorf(model.Conflict, "this link has registered port %d: use a link for each server", l.claimed.Port())
	}
	l.claimed = addr
	if err := r.roomFor(addr); err != nil {
		return err
	}
	if !r.registrations.Allow(l.ip, time.Now()) {
		return model.Errorf(model.Limited, "too many registrations from this address: try again in a minute")
	}
	l.attempts++
	return nil
}

func (r *Registry) roomFor(addr netip.AddrPort) error {
	known := r.servers[addr]
	if known != nil && known.Online() {
		return nil
	}
	if r.stats.Online >= maxServers {
		return model.Errorf(model.Limited, "the master holds its limit of %d servers", maxServers)
	}
	s := r.sites[addr.Addr()]
	if s == nil {
		return nil
	}
	online := 0
	for _, e := range s.servers {
		online += count(e.Online())
	}
	switch {
	case online >= maxOnlinePerAddr:
		return model.Errorf(model.Limited, "too many servers on this address: the limit is %d", maxOnlinePerAddr)
	case known == nil && len(s.servers) >= maxKnownPerAddr:
		return model.Errorf(model.Limited, "this address has used %d ports in a week: reuse one of them", maxKnownPerAddr)
	}
	return nil
}

// Register pings the claimed server and, if it answers, takes it in and has the
// canary check it. It works without the database.
func (l *Link) Register(ctx context.Context) error {
	r := l.registry
	r.mu.Lock()
	addr := l.claimed
	r.mu.Unlock()

	ping, cancel := context.WithTimeout(ctx, pingTimeout)
	defer cancel()
	board, _ := r.cfg.Network.Ping(ping, addr)
	saved, err := l.admit(board, l.findTwin(ctx, addr), time.Now())
	if err != nil {
		return err
	}
	select {
	case <-saved:
	case <-ctx.Done():
	case <-time.After(registerSaveWait):
	}
	return nil
}

// admit ends an attempt to register, whose ping got board, or nil.
func (l *Link) admit(board *model.Scoreboard, twin int64, now time.Time) (saved <-chan struct{}, err error) {
	r := l.registry
	r.mu.Lock()
	defer r.mu.Unlock()
	l.attempts--
	if board == nil {
		// Not the stock master's words, on which waiter stops registering for good.
		return nil, model.Errorf(model.Unavailable, "no answer from UDP port %d: open it and port %d in the firewall",
			l.claimed.Port()+1, l.claimed.Port())
	}
	if err := cmp.Or(r.roomFor(l.claimed), l.checkKey(board, twin, now)); err != nil {
		return nil, err
	}
	e := r.entry(l.claimed)
	facts := e.sighting(board, now)
	facts.RegisteredAt = stamp(now)
	if e.Live != nil && board.Clients > 0 && board.Clients == e.Live.Clients {
		facts.LiveAt = time.Time{} // A ping has no players, so the last poll says more.
	}
	r.learn(e, facts)
	e.poll.restart(board, now)
	e.poll.modAt = time.Time{}

	// A new link may mean new settings. The hourly regserv on an old one does not.
	e.visit.asked = e.visit.asked || !l.registered || e.Canary.Verdict != model.VerdictPassed
	if !l.registered && l.loggedIn {
		r.noteLogin(e, now)
	}
	if !l.registered {
		l.registered, l.since = true, facts.RegisteredAt
	}
	l.name = facts.Name
	r.queueClaim(l)
	return r.saved, nil
}

// Registered reports whether the link has earned succreg.
func (l *Link) Registered() bool {
	l.registry.mu.Lock()
	defer l.registry.mu.Unlock()
	return l.registered
}

// Unsafe reports whether the link may belong to a server that takes us for the
// official master, and so must get no succauth.
func (l *Link) Unsafe() bool {
	r := l.registry
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, addr := range [...]netip.AddrPort{l.claimed, l.suspect, l.proven} {
		if e := r.servers[addr]; e != nil && e.Canary.Verdict == model.VerdictUnsafe {
			return true
		}
	}
	// A link that names no server could be that of any unsafe one at its address
	// whose link we do not have. Trusted addresses are spared, as the lobby's
	// link comes from one and names no server either.
	s := r.sites[l.ip]
	if s == nil || l.claimed.IsValid() || l.proven.IsValid() {
		return false
	}
	return slices.ContainsFunc(s.servers, func(e *entry) bool {
		return e.State() == model.ServerUnsafe && !slices.ContainsFunc(s.links, func(other *Link) bool {
			return other.claimed == e.Addr || other.suspect == e.Addr
		})
	})
}

// LoggedIn notes a successful auth, which lists a server that the canary cannot join.
func (l *Link) LoggedIn(now time.Time) {
	r := l.registry
	r.mu.Lock()
	defer r.mu.Unlock()
	l.loggedIn = true
	addr := l.proven
	if l.registered {
		addr = l.claimed
	}
	if e := r.servers[addr]; e != nil {
		r.noteLogin(e, now)
	}
}

func (r *Registry) noteLogin(e *entry, now time.Time) {
	e.poll.expectPlayers(now)
	if now.Sub(e.AuthAt) >= authGrain || !e.AuthAt.After(e.Canary.VerdictAt) {
		r.learn(e, model.Server{AuthAt: stamp(now, e.Canary.VerdictAt)})
	}
}

func without[T comparable](list []T, item T) []T {
	return slices.DeleteFunc(list, func(other T) bool { return other == item })
}
