package model

import (
	"crypto/sha256"
	"encoding/hex"
	"net/netip"
	"time"
)

// ServerKey is the digest of a server's public key. It is empty for a server that has none.
type ServerKey string

// NewServerKey returns the digest of a public key, which must be spelt as auth.PublicKey does.
func NewServerKey(publicKey string) ServerKey {
	sum := sha256.Sum256([]byte(publicKey))
	return ServerKey(hex.EncodeToString(sum[:]))
}

// String returns a placeholder, since a weak key can be searched for by its digest too.
func (ServerKey) String() string { return "[hidden]" }

// MarshalText keeps the digest out of JSON and of logs.
func (k ServerKey) MarshalText() ([]byte, error) { return []byte(k.String()), nil }

// Tenure says whether a server is at its address. At most one server is at each.
type Tenure uint8

// The tenures. The numbers are stored. A server that is not at its address is offline.
const (
	AtAddress Tenure = iota
	Displaced        // another server has the address, or had it since; this one may come back
	Retired          // it has no key and has lost its claim to the address, so nothing can bring it back
)

// RetireAfter is how long a ranked server without a key may be silent.
const RetireAfter = 30 * 24 * time.Hour

// Lapsed reports whether the server is due to lose its rank and retire. Time for which no master
// was running does not make a server offline, and so is not held against it.
func (s Server) Lapsed(now time.Time) bool {
	return s.Ranked && s.Key == "" && s.Tenure != Retired && !s.Online() && !s.Link.Up() &&
		!s.SeenAt.IsZero() && now.Sub(s.SeenAt) >= RetireAfter && now.Sub(s.RegisteredAt) >= RetireAfter
}

// ServerLink is the state of a server's connection to the masters.
type ServerLink struct {
	// Node is the master that has the link, or empty.
	Node string
	// Confirmed is set if a canary's name came back on that link.
	Confirmed bool
	// At is when a link last registered or closed.
	At time.Time
}

// Up reports whether some master has a link to the server.
func (l ServerLink) Up() bool { return l.Node != "" }

// Proof is what the canary has found out about whether a link belongs to the server on the port
// that it has registered. Any program at the same IP address can register that port.
type Proof uint8

// The proofs.
const (
	ProofPending   Proof = iota // no visit has ended since the link registered
	ProofNone                   // the canary could not get in, or its name came back on no link
	ProofRefuted                // its name came back on another link
	ProofConfirmed              // its name came back on this link
)

// A ServerClaim is a link's word that the server with this key, or without one, is at an address.
type ServerClaim struct {
	Addr netip.AddrPort
	Key  ServerKey
	// Name and Lobby are those of the address when the link registered.
	Name  string
	Lobby bool
	Proof Proof

	// Node is the master that has the link. Trusted says whether its settings trust the address,
	// and SettingsSince since when it has run with them.
	Node          string
	Trusted       bool
	SettingsSince time.Time
	At            time.Time
}

// regServGap is twice the time between two regservs of a running server.
const regServGap = 2 * time.Hour

// Displaces reports whether the claimant takes the address from the server that holds it.
func (c ServerClaim) Displaces(claimant, holder Server) bool {
	switch {
	case c.Proof == ProofConfirmed, !holder.Link.Up() && (c.Trusted || !holder.Online()):
		return true
	case c.Proof != ProofNone, holder.Link.Confirmed:
		return false
	case !holder.Link.Up() && holder.Key == "":
		// Such a server may run without a link until its next regserv, or for good if it was added by hand.
		return c.At.Sub(holder.Link.At) > regServGap && !holder.AddedAt.After(holder.Link.At)
	case !holder.Link.Up():
		return true
	// Both have a link, and the canary cannot tell which is the neighbour.
	case claimant.Ranked != holder.Ranked:
		return claimant.Ranked
	default:
		return claimant.ID < holder.ID
	}
}
