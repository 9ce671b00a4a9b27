package account

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/store"
)

// Import adds the accounts of a master.cfg, all or none, and returns how many were new and how
// many were there already with the same key. It never changes an account that exists.
func Import(ctx context.Context, st *store.Store, cfg *MasterConfig, now time.Time) (added, known int, err error) {
	err = st.Write(ctx, func(tx *store.Tx) error {
		accounts, err := cfg.newAccounts(ctx, tx.Queries, now)
		if added = len(accounts); err != nil || added == 0 {
			return err
		}
		if _, err := tx.AddAccounts(ctx, accounts...); err != nil {
			return err
		}
		text := fmt.Sprintf("imported %s from a master.cfg.", count(added, "account"))
		return tx.Log(ctx, model.LogEntry{At: now, Kind: model.LogAccount, Actor: operatorName, Text: text})
	})
	if err != nil {
		return 0, 0, err
	}
	return added, len(cfg.users) - added, nil
}

// newAccounts returns the file's users that have no account yet, or the lines that clash.
func (cfg *MasterConfig) newAccounts(ctx context.Context, q store.Queries, now time.Time) ([]store.NewAccount, error) {
	// A holder's line is 0 if it is an account in the database.
	byKey := make(map[string]*configUser, len(cfg.users))
	bySkeleton := make(map[string]*configUser, len(cfg.users))
	hold := func(u *configUser) { byKey[u.name.Key], bySkeleton[u.name.Skeleton] = u, u }
	err := q.EachLogin(ctx, 0, func(l store.Login) { hold(&configUser{name: formsOf(l.Name), publicKey: l.PublicKey}) })
	if err != nil {
		return nil, err
	}

	var accounts []store.NewAccount
	var bad problems
	for i := range cfg.users {
		u := &cfg.users[i]
		switch holder := cmp.Or(byKey[u.name.Key], bySkeleton[u.name.Skeleton]); {
		case holder == nil:
			hold(u)
			accounts = append(accounts, store.NewAccount{Name: u.name, PublicKey: u.publicKey, JoinedAt: now})
		case holder.name.Key == u.name.Key && holder.publicKey == u.publicKey:
			// The same account: look-ups ignore case, so this spelling will work too.
		case holder.line != 0:
			bad.add(u.line, conflict("%s is too like %s on line %d: rename or remove one", u.name.Display, holder.name.Display, holder.line))
		case holder.name.Key == u.name.Key:
			bad.add(u.line, conflict("%s has an account with another key: remove this line", holder.name.Display))
		default:
			bad.add(u.line, Clash("name", u.name.Display, holder.name.Display))
		}
	}
	return accounts, bad.err()
}
