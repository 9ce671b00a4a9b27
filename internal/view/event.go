package view

import (
	"time"

	"github.com/sauerworld/sauerworld/internal/bracket"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/tournament"
)

// Event is an event with all its entrants and pairings. Many answers share its parts, so none may change them.
type Event struct {
	*tournament.Tournament
	// At is the time of the answer.
	At time.Time
	// Organiser is empty if the host runs the event.
	Organiser string
	// Bracket is the tournament's, and before the start the one that today's entrants would get. It is nil if they are too few.
	Bracket *bracket.Bracket
	// Chances holds each entrant's chance of the title by its id, while the title is open.
	Chances map[int64]float64

	entrants map[int64]*model.Entrant
}

// NewEvent returns the view of a tournament, without a time, an organiser or chances.
func NewEvent(t *tournament.Tournament) Event {
	e := Event{Tournament: t, Bracket: t.Bracket, entrants: make(map[int64]*model.Entrant, len(t.Entrants))}
	for i := range t.Entrants {
		e.entrants[t.Entrants[i].ID] = &t.Entrants[i]
	}
	if t.State == model.TournamentOpen {
		e.Bracket, _ = bracket.Build(t.Facts()) // It fails if there are too few entrants.
	}
	return e
}

// Entrant returns the entrant with that id, or nil. Unlike the tournament's, it does not search.
func (e Event) Entrant(id int64) *model.Entrant { return e.entrants[id] }

// NameOf returns what one of the event's entrants is called in public.
func (e Event) NameOf(id int64) string { return e.entrants[id].Name() }

// Standing returns how an entrant stands in the bracket. It is nil before the start, and for one who was left out.
func (e Event) Standing(id int64) *bracket.Entrant {
	if e.Tournament.Bracket == nil {
		return nil
	}
	return e.Bracket.Entrant(id)
}

// Running reports whether games are being played.
func (e Event) Running() bool { return e.State == model.TournamentRunning }

// Seeded counts the entrants who are in the bracket, or would be.
func (e Event) Seeded() (n int) {
	for i := range e.Entrants {
		n = max(n, e.Entrants[i].Seed)
	}
	return n
}

// PairingQuery names a pairing.
type PairingQuery struct {
	EventID int64
	Key     bracket.Key
}

// Pairing is a pairing of an event at one moment.
type Pairing struct {
	*bracket.Pairing
	Event Event
	Veto  bracket.Veto
	// PutOff is set until the time to which the organiser has moved the pairing.
	PutOff bool
	// Chance is that of the first side's winning a game. It is 0 unless the pairing is to be played now.
	Chance float64
}

// Open reports whether the pairing's sides are to strike or play.
func (p Pairing) Open() bool { return p.Event.Running() && p.State == bracket.Ready && !p.PutOff }

// TimeToStrike returns how long the side whose turn it is still has, rounded up to a minute, or 0 if no clock runs.
func (p Pairing) TimeToStrike() time.Duration {
	if !p.Open() || p.Veto.Deadline.IsZero() {
		return 0
	}
	return (p.Veto.Deadline.Sub(p.Event.At) + time.Minute - 1).Truncate(time.Minute)
}

// Events is the list of events. Those that are open have the soonest first, and the others the latest.
type Events struct {
	Running, Open []tournament.Summary
	// Past has those that are finished or cancelled.
	Past model.Page[tournament.Summary]
}

// EventGame says which pairing of an event a match was played for.
type EventGame struct {
	EventID int64
	Title   string
	Pairing bracket.Key
	State   model.GameState
}
