package view

import "github.com/sauerworld/sauerworld/internal/story"

// Story is how a match went. Its players are indexes in the match's Lines, and its sides in the match's Sides.
type Story struct {
	*story.Story
	// Timeline is the match's incidents together with its pauses and overtime, in order.
	Timeline []Moment
	// TimelineCut is set if more happened than Timeline may hold.
	TimelineCut bool
}

// Moment is one entry of a timeline.
type Moment struct {
	// At is the game's clock, in seconds.
	At int
	// Kind is that of an incident, or "paused" or "overtime".
	Kind string
	// Text and Decisive are as in an [Incident].
	Text     string
	Decisive bool
}

// Moment returns the incident as an entry of a timeline.
func (i Incident) Moment() Moment { return Moment{i.At, i.Kind.String(), i.Text, i.Decisive} }
