package league

import (
	"iter"
	"sort"

	"github.com/sauerworld/sauerworld/internal/model"
)

// A direction is a way through history.
type direction int

const (
	backwards direction = -1
	forwards  direction = 1
)

// walk yields the matches that pass a filter, in one pass, each with its result for the filter's
// subject. It goes backwards from the match before a position, or forwards from the one at it.
// Every list of matches, and every count of one, comes from here.
func (x *matchIndex) walk(f *filter, from position, way direction) iter.Seq2[position, model.Result] {
	return func(yield func(position, model.Result) bool) {
		list := x.candidates(f)
		followers, outcomes := make([]follower, len(f.careers)), make([]outcome, len(f.careers))
		for i, career := range f.careers {
			followers[i] = follower{career, partsAsList(career).start(from, way)}
		}
	next:
		for i := list.start(from, way); i >= 0 && i < list.count; i += int(way) {
			at := list.at(i)
			if n := at / spanSize; int(n) < len(x.spans) && !x.spans[n].touches(f) {
				if way == forwards {
					n++
				}
				i = list.start(n*spanSize, way) - int(way)
				continue
			}
			for n := range followers {
				var tookPart bool
				if outcomes[n], tookPart = followers[n].seek(at, way); !tookPart {
					continue next
				}
			}
			if h := &x.heads[at]; f.fits(h) && x.suits(f, h, outcomes) && !yield(at, subjectsResult(outcomes)) {
				return
			}
		}
	}
}

func subjectsResult(outcomes []outcome) model.Result {
	if len(outcomes) == 0 {
		return model.NoResult
	}
	return outcomes[0].result()
}

// find returns the ids of the first few matches of a walk.
func (x *matchIndex) find(f *filter, from position, way direction, most int) (ids []int64) {
	for at := range x.walk(f, from, way) {
		if ids = append(ids, int64(x.heads[at].id)); len(ids) == most {
			break
		}
	}
	return ids
}

// A follower keeps up with a walk in one career.
type follower struct {
	career []part
	next   int
}

// seek moves on to a match, and returns its outcome if the career has it.
func (f *follower) seek(at position, way direction) (_ outcome, found bool) {
	for ; f.next >= 0 && f.next < len(f.career); f.next += int(way) {
		if p := f.career[f.next]; direction(p.at-at)*way >= 0 {
			return p.outcome, p.at == at
		}
	}
	return 0, false
}

// matchList is some matches, by rising position.
type matchList struct {
	count int
	at    func(i int) position
}

func partsAsList(career []part) matchList {
	return matchList{len(career), func(i int) position { return career[i].at }}
}

// start returns the index at which a walk from a position begins.
func (l matchList) start(from position, way direction) int {
	i := sort.Search(l.count, func(i int) bool { return l.at(i) >= from })
	if way == backwards {
		return i - 1
	}
	return i
}

// candidates returns the shortest list that has all the matches that pass a filter.
func (x *matchIndex) candidates(f *filter) matchList {
	shortest := matchList{len(x.heads), func(i int) position { return position(i) }}
	consider := func(applies bool, positions []position) {
		if applies && len(positions) < shortest.count {
			shortest = matchList{len(positions), func(i int) position { return positions[i] }}
		}
	}
	consider(f.among != nil, f.among)
	consider(f.ServerID != 0, x.ofServer.at(f.ServerID))
	consider(f.mapID != 0, x.ofMap.at(f.mapID))
	consider(f.Ladder != model.NoLadder, x.ofLadder[f.Ladder])
	if f.Mode != model.AnyMode {
		consider(true, x.ofMode[f.Mode])
	}
	for _, career := range f.careers {
		if len(career) < shortest.count {
			shortest = partsAsList(career)
		}
	}
	return shortest
}
