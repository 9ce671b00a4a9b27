package registry

import (
	"context"
	"encoding/binary"
	"slices"
	"time"

	"github.com/sauerworld/sauerworld/internal/retry"
	"github.com/sauerworld/sauerworld/internal/store"
)

// A master that has missed a few beats has its servers shared out among the others.
const (
	beatEvery = 10 * time.Second
	beatLife  = 35 * time.Second
)

// keepBeating tells the other masters that this one runs, and learns which of them do.
func (r *Registry) keepBeating(ctx context.Context) {
	first := true
	retry.Every(ctx, beatEvery, r.outage("share out servers"), func(ctx context.Context) error {
		var nodes []string
		err := r.write(ctx, func(ctx context.Context, tx *store.Tx) (err error) {
			now := time.Now()
			if nodes, err = tx.BeatMaster(ctx, r.cfg.Node, now, now.Add(-beatLife)); err == nil && first {
				err = tx.ForgetLinks(ctx, r.cfg.Node) // A link that has registered meanwhile does so again.
			}
			return err
		})
		if first = first && err != nil; err != nil {
			nodes = []string{r.cfg.Node} // What the others find out cannot reach us now.
		}
		r.mu.Lock()
		defer r.mu.Unlock()
		r.nodes, r.place, r.cutOff = len(nodes), slices.Index(nodes, r.cfg.Node), err != nil
		return err
	})
}

// keeps reports whether this node polls e: the one with its link does, and the other servers
// are shared out in a way on which all nodes agree.
func (r *Registry) keeps(e *entry) bool {
	switch s := e.holder; {
	case r.nodes == 1, s != nil && len(s.links) > 0: // A report needs what the polls before it saw.
		return true
	case s != nil && r.linked(s):
		return false
	}
	const mix = 0x9e3779b97f4a7c15 // Game ports tend to be all odd, or ten apart.
	ip := e.Addr.Addr().As16()
	hash := (binary.BigEndian.Uint64(ip[8:])<<16 | uint64(e.Addr.Port())) * mix >> 32
	return int(hash%uint64(r.nodes)) == r.place
}
