package store

import (
	"context"
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
)

// PassServerKey gives a server the key, name and address of another, which retires with the matches that it has.
// The first server's own key is then unknown. Both must exist.
func (tx *Tx) PassServerKey(ctx context.Context, keptID, otherID int64, now time.Time) error {
	return tx.editPair(ctx, keptID, otherID, func(kept, other *editedServer) error {
		kept.takePlaceOf(other)
		if !other.Ranked {
			return nil
		}
		return tx.setRankAfterMatches(ctx, other, false, now)
	})
}

// JoinServers gives a server all matches of another, which retires. They then count as the first one's
// ranks say. If the other is the one that runs now, the first also takes its key, name and address. Both must exist.
func (tx *Tx) JoinServers(ctx context.Context, keptID, otherID int64) error {
	return tx.editPair(ctx, keptID, otherID, func(kept, other *editedServer) error {
		if other.Tenure != model.Retired && (other.Online() || !kept.Online() && other.SeenAt.After(kept.SeenAt)) {
			kept.takePlaceOf(other)
		}
		other.retire()
		moved := tx.db(ctx).Exec("UPDATE matches SET server_id = ? WHERE server_id = ?", keptID, otherID)
		if moved.Error != nil {
			return failed(moved.Error)
		}
		if err := tx.setRank(ctx, other, false, time.Time{}); err != nil || moved.RowsAffected == 0 {
			return err
		}
		return tx.RequestRebuild(ctx)
	})
}

func (tx *Tx) editPair(ctx context.Context, keptID, otherID int64, edit func(kept, other *editedServer) error) error {
	set := &serverSet{tx: tx}
	for _, id := range []int64{keptID, otherID} {
		if err := set.load(ctx, "id = ?", id); err != nil {
			return err
		}
	}
	if len(set.servers) != 2 {
		return model.Errorf(model.NotFound, "servers %d and %d are not two servers", keptID, otherID)
	}
	if err := edit(set.servers[0], set.servers[1]); err != nil {
		return err
	}
	_, err := set.save(ctx)
	return err
}

// takePlaceOf leaves s without a link. The master that has the other's link then finds that it speaks for s.
func (s *editedServer) takePlaceOf(other *editedServer) {
	s.leave(model.Displaced)
	s.Key, s.Name, s.Addr, s.RegisteredAt = other.Key, other.Name, other.Addr, other.RegisteredAt
	s.Link, s.row.Predecessor = model.ServerLink{At: other.Link.At}, 0
	if other.Tenure == model.AtAddress {
		s.arrive(other)
	}
	other.retire()
}

func (s *editedServer) retire() {
	s.Key, s.Link, s.row.Predecessor = "", model.ServerLink{}, 0
	s.leave(model.Retired)
}
