package bracket

import "time"

// ID is an entrant's id. 0 is nobody.
type ID = int64

// Key names a pairing, in at most [MaxKeyLength] characters that are safe in a URL. It follows from the rules
// and the number of entrants alone: "w2-1" is the first pairing of the knockout's second round, "l2-1" that of
// the losers' bracket, "f1-1" the grand final, "f2-1" its replay, "t1-1" the third-place pairing, and "gb2-1" the
// first pairing of group B's second round.
type Key string

// MaxKeyLength bounds a [Key].
const MaxKeyLength = 12

// Facts is all that has been stored about an event that has started. Each list is oldest first.
type Facts struct {
	Rules Rules
	// Entrants are in the order of seeding, best first. The list must not change after the start.
	Entrants []ID
	Start    time.Time
	// Draw is a random number, picked at the start, from which the maps of each pairing follow.
	Draw uint64

	Games    []Game
	Rulings  []Ruling
	Strikes  []Strike
	Restarts []Restart
	Exits    []Exit
}

// Meeting is a pairing together with who was in it. A fact about a meeting counts only while the pairing has those
// two entrants, in either order, so no result ever passes to someone who did not play.
type Meeting struct {
	Key   Key
	Sides [2]ID
}

// Game is a match that is attached to a pairing. One that is detached or void is left out of the facts.
type Game struct {
	Meeting
	MatchID int64
	Map     string
	// Score is by Sides: frags in a duel, and else the teams' scores. The winner of a forfeit may have less.
	Score [2]int
	// Winner is 0 for a draw.
	Winner ID
	// At is when the game was attached, which may be long after it was played.
	At time.Time
}

// Ruling is an organiser's word on a pairing. It overrides the games, and every earlier ruling.
type Ruling struct {
	Meeting
	// Winner is 0 for a draw, which only groups have, or with Walkover if neither side came.
	Winner ID
	// Wins is the games won, by Sides. A walkover has none.
	Wins     [2]int
	Walkover bool
	At       time.Time
}

// Strike is a map that a side has ruled out.
type Strike struct {
	Meeting
	By  ID
	Map string
	At  time.Time
}

// Restart has a pairing's veto begin again at a time, before which no game of it can begin. It undoes the strikes
// so far, and with a time in the future it postpones the pairing. A pairing's last restart is the one that counts.
type Restart struct {
	Key Key
	At  time.Time
}

// Exit is an entrant's withdrawal or disqualification. Their results stand, and they lose all that is still to be
// played. One who is disqualified also has no place.
type Exit struct {
	Entrant      ID
	Disqualified bool
	At           time.Time
}
