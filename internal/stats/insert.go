package stats

import (
	"context"
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/store"
)

const (
	// repeatWindow is how long the same scores mean the same game. A record's id does so for good.
	repeatWindow = 5 * time.Minute
	// reportWindow is how long after its report a game may still be noticed on the info port.
	reportWindow = time.Minute
)

// insert stores those of matches that are not repeats, and returns them. All get their ID.
func insert(ctx context.Context, tx *store.Tx, matches []*model.Match) ([]*model.Match, error) {
	digests := make([]int64, len(matches))
	for i, m := range matches {
		digests[i] = m.Digest
	}
	latest, err := tx.LatestByDigest(ctx, digests)
	if err != nil {
		return nil, err
	}

	var fresh []*model.Match
	originals := make(map[*model.Match]*model.Match)
	for _, m := range matches {
		original, err := originalOf(ctx, tx, m, latest[m.Digest])
		if err != nil {
			return nil, err
		}
		if original == nil && m.Evidence == model.BoardOnly {
			if original, err = reportOf(ctx, tx, m, fresh); err != nil {
				return nil, err
			}
		}
		if original != nil {
			originals[m] = original
		} else {
			latest[m.Digest], fresh = append(latest[m.Digest], m), append(fresh, m)
		}
	}

	if err := setClans(ctx, tx.Queries, fresh); err != nil {
		return nil, err
	}
	if err := tx.InsertMatches(ctx, fresh); err != nil {
		return nil, err
	}
	for repeat, original := range originals {
		repeat.ID = original.ID
	}
	return fresh, nil
}

// originalOf returns the match that m repeats, among those with its digest, or nil.
//
// A record's id holds only for its own server, so that no other can take it first. But a server whose key
// or history an admin has passed on retires, and may send the record again under its other number.
func originalOf(ctx context.Context, tx *store.Tx, m *model.Match, alike []*model.Match) (original *model.Match, err error) {
	for _, other := range alike {
		same := other.ServerID == m.ServerID
		switch {
		case m.Record == nil:
			same = m.EndedAt.Sub(other.EndedAt).Abs() <= repeatWindow
		case !same:
			if same, err = tx.AnyRetired(ctx, other.ServerID, m.ServerID); err != nil {
				return nil, err
			}
		}
		if same {
			original = other
		}
	}
	return original, nil
}

// reportOf returns the reported match of a game that was seen on the info port, or nil.
func reportOf(ctx context.Context, tx *store.Tx, seen *model.Match, pending []*model.Match) (*model.Match, error) {
	stored, err := tx.LatestOfServer(ctx, seen.ServerID)
	if err != nil {
		return nil, err
	}
	for _, m := range append(stored, pending...) {
		if m.ServerID == seen.ServerID && m.Evidence != model.BoardOnly && m.Mode == seen.Mode && m.Map == seen.Map &&
			seen.EndedAt.Sub(m.EndedAt).Abs() <= reportWindow {
			return m, nil
		}
	}
	return nil, nil
}

// setClans gives each account the clan that it is in now.
func setClans(ctx context.Context, q store.Queries, matches []*model.Match) error {
	var accounts []int64
	for _, m := range matches {
		for i := range m.Players {
			accounts = append(accounts, m.Players[i].AccountID)
		}
	}
	clanOf, err := q.ClansOf(ctx, accounts)
	if err != nil {
		return err
	}
	for _, m := range matches {
		for i := range m.Players {
			m.Players[i].ClanID = clanOf[m.Players[i].AccountID]
		}
	}
	return nil
}
