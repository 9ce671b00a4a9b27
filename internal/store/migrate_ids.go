package store

import (
	"fmt"
	"strings"
)

// migrateIDs starts each table's counter above every id that anything still refers to, since a
// host may have deleted the newest row.
func migrateIDs(m *migrator) {
	m.createTables(table{name: "last_ids", key: "name", columns: []string{"name VARBINARY(32)", "last_id BIGINT"}})
	for _, t := range []struct {
		name       string
		references []string
	}{
		{"accounts", []string{"match_players.account_id", "log_entries.actor_id", "log_entries.target_id"}},
		{"clans", []string{"accounts.clan_id", "match_players.clan_id", "log_entries.clan_id"}},
		{"log_entries", nil},
		{"servers", []string{"matches.server_id"}},
		{"maps", []string{"matches.map_id"}},
		{"matches", []string{"match_players.match_id"}},
	} {
		highest := []string{"SELECT MAX(id) AS id FROM " + t.name}
		for _, reference := range t.references {
			from, column, _ := strings.Cut(reference, ".")
			highest = append(highest, fmt.Sprintf("SELECT MAX(%s) FROM %s", column, from))
		}
		m.exec(m.insertOnce()+"last_ids (name, last_id) SELECT ?, COALESCE(MAX(id), 0) FROM ("+strings.Join(highest, " UNION ALL ")+") AS used", t.name)
	}
}
