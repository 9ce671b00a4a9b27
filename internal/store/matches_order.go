package store

import (
	"context"
	"fmt"
	"slices"

	"github.com/sauerworld/sauerworld/internal/model"
)

// inHistory is the condition that a match m is live, or of an import that is whole and has not been taken back.
var inHistory = fmt.Sprintf("(m.import_id = 0 OR m.import_id IN (SELECT id FROM imports WHERE state = %d))", model.ImportWhole)

// History returns the ids of all matches in the order of their places: see [model.Place].
func (q Queries) History(ctx context.Context) ([]int64, error) {
	return q.idsInOrder(ctx, "matches m WHERE "+inHistory)
}

// LiveMatchesAfter returns the next ids of matches that are not imported.
func (q Queries) LiveMatchesAfter(ctx context.Context, after int64, most int) (ids []int64, err error) {
	err = q.db(ctx).Table("matches").Where("import_id = 0 AND id > ?", after).Order("id").Limit(most).Pluck("id", &ids).Error
	return ids, failed(err)
}

// idsInOrder returns the ids of the matches m that the end of a query finds, once each and in the order of history.
func (q Queries) idsInOrder(ctx context.Context, from string) ([]int64, error) {
	var (
		places          []model.Place
		both, importsAt int64
	)
	query := "SELECT " + paired("m.id", "m.follows") + ", CASE m.import_id WHEN 0 THEN 0 ELSE m.ended_at END FROM " + from
	err := q.each(ctx, query, []any{&both, &importsAt}, func() error {
		if id, follows := unpair(both); importsAt == 0 {
			places = append(places, model.LivePlace(id))
		} else {
			places = append(places, model.ImportedPlace(id, follows, importsAt))
		}
		return nil
	})
	slices.SortFunc(places, model.Place.Compare)
	places = slices.Compact(places)
	ids := make([]int64, len(places))
	for i, place := range places {
		ids[i] = place.MatchID()
	}
	return ids, err
}
