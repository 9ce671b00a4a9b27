package master

import (
	"context"
	"slices"
	"time"

	"github.com/sauerworld/sauerworld/internal/limit"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/master/internal/registry"
	"github.com/sauerworld/sauerworld/master/record"
	"github.com/sauerworld/sauerworld/master/wire"
)

// soFarJob returns the work that a record so far calls for, or nil. Only the reading goroutine calls it.
func (l *link) soFarJob(rec *record.Record, key model.ServerKey, arrived time.Time) func(context.Context) {
	// One that comes with a request may be from before the start, and the server does not follow it up.
	if request := l.balanceRequest; request.Match == rec.ID {
		l.balanceRequest = wire.BalanceRequest{}
		return func(ctx context.Context) { l.tellBalance(ctx, rec, request.Player, key, arrived) }
	}
	opening := l.claimOpening(rec)
	numbered := slices.ContainsFunc(rec.Players, func(p record.Player) bool { return p.Client != record.NoClient })
	if !opening && !numbered {
		return nil
	}
	return func(ctx context.Context) {
		if opening {
			l.tellOpening(ctx, rec, key, arrived)
		}
		if numbered {
			// After a failure the scoreboard has no accounts, which is better than those of people who have left.
			lineup, _ := l.lineup(ctx, l.master.limits.lineups, rec, key, arrived)
			l.server.SetLineup(lineup, arrived)
		}
	}
}

// lineup returns who is there according to a record so far, or else nil and the reason in words.
func (l *link) lineup(
	ctx context.Context, rate *limit.Limiter[registry.Sender], rec *record.Record, key model.ServerKey, arrived time.Time,
) (lineup *model.Lineup, failure string) {
	server, _, err := l.checkRecord(ctx, rate, rec, key, arrived)
	if err == nil {
		lineup, err = l.master.cfg.Matches.Lineup(ctx, server.ID, rec)
	}
	if err != nil {
		return nil, l.master.reason(err)
	}
	return lineup, ""
}
