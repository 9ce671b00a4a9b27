package mastercfg

import (
	"cmp"
	"context"
	"time"

	"github.com/sauerworld/sauerworld/internal/account"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/store"
)

// Len returns the number of accounts in the file.
func (cfg *Config) Len() int { return len(cfg.users) }

// NewAccounts returns the file's users that have no account yet, or an error that names the lines that clash.
func (cfg *Config) NewAccounts(ctx context.Context, q store.Queries, now time.Time) ([]store.NewAccount, error) {
	// A holder's line is 0 if it is an account in the database.
	byKey := make(map[string]*user, len(cfg.users))
	bySkeleton := make(map[string]*user, len(cfg.users))
	hold := func(u *user) { byKey[u.name.Key], bySkeleton[u.name.Skeleton] = u, u }
	err := q.EachHeldName(ctx, func(name, publicKey string) { hold(&user{name: account.FormsOf(name), publicKey: publicKey}) })
	if err != nil {
		return nil, err
	}
	erased, err := q.ErasedNames(ctx)
	if err != nil {
		return nil, err
	}

	var accounts []store.NewAccount
	var bad problems
	for i := range cfg.users {
		u := &cfg.users[i]
		switch holder := cmp.Or(byKey[u.name.Key], bySkeleton[u.name.Skeleton]); {
		case holder == nil && erased(u.name):
			// Importing a file again must not bring back an account that has been erased since.
		case holder == nil:
			hold(u)
			accounts = append(accounts, store.NewAccount{Name: u.name, PublicKey: u.publicKey, JoinedAt: now})
		case holder.name.Key == u.name.Key && holder.publicKey == u.publicKey:
			// The same account: look-ups ignore case, so this spelling will work too.
		case holder.line != 0:
			bad.add(u.line, model.Errorf(model.Conflict, "%s is too like %s on line %d: rename or remove one", u.name.Display, holder.name.Display, holder.line))
		case holder.name.Key == u.name.Key:
			bad.add(u.line, model.Errorf(model.Conflict, "%s has an account with another key: remove this line", holder.name.Display))
		default:
			bad.add(u.line, account.Clash("name", u.name.Display, holder.name.Display))
		}
	}
	return accounts, bad.err()
}
