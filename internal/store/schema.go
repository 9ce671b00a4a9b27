package store

import (
	"fmt"
	"regexp"
	"strings"
)

// dialect is the flavour of SQL that a database speaks.
type dialect uint8

const (
	dialectSQLite dialect = iota
	dialectMySQL
)

// table declares a table once for both databases. Columns use MySQL's types:
//
//   - BIGINT, INT, SMALLINT and BOOLEAN for numbers, and for times in Unix seconds;
//   - DOUBLE for fractions;
//   - VARCHAR(n), TEXT and MEDIUMTEXT for text to show;
//   - VARBINARY(n) for text to compare, bound as a Go string, so that no collation has a say;
//   - BLOB and MEDIUMBLOB for bytes.
//
// A column is NOT NULL unless it ends in NULL, which one of bytes may not.
type table struct {
	name    string
	columns []string
	// key lists the columns of the primary key.
	key     string
	indexes []index
	// longRows has SQLite keep the rows apart from a key of several columns, which they would slow down.
	longRows bool
}

type index struct {
	name, columns string
	unique        bool
}

var (
	mysqlInteger = regexp.MustCompile(`\b(BIGINT|SMALLINT|INT|BOOLEAN)\b`)
	mysqlText    = regexp.MustCompile(`\bVAR(CHAR|BINARY)\(\d+\)|MEDIUMTEXT`)
)

// column spells the declaration of a column.
func (d dialect) column(column string) string {
	if d == dialectSQLite {
		column = mysqlText.ReplaceAllString(mysqlInteger.ReplaceAllString(column, "INTEGER"), "TEXT")
	}
	if strings.HasSuffix(column, " NULL") {
		return column
	}
	return column + " NOT NULL"
}

func (i index) kind() string {
	if i.unique {
		return "UNIQUE INDEX"
	}
	return "INDEX"
}

// create returns a statement that adds the index to a table.
func (i index) create(d dialect, table string) string {
	if d == dialectMySQL {
		return fmt.Sprintf("CREATE %s %s ON %s (%s)", i.kind(), i.name, table, i.columns)
	}
	return fmt.Sprintf("CREATE %s IF NOT EXISTS %s ON %s (%s)", i.kind(), i.name, table, i.columns)
}

// create returns statements that make the table unless it is there.
func (t table) create(d dialect) []string {
	parts := make([]string, 0, len(t.columns)+1+len(t.indexes))
	for _, column := range t.columns {
		parts = append(parts, d.column(column))
	}
	parts = append(parts, "PRIMARY KEY ("+t.key+")")

	var options string
	var after []string
	for _, i := range t.indexes {
		if d == dialectMySQL {
			parts = append(parts, fmt.Sprintf("%s %s (%s)", i.kind(), i.name, i.columns))
		} else {
			after = append(after, i.create(d, t.name))
		}
	}
	switch {
	case d == dialectMySQL:
		options = " ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin"
	case strings.Contains(t.key, ",") && !t.longRows:
		options = " WITHOUT ROWID"
	}
	return append([]string{fmt.Sprintf("CREATE TABLE IF NOT EXISTS %s (%s)%s", t.name, strings.Join(parts, ", "), options)}, after...)
}

// insertOnce starts an INSERT that leaves an existing row alone.
func (d dialect) insertOnce() string {
	if d == dialectMySQL {
		return "INSERT IGNORE INTO "
	}
	return "INSERT OR IGNORE INTO "
}

// useIndex pins a table to an index, where the planner would guess wrong from its statistics.
func (d dialect) useIndex(name string) string {
	if d == dialectMySQL {
		return " FORCE INDEX (" + name + ")"
	}
	return " INDEXED BY " + name
}

// overwrite ends an INSERT so that it replaces some columns of a row that has the same key.
func (d dialect) overwrite(key string, columns ...string) string {
	return d.upsert(key, columns, "%[1]s = ")
}

// addTo is [dialect.overwrite], but adds to the columns.
func (d dialect) addTo(key string, columns ...string) string {
	return d.upsert(key, columns, "%[1]s = %[1]s + ")
}

func (d dialect) upsert(key string, columns []string, assignment string) string {
	head, inserted := " ON CONFLICT ("+key+") DO UPDATE SET ", "excluded.%[1]s"
	if d == dialectMySQL {
		head, inserted = " ON DUPLICATE KEY UPDATE ", "VALUES(%[1]s)"
	}
	assignments := make([]string, len(columns))
	for i, column := range columns {
		assignments[i] = fmt.Sprintf(assignment+inserted, column)
	}
	return head + strings.Join(assignments, ", ")
}

// concat spells the joining of texts.
func (d dialect) concat(texts ...string) string {
	if d == dialectMySQL {
		return "CONCAT(" + strings.Join(texts, ", ") + ")"
	}
	return strings.Join(texts, " || ")
}
