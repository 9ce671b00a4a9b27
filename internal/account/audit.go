package account

import (
	"context"
	"slices"
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/store"
)

// An audit goes through all accounts in at most auditSteps steps, one every auditEvery.
const (
	auditEvery = time.Second
	auditSteps = 50
	// minAuditBatch lets a small community be checked in one step.
	minAuditBatch = 200
)

// audit compares the directory with the database, a batch of accounts at a time and over and over.
// That finds what a host has edited or deleted in SQL, which moves no revision.
type audit struct {
	*Directory
	// after is the highest id that this round has checked.
	after int64
	// refused holds the names that have been warned about, by account.
	refused map[int64]string
}

func newAudit(d *Directory) *audit { return &audit{Directory: d, refused: map[int64]string{}} }

// step checks the admins and the next batch of accounts.
func (a *audit) step(ctx context.Context) error {
	if err := a.Refresh(ctx); err != nil {
		return err
	}
	s := a.current.Load()
	size := max(len(s.entries)/auditSteps+1, minAuditBatch)
	batch, err := a.store.LoginsAfter(ctx, a.after, size)
	if err != nil {
		return err
	}
	admins, err := a.store.Admins(ctx)
	if err != nil {
		return err
	}
	known, next := s.entries[s.place(a.after+1):], int64(0)
	if len(batch) == size {
		next = batch[size-1].ID
		known = s.entries[s.place(a.after+1):s.place(next+1)]
	}
	a.after = next

	suspects := a.differing(known, batch)
	if len(suspects) == 0 && slices.Equal(admins, s.admins) {
		return nil
	}
	if err := a.reread(ctx, suspects); err != nil || len(suspects) == 0 {
		return err
	}
	return a.announce(ctx, suspects)
}

// differing returns the ids on which the directory and the database disagree. Both lists are by rising id.
func (a *audit) differing(known []*Entry, stored []store.Login) (ids []int64) {
	for _, l := range stored {
		for ; len(known) > 0 && known[0].ID < l.ID; known = known[1:] {
			ids = append(ids, known[0].ID)
		}
		same := false
		if len(known) > 0 && known[0].ID == l.ID {
			same, known = known[0].matches(l), known[1:]
		}
		if !same || l.NameKey != model.FoldName(l.Name) && a.refused[l.ID] != l.Name {
			ids = append(ids, l.ID)
		}
	}
	for _, e := range known {
		ids = append(ids, e.ID)
	}
	return ids
}

// reread takes in those accounts. It reads them again under the lock, so as not to undo a refresh that came between.
func (a *audit) reread(ctx context.Context, ids []int64) error {
	return a.update(ctx, func(s *snapshot) (*snapshot, error) {
		logins, err := a.store.LoginsByID(ctx, ids...)
		if err != nil {
			return nil, err
		}
		changed, exists := make([]*Entry, len(logins)), make(map[int64]bool, len(logins))
		for i, l := range logins {
			changed[i], exists[l.ID] = newEntry(l), true
		}
		return a.applied(ctx, s, changed, slices.DeleteFunc(slices.Clone(ids), func(id int64) bool { return exists[id] }))
	})
}

// announce moves the revision, so that pages follow the edits. It also stores each account's name again,
// since a host who renames one cannot be expected to work out the forms by which it is looked up.
func (a *audit) announce(ctx context.Context, ids []int64) error {
	var refusals map[store.Login]error
	err := a.store.Write(ctx, func(tx *store.Tx) error {
		refusals = map[store.Login]error{}
		logins, err := tx.LoginsByID(ctx, ids...)
		if err != nil {
			return err
		}
		for _, l := range logins {
			switch err := storeName(ctx, tx, l); model.CodeOf(err) {
			case model.Invalid, model.Conflict:
				refusals[l] = err
			default:
				if err != nil {
					return err
				}
			}
		}
		return nil
	})
	for l, reason := range refusals {
		a.refused[l.ID] = l.Name
		a.logger.Warn("an account was given a name in SQL that it cannot have: give it another", "account", l.ID, "reason", reason)
	}
	return err
}

func storeName(ctx context.Context, tx *store.Tx, l store.Login) error {
	name, err := ParseName(l.Name)
	if err != nil {
		return err
	}
	if err := CheckNameIsFree(ctx, tx.Queries, name, l.ID); err != nil {
		return err
	}
	return tx.SetName(ctx, l.ID, name)
}
