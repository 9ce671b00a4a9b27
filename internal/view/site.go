package view

import "github.com/sauerworld/sauerworld/internal/model"

// Home is the front page.
type Home struct {
	// Live holds the busiest listed servers that have someone on them, out of Busy. Empty counts the other listed ones.
	Live        []model.Server
	Busy, Empty int
	// Events has those that are running or open.
	Events  Events
	Matches []Match
	// Ladders holds the top of each ladder.
	Ladders []LadderBoard
	// PlayerCount and MatchCount are the size of the site.
	PlayerCount, MatchCount int64
	// Recomputing is set while totals and ratings are being brought up to date with an admin's change.
	Recomputing bool
}

// LogQuery is a [model.LogFilter] as a user gives it, by names.
type LogQuery struct {
	Kind         model.LogKind
	Player, Clan string
	TournamentID int64
	model.Paging
}

// Samples is things that the site has, to make examples from. Each is zero while there is none.
type Samples struct {
	Players                    [2]string
	Clan, Map                  string
	MatchID, ServerID, EntryID int64
}
