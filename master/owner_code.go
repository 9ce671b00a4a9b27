package master

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/sauerworld/sauerworld/internal/retry"
	"github.com/sauerworld/sauerworld/internal/secret"
	"github.com/sauerworld/sauerworld/internal/store"
	"github.com/sauerworld/sauerworld/master/wire"
)

// ownerCodesEvery is how soon a code that is asked for on the portal reaches its server.
const ownerCodesEvery = time.Second

// sendOwnerCodes makes the codes with which operators claim the servers that are linked to this node, until ctx ends.
// Each is made here, so that the database only ever has its hash.
func (m *Master) sendOwnerCodes(ctx context.Context) {
	var sending sync.WaitGroup
	defer sending.Wait()
	outage := retry.Outage{Logger: m.cfg.Logger, Began: "cannot send servers their owners' codes", Ended: "sending owners' codes again"}
	retry.Every(ctx, ownerCodesEvery, outage, func(ctx context.Context) error {
		requests, err := m.cfg.Store.OwnerCodes(ctx, time.Now())
		for _, request := range requests {
			note := m.registry.NoteTaker(request.ServerID)
			if note == nil || request.CodeHash != "" {
				continue
			}
			code, err := m.makeOwnerCode(ctx, request)
			if err != nil {
				return err
			}
			if code != "" {
				sending.Go(func() {
					note(fmt.Sprintf("nothing is wrong. If you are %s, and want to claim server %d, enter this code on the portal: %s", request.Name, request.ServerID, code))
				})
			}
		}
		return err
	})
}

// makeOwnerCode returns a request's code, or "" if another node has made it.
func (m *Master) makeOwnerCode(ctx context.Context, request store.OwnerCode) (string, error) {
	code, filled := secret.NewCode(), false
	request.CodeHash = secret.Hash(code)
	err := m.cfg.Store.Write(ctx, func(tx *store.Tx) (err error) {
		filled, err = tx.FillOwnerCode(ctx, request)
		return err
	})
	if err != nil || !filled {
		return "", err
	}
	return code, nil
}

// note puts a line in the server's log. The reason of a failreg is the one text that every server logs,
// and the succreg that follows leaves it registered.
func (l *link) note(text string) { l.send(wire.AppendSuccReg(wire.AppendFailReg(nil, text))) }
