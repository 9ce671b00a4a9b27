package account

import (
	"cmp"
	"maps"
	"slices"
	"sort"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/store"
)

// snapshot is all accounts at one moment. Once published it is never edited, so readers take no lock.
type snapshot struct {
	// revision is the latest whose changes are all included.
	revision int64
	entries  []*Entry // by rising id
	// names has the accounts' own names, and others their former names and their keys'.
	names, others nameIndex
	banned        map[int64]bool
	admins        []store.Admin
	// erased has what is left of erased accounts, and erasing the erasures that are not finished.
	erased  map[int64]Entry
	erasing []model.Erasure
}

// place returns the number of entries with a lower id.
func (s *snapshot) place(id int64) int {
	return sort.Search(len(s.entries), func(i int) bool { return s.entries[i].ID >= id })
}

func (s *snapshot) byID(id int64) (Entry, bool) {
	if i := s.place(id); i < len(s.entries) && s.entries[i].ID == id {
		return *s.entries[i], true
	}
	return Entry{}, false
}

// byOtherName returns the account with a folded name besides its own, with the key under that name.
func (s *snapshot) byOtherName(name string) (Entry, bool) {
	i := s.others.place(name)
	if i == len(s.others) || s.others[i].name != name {
		return Entry{}, false
	}
	e, _ := s.byID(s.others[i].id)
	for i := range e.keys.others {
		if e.keys.others[i].name == name {
			e.filed = &e.keys.others[i]
		}
	}
	return e, true
}

// otherNames returns the items that the entries have in the index of other names.
func otherNames(entries ...*Entry) (names []indexedName) {
	for _, e := range entries {
		if e.keys == nil {
			continue
		}
		for i := range e.keys.others {
			names = append(names, indexName(e.keys.others[i].name, e.ID))
		}
	}
	return names
}

// with returns a copy that has the changed entries and lacks the removed ones. It shares the parts that stay the same.
func (s *snapshot) with(changed []*Entry, removed []int64) *snapshot {
	next := *s
	if len(changed) == 0 && len(removed) == 0 {
		return &next
	}
	next.banned = make(map[int64]bool, len(s.banned))
	maps.Copy(next.banned, s.banned)

	var oldEntries []*Entry
	var oldNames, newNames []indexedName
	for _, id := range removed {
		if old, known := s.byID(id); known {
			oldEntries, oldNames = append(oldEntries, &old), append(oldNames, indexName(old.Name, id))
			delete(next.banned, id)
		}
	}
	for _, e := range changed {
		switch old, known := s.byID(e.ID); {
		case !known:
			newNames = append(newNames, indexName(e.Name, e.ID))
		case old.Name != e.Name:
			oldNames, newNames = append(oldNames, indexName(old.Name, e.ID)), append(newNames, indexName(e.Name, e.ID))
			fallthrough
		default:
			oldEntries = append(oldEntries, &old)
		}
		if delete(next.banned, e.ID); e.Banned {
			next.banned[e.ID] = true
		}
	}
	next.entries = edited(s.entries, oldEntries, changed, func(a, b *Entry) int { return cmp.Compare(a.ID, b.ID) })
	next.names = edited(s.names, oldNames, newNames, compareNames)
	next.others = edited(s.others, otherNames(oldEntries...), otherNames(changed...), compareNames)
	return &next
}

// edited returns a sorted list less the items that equal one in drop, and with those in add.
// It leaves sorted as it is, and reorders drop and add.
func edited[T any](sorted, drop, add []T, compare func(a, b T) int) []T {
	if len(drop) == 0 && len(add) == 0 {
		return sorted
	}
	slices.SortFunc(drop, compare)
	slices.SortFunc(add, compare)
	result := make([]T, 0, len(sorted)+len(add))
	// copyUpTo moves the items before item to the result, and reports whether item itself is next.
	copyUpTo := func(item T) bool {
		i, found := slices.BinarySearchFunc(sorted, item, compare)
		result, sorted = append(result, sorted[:i]...), sorted[i:]
		return found
	}
	for len(drop) > 0 || len(add) > 0 {
		if len(drop) == 0 || len(add) > 0 && compare(add[0], drop[0]) < 0 {
			copyUpTo(add[0])
			result, add = append(result, add[0]), add[1:]
			continue
		}
		if copyUpTo(drop[0]) {
			sorted = sorted[1:]
		}
		drop = drop[1:]
	}
	return append(result, sorted...)
}
