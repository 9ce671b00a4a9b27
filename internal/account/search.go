package account

import (
	"slices"
	"sort"
	"strings"
)

// nameIndex finds folded names by their parts. It is never edited, and the zero value is empty.
type nameIndex struct {
	sorted []string
	// joined is each sorted name and a newline: one pass over it is far quicker than one call a name.
	joined string
}

// with returns an index that also holds added, which it sorts.
func (x nameIndex) with(added []string) nameIndex {
	if len(added) == 0 {
		return x
	}
	slices.Sort(added)
	merged := make([]string, 0, len(x.sorted)+len(added))
	rest := x.sorted
	for _, name := range added {
		before := sort.SearchStrings(rest, name)
		merged = append(append(merged, rest[:before]...), name)
		rest = rest[before:]
	}
	merged = append(merged, rest...)
	return nameIndex{sorted: merged, joined: strings.Join(merged, "\n") + "\n"}
}

func (x nameIndex) search(part string, limit int) []string {
	if part == "" || strings.Contains(part, "\n") {
		return nil
	}
	// Among the names that start with part, part itself sorts first.
	var found []string
	for _, name := range x.sorted[sort.SearchStrings(x.sorted, part):] {
		if len(found) >= limit || !strings.HasPrefix(name, part) {
			break
		}
		found = append(found, name)
	}
	for rest := x.joined; len(found) < limit; {
		hit := strings.Index(rest, part)
		if hit < 0 {
			break
		}
		start := strings.LastIndexByte(rest[:hit], '\n') + 1
		end := hit + strings.IndexByte(rest[hit:], '\n')
		if hit > start {
			found = append(found, rest[start:end])
		}
		rest = rest[end+1:]
	}
	return found
}
