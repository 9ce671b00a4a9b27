package model

import (
	"crypto/sha256"
	"encoding/binary"
	"time"
)

// KeyID identifies one key of an account without revealing it. A key that is reset and then set
// again gets a new id. No key has the id 0.
type KeyID int64

// NewKeyID returns the id of a public key that was set at a revision, or 0 for the empty key.
func NewKeyID(publicKey string, revision int64) KeyID {
	if publicKey == "" {
		return 0
	}
	sum := sha256.Sum256(append(binary.BigEndian.AppendUint64(make([]byte, 0, 64), uint64(revision)), publicKey...))
	return KeyID(binary.BigEndian.Uint64(sum[:])>>1 | 1)
}

// EndedKey is a key that an account had until it was reset or replaced.
type EndedKey struct {
	ID      KeyID
	EndedAt time.Time
}
