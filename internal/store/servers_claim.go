package store

import (
	"context"
	"net/netip"
	"slices"
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
)

// ClaimServers finds or creates the server that each claim speaks for, notes its link, and gives
// it the address if [model.ServerClaim.Displaces] allows. It returns each claim's server, and all
// that changed. An id of 0 means that the answer has to wait for the canary.
func (tx *Tx) ClaimServers(ctx context.Context, claims ...model.ServerClaim) (ids []int64, changes []ServerChange, err error) {
	for batch := range slices.Chunk(claims, serversAtOnce) {
		addresses, keys := make([]netip.AddrPort, len(batch)), make([]model.ServerKey, len(batch))
		for i, c := range batch {
			addresses[i], keys[i] = c.Addr, c.Key
		}
		set, err := tx.loadServers(ctx, addresses, keys)
		if err != nil {
			return nil, nil, err
		}
		for _, c := range batch {
			id, err := set.claim(ctx, c)
			if err != nil {
				return nil, nil, err
			}
			ids = append(ids, id)
		}
		saved, err := set.save(ctx)
		if err != nil {
			return nil, nil, err
		}
		changes = append(changes, saved...)
	}
	return ids, changes, nil
}

func (set *serverSet) claim(ctx context.Context, c model.ServerClaim) (id int64, err error) {
	if err := set.retireLapsed(ctx, c.At); err != nil {
		return 0, err
	}
	s, err := set.identify(ctx, c)
	if s == nil || err != nil {
		return 0, err
	}
	if err := set.tx.followTrust(ctx, s, c); err != nil {
		return 0, err
	}
	if s.Addr != c.Addr {
		s.leave(model.Displaced)
		s.Addr, s.Link, s.row.Predecessor = c.Addr, model.ServerLink{}, 0
	}
	if holder := set.holder(c.Addr); holder == nil {
		s.arrive(nil)
		s.SeenAt, s.LostAt = c.At, time.Time{}
	} else if holder != s && c.Displaces(s.Server, holder.Server) {
		s.arrive(holder)
	}

	if s.Name == "" || s.Key != "" && s.Tenure == model.AtAddress {
		s.Name = c.Name
	}
	if s.Tenure != model.AtAddress {
		s.SeenAt, s.LostAt = c.At, c.At
	}
	// A neighbour can speak for a server without a key too, and must not pass for its confirmed link.
	if confirmed := c.Proof == model.ProofConfirmed; confirmed || !s.Link.Confirmed || s.Key != "" && s.Link.Node != c.Node {
		s.Link = model.ServerLink{Node: c.Node, Confirmed: confirmed && c.Node != ""}
	}
	s.Link.At, s.touched = c.At, true
	return s.ID, nil
}

// identify returns the server that a claim speaks for, or nil if that is for the canary to say.
func (set *serverSet) identify(ctx context.Context, c model.ServerClaim) (*editedServer, error) {
	keyless := set.keyless(c.Addr)
	if c.Key == "" {
		if keyless != nil {
			return keyless, nil
		}
		return set.create(ctx, c.Addr, "")
	}
	known := set.find(func(s *editedServer) bool { return s.Key == c.Key })

	// A new key at the address of a server without one may be that server's first, or a neighbour's.
	mayBeFirstKey := keyless != nil && (keyless.Ranked || keyless.Tenure == model.AtAddress) &&
		(known == nil || known.row.Predecessor == keyless.ID && !known.Ranked)
	switch {
	case mayBeFirstKey && (c.Trusted || c.Proof == model.ProofConfirmed):
		if known != nil {
			// It has stood in until now, and keeps the matches that it has.
			if known.Tenure == model.AtAddress {
				keyless.arrive(known)
			}
			known.Key, known.Link, known.row.Predecessor = "", model.ServerLink{}, 0
			known.leave(model.Retired)
		}
		keyless.Key, keyless.Link = c.Key, model.ServerLink{At: keyless.Link.At}
		return keyless, nil
	case known != nil:
		return known, nil
	case mayBeFirstKey && c.Proof == model.ProofPending:
		if set.holder(c.Addr) == nil {
			keyless.arrive(nil) // The canary visits only an address that has a server.
		}
		return nil, nil
	}
	s, err := set.create(ctx, c.Addr, c.Key)
	if mayBeFirstKey && keyless.Ranked {
		s.row.Predecessor = keyless.ID
	}
	return s, err
}

// UnlinkServers notes that the named master no longer has a link to these servers.
func (tx *Tx) UnlinkServers(ctx context.Context, node string, ids []int64, now time.Time) error {
	return failed(tx.db(ctx).Exec(unlinkServers+", link_at = ? WHERE link_node = ? AND id"+in(ids), tx.revision, toMillis(now), node).Error)
}

const unlinkServers = "UPDATE servers SET link_node = '', link_confirmed = 0, revision = ?"

// RetireServers ends the rank of each server that has [model.Server.Lapsed], and returns them.
func (tx *Tx) RetireServers(ctx context.Context, now time.Time) ([]ServerChange, error) {
	set := &serverSet{tx: tx}
	err := set.load(ctx, "key_hash = '' AND ranked = 1 AND tenure <> ? AND seen_at <= ?", model.Retired, toMillis(now.Add(-model.RetireAfter)))
	if err == nil {
		err = set.retireLapsed(ctx, now)
	}
	if err != nil {
		return nil, err
	}
	return set.save(ctx)
}

func (set *serverSet) retireLapsed(ctx context.Context, now time.Time) error {
	for _, s := range set.servers {
		if !s.Lapsed(now) {
			continue
		}
		s.leave(model.Retired)
		if err := set.tx.setRankAfterMatches(ctx, s, false, s.SeenAt.Add(model.RetireAfter)); err != nil {
			return err
		}
	}
	return nil
}
