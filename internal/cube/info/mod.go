package info

import (
	"context"
	"net/netip"

	"github.com/sauerworld/sauerworld/internal/cube"
	"github.com/sauerworld/sauerworld/internal/model"
)

// modNumbers are what mods append to their uptime. waiter shares p1xbraten's.
var modNumbers = map[int]model.Mod{-4: model.ModSpaghettimod, -6: model.ModRemod, -8: model.ModZeromod, -9: model.ModP1xbraten}

// Mod asks which program the server with that game port runs. It returns ErrSilent as [Client.Ping] does.
func (c *Client) Mod(ctx context.Context, game netip.AddrPort) (model.Mod, error) {
	const askName, doNotAsk = 1, 0
	mod, err := c.uptime(ctx, game, askName)
	if mod != model.ModP1xbraten {
		return mod, err
	}
	// Of the two, only waiter gives its number whatever follows the request.
	switch unasked, err := c.uptime(ctx, game, doNotAsk); {
	case err != nil:
		return model.ModUnknown, err
	case unasked == model.ModP1xbraten:
		return model.ModWaiter, nil
	}
	return model.ModP1xbraten, nil
}

func (c *Client) uptime(ctx context.Context, game netip.AddrPort, wish int) (mod model.Mod, err error) {
	err = c.ask(ctx, game, []int{extended, extUptime, wish}, func(reply []byte) (ok bool) {
		mod, ok = parseMod(reply)
		return ok
	})
	return mod, err
}

func parseMod(reply []byte) (model.Mod, bool) {
	r := cube.NewReader(reply)
	ack, version, _ := r.Int(), r.Int(), r.Int()
	switch {
	case r.Err() != nil || ack != extAck || version < extVersion:
		return model.ModUnknown, false
	case r.Len() == 0:
		return model.ModStock, true
	}
	if mod, known := modNumbers[r.Int()]; known {
		return mod, true
	}
	return model.ModOther, true
}
