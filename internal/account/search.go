package account

import (
	"slices"
	"strings"
)

// nameIndex is folded names in sorted order. It is never edited.
type nameIndex []indexedName

type indexedName struct {
	name string
	// signature rules most names out of a search without a look at their text.
	signature uint64
}

// signatureOf sets a bit for each character and each pair of neighbours, so a name has every bit of its parts.
func signatureOf(text string) (signature uint64) {
	const spread = 0x9E3779B1 // Fibonacci hashing: the top six bits of the product choose the bit
	for i := range len(text) {
		signature |= 1 << (uint32(text[i]) * spread >> 26)
		if i > 0 {
			signature |= 1 << ((uint32(text[i-1])<<8 | uint32(text[i])) * spread >> 26)
		}
	}
	return signature
}

// place returns the number of names that sort before name.
func (x nameIndex) place(name string) int {
	i, _ := slices.BinarySearchFunc(x, name, func(n indexedName, name string) int { return strings.Compare(n.name, name) })
	return i
}

// with returns an index that also holds added, which it sorts.
func (x nameIndex) with(added []string) nameIndex {
	if len(added) == 0 {
		return x
	}
	slices.Sort(added)
	merged := make(nameIndex, 0, len(x)+len(added))
	for _, name := range added {
		before := x.place(name)
		merged = append(append(merged, x[:before]...), indexedName{name, signatureOf(name)})
		x = x[before:]
	}
	return append(merged, x...)
}

func (x nameIndex) search(part string, limit int) []string {
	if part == "" {
		return nil
	}
	// Among the names that start with part, part itself sorts first.
	var found []string
	for _, n := range x[x.place(part):] {
		if len(found) >= limit || !strings.HasPrefix(n.name, part) {
			break
		}
		found = append(found, n.name)
	}
	signature := signatureOf(part)
	for _, n := range x {
		if len(found) >= limit {
			break
		}
		if n.signature&signature == signature && strings.Index(n.name, part) > 0 {
			found = append(found, n.name)
		}
	}
	return found
}
