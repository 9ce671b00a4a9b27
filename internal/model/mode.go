package model

import (
	"strconv"
	"strings"
)

// Mode is a game mode, numbered as on the wire.
type Mode int

// The modes that our rules single out, and the number of modes in the game.
const (
	ModeFFA      Mode = 0
	ModeCoopEdit Mode = 1
	ModeInsta    Mode = 3
	ModeEffic    Mode = 5

	ModeCount = 23
)

// AnyMode is the filter that lets every mode through.
const AnyMode Mode = -1

type modeRules struct {
	name  string
	teams bool
	// flags says what a player's flags counter counts, if anything.
	flags string
}

var modes = [ModeCount]modeRules{
	{"ffa", false, ""},
	{"coop edit", false, ""},
	{"teamplay", true, ""},
	{"instagib", false, ""},
	{"insta team", true, ""},
	{"efficiency", false, ""},
	{"effic team", true, ""},
	{"tactics", false, ""},
	{"tac team", true, ""},
	{"capture", true, ""},
	{"regen capture", true, ""},
	{"ctf", true, "flags"},
	{"insta ctf", true, "flags"},
	{"protect", true, "flags"},
	{"insta protect", true, "flags"},
	{"hold", true, "flags"},
	{"insta hold", true, "flags"},
	{"effic ctf", true, "flags"},
	{"effic protect", true, "flags"},
	{"effic hold", true, "flags"},
	{"collect", true, "skulls"},
	{"insta collect", true, "skulls"},
	{"effic collect", true, "skulls"},
}

// ParseMode reads a mode's number or name.
func ParseMode(text string) (Mode, error) {
	for m := range Mode(ModeCount) {
		if text == strconv.Itoa(int(m)) || strings.EqualFold(text, m.String()) {
			return m, nil
		}
	}
	return 0, Errorf(Invalid, "mode must be a number from 0 to %d or a name such as insta ctf", ModeCount-1)
}

// Valid reports whether m is one of the game's multiplayer modes.
func (m Mode) Valid() bool { return m >= 0 && m < ModeCount }

// String returns the name that the game uses.
func (m Mode) String() string {
	if !m.Valid() {
		return "mode " + strconv.Itoa(int(m))
	}
	return modes[m].name
}

// Teams reports whether the mode is won by a team's score, not by a player's frags.
func (m Mode) Teams() bool { return m.Valid() && modes[m].teams }

// FlagName returns what a player's flags counter counts: "flags", "skulls", or "" for nothing.
func (m Mode) FlagName() string {
	if !m.Valid() {
		return ""
	}
	return modes[m].flags
}

// RunsFlags reports whether a flag is scored by carrying it home, as it is not in protect and hold.
func (m Mode) RunsFlags() bool { return strings.HasSuffix(m.String(), "ctf") }

// MasterMode says who may join a server and play.
type MasterMode int

// The master modes, numbered as in a server's info reply.
const (
	MasterAuth MasterMode = iota - 1
	MasterOpen
	MasterVeto
	MasterLocked
	MasterPrivate
	MasterPassword
)

// String returns the name that the game's server browser shows.
func (m MasterMode) String() string {
	if m < MasterAuth || m > MasterPassword {
		return "unknown"
	}
	return [...]string{"auth", "open", "veto", "locked", "private", "password"}[m-MasterAuth]
}

// Closed reports whether a newcomer cannot simply join the game in progress.
func (m MasterMode) Closed() bool { return m >= MasterLocked && m <= MasterPassword }
