// Package record is a game server's account of one match: who was there, what
// happened, and by whose act. It holds no rules about who won.
//
// A record travels as the lines of docs/record.md, which package wire reads and
// writes, and is stored as the bytes of [Record.MarshalBinary]. Its text is UTF-8.
package record

import (
	"crypto/rand"
	"encoding/hex"
	"errors"
	"math"
	"time"
)

// Limits of a record, far above a full server's real match.
const (
	MaxPlayers = 1024 // connections and bots
	MaxEvents  = 250_000
	MaxTeams   = 256
	MaxTime    = 7 * 24 * 60 * Minute

	MaxMap    = 100 // characters
	MaxNick   = 32  // characters
	MaxTeam   = 16  // characters
	MaxTicket = 100 // bytes, also of an account's name

	MaxCount  = 100_000 // of one connection's frags, deaths, flags or shots, and of a team's score
	MaxDamage = 10_000_000
)

// Start is the game time at which it is settled who plays, and at which a
// server first sends the record so far.
const Start = 30 * Second

// Record is one match, whole or so far.
type Record struct {
	ID ID
	// Final is unset while the match goes on. Only a final record has an [End] event.
	Final bool
	// Age is how long before its sending the match ended, in whole seconds. It is not stored.
	Age time.Duration
	// Length is the real time from the map's beginning to the end, or to now.
	Length Millis

	// Mode is the game's number for the mode.
	Mode int
	Map  string
	// Limit is the time limit when the map began, or 0 for none.
	Limit Millis

	Players []Player
	// Teams are the names that events refer to.
	Teams []string
	// Events are in the order that they happened.
	Events []Event
}

// Times returns when the match began and ended, given when its record arrived.
func (r *Record) Times(arrived time.Time) (began, ended time.Time) {
	ended = arrived.Add(-r.Age)
	return ended.Add(-r.Length.Duration()), ended
}

// Player is one connection, or a bot. Someone who reconnects is several.
type Player struct {
	// Number is what the server calls the connection on the wire, where a tell
	// needs it. It is not stored. Events use the index in [Record.Players] instead.
	Number uint16
	// Client is set in a record so far, for one that has not left. It is not stored.
	Client Client
	Nick   string
	Bot    bool
	// Same is the earlier connection with this one's address and nickname, or [Nobody].
	Same Who

	// Ticket and Name are those of the connection's [Login] event, if it has one.
	// They are not stored.
	Ticket, Name string
	// Account is the id that the master finds for Ticket, or 0 for a guest.
	// It is not sent.
	Account int64

	// Score and Weapons hold only what was scored on this connection.
	Score
	Weapons [Weapons]WeaponScore
}

// Client stands for the game's client number, by which the info port knows a player.
// The zero value is [NoClient].
type Client uint16

// NoClient is the Client of a connection that has left, or whose number is not known.
const NoClient Client = 0

// ClientNumber returns the Client for one of the game's numbers, or NoClient if n cannot be one.
func ClientNumber(n int) Client {
	if n < 0 || n >= math.MaxUint16 {
		return NoClient
	}
	return Client(n + 1)
}

// Number returns the game's number, or -1 for NoClient.
func (c Client) Number() int { return int(c) - 1 }

// Score is what the game counts for a player.
type Score struct{ Frags, Deaths, Flags, Teamkills, Damage, ShotDamage int }

// WeaponScore is one weapon's part of a [Score].
type WeaponScore struct{ Shots, Damage, ShotDamage int32 }

// Weapon is the game's number for a gun.
type Weapon int8

// The weapons, and their number.
const (
	NoWeapon Weapon = iota - 1
	Chainsaw
	Shotgun
	Chaingun
	RocketLauncher
	Rifle
	GrenadeLauncher
	Pistol

	Weapons = 7
)

// Millis is a time in milliseconds.
type Millis int32

// Units of [Millis].
const (
	Second Millis = 1000
	Minute        = 60 * Second
)

// Duration converts m.
func (m Millis) Duration() time.Duration { return time.Duration(m) * time.Millisecond }

// ID tells a match from all others, however often its record is sent.
type ID [16]byte

// ErrBadID is the error of [ParseID].
var ErrBadID = errors.New("a match id is 32 hexadecimal digits, not all zero")

// NewID draws an id from the system's randomness.
func NewID() (id ID) {
	rand.Read(id[:])
	return id
}

// ParseID reads the form that [ID.String] writes, in either case.
func ParseID(text string) (id ID, err error) {
	if len(text) != hex.EncodedLen(len(id)) {
		return ID{}, ErrBadID
	}
	if _, err := hex.Decode(id[:], []byte(text)); err != nil || id == (ID{}) {
		return ID{}, ErrBadID
	}
	return id, nil
}

// String returns 32 hexadecimal digits.
func (id ID) String() string { return hex.EncodeToString(id[:]) }
