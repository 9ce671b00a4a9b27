package account

import (
	"context"
	"log/slog"
	"maps"
	"sync"
	"sync/atomic"
	"time"

	"github.com/sauerworld/sauerworld/auth"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/store"
)

// pollEvery is how soon a change made by the shell or another node takes effect here.
const pollEvery = 500 * time.Millisecond

// Entry is an account as the [Directory] last saw it.
type Entry struct {
	ID     int64
	Name   string
	Banned bool

	key *lazyKey
}

// Key returns the key to challenge. There is none while the account is banned or its key is reset.
func (e Entry) Key() (auth.PublicKey, bool) {
	if e.key == nil || e.Banned {
		return auth.PublicKey{}, false
	}
	key := e.key.get()
	return key, !key.IsZero()
}

// lazyKey puts off a key's square root until its first login, and then keeps the result.
type lazyKey struct {
	text   string
	parsed atomic.Pointer[auth.PublicKey]
}

func (k *lazyKey) get() auth.PublicKey {
	if key := k.parsed.Load(); key != nil {
		return *key
	}
	// Only a reset key fails to parse. It becomes the zero key, for which nobody passes.
	key, _ := auth.ParsePublicKey(k.text)
	k.parsed.Store(&key)
	return key
}

// Admin is the holder of an admin domain.
type Admin struct {
	Name string
	Key  auth.PublicKey

	domainHash string
}

// Directory mirrors the accounts in memory, and so goes on answering while the database is down.
// It is safe for concurrent use.
type Directory struct {
	store  *store.Store
	logger *slog.Logger

	// refreshing guards revision. Its holder is the only writer of the fields under mu.
	refreshing sync.Mutex
	revision   int64

	mu      sync.RWMutex
	entries map[string]Entry // by folded name
	admins  map[string]store.Admin
	// banned and names are replaced, never edited, so they may be used after mu is released.
	banned map[int64]bool
	names  nameIndex
}

// NewDirectory returns an empty directory. [Directory.Refresh] fills it.
func NewDirectory(st *store.Store, logger *slog.Logger) *Directory {
	return &Directory{store: st, logger: logger, entries: map[string]Entry{}, banned: map[int64]bool{}}
}

// Run keeps the directory up to date until ctx ends, and then returns nil.
func (d *Directory) Run(ctx context.Context) error {
	ticker := time.NewTicker(pollEvery)
	defer ticker.Stop()
	for failing := false; ; {
		err := d.Refresh(ctx)
		switch {
		case ctx.Err() != nil:
		case err != nil && !failing:
			d.logger.Warn("cannot read accounts; known ones keep working", "error", err)
		case err == nil && failing:
			d.logger.Info("reading accounts again")
		}
		failing = err != nil
		select {
		case <-ctx.Done():
			return nil
		case <-ticker.C:
		}
	}
}

// Refresh takes in every change that was committed before the call. After an error, nothing has changed.
func (d *Directory) Refresh(ctx context.Context) error {
	d.refreshing.Lock()
	defer d.refreshing.Unlock()

	// The revision is read first, so a change that commits during the refresh is read again by the next.
	revision, err := d.store.CurrentRevision(ctx)
	if err != nil || revision <= d.revision {
		return err
	}
	admins, err := d.store.Admins(ctx)
	if err != nil {
		return err
	}
	var changed []Entry
	err = d.store.EachLogin(ctx, d.revision, func(l store.Login) {
		changed = append(changed, Entry{ID: l.ID, Name: l.Name, Banned: l.Banned, key: &lazyKey{text: l.PublicKey}})
	})
	if err != nil {
		return err
	}
	d.apply(changed, admins)
	d.revision = revision
	return nil
}

func (d *Directory) apply(changed []Entry, admins []store.Admin) {
	byDomain := make(map[string]store.Admin, len(admins))
	for _, a := range admins {
		byDomain[a.DomainHash] = a
	}
	banned := d.banned
	if len(changed) > 0 {
		banned = maps.Clone(banned)
	}
	keys := make([]string, len(changed))
	var added []string
	for i, e := range changed {
		keys[i] = model.FoldName(e.Name)
		if _, known := d.entries[keys[i]]; !known {
			added = append(added, keys[i])
		}
		if delete(banned, e.ID); e.Banned {
			banned[e.ID] = true
		}
	}
	names := d.names.with(added)

	d.mu.Lock()
	defer d.mu.Unlock()
	if len(d.entries) == 0 {
		d.entries = make(map[string]Entry, len(changed))
	}
	for i, e := range changed {
		d.entries[keys[i]] = e
	}
	d.admins, d.banned, d.names = byDomain, banned, names
}

// Lookup returns the account with that name, ignoring case. It does not allocate.
func (d *Directory) Lookup(name string) (Entry, bool) {
	if len(name) > MaxNameLen {
		return Entry{}, false
	}
	var buffer [MaxNameLen]byte
	key := model.AppendFoldedName(buffer[:0], name)
	d.mu.RLock()
	defer d.mu.RUnlock()
	e, ok := d.entries[string(key)]
	return e, ok
}

// Admin returns the admin whose private domain that is. A banned account is no admin.
func (d *Directory) Admin(domain string) (Admin, bool) { return d.adminByHash(hashSecret(domain)) }

func (d *Directory) adminByHash(domainHash string) (Admin, bool) {
	d.mu.RLock()
	stored, ok := d.admins[domainHash]
	d.mu.RUnlock()
	if e, _ := d.Lookup(stored.Name); !ok || e.Banned {
		return Admin{}, false
	}
	key, err := auth.ParsePublicKey(stored.PublicKey)
	return Admin{Name: stored.Name, Key: key, domainHash: domainHash}, err == nil
}

// Banned returns the set of banned accounts' ids. The caller must not change it.
func (d *Directory) Banned() map[int64]bool {
	d.mu.RLock()
	defer d.mu.RUnlock()
	return d.banned
}

// Len returns the number of accounts.
func (d *Directory) Len() int {
	d.mu.RLock()
	defer d.mu.RUnlock()
	return len(d.entries)
}

// Search returns up to limit accounts whose names hold text, ignoring case: the exact name first,
// then names that start with text, then the others, each group in alphabetical order.
func (d *Directory) Search(text string, limit int) []Entry {
	d.mu.RLock()
	names := d.names
	d.mu.RUnlock()

	var found []Entry
	for _, key := range names.search(model.FoldName(text), limit) {
		e, _ := d.Lookup(key)
		found = append(found, e)
	}
	return found
}
