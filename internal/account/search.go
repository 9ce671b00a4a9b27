package account

import (
	"cmp"
	"iter"
	"sort"
	"strings"

	"github.com/sauerworld/sauerworld/internal/model"
)

// nameIndex is the accounts' folded names in sorted order. It is never edited.
type nameIndex []indexedName

type indexedName struct {
	name string
	id   int64
	// signature rules most names out of a search without a look at their text.
	signature uint64
}

func indexName(name string, id int64) indexedName {
	name = model.FoldName(name)
	return indexedName{name: name, id: id, signature: signatureOf(name)}
}

// compareNames puts the newer of two accounts with one name first. That happens when an account
// is deleted in SQL and its name is registered again before the directory has noticed.
func compareNames(a, b indexedName) int {
	return cmp.Or(strings.Compare(a.name, b.name), cmp.Compare(b.id, a.id))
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
	return sort.Search(len(x), func(i int) bool { return x[i].name >= name })
}

// Named yields the accounts whose names hold text, ignoring case: the exact name first,
// then names that start with text, then the others, each group in alphabetical order.
func (d *Directory) Named(text string) iter.Seq[int64] {
	return d.current.Load().names.holding(model.FoldName(text))
}

// Names yields every account's id and folded name, in alphabetical order.
func (d *Directory) Names() iter.Seq2[int64, string] {
	return func(yield func(int64, string) bool) {
		for _, n := range d.current.Load().names {
			if !yield(n.id, n.name) {
				return
			}
		}
	}
}

func (x nameIndex) holding(part string) iter.Seq[int64] {
	return func(yield func(int64) bool) {
		// Among the names that start with part, part itself sorts first.
		for _, n := range x[x.place(part):] {
			if !strings.HasPrefix(n.name, part) {
				break
			}
			if !yield(n.id) {
				return
			}
		}
		signature := signatureOf(part)
		for _, n := range x {
			if n.signature&signature == signature && strings.Index(n.name, part) > 0 && !yield(n.id) {
				return
			}
		}
	}
}
