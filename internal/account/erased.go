package account

import (
	"context"
	"maps"
	"slices"

	"github.com/sauerworld/sauerworld/internal/model"
)

// Erased returns what is left of an erased account: its id, and for [Entry.HadKey] when its keys ended.
// A match that was under way still counts for it, so that erasing is no way to deny an opponent the win.
func (d *Directory) Erased(id int64) (Entry, bool) {
	e, ok := d.current.Load().erased[id]
	return e, ok
}

// Erasing returns the erasures whose words may still be stored. Whoever shows stored texts takes them out.
// The caller must not change the list.
func (d *Directory) Erasing() []model.Erasure { return d.current.Load().erasing }

func erasedIDs(erasures []model.Erasure) []int64 {
	ids := make([]int64, len(erasures))
	for i, e := range erasures {
		ids[i] = e.AccountID
	}
	return ids
}

// noteErasures adds new and finished erasures to a snapshot that is not published yet.
func (d *Directory) noteErasures(ctx context.Context, s *snapshot, erasures []model.Erasure) error {
	if len(erasures) == 0 {
		return nil
	}
	ids := erasedIDs(erasures)
	ended, err := d.store.EndedKeys(ctx, ids)
	if err != nil {
		return err
	}
	erased := make(map[int64]Entry, len(s.erased)+len(erasures))
	maps.Copy(erased, s.erased)
	s.erased = erased
	s.erasing = slices.DeleteFunc(slices.Clone(s.erasing), func(e model.Erasure) bool { return slices.Contains(ids, e.AccountID) })
	for _, e := range erasures {
		if s.erased[e.AccountID] = (Entry{ID: e.AccountID, keys: &keys{ended: ended[e.AccountID]}}); e.Pending() {
			s.erasing = append(s.erasing, e)
		}
	}
	return nil
}
