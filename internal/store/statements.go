package store

import "context"

// sqlStatement is a statement with the values of its placeholders.
type sqlStatement struct {
	text string
	args []any
}

func statement(text string, args ...any) sqlStatement { return sqlStatement{text, args} }

// execAll runs statements in order, up to the first that fails.
func (tx *Tx) execAll(ctx context.Context, statements ...sqlStatement) error {
	for _, s := range statements {
		if err := tx.db(ctx).Exec(s.text, s.args...).Error; err != nil {
			return failed(err)
		}
	}
	return nil
}
