package ops

import (
	"cmp"
	"context"
	"errors"

	"github.com/sauerworld/sauerworld/internal/mastercfg"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/store"
)

// Imported counts the accounts of a file that were new or unclaimed, and those that were there already with the same key.
type Imported struct{ Added, Known int }

var errNothingNew = errors.New("the file has no new account")

// Import adds the accounts of a file, all or none. An unclaimed account gets its key, and no other account is ever changed.
func (s *Service) Import(ctx context.Context, actor Actor, file *mastercfg.Config) (Imported, error) {
	var imported Imported
	err := s.commit(ctx, actor, ToImport, func(tx *store.Tx) (e model.LogEntry, err error) {
		changes, err := file.Changes(ctx, tx.Queries, s.cfg.Now())
		if imported = (Imported{Added: len(changes.Accounts) + len(changes.Keys), Known: changes.Known}); err != nil || imported.Added == 0 {
			return e, cmp.Or(err, errNothingNew)
		}
		for id, key := range changes.Keys {
			if err := tx.GiveFirstKey(ctx, id, key); err != nil {
				return e, err
			}
		}
		_, err = tx.AddAccounts(ctx, changes.Accounts...)
		return model.LogEntry{Event: model.EventAccountsImported, Params: []string{model.Plural(imported.Added, "account")}}, err
	})
	if err != nil && !errors.Is(err, errNothingNew) {
		return Imported{}, err
	}
	return imported, nil
}
