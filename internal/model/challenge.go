package model

import "time"

// Challenge is one clan's offer of a war to another.
type Challenge struct {
	ID int64
	// ClanID made the offer and RivalID got it. Clan and Rival are their tags today.
	ClanID, RivalID int64
	Clan, Rival     string
	// At is when the war is to start, and Size the players on each side.
	At    time.Time
	Size  int
	State ChallengeState
	// ChangedAt is when it came to its state.
	ChangedAt time.Time
}

// ChallengeState says what has become of a challenge. Its value is stored.
type ChallengeState string

// The states.
const (
	ChallengeOpen      ChallengeState = "open"
	ChallengeAccepted  ChallengeState = "accepted"
	ChallengeDeclined  ChallengeState = "declined"
	ChallengeCalledOff ChallengeState = "called_off"
)

// A challenge's war is the first between its clans that has a game end within these times of its date, once it is accepted.
const (
	ChallengeEarly = time.Hour
	ChallengeLate  = 6 * time.Hour
)

// Stands reports whether the challenge still waits for an answer, or is accepted and may yet be played.
func (c Challenge) Stands(now time.Time) bool {
	return c.Waits(now) || c.State == ChallengeAccepted && now.Before(c.At.Add(ChallengeLate))
}

// Waits reports whether the challenge can still be answered.
func (c Challenge) Waits(now time.Time) bool { return c.State == ChallengeOpen && now.Before(c.At) }

// Against returns the clan that one of the two is to meet.
func (c Challenge) Against(clanID int64) (id int64, tag string) {
	if clanID == c.ClanID {
		return c.RivalID, c.Rival
	}
	return c.ClanID, c.Clan
}
