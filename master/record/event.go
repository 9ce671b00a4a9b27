package record

import "strconv"

// Event is one thing that happened. Its kind says which fields it uses; the others are zero.
type Event struct {
	// At is the game's clock.
	At    Millis
	Value int32
	// Player is the one that it happened to, and By the one whose act it was.
	Player, By Who
	Kind       Kind
	Weapon     Weapon
	// Team is an index in [Record.Teams].
	Team uint8
}

// Who is an index in [Record.Players], or else one of the constants below.
type Who int16

// Those who act without being in the record. The numbers are stored.
const (
	Nobody   Who = -1 - iota // only for [Player.Same]
	Server                   // something automatic
	Operator                 // the console, a ban list or a hidden admin
	Voters                   // those of the [Vote] events just before
	Timeout                  // a lost connection
)

// IsPlayer reports whether w is an index in [Record.Players].
func (w Who) IsPlayer() bool { return w >= 0 }

// Kind is a kind of event.
type Kind uint8

// The kinds. The numbers are stored, so new ones go at the end.
const (
	Join        Kind = iota // Player arrives, as a watcher
	Login                   // Player logs in, with [Player.Ticket]
	SetTeam                 // By puts Player on Team
	Play                    // By lets Player play
	Spectate                // By makes Player a watcher
	Leave                   // By disconnects Player
	Privilege               // By gives Player the level Value, from 0 for none to 3 for admin
	Lock                    // By sets the master mode Value, from 0 for open to 4 for a password
	Pause                   // By pauses
	Resume                  // By ends the pause
	Wait                    // Value real milliseconds pass with the game's clock stopped
	Speed                   // By sets the speed to Value per cent
	Limit                   // By sets the time limit to Value milliseconds
	Spawn                   // Player comes alive
	Death                   // By frags Player with Weapon, and gets Value frags for it
	TakeFlag                // Player picks up a flag
	DropFlag                // Player drops it
	ReturnFlag              // Player returns their team's flag
	ScoreFlag               // Player scores Value flags or skulls
	TeamScore               // Team's counter is now Value
	Vote                    // Player is in favour of the next act of [Voters]
	End                     // By ends the match; Value is an [Ending]
	Rematch                 // in the next match, By fragged Player as an opponent
	Interrupted             // the server stopped while it watched for a rematch

	Kinds = iota // how many there are
)

// Values of events that mean something to a judge.
const (
	Locked      = 2     // the lowest master mode that keeps newcomers out of play
	NormalSpeed = 100   // of a Speed event
	AllBases    = 10000 // the TeamScore of a capture game that is won outright
)

// Fields is a set of the fields of an [Event].
type Fields uint8

// The fields, in the order that they are sent and stored.
const (
	HasPlayer Fields = 1 << iota
	HasBy
	HasTeam
	HasWeapon
	HasValue
)

var kinds = [Kinds]struct {
	name      string
	fields    Fields
	low, high int32 // of Value
}{
	Join:        {"join", HasPlayer, 0, 0},
	Login:       {"login", HasPlayer, 0, 0},
	SetTeam:     {"team", HasPlayer | HasBy | HasTeam, 0, 0},
	Play:        {"play", HasPlayer | HasBy, 0, 0},
	Spectate:    {"spectate", HasPlayer | HasBy, 0, 0},
	Leave:       {"leave", HasPlayer | HasBy, 0, 0},
	Privilege:   {"privilege", HasPlayer | HasBy | HasValue, 0, 3},
	Lock:        {"lock", HasBy | HasValue, 0, 4},
	Pause:       {"pause", HasBy, 0, 0},
	Resume:      {"resume", HasBy, 0, 0},
	Wait:        {"wait", HasValue, 0, int32(MaxTime)},
	Speed:       {"speed", HasBy | HasValue, 1, 100 * NormalSpeed},
	Limit:       {"limit", HasBy | HasValue, 0, int32(MaxTime)},
	Spawn:       {"spawn", HasPlayer, 0, 0},
	Death:       {"death", HasPlayer | HasBy | HasWeapon | HasValue, -100, 100},
	TakeFlag:    {"takeflag", HasPlayer, 0, 0},
	DropFlag:    {"dropflag", HasPlayer, 0, 0},
	ReturnFlag:  {"returnflag", HasPlayer, 0, 0},
	ScoreFlag:   {"scoreflag", HasPlayer | HasValue, 0, MaxCount},
	TeamScore:   {"score", HasTeam | HasValue, -MaxCount, MaxCount},
	Vote:        {"vote", HasPlayer, 0, 0},
	End:         {"end", HasBy | HasValue, 0, Endings - 1},
	Rematch:     {"rematch", HasPlayer | HasBy, 0, 0},
	Interrupted: {"interrupted", 0, 0, 0},
}

// String returns the kind's word on the wire.
func (k Kind) String() string {
	if k >= Kinds {
		return "kind" + strconv.Itoa(int(k))
	}
	return kinds[k].name
}

// Fields returns the fields that events of the kind use.
func (k Kind) Fields() Fields {
	if k >= Kinds {
		return 0
	}
	return kinds[k].fields
}

// Ending is how a match ended.
type Ending int32

// The endings. The numbers are stored.
const (
	TimeUp     Ending = iota
	ScoreLimit        // a team reached it, or took all bases
	MapChange         // or a restart, before intermission
	Forced            // intermission was called early
	Emptied           // nobody came back to the empty server
	Stopped           // the server shut down or crashed

	Endings = iota // how many there are
)

// String returns the ending's word on the wire.
func (e Ending) String() string {
	if e < 0 || e >= Endings {
		return "ending" + strconv.Itoa(int(e))
	}
	return [...]string{"time", "score", "map", "forced", "empty", "stop"}[e]
}
