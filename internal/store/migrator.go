package store

import (
	"context"
	"database/sql"
	"strings"
)

// A migrator runs the statements of one migration. The first error sticks, and what follows does nothing.
//
// On SQLite a migration is one transaction. MySQL commits at each change to a table's shape, so a
// migration that is killed stays half done, and two nodes may run one at the same time. Every method
// here can therefore be run again, and a statement given to [migrator.exec] must be written so too.
type migrator struct {
	dialect
	ctx context.Context
	tx  statementRunner
	err error
}

// statementRunner is a [*sql.Tx].
type statementRunner interface {
	ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error)
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
	QueryRowContext(ctx context.Context, query string, args ...any) *sql.Row
}

func (m *migrator) exec(statement string, args ...any) {
	if m.err == nil {
		_, m.err = m.tx.ExecContext(m.ctx, statement, args...)
	}
}

// alter runs a statement that MySQL refuses with the error doneBefore if it has nothing left to do.
func (m *migrator) alter(statement string, doneBefore uint16) {
	if m.err != nil {
		return
	}
	if m.exec(statement); mysqlCode(m.err) == doneBefore {
		m.err = nil
	}
}

func (m *migrator) createTables(tables ...table) {
	for _, t := range tables {
		for _, statement := range t.create(m.dialect) {
			m.exec(statement)
		}
	}
}

func (m *migrator) dropTable(name string) { m.exec("DROP TABLE IF EXISTS " + name) }

// addColumn takes a column as [table] declares one. The rows so far get NULL if it allows that, and otherwise zero or "".
func (m *migrator) addColumn(table, column string) {
	declared := m.column(column)
	switch {
	case m.dialect == dialectMySQL, !strings.HasSuffix(declared, " NOT NULL"): // MySQL fills in the zero by itself.
	case strings.Contains(declared, " TEXT "):
		declared += " DEFAULT ''"
	case strings.Contains(declared, "BLOB "):
		declared += " DEFAULT x''"
	default:
		declared += " DEFAULT 0"
	}
	m.alter("ALTER TABLE "+table+" ADD COLUMN "+declared, columnExists)
}

// dropColumn drops a column that is in no index.
func (m *migrator) dropColumn(table, name string) {
	m.alter("ALTER TABLE "+table+" DROP COLUMN "+name, nothingToDrop)
}

func (m *migrator) addIndex(table string, i index) { m.alter(i.create(m.dialect, table), indexExists) }

// hasColumn reports whether a table is there and has a column. A step that copies a column and
// then drops it asks this before it copies.
func (m *migrator) hasColumn(table, name string) bool {
	query := "SELECT COUNT(*) FROM pragma_table_info(?) WHERE name = ?"
	if m.dialect == dialectMySQL {
		query = "SELECT COUNT(*) FROM information_schema.columns WHERE table_schema = DATABASE() AND table_name = ? AND column_name = ?"
	}
	var count int
	if m.err == nil {
		m.err = m.tx.QueryRowContext(m.ctx, query, table, name).Scan(&count)
	}
	return count > 0
}
