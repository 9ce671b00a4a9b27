package league

import (
	"cmp"
	"slices"
	"sort"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/store"
	"github.com/sauerworld/sauerworld/internal/view"
)

// filter is a [view.MatchQuery] in ids.
type filter struct {
	serverID, mapID int64
	mode            model.Mode
	ladder          model.Ladder
	counted         view.Counted
	// from is included and until is not. Both are Unix seconds.
	from, until int64
	// side is a clan that was one of the sides of a clan match, or 0.
	side int64
	// careers has the rows of each player, or clan's members, who took part.
	careers [][]store.Appearance
}

// find returns the last matches to arrive that pass a filter, below the id before unless that is 0.
func (x *matchIndex) find(f *filter, before int64, most int) (found []int64) {
	below := x.last() + 1
	if before != 0 {
		below = min(below, before)
	}
	c := x.candidates(f)
	for end := c.below(below); end > 0 && len(found) < most; end-- {
		id := c.id(end - 1)
		if at := (id - 1) / spanSize; at < int64(len(x.spans)) && !x.spans[at].touches(f) {
			end = c.below(at*spanSize+1) + 1
		} else if id < below && x.passes(f, id) {
			found, below = append(found, id), id // A clan has a row for each member.
		}
	}
	return found
}

func (s span) touches(f *filter) bool {
	return int64(s.latest) >= f.from && int64(s.earliest) < f.until
}

func (x *matchIndex) passes(f *filter, id int64) bool {
	switch h := &x.heads[id-1]; {
	case !h.exists(), !f.counted.Allows(h.counted),
		int64(h.endedAt) < f.from, int64(h.endedAt) >= f.until,
		f.serverID != 0 && int64(h.serverID) != f.serverID,
		f.mapID != 0 && int64(h.mapID) != f.mapID,
		f.mode != model.AnyMode && model.Mode(h.mode) != f.mode,
		f.ladder != model.NoLadder && h.ladder != f.ladder && (f.ladder != model.ClanLadder || !h.clanMatch):
		return false
	}
	if f.side != 0 {
		if _, found := slices.BinarySearch(x.ofClan.at(f.side), int32(id)); !found {
			return false
		}
	}
	return !slices.ContainsFunc(f.careers, func(career []store.Appearance) bool { return !x.tookPart(career, int32(id)) })
}

// tookPart reports whether a career has a row in a match that is not a watcher's.
func (x *matchIndex) tookPart(career []store.Appearance, id int32) bool {
	at, _ := slices.BinarySearchFunc(career, id, func(a store.Appearance, id int32) int { return cmp.Compare(a.MatchID, id) })
	for ; at < len(career) && career[at].MatchID == id; at++ {
		if !x.outcome(career[at]).watcher() {
			return true
		}
	}
	return false
}

// candidates is a list of matches whose ids do not fall.
type candidates struct {
	count int
	id    func(i int) int64
}

// below returns how many of the candidates have a lower id.
func (c candidates) below(id int64) int {
	return sort.Search(c.count, func(i int) bool { return c.id(i) >= id })
}

// candidates returns the shortest list that has all the matches that pass a filter.
func (x *matchIndex) candidates(f *filter) candidates {
	shortest := candidates{len(x.heads), func(i int) int64 { return int64(i + 1) }}
	consider := func(ids []int32) {
		if len(ids) < shortest.count {
			shortest = candidates{len(ids), func(i int) int64 { return int64(ids[i]) }}
		}
	}
	if f.serverID != 0 {
		consider(x.ofServer.at(f.serverID))
	}
	if f.mapID != 0 {
		consider(x.ofMap.at(f.mapID))
	}
	if f.side != 0 {
		consider(x.ofClan.at(f.side))
	}
	if f.mode != model.AnyMode {
		consider(x.ofMode[f.mode])
	}
	if f.ladder != model.NoLadder {
		consider(x.ofLadder[f.ladder])
	}
	for _, career := range f.careers {
		if len(career) < shortest.count {
			shortest = candidates{len(career), func(i int) int64 { return int64(career[i].MatchID) }}
		}
	}
	return shortest
}
