package master

import (
	"context"
	"time"

	"github.com/sauerworld/sauerworld/master/record"
	"github.com/sauerworld/sauerworld/master/wire"
)

// signInNewsFor is how long after a sign-in on the portal its player hears of it on game servers.
const signInNewsFor = 3 * 24 * time.Hour

// toldSignIn is a sign-in that one server has been asked to tell of. Each server is asked once,
// since the one that relayed a login to get the sign-in will not pass the news on.
type toldSignIn struct{ signIn, server int64 }

// tellSignIns tells each player of a match that is beginning of their account's latest sign-in, if that is recent.
func (l *link) tellSignIns(ctx context.Context, rec *record.Record, serverID int64, now time.Time) {
	var accounts []int64
	for _, p := range rec.Players {
		accounts = append(accounts, p.Account)
	}
	recent, err := l.master.cfg.Store.EverydaySignInsSince(ctx, accounts, now.Add(-signInNewsFor))
	if err != nil {
		return // The next match tries again.
	}
	var out []byte
	seen := map[int64]bool{}
	for _, s := range recent {
		if seen[s.AccountID] {
			continue
		}
		if seen[s.AccountID] = true; !l.master.toldSignIns.Allow(toldSignIn{s.ID, serverID}, now) {
			continue
		}
		for _, p := range rec.Players {
			if p.Account == s.AccountID {
				text := s.Public().News() + "; if that was not you, sign in there and sign out everywhere"
				out = wire.AppendTell(out, wire.Message{Match: rec.ID, Player: int(p.Number), Text: text})
			}
		}
	}
	if len(out) > 0 {
		l.send(out)
	}
}
