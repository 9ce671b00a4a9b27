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
