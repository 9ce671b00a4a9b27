// Package conformance has scripted players act out, on a real game server, the
// endings that a judge must get right. Each [Case] says what the result must be,
// so it tests the server's witnessing and the master's judging together.
//
// A [Trial] plays them against a master of its own, and says what the server got
// wrong. A case needs the server to itself, and master for whoever asks first.
package conformance

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
)

// Role is a part in the cases. Each needs an account.
type Role string

// The roles. Unless a case says otherwise, Ann leads and Bob trails and holds
// master. In teams, Ann and Cat play for good, and Bob and Dan for evil.
// Eve only ever watches.
const (
	Ann Role = "ann"
	Bob Role = "bob"
	Cat Role = "cat"
	Dan Role = "dan"
	Eve Role = "eve"
	Fay Role = "fay"
)

// Roles lists them all.
func Roles() []Role { return []Role{Ann, Bob, Cat, Dan, Eve, Fay} }

// Case is one match and its right result.
type Case struct {
	Name string
	Mode model.Mode
	// Limit is the shortest time limit under which the script works. Any longer one will do.
	Limit time.Duration
	// Want is about the match on [Config.Map]. A script may go on to another.
	Want Outcome

	play   func(*stage)
	putOff bool          // the master asks for the record again
	idles  time.Duration // real time for which the server waits before it sends the record
}

// Cases returns them all.
func Cases() []Case { return slices.Concat(duelEscapes(), duelHabits(), linkCases(), teamCases()) }

// Outcome is what was made of a match.
type Outcome struct {
	// Unrated is the reason as the API spells it, or empty if the match is rated.
	Unrated string
	// Results has every role that has the match in its totals, and no watcher.
	// A case that leaves it nil does not care.
	Results map[Role]model.Result
	// Rated are the roles for whom the match was rated. Nil is all of Results in a rated match.
	Rated []Role
	// Scores need to be there only for the roles that a case names.
	Scores map[Role]Score
}

// Score is a role's line of the scoreboard.
type Score struct{ Frags, Deaths, Flags int }

// Check returns every way in which got is not the case's right result.
func (c Case) Check(got Outcome) error {
	var wrong []error
	want := c.Want
	if got.Unrated != want.Unrated {
		wrong = append(wrong, fmt.Errorf("the match is %s, and should be %s", describe(got.Unrated), describe(want.Unrated)))
	}
	if want.Results != nil && !maps.Equal(got.Results, want.Results) {
		wrong = append(wrong, fmt.Errorf("the results are %v, and should be %v", got.Results, want.Results))
	}
	if want.Rated == nil && want.Unrated == "" {
		want.Rated = slices.Collect(maps.Keys(want.Results))
	}
	if is, should := slices.Sorted(slices.Values(got.Rated)), slices.Sorted(slices.Values(want.Rated)); !slices.Equal(is, should) {
		wrong = append(wrong, fmt.Errorf("those rated are %v, and should be %v", is, should))
	}
	for _, role := range Roles() {
		if score, named := want.Scores[role]; named && got.Scores[role] != score {
			wrong = append(wrong, fmt.Errorf("%s has %+v, and should have %+v", role, got.Scores[role], score))
		}
	}
	return errors.Join(wrong...)
}

func describe(unrated string) string {
	if unrated == "" {
		return "rated"
	}
	return "unrated (" + unrated + ")"
}
