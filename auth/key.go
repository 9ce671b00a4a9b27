// Package auth is the challenge and answer by which Cube 2: Sauerbraten players
// prove who they are. It does no I/O.
//
// The scheme is Diffie-Hellman on the curve P-192 with generator G. A player
// has a private key k and the public key k·G. A server draws a secret s and
// sends the challenge s·G; the player answers with the x coordinate of k·(s·G),
// which the server knows as that of s·(k·G).
//
// The arithmetic takes the same time whatever the secret or private key. Keys
// print as a placeholder through fmt and log/slog; only Reveal spells one out.
package auth

import (
	"fmt"
	"io"
	"log/slog"

	"github.com/sauerworld/sauerworld/auth/internal/p192"
)

// hidden makes the type that embeds it print as a placeholder.
type hidden struct{}

// String returns a placeholder.
func (hidden) String() string { return "[hidden]" }

// Format prints a placeholder for every verb.
func (h hidden) Format(f fmt.State, _ rune) { _, _ = io.WriteString(f, h.String()) }

// LogValue returns a placeholder.
func (h hidden) LogValue() slog.Value { return slog.StringValue(h.String()) }

// PublicKey is a point on the curve, ready for use. Keys can be compared with
// ==. The zero PublicKey stands for no key: nobody passes a challenge for it.
type PublicKey struct {
	hidden
	point p192.Point
}

// ParsePublicKey reads a key as the game's getpubkey prints it, in either case
// and with or without leading zeros. The error is [ErrEmpty], [ErrPrivateKey],
// [ErrMalformed] or [ErrOffCurve].
//
// The game itself accepts keys off the curve, and lets anyone in with them.
func ParsePublicKey(text string) (PublicKey, error) {
	point, err := parsePoint(text)
	return PublicKey{point: point}, err
}

// IsZero reports whether k is the zero PublicKey.
func (k PublicKey) IsZero() bool { return k == PublicKey{} }

// Reveal spells the key as the game does, in at most 49 characters. Equal keys
// have equal spellings; that of the zero PublicKey is empty.
func (k PublicKey) Reveal() string {
	if k.IsZero() {
		return ""
	}
	return string(appendPoint(nil, k.point))
}

// PrivateKey is a player's secret. The zero PrivateKey is not usable.
type PrivateKey struct {
	hidden
	scalar p192.Scalar
}

// GenerateKey makes a key from crypto/rand.
func GenerateKey() PrivateKey { return PrivateKey{scalar: p192.RandomScalar()} }

// ParsePrivateKey reads a key as the game's authkey command takes it. The error
// is [ErrBadPrivateKey].
func ParsePrivateKey(text string) (PrivateKey, error) {
	n, parsed := parseNumber(text)
	scalar, valid := p192.NewScalar(n)
	if !parsed || !valid {
		return PrivateKey{}, ErrBadPrivateKey
	}
	return PrivateKey{scalar: scalar}, nil
}

// Reveal spells the key for the game's authkey command.
func (k PrivateKey) Reveal() string { return string(appendNumber(nil, k.scalar.Number())) }

// Public returns the public key that goes with k.
func (k PrivateKey) Public() PublicKey {
	var point [1]p192.Point
	p192.BaseMult(point[:], []p192.Scalar{k.scalar})
	return PublicKey{point: point[0]}
}

// Answer returns what the game would answer to a challenge. It refuses one that
// is off the curve with [ErrBadChallenge], as answers to those leak the key.
func (k PrivateKey) Answer(challenge string) (string, error) {
	point, err := parsePoint(challenge)
	if err != nil {
		return "", ErrBadChallenge
	}
	return string(appendNumber(nil, point.MultX(k.scalar).Number())), nil
}
