package store

import (
	"cmp"
	"context"
	"net/netip"
	"slices"
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
)

// UpdateServers adds facts about addresses to the servers that are there, as [model.Server.Merge]
// does. It returns a change for each of facts, which is zero if no server is at that address.
// Each address may come once.
func (tx *Tx) UpdateServers(ctx context.Context, facts ...model.Server) ([]ServerChange, error) {
	return tx.mergeInto(ctx, facts, func(set *serverSet, f model.Server) (*editedServer, error) {
		return set.holder(f.Addr), nil
	})
}

// MergeServers is [Tx.UpdateServers] for facts that vouch for a server at their address: where
// there is none, it creates one without a key. If Ranked is set, that one is ranked from the beginning.
func (tx *Tx) MergeServers(ctx context.Context, facts ...model.Server) ([]ServerChange, error) {
	return tx.mergeInto(ctx, facts, func(set *serverSet, f model.Server) (s *editedServer, err error) {
		if err := set.retireLapsed(ctx, cmp.Or(f.AddedAt, f.SeenAt)); err != nil {
			return nil, err
		}
		// A server with a key always has a link while it runs, so without one it is not what answers there.
		holder := set.holder(f.Addr)
		if holder != nil && (holder.Key == "" || !f.Lobby && (holder.Link.Up() || holder.Online())) {
			return holder, nil
		}
		if s = set.keyless(f.Addr); s == nil {
			if s, err = set.create(ctx, f.Addr, ""); err == nil && f.Ranked && !f.Lobby {
				err = tx.setRank(ctx, s, true, time.Time{})
			}
		}
		s.arrive(holder)
		return s, err
	})
}

func (tx *Tx) mergeInto(
	ctx context.Context, facts []model.Server, choose func(*serverSet, model.Server) (*editedServer, error),
) ([]ServerChange, error) {
	changes := make([]ServerChange, 0, len(facts))
	for batch := range slices.Chunk(facts, serversAtOnce) {
		addresses := make([]netip.AddrPort, len(batch))
		for i := range batch {
			addresses[i] = batch[i].Addr
		}
		set, err := tx.loadServers(ctx, addresses, nil)
		if err != nil {
			return nil, err
		}
		chosen := make([]*editedServer, len(batch))
		for i, f := range batch {
			if chosen[i], err = choose(set, f); err != nil {
				return nil, err
			} else if chosen[i] != nil {
				chosen[i].merge(f)
			}
		}
		if _, err := set.save(ctx); err != nil {
			return nil, err
		}
		for _, s := range chosen {
			changes = append(changes, cmp.Or(s, new(editedServer)).change())
		}
	}
	return changes, nil
}

func (s *editedServer) merge(facts model.Server) {
	if facts.ID != 0 && facts.ID != s.ID {
		facts.ReportAt = time.Time{} // It is that of the server which was here before.
	}
	name := s.Name
	s.Merge(facts)
	if s.Key != "" {
		s.Name = name // Only its own link renames it, and not a stranger who has taken its port.
	}
	s.Name, s.touched = cmp.Or(s.Name, facts.Name), true
}

// AddServer asks the masters to check the server at addr, which may be known already.
func (tx *Tx) AddServer(ctx context.Context, addr netip.AddrPort, now time.Time) (model.Server, error) {
	changes, err := tx.MergeServers(ctx, model.Server{Addr: addr, AddedAt: now})
	if err != nil {
		return model.Server{}, err
	}
	return changes[0].After, nil
}

// LobbyBeat is how often a running lobby calls [Tx.RecordLobby].
const LobbyBeat = time.Minute

// RecordLobby lists the lobby at addr, where 127.0.0.1 stands for the master's own host.
// Repeating it keeps the lobby listed even if the masters cannot reach its info port.
func (tx *Tx) RecordLobby(ctx context.Context, addr netip.AddrPort, name string, now time.Time) error {
	_, err := tx.MergeServers(ctx, model.Server{Addr: addr, Name: name, Lobby: true, SeenAt: now})
	return err
}
