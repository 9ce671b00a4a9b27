package auth

import (
	"sync"

	"github.com/sauerworld/sauerworld/auth/internal/p192"
)

// maxRegulars bounds a Verifier's memory to 12 MiB.
const maxRegulars = 4096

// A Verifier checks answers three times as fast for the keys that have passed before, as a player's does
// at each server that they join. The zero Verifier is ready, and safe for concurrent use.
type Verifier struct {
	hidden
	mu sync.Mutex
	// regulars has nil for a key that has passed once, since a table would not pay unless it comes back.
	regulars map[p192.Point]*p192.Table
}

// Verify is [Challenge.Verify].
func (v *Verifier) Verify(c *Challenge, answer string) bool {
	key := c.key.point
	v.mu.Lock()
	table, seen := v.regulars[key]
	v.mu.Unlock()
	if table != nil {
		return c.verify(answer, table.MultX)
	}
	if !c.Verify(answer) {
		return false
	}
	if seen {
		table = new(key.Table())
	}
	v.keep(key, table)
	return true
}

// keep forgets an arbitrary key if there is no room for this one.
func (v *Verifier) keep(key p192.Point, table *p192.Table) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.regulars == nil {
		v.regulars = map[p192.Point]*p192.Table{}
	}
	for other := range v.regulars {
		if len(v.regulars) < maxRegulars {
			break
		}
		delete(v.regulars, other)
	}
	v.regulars[key] = table
}
