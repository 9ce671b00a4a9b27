package account

import (
	"slices"
	"sync/atomic"
	"time"

	"github.com/sauerworld/sauerworld/auth"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/store"
)

// Entry is an account as the [Directory] last saw it. It never changes. The zero Entry has no key.
type Entry struct {
	ID int64
	// Name is the account's own, by whichever name it was looked up.
	Name   string
	Banned bool

	bannedAt int64
	keys     *keys
	// filed is the key under the name that was looked up.
	filed *namedKey
}

// keys is an account's names with their keys, and the keys that it had before.
type keys struct {
	own    namedKey
	others []namedKey
	ended  []model.EndedKey
}

// namedKey is a name and its key, whose text is empty if there is none.
type namedKey struct {
	name, text string
	revision   int64
	// parsed is filled at the first login, since parsing a key takes a square root.
	parsed atomic.Pointer[auth.PublicKey]
}

func (k *namedKey) id() model.KeyID { return model.NewKeyID(k.text, k.revision) }

func (k *namedKey) public() auth.PublicKey {
	if key := k.parsed.Load(); key != nil {
		return *key
	}
	// An empty text does not parse. It becomes the zero key, for which nobody passes.
	key, _ := auth.ParsePublicKey(k.text)
	k.parsed.Store(&key)
	return key
}

func newEntry(l store.Login) *Entry {
	k := &keys{own: namedKey{text: l.PublicKey, revision: l.KeyRevision}}
	return &Entry{ID: l.ID, Name: l.Name, Banned: l.Banned, bannedAt: l.BannedAt, keys: k, filed: &k.own}
}

func (k *keys) setOthers(names []store.AccountName) {
	for _, n := range names {
		k.others = append(k.others, namedKey{name: model.FoldName(n.Name), text: n.PublicKey, revision: n.KeyRevision})
	}
}

// matches reports whether the entry says what the database does.
func (e Entry) matches(l store.Login) bool {
	return e.Name == l.Name && e.Banned == l.Banned && e.keys.own.text == l.PublicKey && e.keys.own.revision == l.KeyRevision
}

// Key returns the key to challenge: the one under the name that was looked up. A banned account has none.
func (e Entry) Key() (auth.PublicKey, bool) {
	if e.filed == nil || e.Banned {
		return auth.PublicKey{}, false
	}
	key := e.filed.public()
	return key, !key.IsZero()
}

// KeyID returns the id of the key under the name that was looked up, or 0 if there is none. Keep it
// with a login, to ask [Entry.HasKey] or [Entry.HadKey] later.
func (e Entry) KeyID() model.KeyID {
	if e.filed == nil {
		return 0
	}
	return e.filed.id()
}

// HasKey reports whether that is one of the account's keys now. A ban makes no difference.
func (e Entry) HasKey(id model.KeyID) bool {
	if id == 0 || e.keys == nil {
		return false
	}
	for i := range e.keys.others {
		if e.keys.others[i].id() == id {
			return true
		}
	}
	return e.keys.own.id() == id
}

// HadKey reports whether that is a key of the account which had not ended by a time.
// A key ends at the start of the second in which it is removed, reset or replaced. A ban makes no difference.
func (e Entry) HadKey(id model.KeyID, at time.Time) bool {
	return e.HasKey(id) ||
		e.keys != nil && slices.ContainsFunc(e.keys.ended, func(k model.EndedKey) bool { return k.ID == id && at.Before(k.EndedAt) })
}

// BannedBy reports whether the account is under a ban that had begun by a time.
func (e Entry) BannedBy(at time.Time) bool { return e.Banned && at.Unix() >= e.bannedAt }

// Admin is the holder of an admin key.
type Admin struct {
	// AccountID is 0 for an admin whose name is not registered yet.
	AccountID int64
	Name      string
	Key       auth.PublicKey
	// DomainHash identifies the key: promoting the admin again changes both.
	DomainHash string
	Office     model.Office
}
