// Package pickup pairs players who want a duel, and gives each pair a server. It is pure: a [Queue] is
// given the wishes, the lobbies' visitors and the servers as they are at one moment, and changes the wishes.
package pickup

import (
	"math"
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
)

// The rules of waiting and meeting.
const (
	// Life is how long a wish waits for an opponent.
	Life = 30 * time.Minute
	// TimeToMeet is how long a pair has to connect, and how long its server is given to no other.
	TimeToMeet = 5 * time.Minute
	// WindowStep is how far apart two ratings may be at first. Each minute of waiting adds as much again.
	WindowStep = 100
	// AnyoneAfter is the wait after which any rating will do.
	AnyoneAfter = 5 * time.Minute
	// AnyRating is the window from then on.
	AnyRating = math.MaxInt32
)

// The limits that keep one player from spoiling it for others.
const (
	// MaxWishes is the most players who wait or are paired at once.
	MaxWishes  = 200
	asksAnHour = 10
	// firstRest is how long a player cannot ask after letting an opponent down. It triples each time, up to longestRest.
	firstRest   = 5 * time.Minute
	longestRest = 12 * time.Hour
	// keptApart is how long two are not paired again who did not meet, when neither is known to be at fault.
	keptApart = 30 * time.Minute
	// noticesAnHour is for all players together. Each of them has one.
	noticesAnHour = 12
	// Recent is how long after its last change a wish bears on others, and Memory how long on its own player.
	Recent = time.Hour
	Memory = 24 * time.Hour
)

// State is how far a wish has got. Its value is stored.
type State string

// The states.
const (
	Over    State = ""
	Waiting State = "waiting"
	Paired  State = "paired" // and on the way to a server
	Met     State = "met"    // both have been seen there
)

// Reason says why a wish is over, or waits again. Its value is stored.
type Reason string

// The reasons.
const (
	Withdrawn   Reason = "withdrawn"
	Expired     Reason = "expired"
	LeftLobby   Reason = "left_lobby"
	Missed      Reason = "missed"
	TimeUp      Reason = "time_up"
	RivalLeft   Reason = "rival_left"
	RivalMissed Reason = "rival_missed"
	ServerLost  Reason = "server_lost"
)

// Wish is an account's latest wish for a duel. It is stored as JSON, and outlasts its end for the sake of its Conduct.
type Wish struct {
	AccountID int64 `json:"-"`
	// Name is the account's present one. It is empty if the account is banned or gone.
	Name string `json:"-"`

	State  State
	Reason Reason
	Ladder model.Ladder
	// Rating is as of AskedAt.
	Rating           int
	AskedAt, EndedAt time.Time
	// InLobby is set if it was asked there, and so ends when the player leaves.
	InLobby bool

	Meeting
	Conduct
}

// Meeting is whom a player is to meet, and where. One who is [Waiting] has a RivalID while the two
// lack only a server, and a ServerID while alone on the server to which the last opponent did not come.
type Meeting struct {
	RivalID, ServerID int64
	PairedAt          time.Time
	// Capped is set if the two have had all of the day's rated games against each other.
	Capped bool
	// Told is set once a lobby has given the player the server. They can then leave it without ending the wish.
	Told bool
	// MayHaveCome is set once the player, or someone unknown, has been seen on the server.
	MayHaveCome bool
}

// Conduct is what the limits remember of a player from one wish to the next.
type Conduct struct {
	// Asks counts the wishes of the hour that began at FirstAskAt.
	Asks       int
	FirstAskAt time.Time
	// Rest is how long after LetDownAt the player cannot ask.
	Rest      time.Duration
	LetDownAt time.Time
	// ApartFrom is an account that the player is not paired with before ApartUntil.
	ApartFrom   int64
	ApartUntil  time.Time
	AnnouncedAt time.Time
}

// ParseLadder reads the name of a duel's ladder as a player types it.
func ParseLadder(text string) (model.Ladder, error) {
	name := model.FoldName(text)
	if short, ok := map[string]string{"instagib": "insta", "efficiency": "effic"}[name]; ok {
		name = short
	}
	if ladder, _ := model.ParseLadder(name); ladder.Duel() {
		return ladder, nil
	}
	return model.NoLadder, model.Errorf(model.Invalid, "a duel is insta, effic or ffa")
}

// Window returns how far an opponent's rating may be from the player's.
func (w *Wish) Window(now time.Time) int {
	waited := max(now.Sub(w.AskedAt), 0)
	if waited >= AnyoneAfter {
		return AnyRating
	}
	return WindowStep * (1 + int(waited/time.Minute))
}

// Until returns when the wish runs out, or the time to meet does.
func (w *Wish) Until() time.Time {
	if w.State == Waiting {
		return w.AskedAt.Add(Life)
	}
	return w.PairedAt.Add(TimeToMeet)
}

func (w *Wish) end(why Reason, now time.Time) {
	w.State, w.Reason, w.EndedAt, w.Meeting = Over, why, now, Meeting{}
}

// letDown makes a player rest who has left an opponent standing.
func (w *Wish) letDown(now time.Time) {
	if now.Sub(w.LetDownAt) >= Memory {
		w.Rest = 0
	}
	w.Rest, w.LetDownAt = min(max(3*w.Rest, firstRest), longestRest), now
}

func (w *Wish) avoids(other *Wish, now time.Time) bool {
	return w.ApartFrom == other.AccountID && now.Before(w.ApartUntil)
}
