// Package tournament holds the rules of what users know as an event: who may enter, how entrants are seeded, and what
// becomes of the results when something is corrected. Who meets whom follows from its facts, by package bracket.
//
// It is pure. The store loads a [Tournament], lets a [Change] work on it, and saves it together with the change's [News].
// Who may ask for which change is for package ops to say.
package tournament

import (
	"slices"
	"strconv"
	"time"

	"github.com/sauerworld/sauerworld/internal/bracket"
	"github.com/sauerworld/sauerworld/internal/model"
)

// Tournament is all that is stored of an event, and the bracket that follows from it.
type Tournament struct {
	ID int64
	// Revision rises with every change to the event, and when one of its players is renamed or banned.
	Revision int64
	// OrganiserID is 0 if the host made the event, or the account is erased.
	OrganiserID int64
	Settings
	State model.TournamentState
	// HandSeeded is set once the organiser has moved a seed. Until then the seeds follow the ratings.
	HandSeeded bool
	// StartedAt and EndedAt are zero until then.
	CreatedAt, StartedAt, EndedAt time.Time
	// WinnerID is the entrant who has won, or 0.
	WinnerID int64
	// LastEntrantID is the highest that was ever given out.
	LastEntrantID int64

	// Entrants are in the order of their seeds, and those without one follow.
	Entrants []model.Entrant

	// Draw and the lists are as in [bracket.Facts], but Games also has those that do not count.
	Draw     uint64
	Games    []Game
	Rulings  []bracket.Ruling
	Strikes  []bracket.Strike
	Restarts []bracket.Restart

	// Bracket is nil before the start.
	Bracket *bracket.Bracket
}

// Game is a match that is attached to a pairing.
type Game struct {
	bracket.Game
	State model.GameState
}

// Summary is an event as a list shows it. It has no Rules, Entrants, Bracket or facts of pairings.
type Summary struct {
	Tournament
	// EntrantCount counts those who have a seed.
	EntrantCount int
	// Winner is nil unless there is one.
	Winner *model.Entrant
}

// Filter selects events. Zero fields select everything.
type Filter struct {
	IDs         []int64
	States      []model.TournamentState
	OrganiserID int64
	// Limit is the most to return. Offset needs one.
	Limit, Offset int
}

// Facts returns what the bracket follows from. Before the start, that is the bracket that today's entrants would get.
func (t *Tournament) Facts() bracket.Facts {
	f := bracket.Facts{Rules: t.Format, Start: t.StartedAt, Draw: t.Draw, Rulings: t.Rulings, Strikes: t.Strikes, Restarts: t.Restarts}
	for i := range t.Entrants {
		e := &t.Entrants[i]
		if e.Seed == 0 {
			continue
		}
		f.Entrants = append(f.Entrants, e.ID)
		if e.Status != model.EntrantIn {
			f.Exits = append(f.Exits, bracket.Exit{Entrant: e.ID, Disqualified: e.Status == model.EntrantDisqualified, At: e.OutAt})
		}
	}
	for _, g := range t.Games {
		if g.State.Counts() {
			f.Games = append(f.Games, g.Game)
		}
	}
	return f
}

// Build sets Bracket from the facts.
func (t *Tournament) Build() (err error) {
	if t.Bracket = nil; !t.StartedAt.IsZero() {
		t.Bracket, err = bracket.Build(t.Facts())
	}
	return err
}

// Path returns the address of the event's page on the portal.
func (t *Tournament) Path() string { return "/events/" + strconv.FormatInt(t.ID, 10) }

// PairingPath returns the address of a pairing's page on the portal.
func (t *Tournament) PairingPath(key bracket.Key) string {
	return t.Path() + "/pairings/" + string(key)
}

// SignUpOpen reports whether the event takes entries at a time, if it has room.
func (t *Tournament) SignUpOpen(now time.Time) bool {
	return t.State == model.TournamentOpen && (t.SignUpEndsAt.IsZero() || now.Before(t.SignUpEndsAt))
}

// CheckInOpen reports whether entrants can check in at a time.
func (t *Tournament) CheckInOpen(now time.Time) bool {
	return t.State == model.TournamentOpen && t.CheckIn > 0 && !now.Before(t.CheckInOpensAt())
}

// Entrant returns the entrant with that id, or nil.
func (t *Tournament) Entrant(id int64) *model.Entrant {
	return t.findEntrant(func(e *model.Entrant) bool { return e.ID == id })
}

// EntrantOf returns the entrant that an account plays for, or nil. There is at most one, whatever its status.
func (t *Tournament) EntrantOf(accountID int64) *model.Entrant {
	return t.findEntrant(func(e *model.Entrant) bool { return e.Has(accountID) })
}

func (t *Tournament) findEntrant(is func(*model.Entrant) bool) *model.Entrant {
	for i := range t.Entrants {
		if is(&t.Entrants[i]) {
			return &t.Entrants[i]
		}
	}
	return nil
}

// NameOf returns what an entrant is called in public.
func (t *Tournament) NameOf(entrantID int64) string {
	if e := t.Entrant(entrantID); e != nil {
		return e.Name()
	}
	return "nobody"
}

// Game returns the game that a match is attached as, or nil.
func (t *Tournament) Game(matchID int64) *Game {
	if at := slices.IndexFunc(t.Games, func(g Game) bool { return g.MatchID == matchID }); at >= 0 {
		return &t.Games[at]
	}
	return nil
}

// Pairing returns the pairing with that key, or NotFound.
func (t *Tournament) Pairing(key bracket.Key) (*bracket.Pairing, error) {
	if t.Bracket == nil {
		return nil, model.Errorf(model.NotFound, "%s has not started, so it has no pairings yet", t.Title)
	}
	if p := t.Bracket.Pairing(key); p != nil {
		return p, nil
	}
	return nil, model.Errorf(model.NotFound, "%s has no such pairing", t.Title)
}

// Next returns the pairing that an entrant has to play first, or nil.
func (t *Tournament) Next(entrantID int64) *bracket.Pairing {
	if t.Bracket == nil || t.Bracket.Entrant(entrantID) == nil {
		return nil
	}
	return t.Bracket.Entrant(entrantID).Next
}

// InvitationsTo returns the teams that wait for an account's answer.
func (t *Tournament) InvitationsTo(accountID int64) []model.Entrant {
	return slices.DeleteFunc(slices.Clone(t.Entrants), func(e model.Entrant) bool { return !e.HasInvited(accountID) })
}

// Lacks returns why an entrant would be left out if the event started now, or "".
func (t *Tournament) Lacks(e *model.Entrant) string {
	switch {
	case e.Available() < t.TeamSize:
		return "too few players"
	case t.CheckIn > 0 && !e.CheckedIn:
		return "not checked in"
	}
	return ""
}

// needState returns a Conflict that says how the event stands, unless that is in one of the states.
func (t *Tournament) needState(states ...model.TournamentState) error {
	if slices.Contains(states, t.State) {
		return nil
	}
	return conflict("%s %s", t.Title, map[model.TournamentState]string{
		model.TournamentOpen: "has not started", model.TournamentRunning: "has already started",
		model.TournamentFinished: "is over", model.TournamentCancelled: "is cancelled",
	}[t.State])
}

// Time spells a time for a message.
func Time(at time.Time) string { return at.UTC().Format("15:04 UTC on 2 January") }

func conflict(format string, args ...any) error { return model.Errorf(model.Conflict, format, args...) }

func invalid(format string, args ...any) error { return model.Errorf(model.Invalid, format, args...) }
