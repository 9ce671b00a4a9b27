package league

import (
	"slices"
	"sort"
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/stats"
)

// history is an index of all matches, at about 32 bytes each. In SQL, a mix of filters that few
// matches pass would have to walk an index for as long as the history is.
type history struct {
	// heads is by id, from 1.
	heads []head
	// lists holds rising ids.
	lists map[listKey][]int32
}

// head is what a match can be filtered by.
type head struct {
	endedAt         uint32
	serverID, mapID int32
	mode            uint8
	ladder          model.Ladder
	clanMatch       bool
	countsIfRanked  bool
}

// listKey is a kind of list, plus the number of a server, map, mode or ladder.
type listKey int64

const (
	ofServer listKey = iota << 32
	ofMap
	ofMode
	ofLadder
)

func newHistory(size int64) *history {
	return &history{heads: make([]head, 0, size+size/8), lists: make(map[listKey][]int32)}
}

func (h *history) last() int64 { return int64(len(h.heads)) }

// add appends the next match.
func (h *history) add(m *model.Match) {
	h.heads = append(h.heads, head{
		endedAt: uint32(m.EndedAt.Unix()), serverID: int32(m.ServerID), mapID: int32(m.MapID), mode: uint8(m.Mode),
		ladder: m.Ladder, clanMatch: m.ClanMatch, countsIfRanked: stats.Exclusion(m, true) == model.Rated,
	})
	list := func(key listKey) { h.lists[key] = append(h.lists[key], int32(m.ID)) }
	list(ofServer + listKey(m.ServerID))
	list(ofMap + listKey(m.MapID))
	list(ofMode + listKey(m.Mode))
	if m.Ladder != model.NoLadder {
		list(ofLadder + listKey(m.Ladder))
	}
	if m.ClanMatch {
		list(ofLadder + listKey(model.ClanLadder))
	}
}

// filter is a [view.MatchQuery] in ids.
type filter struct {
	serverID, mapID int64
	mode            model.Mode
	ladder          model.Ladder
	from, until     time.Time
	// within holds the rising ids of the matches of each player and clan asked for.
	within [][]int32
}

func (f *filter) passes(id int32, h *head) bool {
	if f.serverID != 0 && int64(h.serverID) != f.serverID || f.mapID != 0 && int64(h.mapID) != f.mapID ||
		f.mode != model.AnyMode && model.Mode(h.mode) != f.mode ||
		f.ladder != model.NoLadder && h.ladder != f.ladder && (f.ladder != model.ClanLadder || !h.clanMatch) {
		return false
	}
	for _, ids := range f.within {
		if _, found := slices.BinarySearch(ids, id); !found {
			return false
		}
	}
	return true
}

// find returns the newest matches that pass a filter, below the id before unless that is 0.
func (h *history) find(f filter, before int64, most int) (found []int64) {
	low, high := h.firstSince(f.from), h.last()+1
	if !f.until.IsZero() {
		high = h.firstSince(f.until)
	}
	if before != 0 {
		high = min(high, before)
	}

	ids, listed := h.shortestList(f)
	if !listed {
		for id := high - 1; id >= low && len(found) < most; id-- {
			found = append(found, id)
		}
		return found
	}
	end, _ := slices.BinarySearch(ids, int32(high))
	for _, id := range slices.Backward(ids[:end]) {
		if int64(id) < low || len(found) == most {
			break
		}
		if f.passes(id, &h.heads[id-1]) {
			found = append(found, int64(id))
		}
	}
	return found
}

// firstSince returns the id that the first match at or after t has, or will have.
func (h *history) firstSince(t time.Time) int64 {
	return 1 + int64(sort.Search(len(h.heads), func(i int) bool { return int64(h.heads[i].endedAt) >= t.Unix() }))
}

// shortestList returns the matches that pass the narrowest part of a filter, if it has any part but dates.
func (h *history) shortestList(f filter) (ids []int32, listed bool) {
	lists := slices.Clone(f.within)
	for key, asked := range map[listKey]bool{
		ofServer + listKey(f.serverID): f.serverID != 0,
		ofMap + listKey(f.mapID):       f.mapID != 0,
		ofMode + listKey(f.mode):       f.mode != model.AnyMode,
		ofLadder + listKey(f.ladder):   f.ladder != model.NoLadder,
	} {
		if asked {
			lists = append(lists, h.lists[key])
		}
	}
	if len(lists) == 0 {
		return nil, false
	}
	return slices.MinFunc(lists, func(a, b []int32) int { return len(a) - len(b) }), true
}
