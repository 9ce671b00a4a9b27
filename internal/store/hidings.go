package store

import (
	"context"

	"github.com/sauerworld/sauerworld/internal/model"
)

// Hide stores a hiding, and reports whether it is new.
func (tx *Tx) Hide(ctx context.Context, h model.Hiding) (bool, error) {
	result := tx.db(ctx).Exec(tx.dialect.insertOnce()+"hidings (kind, subject_id, name, revision) VALUES (?, ?, ?, ?)", string(h.Kind), h.ID, h.Name, tx.revision)
	return result.RowsAffected > 0, failed(result.Error)
}

// Unhide ends the hidings of an entry, an account or a match, and returns them, newest first.
func (tx *Tx) Unhide(ctx context.Context, kind model.HidingKind, id int64) ([]model.Hiding, error) {
	ended, err := tx.hidings(ctx, "kind = ? AND subject_id = ?", string(kind), id)
	if err != nil {
		return nil, err
	}
	return ended, tx.exec(ctx, "DELETE FROM hidings WHERE kind = ? AND subject_id = ?", string(kind), id)
}

// Hidings returns all that is hidden of some kinds, newest first.
func (q Queries) Hidings(ctx context.Context, kinds ...model.HidingKind) ([]model.Hiding, error) {
	return q.hidings(ctx, "kind IN ?", kinds)
}

// HidingsVersion differs whenever the hidden names and matches do.
type HidingsVersion struct{ Count, Revision int64 }

// HidingsVersion returns the version of the hidden names and matches.
func (q Queries) HidingsVersion(ctx context.Context) (v HidingsVersion, err error) {
	return v, q.each(ctx, "SELECT COUNT(*), COALESCE(MAX(revision), 0) FROM hidings WHERE kind IN ('match', 'name')",
		[]any{&v.Count, &v.Revision}, func() error { return nil })
}

// NameIsHidden reports whether the staff have hidden that name, ignoring case.
func (q Queries) NameIsHidden(ctx context.Context, name model.Name) (bool, error) {
	hidden, err := q.Hidings(ctx, model.HiddenName)
	for _, h := range hidden {
		if model.FoldName(h.Name) == name.Key {
			return true, nil
		}
	}
	return false, err
}

func (q Queries) hidings(ctx context.Context, where string, args ...any) (hidings []model.Hiding, err error) {
	err = q.db(ctx).Table("hidings").Select("kind, subject_id AS id, name").Where(where, args...).Order("revision DESC").Scan(&hidings).Error
	return hidings, failed(err)
}

// hideIn takes out of log entries all that the staff have hidden.
func (q Queries) hideIn(ctx context.Context, entries []model.LogEntry) error {
	var ids, serverIDs []int64
	for _, e := range entries {
		ids, serverIDs = append(ids, e.ID), append(serverIDs, e.ServerID)
	}
	var (
		h             model.Hiding
		names         model.HiddenNames
		hidden        = map[int64]bool{}
		bannedServers = map[int64]bool{}
	)
	query := "SELECT kind, subject_id, name FROM hidings WHERE kind = 'name'" +
		" UNION ALL SELECT kind, subject_id, name FROM hidings WHERE kind = 'entry' AND subject_id" + in(ids) +
		" UNION ALL SELECT '', id, '' FROM servers WHERE banned = 1 AND id" + in(serverIDs)
	err := q.each(ctx, query, []any{&h.Kind, &h.ID, &h.Name}, func() error {
		switch h.Kind {
		case model.HiddenName:
			names = names.With(h.Name)
		case model.HiddenEntry:
			hidden[h.ID] = true
		default:
			bannedServers[h.ID] = true
		}
		return nil
	})
	for i, e := range entries {
		switch {
		case hidden[e.ID]:
			entries[i] = e.Hidden()
		case bannedServers[e.ServerID] && e.Actor == model.ActorMaster:
			entries[i].Params = nil // The master's only parameter is the server's name.
		default:
			entries[i] = e.Masked(names)
		}
	}
	return err
}
