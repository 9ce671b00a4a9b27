package templates

import (
	"slices"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/view"
	"github.com/sauerworld/sauerworld/templates/link"
)

// searchIn is the address of all of one group's hits, or with no text of all that it holds.
func searchIn(group view.SearchGroup, text string) link.Address {
	return link.To(link.Search).With("q", text).With("in", string(group))
}

func searchTitle(q view.SearchQuery) string {
	switch {
	case q.Text != "":
		return "Search for " + q.Text
	case q.In != view.InEveryGroup:
		return "All " + string(q.In)
	default:
		return "Search"
	}
}

// groupsWithHits returns the groups to show, first the one that has an exact hit.
func groupsWithHits(found view.SearchResults) []view.SearchGroup {
	groups := slices.DeleteFunc(view.SearchGroups(), func(g view.SearchGroup) bool { return found.Totals[g] == 0 || g == found.Exact })
	if found.Exact != view.InEveryGroup {
		groups = slices.Insert(groups, 0, found.Exact)
	}
	return groups
}

func hitsShown(found view.SearchResults, group view.SearchGroup) int {
	return map[view.SearchGroup]int{
		view.InPlayers: len(found.Players), view.InClans: len(found.Clans), view.InServers: len(found.Servers), view.InMaps: len(found.Maps),
		view.InEvents: len(found.Events),
	}[group]
}

// headToHeads returns the pairs of players that a text names, or may mean.
func headToHeads(found view.SearchResults) [][2]model.Account {
	if found.Versus != nil {
		return [][2]model.Account{*found.Versus}
	}
	return found.Pairs
}
