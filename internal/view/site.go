package view

import "github.com/sauerworld/sauerworld/internal/model"

// Home is the front page.
type Home struct {
	// Live holds the busiest listed servers that have someone on them, out of Busy. Empty counts the other listed ones.
	Live        []model.Server
	Busy, Empty int
	Matches     []Match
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
	model.Paging
}

// SearchResults is what a search found. Each group has exact hits first, then prefixes, then the rest.
type SearchResults struct {
	Players []model.Account
	Clans   []model.Clan
	Servers []model.Server
	Maps    []string
	// MatchID is set if the text is the number of a match.
	MatchID int64
	// Versus is set if the text reads "A vs B" and names two players.
	Versus *[2]model.Account
	// Exact is the number of exact hits in the four groups, and so the first of its group if it is 1.
	// ExactIn then names that group.
	Exact   int
	ExactIn SearchGroup
}

// SearchGroup is one of the groups of [SearchResults].
type SearchGroup uint8

// The groups.
const (
	InPlayers SearchGroup = iota
	InClans
	InServers
	InMaps
)
