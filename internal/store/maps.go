package store

import (
	"context"
	"slices"

	"github.com/sauerworld/sauerworld/internal/model"
)

// Map is a map that some match was played on.
type Map struct {
	ID   int64
	Name string
}

// MapsAfter returns the maps with a higher id than after, by rising id.
func (q Queries) MapsAfter(ctx context.Context, after int64) ([]Map, error) {
	var maps []Map
	err := q.db(ctx).Where("id > ?", after).Order("id").Find(&maps).Error
	return maps, failed(err)
}

// numberMaps sets each match's MapID, and stores the maps that are new.
func (tx *Tx) numberMaps(ctx context.Context, matches []*model.Match) error {
	names := make([]string, len(matches))
	for i, m := range matches {
		names[i] = m.Map
	}
	slices.Sort(names)
	var known []Map
	if err := tx.db(ctx).Where("name IN ?", slices.Compact(names)).Find(&known).Error; err != nil {
		return failed(err)
	}
	ids := make(map[string]int64, len(known))
	for _, row := range known {
		ids[row.Name] = row.ID
	}
	for _, m := range matches {
		if ids[m.Map] == 0 {
			id, err := tx.newIDs(ctx, "maps", 1)
			if err != nil {
				return err
			}
			if err := tx.db(ctx).Exec("INSERT INTO maps (id, name) VALUES (?, ?)", id, m.Map).Error; err != nil {
				return failed(err)
			}
			ids[m.Map] = id
		}
		m.MapID = ids[m.Map]
	}
	return nil
}
