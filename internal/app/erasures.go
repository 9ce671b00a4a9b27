package app

import (
	"context"
	"time"

	"github.com/sauerworld/sauerworld/internal/retry"
)

const (
	erasuresEvery = time.Second
	// erasuresWait lets every node hear of an erasure, and write what it had queued, before the log is gone through.
	erasuresWait = 2 * time.Second
)

// finishErasures takes erased accounts' names out of what is stored, until ctx ends. Pages leave them out meanwhile.
func (n *node) finishErasures(ctx context.Context) error {
	outage := retry.Outage{Logger: n.log, Began: "cannot finish erasing accounts; pages leave them out meanwhile", Ended: "erasing accounts again"}
	retry.Every(ctx, erasuresEvery, outage, func(ctx context.Context) error {
		if len(n.accounts.Erasing()) == 0 {
			return nil
		}
		return n.store.FinishErasures(ctx, time.Now().Add(-erasuresWait))
	})
	return nil
}
