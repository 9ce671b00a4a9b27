package store

import (
	"context"

	"github.com/sauerworld/sauerworld/internal/model"
)

// AccountNames returns the names of those of the accounts that exist, by id.
func (q Queries) AccountNames(ctx context.Context, ids []int64) (map[int64]string, error) {
	names := make(map[int64]string)
	var id int64
	var name string
	return names, q.each(ctx, "SELECT id, name FROM accounts WHERE id"+in(ids), []any{&id, &name}, func() error {
		names[id] = name
		return nil
	})
}

// ClansAfter returns the clans with a higher id than after, by rising id and without MemberCount.
func (q Queries) ClansAfter(ctx context.Context, after int64) ([]model.Clan, error) {
	var rows []clanRow
	err := q.db(ctx).Table("clans").Select("id, tag, title, created_at").Where("id > ?", after).Order("id").Find(&rows).Error
	clans := make([]model.Clan, len(rows))
	for i, row := range rows {
		clans[i] = row.clan()
	}
	return clans, failed(err)
}
