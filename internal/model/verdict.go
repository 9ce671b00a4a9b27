package model

// Verdict is what the rules make of a match's facts. It does not depend on the match's server,
// on a void, or on any other match.
type Verdict struct {
	// Unrated is why the match is on no ladder, or Rated if it is on Ladder.
	Unrated Unrated
	Ladder  Ladder
	// ClanMatch is set if the match is on the clan ladder too. Clans then has the clan of each of the
	// match's Teams, or 0. A substitute may be of any clan.
	ClanMatch bool
	Clans     []int64
	// Players has an entry for each of the match's Players, and Teams for each of its Teams.
	Players []PlayerVerdict
	Teams   []Result
	// Incidents are what happened beside the play, in order. There are at most [MaxIncidents].
	Incidents []Incident
	// Margin is set if a side won a match that is on a ladder.
	Margin Margin
}

// Margin is how clearly one side beat the other, as ratings see it.
type Margin struct {
	Winner, Loser SideScore
	// Forfeit is set if the loser lost by a rule. The scores are then scaled to a whole match, and the loser's may be the higher.
	Forfeit bool
}

// SideScore is one side's part of a [Margin].
type SideScore struct {
	// Score is a duellist's frags, or a team's score.
	Score int
	// Damage is what a duellist dealt. It is 0 on both sides if that is not known.
	Damage int
}

// PlayerVerdict is one participant's part of a [Verdict].
type PlayerVerdict struct {
	// Watcher is set for someone who only looked on, and so has no match in any total.
	Watcher bool
	// Team is the participant's place in the match's Teams, from 1, or 0 for none.
	Team   int
	Result Result
	// Rated is set if the match moves this account's rating. A match on a ladder has rated players on
	// exactly two sides: two players in a duel, or those of two teams.
	Rated bool
	// NoGain is set if the rating may fall, but not rise.
	NoGain bool
	// Guest is set for someone who played at the start without being logged in.
	Guest bool
	// Forfeit is set if Result is a loss by a rule, whatever the score.
	Forfeit bool
	// Played is the seconds of game time spent in play. It is known only from a record.
	Played int
	// Missed is the percentage of a team game that the player does not answer for in the ratings. It is below 100.
	Missed uint8
}

// Result is how a match ended for one participant.
type Result uint8

// The results. The numbers are stored.
const (
	NoResult Result = iota
	Win
	Draw
	Loss
)

// String returns "win", "draw", "loss" or "".
func (r Result) String() string { return [...]string{"", "win", "draw", "loss"}[r] }

// Opposite returns the other side's result. r must not be NoResult.
func (r Result) Opposite() Result { return Win + Loss - r }
