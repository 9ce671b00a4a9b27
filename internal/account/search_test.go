package account

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestNamesThatHoldATextComeExactThenPrefixThenSubstring(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		names := rapid.SliceOfDistinct(rapid.StringMatching(`[ab_]{1,4}`), rapid.ID).Draw(t, "names")
		part := rapid.StringMatching(`[ab_]{0,4}`).Draw(t, "part")
		index := new(snapshot)
		for batch := range slices.Chunk(names, 3) {
			var entries []*Entry
			for _, name := range batch {
				entries = append(entries, &Entry{ID: int64(slices.Index(names, name)), Name: name})
			}
			index = index.with(entries, nil)
		}
		var got []string
		for id := range index.names.holding(part) {
			got = append(got, names[id])
		}

		var groups [3][]string
		for _, name := range slices.Sorted(slices.Values(names)) {
			if rank := slices.Index([]bool{name == part, strings.HasPrefix(name, part), strings.Contains(name, part)}, true); rank >= 0 {
				groups[rank] = append(groups[rank], name)
			}
		}
		if want := slices.Concat(groups[:]...); !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}
