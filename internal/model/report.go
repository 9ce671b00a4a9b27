package model

import (
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

// Limits of a report, far above anything that a real game produces.
const (
	MaxReportRows = 256 // a full server, and as many leavers
	MaxMapName    = 100 // characters
	MaxCount      = 100_000
	MaxDamage     = 10_000_000
)

// Report is a game server's word on a finished game, cut down to the rows that its link has proven.
type Report struct {
	ServerID int64
	// EndedAt is when the report reached the master, or zero for now. It may be stored much later.
	EndedAt time.Time
	Mode    Mode
	// Map is UTF-8.
	Map  string
	Rows []ReportRow
	// Board is the server's info port just after the report, or nil if it was silent.
	Board *Scoreboard
	// Earlier holds what polls saw of this game before its end, oldest first.
	Earlier []*Scoreboard
	// Vouched is set if the link is known to be the server's own: its address is trusted, or a
	// canary's name came back on it. Without it the report counts only if Board agrees, and
	// a poll saw each player who is no longer on it.
	Vouched bool
}

// ReportRow is one account's part of a [Report].
type ReportRow struct {
	AccountID int64
	Score
}

// Score is what a game server counts for one player in one game.
type Score struct {
	Frags      int
	Deaths     int
	Damage     int
	ShotDamage int
	Flags      int
}

// Check refuses a score that no game produces.
func (s Score) Check() error {
	within := func(n, low, high int) bool { return n >= low && n <= high }
	if !within(s.Frags, -MaxCount, MaxCount) || !within(s.Deaths, 0, MaxCount) || !within(s.Flags, 0, MaxCount) ||
		!within(s.Damage, 0, MaxDamage) || !within(s.ShotDamage, 0, MaxDamage) {
		return Errorf(Invalid, "a score is out of range")
	}
	return nil
}

// Plus returns the sum of two scores.
func (s Score) Plus(o Score) Score {
	return Score{s.Frags + o.Frags, s.Deaths + o.Deaths, s.Damage + o.Damage, s.ShotDamage + o.ShotDamage, s.Flags + o.Flags}
}

// Percent returns the accuracy as a server's info port gives it.
func (s Score) Percent() int { return int(int64(s.Damage) * 100 / int64(max(s.ShotDamage, 1))) }

// CheckGame refuses a mode or map name that no match can have.
func CheckGame(mode Mode, mapName string) error {
	switch {
	case !mode.Valid():
		return Errorf(Invalid, "unknown game mode %d", int(mode))
	case mode == ModeCoopEdit:
		return Errorf(Invalid, "coop edit has no matches")
	case mapName == "", utf8.RuneCountInString(mapName) > MaxMapName, !utf8.ValidString(mapName),
		strings.ContainsFunc(mapName, unicode.IsControl):
		return Errorf(Invalid, "a map name has 1 to %d printable characters", MaxMapName)
	}
	return nil
}
