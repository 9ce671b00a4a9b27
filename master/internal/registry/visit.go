package registry

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"net"
	"slices"
	"strings"
	"time"

	"github.com/sauerworld/sauerworld/internal/canary"
	"github.com/sauerworld/sauerworld/internal/limit"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/retry"
)

// canaryPrefix starts a canary's names. With their random part they are too long to be an account's.
const canaryPrefix = "sauerworldcanary"

// When a server is visited again, unasked.
const (
	recheckPassed = 24 * time.Hour
	recheckFailed = 6 * time.Hour
	// recheckBlocked doubles with each join that fails, up to recheckFailed.
	recheckBlocked = time.Minute
)

const (
	visitTimeout = 20 * time.Second
	// nameWait is how long after a visit a name may take to come back, perhaps by way of another node.
	nameWait = 3 * time.Second
	// nameLife is how long after the start of its visit a name proves anything.
	nameLife    = time.Minute
	maxVisiting = 256
	maxStrays   = 8 // on one link
)

// visitRate lets an operator try a few settings in a row, and no one pester a server through us.
var visitRate = limit.Rate{Every: 15 * time.Minute, Burst: 8}

var (
	errBusy        = errors.New("too many servers were waiting to be checked")
	errUnreachable = errors.New("we could not reach the game port")
)

type visitState struct {
	running bool
	// asked is set by a regserv on this node, until the visit starts.
	asked bool
	// contested is set while a link waits to be told from a neighbour, until the visit starts.
	contested bool
	// failures counts the joins that have failed in a row.
	failures int
}

// A stray is a canary's name from a visit that we have not yet read about.
type stray struct {
	mark int64
	at   time.Time
}

func (r *Registry) startVisit(ctx context.Context, e *entry, ours bool, now time.Time) {
	// The board says whether the canary can join, so a stale one will not do.
	if e.Lobby || e.visit.running || e.Live == nil || !e.visitDue(ours, now) || now.Sub(e.LiveAt) > 2*seenGrain {
		return
	}
	at := stamp(now, e.Canary.VisitAt)
	obstacle := obstacleOn(e.Live)
	if obstacle == nil && r.visiting >= maxVisiting {
		if e.Canary.Blocked() || e.Canary.Verdict != model.NoVerdict {
			return
		}
		obstacle = errBusy // So that a login can list it meanwhile.
	}
	if obstacle == nil && !r.visits.Allow(e.Addr, now) {
		return
	}
	// A server that has passed is not tried again unasked, so it stays asked until there is a way in.
	e.visit.asked = e.visit.asked && obstacle != nil && e.Canary.Verdict == model.VerdictPassed
	e.visit.contested = false
	if obstacle != nil {
		r.learn(e, model.Server{Canary: model.Canary{VisitAt: at, Obstacle: obstacle.Error(), ObstacleAt: at}})
		return
	}

	// The empty domain goes first, so that an unsafe server is never listed in between.
	empty := canary.Try{Name: canaryPrefix + rand.Text()}
	domain := canary.Try{Name: canaryPrefix + rand.Text(), Domain: r.cfg.Domain}
	r.learn(e, model.Server{Canary: model.Canary{VisitAt: at, EmptyMark: markOf(empty.Name), DomainMark: markOf(domain.Name)}})
	r.saveSoon()
	e.visit.running = true
	r.visiting++
	r.stats.Visits++
	addr := e.Addr
	r.spawn(addr, func() {
		err := errUnreachable
		defer func() { r.endVisit(ctx, e, at, err) }()
		visit, cancel := context.WithTimeoutCause(ctx, visitTimeout, canary.ErrSilent)
		defer cancel()
		if err = r.cfg.Network.Visit(visit, addr, empty, domain); err == nil {
			_ = retry.Sleep(ctx, nameWait)
		}
	})
}

