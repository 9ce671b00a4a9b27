package store

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/sauerworld/sauerworld/internal/model"
)

// idsAtOnce stays below the length at which MariaDB turns a list into a slower join.
const idsAtOnce = 900

// competitorTable is a table of players or its twin for clans.
type competitorTable struct {
	clans    bool
	name, id string
}

// competitorTables returns the two tables whose names end in suffix.
func competitorTables(suffix string) [2]competitorTable {
	return [2]competitorTable{{false, "player_" + suffix, "account_id"}, {true, "clan_" + suffix, "clan_id"}}
}

// columns lists a table's key and then others.
func (t competitorTable) columns(lastOfKey string, others []string) (key, all string) {
	key = "generation, " + t.id + ", " + lastOfKey
	return key, key + ", " + strings.Join(others, ", ")
}

// Whose selects the competitors whose rows are read.
type Whose struct {
	everyone bool
	some     []model.Competitor
}

// Everyone selects all players and clans.
func Everyone() Whose { return Whose{everyone: true} }

// Only selects some players and clans.
func Only(competitors ...model.Competitor) Whose { return Whose{some: competitors} }

// eachOf scans the selected rows of a pair of tables into targets, players first and by rising id.
func (q Queries) eachOf(ctx context.Context, suffix string, g Generation, whose Whose, columns string, targets []any, visit func(model.Competitor) error) error {
	for _, t := range competitorTables(suffix) {
		c := model.Competitor{Clan: t.clans}
		for _, condition := range whose.conditions(t) {
			query := fmt.Sprintf("SELECT %s, %s FROM %s WHERE generation = %d%s ORDER BY 1, 2", t.id, columns, t.name, g, condition)
			if err := q.each(ctx, query, append([]any{&c.ID}, targets...), func() error { return visit(c) }); err != nil {
				return err
			}
		}
	}
	return nil
}

// conditions returns the end of a WHERE clause for each query that a table needs.
func (w Whose) conditions(t competitorTable) (conditions []string) {
	if w.everyone {
		return []string{""}
	}
	var ids []int64
	for _, c := range w.some {
		if c.Clan == t.clans {
			ids = append(ids, c.ID)
		}
	}
	slices.Sort(ids)
	for chunk := range slices.Chunk(slices.Compact(ids), idsAtOnce) {
		conditions = append(conditions, " AND "+t.id+in(chunk))
	}
	return conditions
}
