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
//   - VARCHAR(n) and TEXT for text to show;
//   - VARBINARY(n) for text to compare, bound as a Go string, so that no collation has a say;
//   - BLOB and MEDIUMBLOB for bytes.
//
// Every column is NOT NULL.
type table struct {
	name    string
	columns []string
	// key lists the columns of the primary key.
	key     string
	indexes []index
}

type index struct {
	name, columns string
	unique        bool
}

var (
	mysqlInteger = regexp.MustCompile(`\b(BIGINT|SMALLINT|INT|BOOLEAN)\b`)
	mysqlText    = regexp.MustCompile(`\bVAR(CHAR|BINARY)\(\d+\)`)
)

// create returns statements that make the table. They can be run again, because MySQL cannot
// undo a migration that stops halfway, and because two nodes may start at once.
func (t table) create(d dialect) []string {
	parts := make([]string, 0, len(t.columns)+1+len(t.indexes))
	for _, column := range t.columns {
		if d == dialectSQLite {
			column = mysqlText.ReplaceAllString(mysqlInteger.ReplaceAllString(column, "INTEGER"), "TEXT")
		}
		parts = append(parts, column+" NOT NULL")
	}
	parts = append(parts, "PRIMARY KEY ("+t.key+")")

	var options string
	var after []string
	for _, i := range t.indexes {
		kind := "INDEX"
		if i.unique {
			kind = "UNIQUE INDEX"
		}
		if d == dialectMySQL {
			parts = append(parts, fmt.Sprintf("%s %s (%s)", kind, i.name, i.columns))
		} else {
			after = append(after, fmt.Sprintf("CREATE %s IF NOT EXISTS %s ON %s (%s)", kind, i.name, t.name, i.columns))
		}
	}
	switch {
	case d == dialectMySQL:
		options = " ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin"
	case strings.Contains(t.key, ","):
		options = " WITHOUT ROWID"
	}
	return append([]string{fmt.Sprintf("CREATE TABLE IF NOT EXISTS %s (%s)%s", t.name, strings.Join(parts, ", "), options)}, after...)
}

// createTables returns the statements that make each of tables.
func createTables(d dialect, tables ...table) []string {
	var statements []string
	for _, t := range tables {
		statements = append(statements, t.create(d)...)
	}
	return statements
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
