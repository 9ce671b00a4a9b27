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
	ID     int64
	Name   string
	Banned bool

	bannedAt int64
	keys     *keys
}

// keys is an account's key and those that it had before.
type keys struct {
	text     string
	revision int64
	ended    []model.EndedKey
	// parsed is filled at the first login, since parsing a key takes a square root.
	parsed atomic.Pointer[auth.PublicKey]
}

func newEntry(l store.Login) *Entry {
	return &Entry{ID: l.ID, Name: l.Name, Banned: l.Banned, bannedAt: l.BannedAt, keys: &keys{text: l.PublicKey, revision: l.KeyRevision}}
}

// matches reports whether the entry says what the database does.
func (e Entry) matches(l store.Login) bool {
	return e.Name == l.Name && e.Banned == l.Banned && e.keys.text == l.PublicKey && e.keys.revision == l.KeyRevision
}

// Key returns the key to challenge. There is none while the account is banned or its key is reset.
func (e Entry) Key() (auth.PublicKey, bool) {
	if e.keys == nil || e.Banned {
		return auth.PublicKey{}, false
	}
	key := e.keys.current()
	return key, !key.IsZero()
}

func (k *keys) current() auth.PublicKey {
	if key := k.parsed.Load(); key != nil {
		return *key
	}
	// A key that is reset does not parse. It becomes the zero key, for which nobody passes.
	key, _ := auth.ParsePublicKey(k.text)
	k.parsed.Store(&key)
	return key
}

// KeyID returns the id of the account's key, or 0 if it has none. Keep it with a login, to ask
// [Entry.HasKey] or [Entry.HadKey] later.
func (e Entry) KeyID() model.KeyID {
	if e.keys == nil {
		return 0
	}
	return model.NewKeyID(e.keys.text, e.keys.revision)
}

// HasKey reports whether that is the account's key now. A ban makes no difference.
func (e Entry) HasKey(id model.KeyID) bool { return id != 0 && id == e.KeyID() }

// HadKey reports whether that is a key of the account which had not ended by a time.
// A key ends at the start of the second in which it is reset or replaced. A ban makes no difference.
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
}
