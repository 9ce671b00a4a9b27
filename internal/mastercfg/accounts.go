package mastercfg

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/sauerworld/sauerworld/internal/account"
	"github.com/sauerworld/sauerworld/internal/store"
)

// Changes is what a file adds to the site.
type Changes struct {
	Accounts []store.NewAccount
	// Keys has the first key of each unclaimed account that the file names, by the account's id.
	Keys map[int64]string
	// Known counts the names that have an account with that key already, or have been erased.
	Known int
}

// Changes compares the file with the site's accounts. Its error names all bad lines and all that clash, and never repeats a key.
func (cfg *Config) Changes(ctx context.Context, q store.Queries, now time.Time) (Changes, error) {
	// A holder's line is 0 if it is an account in the database.
	byKey := make(map[string]*user, len(cfg.users))
	bySkeleton := make(map[string]*user, len(cfg.users))
	hold := func(u *user) { byKey[u.name.Key], bySkeleton[u.name.Skeleton] = u, u }
	err := q.EachHeldName(ctx, func(name, publicKey string) { hold(&user{name: account.FormsOf(name), publicKey: publicKey}) })
	if err != nil {
		return Changes{}, err
	}
	erased, err := q.ErasedNames(ctx)
	if err != nil {
		return Changes{}, err
	}
	unclaimed, err := unclaimedByName(ctx, q)
	if err != nil {
		return Changes{}, err
	}

	c, bad := Changes{Keys: map[int64]string{}}, cfg.bad.Clone()
	for i := range cfg.users {
		u := &cfg.users[i]
		switch holder := cmp.Or(byKey[u.name.Key], bySkeleton[u.name.Skeleton]); {
		case holder == nil && erased(u.name):
			c.Known++ // Importing a file again must not bring back an account that has been erased since.
		case holder == nil:
			c.Accounts = append(c.Accounts, store.NewAccount{Name: u.name, PublicKey: u.publicKey, JoinedAt: now})
			hold(u)
		case holder.line == 0 && unclaimed[u.name.Key] != 0:
			c.Keys[unclaimed[u.name.Key]] = u.publicKey
			hold(u)
		case holder.name.Key != u.name.Key || holder.publicKey != u.publicKey:
			bad.Add(u.line, clash(u, holder))
		case holder.line == 0:
			c.Known++ // Look-ups ignore case, so this spelling will work too.
			hold(u)
		}
	}
	return c, bad.Err()
}

func unclaimedByName(ctx context.Context, q store.Queries) (map[string]int64, error) {
	all, err := q.AllUnclaimed(ctx)
	ids := make(map[string]int64, len(all))
	for _, u := range all {
		ids[account.FormsOf(u.Name).Key] = u.AccountID
	}
	return ids, err
}

func clash(u, holder *user) error {
	switch {
	case holder.line != 0 && holder.name.Display == u.name.Display:
		return fmt.Errorf("%s has another key on line %d, under another domain: remove the line whose key is not to work here", u.name.Display, holder.line)
	case holder.line != 0:
		return fmt.Errorf("%s is too like %s on line %d: rename or remove one", u.name.Display, holder.name.Display, holder.line)
	case holder.name.Key == u.name.Key:
		return fmt.Errorf("%s has an account with another key: remove this line", holder.name.Display)
	}
	return account.Clash("name", u.name.Display, holder.name.Display)
}
