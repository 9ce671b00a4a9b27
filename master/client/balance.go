package client

import (
	"context"
	"fmt"

	"github.com/sauerworld/sauerworld/master/record"
	"github.com/sauerworld/sauerworld/master/wire"
)

// Balance passes on a player's wish to hear the fairest teams. The asker is a [record.Player.Number]
// of soFar, which may be younger than [record.Start]. It returns once the request is queued, and
// the answer comes to [Config.OnTell].
func (c *Client) Balance(ctx context.Context, soFar *record.Record, asker uint16) error {
	if soFar.Final {
		return fmt.Errorf("%w: the match has ended", ErrInvalid)
	}
	l, err := c.linkFor(ctx, soFar)
	if err != nil {
		return err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.out = wire.AppendRecord(wire.AppendBalance(l.out, wire.BalanceRequest{Match: soFar.ID, Player: asker}), soFar)
	signal(l.queued)
	return nil
}