// visitDue holds the rules for how rare visits are. Those that no regserv on
// this node has asked for are left to the node that keeps the server.
func (e *entry) visitDue(ours bool, now time.Time) bool {
	c := &e.Canary
	age := now.Sub(c.VisitAt)
	asked := e.visit.asked || ours && e.AddedAt.After(c.VisitAt)
	switch {
	case e.visit.contested:
		return true
	case c.Verdict == model.VerdictPassed:
		// Nothing is urgent here, so no game is disturbed. A server that has just restarted is empty.
		return (asked || ours && age > recheckPassed) && e.Live.Clients == 0 && obstacleOn(e.Live) == nil
	case asked:
		return true
	case !ours, now.Sub(e.RegisteredAt) < nameWait:
		return false // The node that took the regserv may be about to visit.
	case c.VisitAt.After(c.VerdictAt) && c.VisitAt.After(c.ObstacleAt):
		return age > nameLife // The node that made the last visit stopped before its end.
	case c.Blocked():
		return obstacleOn(e.Live) == nil && age >= min(recheckBlocked*(1<<min(e.visit.failures, 10)-1), recheckFailed)
	default:
		return age > recheckFailed
	}
}

// obstacleOn returns why a join would be refused. It is not tried then, since a
// server announces each refusal to its players.
func obstacleOn(board *model.Scoreboard) error {
	switch {
	case board.MasterMode == model.MasterPassword:
		return canary.ErrPassword
	case board.MasterMode == model.MasterPrivate:
		return canary.ErrPrivate
	case board.Clients >= board.MaxClients:
		return canary.ErrFull
	default:
		return nil
	}
}

// endVisit concludes the visit that started at the given time. A name that has
// come back, or still does, outranks what is concluded here.
func (r *Registry) endVisit(ctx context.Context, e *entry, at time.Time, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	e.visit.running = false
	r.visiting--
	if _, ours := errors.AsType[*net.OpError](err); ours {
		r.cfg.Logger.Warn("the canary has no socket", "error", err)
		err = errUnreachable
	}
	switch {
	case ctx.Err() != nil:
	case err != nil:
		e.visit.failures++
		r.learn(e, model.Server{Canary: model.Canary{Obstacle: err.Error(), ObstacleAt: at}})
	default:
		e.visit.failures = 0
		r.learn(e, model.Server{Canary: model.Canary{Verdict: model.VerdictNoAuth, VerdictAt: at}})
	}
}

// Heard is told each name that a link asks about and that is no account's, since it may be a canary's.
func (l *Link) Heard(name string, now time.Time) {
	if !strings.HasPrefix(name, canaryPrefix) {
		return
	}
	r, mark := l.registry, markOf(name)
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.recognise(l, mark, now) && len(r.strays[l]) < maxStrays {
		r.strays[l] = append(r.strays[l], stray{mark, now})
	}
}

// recognise draws the verdict from a name that came back on l, if it is from a visit that we know of.
func (r *Registry) recognise(l *Link, mark int64, now time.Time) bool {
	e := r.marks[mark]
	if e == nil || now.Sub(e.Canary.VisitAt) > nameLife {
		return false
	}
	verdict, tie := model.VerdictPassed, &l.proven
	if mark == e.Canary.EmptyMark {
		verdict, tie = model.VerdictUnsafe, &l.suspect
	}
	// Whoever runs the server knows the name, and can offer it as a player on any
	// other server, or in the lobby. That must not rub off on their links.
	if l.claimed == e.Addr || !l.claimed.IsValid() && l.ip == e.Addr.Addr() {
		*tie, l.heardAt = e.Addr, e.Canary.VisitAt
		if l.registered && (l.server == nil || !l.server.link.Confirmed) {
			r.queueClaim(l)
		}
	}
	r.learn(e, model.Server{Canary: model.Canary{Verdict: verdict, VerdictAt: e.Canary.VisitAt}})
	return true
}

// recogniseStrays tries the strays again, after other nodes' visits have been read.
func (r *Registry) recogniseStrays(now time.Time) {
	for l, strays := range r.strays {
		r.strays[l] = slices.DeleteFunc(strays, func(s stray) bool {
			return now.Sub(s.at) > nameLife || r.recognise(l, s.mark, now)
		})
		if len(r.strays[l]) == 0 {
			delete(r.strays, l)
		}
	}
}

func markOf(name string) int64 {
	sum := sha256.Sum256([]byte(name))
	return int64(binary.BigEndian.Uint64(sum[:]))
}
