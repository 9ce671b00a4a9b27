// Package summary sums up matches for the pages that show them.
//
// A summary is a small document about one player, clan, map, server or pair of duellists, so that a
// page reads a few of them however long the history is. No rule and no rating depends on one. Each
// can be made again from its subject's own matches, which is how a damaged one is repaired.
//
// Times are Unix seconds, and a list whose items have ids is sorted by them.
package summary

import (
	"cmp"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/packed"
)

// Summary is one of *Recent, *Career, *Usage, *Activity and *Duels.
type Summary interface {
	// fields lists the stored fields: see format.go.
	fields(*packed.Codec)
}

// Kind says what a summary holds and of whom.
type Kind uint8

// The kinds. The numbers are stored. Those up to ServerUsage are what lists need, and are loaded for everyone.
const (
	PlayerRecent   Kind = iota // a *Recent
	ClanRecent                 // a *Recent
	MapUsage                   // a *Usage
	ServerUsage                // a *Usage
	PlayerCareer               // a *Career
	ClanCareer                 // a *Career
	MapActivity                // an *Activity
	ServerActivity             // an *Activity
	PairDuels                  // a *Duels
)

// Blank returns the summary of a subject that has no matches.
func (k Kind) Blank() Summary {
	switch k {
	case PlayerRecent, ClanRecent:
		return new(Recent)
	case MapUsage, ServerUsage:
		return new(Usage)
	case PlayerCareer, ClanCareer:
		return new(Career)
	case MapActivity, ServerActivity:
		return new(Activity)
	default:
		return new(Duels)
	}
}

// Key names a summary.
type Key struct {
	Kind Kind
	ID   int64
}

// Of returns the key of this kind of summary for one subject.
func (k Kind) Of(id int64) Key { return Key{Kind: k, ID: id} }

// Compare orders keys as the database does.
func (k Key) Compare(other Key) int {
	return cmp.Or(cmp.Compare(k.Kind, other.Kind), cmp.Compare(k.ID, other.ID))
}

// pairShift leaves room for the higher of two accounts' ids below the lower.
const pairShift = 29

// PairKey returns the key of two accounts' duels, whichever is named first.
func PairKey(a, b int64) Key { return PairDuels.Of(min(a, b)<<pairShift | max(a, b)) }

// Pair returns the accounts of a [PairKey].
func (k Key) Pair() (low, high int64) { return k.ID >> pairShift, k.ID & (1<<pairShift - 1) }

// RecentKey returns the key of a player's or clan's [Recent].
func RecentKey(c model.Competitor) Key {
	if c.Clan {
		return ClanRecent.Of(c.ID)
	}
	return PlayerRecent.Of(c.ID)
}

// CareerKey returns the key of a player's or clan's [Career].
func CareerKey(c model.Competitor) Key {
	if c.Clan {
		return ClanCareer.Of(c.ID)
	}
	return PlayerCareer.Of(c.ID)
}

// Set is some summaries, by key.
type Set map[Key]Summary

// At returns the summary of a key, after adding a blank one if there is none. S is the type that
// the key's kind names.
func At[S Summary](set Set, key Key) S {
	s, ok := set[key]
	if !ok {
		s = key.Kind.Blank()
		set[key] = s
	}
	return s.(S)
}
