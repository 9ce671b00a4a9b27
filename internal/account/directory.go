package account

import (
	"context"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/sauerworld/sauerworld/auth"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/retry"
	"github.com/sauerworld/sauerworld/internal/secret"
	"github.com/sauerworld/sauerworld/internal/store"
)

// pollEvery is how soon a change made by the shell or another node takes effect here.
const pollEvery = 500 * time.Millisecond

// Directory mirrors the accounts in memory, and so goes on answering while the database is down.
// It is safe for concurrent use, and its look-ups never wait.
type Directory struct {
	store  *store.Store
	logger *slog.Logger

	// updating is a lock that a context can give up on. Only its holder replaces current.
	updating chan struct{}
	current  atomic.Pointer[snapshot]
}

// NewDirectory returns an empty directory. [Directory.Refresh] fills it.
func NewDirectory(st *store.Store, logger *slog.Logger) *Directory {
	d := &Directory{store: st, logger: logger, updating: make(chan struct{}, 1)}
	d.current.Store(&snapshot{revision: -1})
	return d
}

// Run keeps the directory up to date until ctx ends, and then returns nil.
// It also finds what a host has edited or deleted in SQL, within a minute.
func (d *Directory) Run(ctx context.Context) error {
	var loops sync.WaitGroup
	loops.Go(func() {
		outage := retry.Outage{Logger: d.logger, Began: "cannot read accounts; known ones keep working", Ended: "reading accounts again"}
		retry.Every(ctx, pollEvery, outage, d.Refresh)
	})
	loops.Go(func() {
		outage := retry.Outage{Logger: d.logger, Began: "cannot check accounts for edits made in SQL", Ended: "checking accounts again"}
		retry.Every(ctx, auditEvery, outage, newAudit(d).step)
	})
	loops.Wait()
	return nil
}

// Refresh takes in every change that [store.Store.Write] committed before the call.
// After an error, nothing has changed.
func (d *Directory) Refresh(ctx context.Context) error {
	// The revision is read first, so a change that commits during the refresh is read again by the next.
	revision, err := d.store.CurrentRevision(ctx)
	if err != nil || revision <= d.current.Load().revision {
		return err
	}
	return d.update(ctx, func(s *snapshot) (*snapshot, error) {
		if revision <= s.revision {
			return s, nil
		}
		var changed []*Entry
		if err := d.store.EachLogin(ctx, s.revision, func(l store.Login) { changed = append(changed, newEntry(l)) }); err != nil {
			return nil, err
		}
		// These are read second, so that an account which is erased meanwhile does not stay.
		erasures, err := d.store.ErasuresAfter(ctx, s.revision)
		if err != nil {
			return nil, err
		}
		gone := erasedIDs(erasures)
		slices.Sort(gone)
		changed = slices.DeleteFunc(changed, func(e *Entry) bool { _, found := slices.BinarySearch(gone, e.ID); return found })
		next, err := d.applied(ctx, s, changed, gone)
		if err != nil {
			return nil, err
		}
		next.revision = revision
		return next, d.noteErasures(ctx, next, erasures)
	})
}

// update replaces the snapshot with what change makes of it, unless that fails.
func (d *Directory) update(ctx context.Context, change func(*snapshot) (*snapshot, error)) error {
	select {
	case d.updating <- struct{}{}:
		defer func() { <-d.updating }()
	case <-ctx.Done():
		return &model.Error{Code: model.Unavailable, Message: "the database is slow to answer, try again shortly", Cause: ctx.Err()}
	}
	next, err := change(d.current.Load())
	if err == nil {
		d.current.Store(next)
	}
	return err
}

// applied returns a copy of s with the changes, the changed accounts' other names and ended keys, and the admins as they are now.
func (d *Directory) applied(ctx context.Context, s *snapshot, changed []*Entry, removed []int64) (*snapshot, error) {
	ids := make([]int64, len(changed))
	for i, e := range changed {
		ids[i] = e.ID
	}
	others, err := d.store.OtherNames(ctx, ids)
	if err != nil {
		return nil, err
	}
	ended, err := d.store.EndedKeys(ctx, ids)
	if err != nil {
		return nil, err
	}
	for _, e := range changed {
		e.keys.setOthers(others[e.ID])
		e.keys.ended = ended[e.ID]
	}
	next := s.with(changed, removed)
	next.admins, err = d.store.Admins(ctx)
	return next, err
}

// Lookup returns the account that a name leads to, ignoring case: its own, a former one or a key's. It does not allocate.
func (d *Directory) Lookup(name string) (Entry, bool) {
	if len(name) > MaxNameLen {
		return Entry{}, false
	}
	var buffer [MaxNameLen]byte
	s, key := d.current.Load(), string(model.AppendFoldedName(buffer[:0], name))
	if i := s.names.place(key); i < len(s.names) && s.names[i].name == key {
		return s.byID(s.names[i].id)
	}
	return s.byOtherName(key)
}

// ByID returns the account with that id. It does not allocate.
func (d *Directory) ByID(id int64) (Entry, bool) { return d.current.Load().byID(id) }

// Admin returns the admin whose private domain that is. A banned account is no admin.
func (d *Directory) Admin(domain string) (Admin, bool) { return d.AdminByHash(secret.Hash(domain)) }

// AdminByHash is [Directory.Admin] for the DomainHash of an earlier answer.
func (d *Directory) AdminByHash(domainHash string) (Admin, bool) {
	for _, a := range d.current.Load().admins {
		if a.DomainHash == domainHash && !a.Banned {
			key, err := auth.ParsePublicKey(a.PublicKey)
			return Admin{AccountID: a.AccountID, Name: a.Name, Key: key, DomainHash: domainHash, Office: a.Office}, err == nil
		}
	}
	return Admin{}, false
}

// Banned returns the set of banned accounts' ids. It never changes, and the caller must not change it.
func (d *Directory) Banned() map[int64]bool { return d.current.Load().banned }

// LastID returns the highest id of an account, or 0.
func (d *Directory) LastID() int64 {
	entries := d.current.Load().entries
	if len(entries) == 0 {
		return 0
	}
	return entries[len(entries)-1].ID
}

// Len returns the number of accounts.
func (d *Directory) Len() int { return len(d.current.Load().entries) }
