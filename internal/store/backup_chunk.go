package store

import (
	"database/sql"
	"slices"
)

// backupChunk is some rows of one table. Their values lie row after row in Numbers, Floats or
// Strings, as each column's kind says.
type backupChunk struct {
	Table   string
	Columns []backupColumn
	Rows    int
	Numbers []int64
	Floats  []float64
	Strings []string
	// Nulls says which values are NULL, by their place among all of the chunk's. Each also has a zero in its list.
	Nulls []int
	Last  bool
}

type backupColumn struct {
	Name string
	Kind columnKind
}

// columnKind is what both databases agree on about a column's type. The numbers are stored.
type columnKind uint8

const (
	kindNumber columnKind = iota
	kindText
	kindBytes
	kindFloat
)

// newBackupRow returns what to scan a row of these columns into.
func newBackupRow(columns []backupColumn) []any {
	row := make([]any, len(columns))
	for i, column := range columns {
		switch column.Kind {
		case kindNumber:
			row[i] = new(sql.NullInt64)
		case kindFloat:
			row[i] = new(sql.NullFloat64)
		case kindText, kindBytes:
			row[i] = new(sql.NullString)
		}
	}
	return row
}

// add appends a scanned row, and returns the size of its strings.
func (c *backupChunk) add(row []any) (size int) {
	for i, value := range row {
		var valid bool
		switch value := value.(type) {
		case *sql.NullInt64:
			c.Numbers, valid = append(c.Numbers, value.Int64), value.Valid
		case *sql.NullFloat64:
			c.Floats, valid = append(c.Floats, value.Float64), value.Valid
		case *sql.NullString:
			// SQLite's driver gives an empty blob as NULL, which is why no column of bytes may hold one.
			c.Strings, valid = append(c.Strings, value.String), value.Valid || c.Columns[i].Kind == kindBytes
			size += len(value.String)
		}
		if !valid {
			c.Nulls = append(c.Nulls, c.Rows*len(row)+i)
		}
	}
	c.Rows++
	return size
}

// empty removes the rows, and keeps their room.
func (c *backupChunk) empty() {
	c.Rows, c.Numbers, c.Floats, c.Strings, c.Nulls = 0, c.Numbers[:0], c.Floats[:0], c.Strings[:0], c.Nulls[:0]
}

// whole reports whether the values fill the rows exactly.
func (c *backupChunk) whole() bool {
	columns := map[columnKind]int{}
	for _, column := range c.Columns {
		columns[column.Kind]++
	}
	outside := func(at int) bool { return at < 0 || at >= c.Rows*len(c.Columns) }
	return c.Rows >= 1 && c.Rows <= chunkRows && !slices.ContainsFunc(c.Nulls, outside) &&
		len(c.Numbers) == c.Rows*columns[kindNumber] && len(c.Floats) == c.Rows*columns[kindFloat] &&
		len(c.Strings) == c.Rows*(len(c.Columns)-columns[kindNumber]-columns[kindFloat])
}

// values returns the values of a whole chunk, row after row, as a driver takes them.
func (c *backupChunk) values() []any {
	values := make([]any, 0, c.Rows*len(c.Columns))
	numbers, floats, strings := c.Numbers, c.Floats, c.Strings
	for range c.Rows {
		for _, column := range c.Columns {
			switch column.Kind {
			case kindNumber:
				values, numbers = append(values, numbers[0]), numbers[1:]
			case kindFloat:
				values, floats = append(values, floats[0]), floats[1:]
			case kindBytes:
				values, strings = append(values, []byte(strings[0])), strings[1:]
			default:
				values, strings = append(values, strings[0]), strings[1:]
			}
		}
	}
	for _, at := range c.Nulls {
		values[at] = nil
	}
	return values
}
