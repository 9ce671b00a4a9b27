package app

import (
	"context"
	"time"

	"github.com/sauerworld/sauerworld/internal/publiclog"
	"github.com/sauerworld/sauerworld/internal/retry"
)

// pairEvery is how soon a wider window or a free server makes a pair. Asking makes one at once.
const pairEvery = 2 * time.Second

// pairDuels looks after players' wishes for a duel until ctx ends, and then returns nil.
func (n *node) pairDuels(ctx context.Context) error {
	outage := retry.Outage{Logger: n.log, Began: "cannot pair players who want a duel", Ended: "pairing players again"}
	retry.Every(ctx, pairEvery, outage, n.newOps(publiclog.NewWriter(n.store, n.log)).Duels(n.league).Pair)
	return nil
}
