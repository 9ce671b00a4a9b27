package master

import (
	"time"

	"github.com/sauerworld/sauerworld/auth"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/master/wire"
)

// A keyTest is a challenge to a server's key, which waits on its link for one answer.
type keyTest struct {
	key     model.ServerKey
	secret  auth.Challenge
	expires time.Time
}

func (l *link) reqKey(b *batch, rest string) {
	l.keyTest = nil
	key, err := auth.ParsePublicKey(wire.FirstWord(rest))
	switch {
	case err != nil:
		b.out = wire.AppendFailKey(b.out, "that is not a public key as genprivkey makes them")
	case !l.master.limits.logins.Allow(l.peer, b.now):
		l.master.counters.refusals.Add(1)
		b.out = wire.AppendFailKey(b.out, "too many logins from this address: try again in a minute")
	default:
		l.keyTest = &keyTest{key: model.NewServerKey(key.Reveal()), secret: auth.NewChallenge(key), expires: b.now.Add(challengeLife)}
		b.out = wire.AppendChalKey(b.out, l.keyTest.secret.Text())
	}
}

func (l *link) confKey(b *batch, rest string) {
	test := l.keyTest
	l.keyTest = nil
	var err error
	switch {
	case test == nil || b.now.After(test.expires):
		err = model.Errorf(model.Forbidden, "no challenge is waiting: send reqkey, and answer within %.0f seconds", challengeLife.Seconds())
	case !test.secret.Verify(wire.FirstWord(rest)):
		err = model.Errorf(model.Forbidden, "the answer does not fit the key")
	default:
		err = l.server.UseKey(test.key, func() { _ = l.conn.Close() })
	}
	if err != nil {
		b.out = wire.AppendFailKey(b.out, l.master.reason(err))
		return
	}
	l.key, b.out = test.key, wire.AppendSuccKey(b.out)
}
