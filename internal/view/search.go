package view

import (
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/tournament"
)

// SearchGroup is one kind of thing that a search finds.
type SearchGroup string

// The groups.
const (
	InEveryGroup SearchGroup = ""
	InPlayers    SearchGroup = "players"
	InClans      SearchGroup = "clans"
	InServers    SearchGroup = "servers"
	InMaps       SearchGroup = "maps"
	InEvents     SearchGroup = "events"
)

// SearchGroups returns the groups in the order that pages show them.
func SearchGroups() []SearchGroup {
	return []SearchGroup{InPlayers, InClans, InEvents, InServers, InMaps}
}

// SearchQuery asks for the best hits of every group, or for a page of one.
type SearchQuery struct {
	// Text may be empty for one group, which is then listed whole.
	Text string
	In   SearchGroup
	// Host is the name by which the asker reaches this machine, and so the servers on it.
	Host string
	// Paging is for one group.
	model.Paging
}

// SearchResults is what a search found. Each group has exact hits first, then prefixes, then the rest.
type SearchResults struct {
	Players []model.Account
	Clans   []model.Clan
	Servers []model.Server
	Maps    []string
	Events  []tournament.Summary
	// Totals counts all hits of each group, shown or not.
	Totals map[SearchGroup]int
	// Similar is set if no name holds the text. The groups then have names that resemble it.
	Similar bool
	// Exact is the first group that starts with an exact hit, if any does.
	Exact SearchGroup
	// Place has the cursors of a search in one group.
	Place model.Page[struct{}]

	// MatchID is set if the text is the number of a match.
	MatchID int64
	// Versus is set if the text reads "A vs B" and names two players. If it only
	// comes near their names, Pairs has those that it may mean.
	Versus *[2]model.Account
	Pairs  [][2]model.Account
}

// Count returns the number of things found.
func (r SearchResults) Count() int {
	count := len(r.Pairs)
	if r.MatchID != 0 || r.Versus != nil {
		count++
	}
	for _, total := range r.Totals {
		count += total
	}
	return count
}
