package master

import (
	"slices"
	"time"

	"github.com/sauerworld/sauerworld/auth"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/master/wire"
)

// A login is an account, and the key with which it answers.
type login struct {
	account int64
	key     model.KeyID
}

// A challenge waits on its link for one answer.
type challenge struct {
	secret  auth.Challenge
	login   login
	expires time.Time
}

func (l *link) reqAuth(b *batch, rest string) {
	for pair, err := range wire.Pairs(rest) {
		if err != nil {
			continue // Without an id there is no way to refuse it.
		}
		l.logins.forget(pair.ID)
		l.ask(b, pair.ID, l.challengeFor(pair.Value, b.now))
		b.now = b.now.Add(time.Nanosecond) // So that no two are equally old.
	}
}

// challengeFor returns a challenge for the account of that name, or the zero one if it may have none.
func (l *link) challengeFor(name string, now time.Time) challenge {
	m := l.master
	entry, known := m.cfg.Accounts.Lookup(name)
	if !known {
		l.server.Heard(name, now)
	} else if !m.limits.logins.Allow(l.peer, now) {
		m.counters.refusals.Add(1)
	} else if key, ok := entry.Key(); ok {
		return challenge{secret: auth.NewChallenge(key), login: login{entry.ID, entry.KeyID()}, expires: now.Add(challengeLife)}
	}
	return challenge{}
}

// ask answers a request with c, or refuses it if that is zero.
func (l *link) ask(b *batch, id uint32, c challenge) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.asked = true
	delete(l.challenges, id)
	if c.login == (login{}) {
		b.out = l.failAuth(b.out, id)
		return
	}
	if len(l.challenges) >= maxChallenges {
		oldest := l.oldestChallenge()
		delete(l.challenges, oldest)
		l.master.counters.refusals.Add(1)
		b.out = l.failAuth(b.out, oldest)
	}
	l.keep(id, c)
	b.out = wire.AppendChalAuth(b.out, id, c.secret.Text())
}

// keep holds c until its answer or its expiry. The caller holds mu.
func (l *link) keep(id uint32, c challenge) {
	if l.challenges == nil {
		l.challenges = make(map[uint32]challenge)
	}
	l.challenges[id] = c
	if l.expiry == nil {
		l.expiry = time.AfterFunc(time.Until(c.expires), l.expire)
	}
}

// oldestChallenge returns the id of the first to expire. The caller holds mu.
func (l *link) oldestChallenge() (oldest uint32) {
	var first time.Time
	for id, c := range l.challenges {
		if first.IsZero() || c.expires.Before(first) {
			oldest, first = id, c.expires
		}
	}
	return oldest
}

// expire fails the challenges that have gone unanswered, and waits for the next to do so.
func (l *link) expire() {
	defer l.master.survive(l.conn)
	if out := l.takeExpired(time.Now()); len(out) > 0 {
		l.send(out)
	}
}

func (l *link) takeExpired(now time.Time) (out []byte) {
	l.mu.Lock()
	defer l.mu.Unlock()
	var expired []uint32
	for id, c := range l.challenges {
		if !c.expires.After(now) {
			expired = append(expired, id)
		}
	}
	slices.Sort(expired)
	for _, id := range expired {
		delete(l.challenges, id)
		out = l.failAuth(out, id)
	}
	if len(l.challenges) == 0 {
		l.releaseChallenges()
	} else {
		l.expiry.Reset(l.challenges[l.oldestChallenge()].expires.Sub(now))
	}
	return out
}

// releaseChallenges lets go of the table and its timer. The caller holds mu.
func (l *link) releaseChallenges() {
	if l.expiry != nil {
		l.expiry.Stop()
	}
	l.challenges, l.expiry = nil, nil
}

func (l *link) confAuth(b *batch, rest string) {
	safe, confirmed := !l.server.Unsafe(), false
	for pair, err := range wire.Pairs(rest) {
		if err != nil {
			continue
		}
		c := l.takeChallenge(pair.ID)
		// The account may have been banned, or its key reset, since the challenge.
		entry, _ := l.master.cfg.Accounts.ByID(c.login.account)
		if !safe || entry.Banned || !entry.HasKey(c.login.key) || !l.master.verifier.Verify(&c.secret, pair.Value) {
			b.out = l.failAuth(b.out, pair.ID)
			continue
		}
		confirmed = true
		l.logins.remember(pair.ID, c.login)
		l.master.counters.logins.Add(1)
		if l.key != "" {
			b.out = wire.AppendTicket(b.out, pair.ID, l.master.tickets.sign(ticket{c.login, b.now}, l.key))
		}
		b.out = wire.AppendSuccAuth(b.out, pair.ID)
	}
	if confirmed {
		l.server.LoggedIn(b.now)
	}
}

// takeChallenge returns the challenge with that id, once, or else one that no answer passes.
func (l *link) takeChallenge(id uint32) challenge {
	l.mu.Lock()
	defer l.mu.Unlock()
	c := l.challenges[id]
	delete(l.challenges, id)
	return c
}

func (l *link) failAuth(out []byte, id uint32) []byte {
	l.master.counters.failedLogins.Add(1)
	return wire.AppendFailAuth(out, id)
}
