package store

import (
	"context"
	"errors"
)

// MigrateTo makes a database of an earlier schema.
func MigrateTo(ctx context.Context, location string, schema int) error {
	e, err := connect(ctx, location)
	if err != nil {
		return err
	}
	return errors.Join(migrateTo(ctx, e, schema), e.close())
}
