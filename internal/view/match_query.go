package view

import (
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
)

// MatchQuery selects matches. Empty fields select all, except Mode, which takes AnyMode.
//
// Its subject is the first that it names of Player, SecondPlayer, Clan and SecondClan.
type MatchQuery struct {
	// Player and SecondPlayer both took part, and Sides says how.
	Player, SecondPlayer string
	Sides                Sides
	// Clan and SecondClan each had a member in the match on the day. With ClanLadder, each was one of the sides.
	Clan, SecondClan string
	// Result is the subject's, or without one anybody's. For a clan's members, it is the best of theirs.
	Result   model.Result
	Kind     MatchKind
	Mode     model.Mode
	Map      string
	ServerID int64
	Ladder   model.Ladder
	// Rated is about the clans' ratings with ClanLadder, and otherwise about the subject's, or anybody's.
	Rated  YesNo
	Void   YesNo
	Source Source
	// From is included and Until is not.
	From, Until time.Time
	Counted     Counted
	model.Paging
}

// Counted selects matches by whether they are part of the totals. Anyone can run a server and
// invent matches there, so the zero value leaves out those that are not.
type Counted uint8

// The selections.
const (
	OnlyCounted Counted = iota
	OnlyUncounted
	CountedOrNot
)

// CountedOptions returns the selections, the default first.
func CountedOptions() []Counted { return []Counted{OnlyCounted, OnlyUncounted, CountedOrNot} }

// String returns the selection as addresses spell it.
func (c Counted) String() string { return [...]string{"yes", "no", "all"}[c] }

// Allows reports whether the selection has a match that counts, or one that does not.
func (c Counted) Allows(counted bool) bool { return c == CountedOrNot || counted == (c == OnlyCounted) }

// YesNo selects matches by something that is true of them or not. The zero value selects both.
type YesNo uint8

// The selections.
const (
	Yes YesNo = iota + 1
	No
)

// String returns the selection as addresses spell it.
func (y YesNo) String() string { return [...]string{"", "yes", "no"}[y] }

// Allows reports whether the selection has a match of which the thing is true, or one of which it is not.
func (y YesNo) Allows(is bool) bool { return y == 0 || is == (y == Yes) }

// Sides says whether two players were opponents. The zero value is either.
type Sides uint8

// The selections.
const (
	OppositeSides Sides = iota + 1
	SameSide
)

// String returns the selection as addresses spell it.
func (s Sides) String() string { return [...]string{"", "opposite", "same"}[s] }

// MatchKind sorts matches by who played whom, whether or not they fit a ladder. The zero value is any.
type MatchKind uint8

// The kinds. Each match is of exactly one.
const (
	Duel       MatchKind = iota + 1 // one against one, in any mode
	TeamGame                        // any other match of a team mode
	FreeForAll                      // any other match
)

// MatchKinds returns the kinds in the order that pages offer them.
func MatchKinds() []MatchKind { return []MatchKind{Duel, TeamGame, FreeForAll} }

// String returns the kind as addresses spell it.
func (k MatchKind) String() string { return [...]string{"", "duel", "team", "free"}[k] }

// Source says where a match's facts come from. The zero value is any.
type Source uint8

// The sources.
const (
	FromRecord Source = iota + 1 // its server's record of all that happened
	FromScores                   // final scores, reported or read from a scoreboard
	FromImport                   // a file
)

// Sources returns the sources in the order that pages offer them.
func Sources() []Source { return []Source{FromRecord, FromScores, FromImport} }

// SourceOf returns the source of a match with this evidence.
func SourceOf(e model.Evidence) Source {
	switch e {
	case model.Recorded:
		return FromRecord
	case model.Imported:
		return FromImport
	default:
		return FromScores
	}
}

// String returns the source as addresses spell it.
func (s Source) String() string { return [...]string{"", "record", "scores", "import"}[s] }

// MostCounted is where the count of a list of matches stops, so that a long list costs no more than a short one.
const MostCounted = 10_000

// History is a page of a list of matches, with the size of the whole list.
type History struct {
	// Query has what selected the matches.
	Query MatchQuery
	model.Page[Match]
	// Tally is nil if the list has more than MostCounted matches.
	Tally *Tally
}

// Tally is the number of matches in a list, and their results for its subject, if it has one.
type Tally struct {
	Matches int64
	model.Record
}

// Add counts one more match.
func (t *Tally) Add(result model.Result) {
	t.Matches++
	t.Record.Add(result)
}

// HasSubject reports whether the query names a player or a clan.
func (q MatchQuery) HasSubject() bool { return q.Player+q.SecondPlayer+q.Clan+q.SecondClan != "" }
