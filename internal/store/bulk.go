package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

const (
	// SQLite is quickest with a short statement that it prepares once, and MySQL with few round trips.
	sqliteBulkRows = 8
	mysqlBulkRows  = 1000
	// bulkBytes keeps a statement far below any server's max_allowed_packet.
	bulkBytes = 1 << 20
)

// bulk inserts many rows without GORM's reflection, which would cost more than the database does.
// The first error sticks, and comes back from close.
type bulk struct {
	tx *Tx
	// run sends one statement.
	run             func(rows int, args []any) error
	head, row, tail string
	prepared        *sql.Stmt

	args        []any
	rows, bytes int
	err         error
}

// bulkInsert starts inserting into the comma-separated columns of a table. tail ends each statement.
func (tx *Tx) bulkInsert(ctx context.Context, table, columns, tail string) *bulk {
	b := &bulk{
		tx: tx, head: "INSERT INTO " + table + " (" + columns + ") VALUES ", tail: tail,
		row: "(" + strings.Repeat("?,", strings.Count(columns, ",")) + "?)",
	}
	pool := tx.gorm.Statement.ConnPool
	if tx.dialect == dialectSQLite {
		// Any error ends the transaction, so SQLite need not journal each statement to undo it alone.
		b.head = strings.Replace(b.head, "INSERT", "INSERT OR FAIL", 1)
		// The driver would start a goroutine for each statement to watch ctx. The transaction still ends with it.
		ctx = context.WithoutCancel(ctx)
	}
	b.run = func(rows int, args []any) (err error) {
		if tx.dialect != dialectSQLite || rows != sqliteBulkRows {
			_, err = pool.ExecContext(ctx, b.statement(rows), args...)
			return err
		}
		if b.prepared == nil {
			if b.prepared, err = pool.PrepareContext(ctx, b.statement(rows)); err != nil {
				return err
			}
		}
		_, err = b.prepared.ExecContext(ctx, args...)
		return err
	}
	return b
}

func (b *bulk) statement(rows int) string {
	return b.head + strings.Repeat(b.row+",", rows-1) + b.row + b.tail
}

// add queues one row.
func (b *bulk) add(values ...any) {
	b.args = append(b.args, values...)
	b.rows++
	for _, value := range values {
		if blob, ok := value.([]byte); ok {
			b.bytes += len(blob)
		}
	}
	if b.bytes >= bulkBytes || b.rows == mysqlBulkRows || b.rows == sqliteBulkRows && b.tx.dialect == dialectSQLite {
		b.flush()
	}
}

func (b *bulk) flush() {
	if b.err == nil && b.rows > 0 {
		b.err = b.run(b.rows, b.args)
	}
	b.args, b.rows, b.bytes = b.args[:0], 0, 0
}

// close sends the last rows.
func (b *bulk) close() error {
	b.flush()
	if b.prepared != nil {
		b.err = errors.Join(b.err, b.prepared.Close())
	}
	return failed(b.err)
}

// each runs a query and calls visit after scanning each row into targets.
func (q Queries) each(ctx context.Context, query string, targets []any, visit func() error) error {
	rows, err := q.db(ctx).Raw(query).Rows()
	if err != nil {
		return failed(err)
	}
	defer rows.Close()
	targets = slices.Clone(targets)
	for i, target := range targets {
		if n, ok := target.(*int64); ok {
			targets[i] = (*integer)(n)
		}
	}
	for rows.Next() {
		if err := rows.Scan(targets...); err != nil {
			return failed(err)
		}
		if err := visit(); err != nil {
			return err
		}
	}
	return failed(rows.Err())
}

// integer is scanned without the reflection that database/sql uses for an int64, which took a fifth of a long read.
type integer int64

func (n *integer) Scan(value any) error {
	if plain, ok := value.(int64); ok {
		*n = integer(plain)
		return nil
	}
	var other sql.NullInt64
	err := other.Scan(value)
	if *n = integer(other.Int64); err == nil && !other.Valid {
		return errors.New("NULL is not a number")
	}
	return err
}

// in spells a list of numbers for a WHERE clause. Unlike placeholders, it has no limit on their count.
func in(ids []int64) string {
	if len(ids) == 0 {
		return " IN (NULL)"
	}
	text := []byte(" IN (")
	for _, id := range slices.Compact(slices.Sorted(slices.Values(ids))) {
		text = append(strconv.AppendInt(text, id, 10), ',')
	}
	text[len(text)-1] = ')'
	return string(text)
}

// among is [in] for ids that differ. It spells them as a range if they leave no gap, which is quicker to read.
func among(ids []int64) string {
	if len(ids) > 0 {
		if low, high := slices.Min(ids), slices.Max(ids); high-low+1 == int64(len(ids)) {
			return fmt.Sprintf(" BETWEEN %d AND %d", low, high)
		}
	}
	return in(ids)
}

// Fetching a column costs more than finding its row, so where millions are read, two numbers of 32 bits travel as one.

// paired spells a column that holds two others.
func paired(first, second string) string {
	return "(" + first + ") * 4294967296 + (" + second + " + 2147483648)"
}

// unpair takes apart what [paired] has joined.
func unpair(both int64) (first, second int64) { return both >> 32, int64(uint32(both)) - 1<<31 }
