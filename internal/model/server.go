package model

import (
	"net/netip"
	"time"
)

// Server is what we know of one game server. One that has a key is the same server at any
// address, and one that has none is whatever runs at its address without a key.
//
// Several nodes watch an address at once, so each fact about it carries the time at
// which it was learnt and [Server.Merge] keeps the newer. A zero time means never.
type Server struct {
	ID int64
	// Revision is that of the write which last changed the stored server.
	Revision int64
	Key      ServerKey
	// Addr is the game port, where Tenure says whether the server still is. The info port is the one after it.
	Addr   netip.AddrPort
	Tenure Tenure
	Link   ServerLink

	// Name is the description without colour codes. The store puts the address in place of an empty one.
	Name string
	// Lobby is set for our own lobbies, which are listed without a canary and cannot report.
	// It is as of SeenAt, since a game server may later take the port.
	Lobby bool
	// Ranked is set if a match that ends now counts. Only the store changes it, and [Ranks] has the past.
	Ranked bool
	// Banned is set while a ban holds for the server or its address. Only the store changes it.
	Banned bool

	// RegisteredAt is the last regserv that earned succreg, and AddedAt the last addserver.
	RegisteredAt, AddedAt time.Time
	// SeenAt is the last sign of life, to within a few minutes.
	SeenAt time.Time
	// LostAt is when we last gave up on a silent info port.
	LostAt time.Time
	// AuthAt is the last successful login on one of its links, to within a minute.
	AuthAt time.Time
	// ReportAt is its last report with a proven row.
	ReportAt time.Time

	// Live is the info port's answer at LiveAt. It is shared, so it is replaced and never edited.
	// It is nil for a server that is offline.
	Live   *Scoreboard
	LiveAt time.Time

	Canary Canary
}

// Canary is what came of our keyless client's visits to a server.
type Canary struct {
	// VisitAt is the start of the last visit.
	VisitAt time.Time
	// DomainMark and EmptyMark are digests of the names which that visit tried under our domain and
	// under the empty one. With them any node knows a name that comes back, and no reader learns it.
	DomainMark, EmptyMark int64

	// Verdict is from the last visit that got in, which started at VerdictAt.
	Verdict   CanaryVerdict
	VerdictAt time.Time

	// Obstacle is why the visit at ObstacleAt did not get in, as a clause fit to show.
	Obstacle   string
	ObstacleAt time.Time
}

// Blocked reports whether the last visit that ended did not get in.
func (c Canary) Blocked() bool { return c.ObstacleAt.After(c.VerdictAt) }

// CanaryVerdict says which of a canary's two names came back to us.
type CanaryVerdict uint8

// The verdicts. The numbers are stored, and of two for the same visit the higher stands.
const (
	NoVerdict     CanaryVerdict = iota
	VerdictNoAuth               // neither name
	VerdictPassed               // only the name under our domain
	VerdictUnsafe               // the name under the empty domain
)

// String returns the verdict as the API spells it.
func (v CanaryVerdict) String() string { return [...]string{"none", "no_auth", "passed", "unsafe"}[v] }

// ServerState says whether a server is in the list, and why.
type ServerState uint8

// The states.
const (
	ServerOffline   ServerState = iota // its info port is silent
	ServerChecking                     // no visit of the canary has ended yet
	ServerBlocked                      // the canary cannot get in, and no one has logged in
	ServerNoAuth                       // it does not pass our domain on to us
	ServerUnsafe                       // it takes us for the official master
	ServerUnchecked                    // listed: the canary cannot get in, but a player has logged in
	ServerListed                       // listed: it passed the canary, or is a lobby
	ServerBanned                       // the staff keep it off the list
)

// String returns the state as the API spells it.
func (s ServerState) String() string {
	return [...]string{"offline", "checking", "blocked", "no_auth", "unsafe", "unchecked", "listed", "banned"}[s]
}

// Title returns the state as a page labels it.
func (s ServerState) Title() string {
	return [...]string{
		"offline", "being checked", "not listed: cannot be checked", "not listed: does not use our auth",
		"not listed: takes us for the official master", "listed, unchecked", "listed", "not listed: banned",
	}[s]
}

// Online reports whether the info port has answered since we last gave up on it.
func (s Server) Online() bool { return s.SeenAt.After(s.LostAt) }

// State sums up the facts.
func (s Server) State() ServerState {
	switch c := s.Canary; {
	case !s.Online():
		return ServerOffline
	case s.Banned && c.Verdict != VerdictUnsafe:
		return ServerBanned
	case s.Lobby, c.Verdict == VerdictPassed:
		return ServerListed
	case c.Verdict == VerdictUnsafe:
		return ServerUnsafe
	case c.Blocked() && s.AuthAt.After(c.VerdictAt):
		return ServerUnchecked
	case c.Blocked():
		return ServerBlocked
	case c.Verdict == VerdictNoAuth:
		return ServerNoAuth
	default:
		return ServerChecking
	}
}

// Listed reports whether the server is in the list that players get.
func (s Server) Listed() bool {
	state := s.State()
	return state == ServerListed || state == ServerUnchecked
}

// Local reports whether the server is at 127.0.0.1, which players reach by our own host's name.
func (s Server) Local() bool { return s.Addr.Addr() == netip.AddrFrom4([4]byte{127, 0, 0, 1}) }

// Host returns what a player types after /connect, given the name by which that player reaches us.
func (s Server) Host(publicHost string) string {
	if s.Local() && publicHost != "" {
		return publicHost
	}
	return s.Addr.Addr().String()
}

// Merge takes from other each fact that is newer, among those about the address and the name.
// The order of merges does not matter, and a repeat changes nothing.
func (s *Server) Merge(other Server) {
	if other.Revision > s.Revision {
		s.Revision, s.Banned = other.Revision, other.Banned
	}
	advance(&s.AddedAt, other.AddedAt)
	advance(&s.RegisteredAt, other.RegisteredAt)
	advance(&s.LostAt, other.LostAt)
	advance(&s.AuthAt, other.AuthAt)
	advance(&s.ReportAt, other.ReportAt)
	if advance(&s.SeenAt, other.SeenAt) || s.SeenAt.Equal(other.SeenAt) && other.Lobby {
		s.Lobby = other.Lobby
	}
	if advance(&s.LiveAt, other.LiveAt) {
		s.Live, s.Name = other.Live, other.Name
	}

	c, o := &s.Canary, other.Canary
	if advance(&c.VisitAt, o.VisitAt) {
		c.DomainMark, c.EmptyMark = o.DomainMark, o.EmptyMark
	}
	if advance(&c.ObstacleAt, o.ObstacleAt) {
		c.Obstacle = o.Obstacle
	}
	if advance(&c.VerdictAt, o.VerdictAt) || c.VerdictAt.Equal(o.VerdictAt) && o.Verdict > c.Verdict {
		c.Verdict = o.Verdict
	}
}

// advance moves t forward to other, and reports whether it moved.
func advance(t *time.Time, other time.Time) bool {
	if !other.After(*t) {
		return false
	}
	*t = other
	return true
}
