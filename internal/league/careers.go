package league

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/store"
)

// longCareer is the number of rows from which a career takes about a millisecond to read.
const longCareer = 2000

// careers remembers who played which match for those with a long career. Such a list only grows, so
// only its end has to be read again.
type careers struct {
	mu    sync.Mutex
	known map[model.Competitor]knownCareer
}

type knownCareer struct {
	// rows are all of those in the matches up to the id upTo.
	rows []store.Appearance
	upTo int64
}

func newCareers() *careers { return &careers{known: make(map[model.Competitor]knownCareer)} }

// appearances returns the rows of a player, or of a clan's members, in the index's matches. They must not be changed.
func (s *snapshot) appearances(ctx context.Context, q store.Queries, c model.Competitor) ([]store.Appearance, error) {
	upTo := s.index.last()
	s.careers.mu.Lock()
	known := s.careers.known[c]
	s.careers.mu.Unlock()
	if known.upTo >= upTo {
		end, _ := slices.BinarySearchFunc(known.rows, upTo+1, func(a store.Appearance, id int64) int { return cmp.Compare(int64(a.MatchID), id) })
		return known.rows[:end], nil
	}

	// Clipping makes new rows go to a copy, since others may be reading or extending the same ones.
	rows, err := q.AppendAppearances(ctx, slices.Clip(known.rows), c, known.upTo, upTo)
	if err == nil && len(rows) >= longCareer {
		s.careers.mu.Lock()
		s.careers.known[c] = knownCareer{rows, upTo}
		s.careers.mu.Unlock()
	}
	return rows, err
}

// warmCareers reads the careers that may be long, so that their first visitor need not wait for that.
func (s *snapshot) warmCareers(ctx context.Context, q store.Queries) error {
	var long []model.Competitor
	matches := slices.Index(model.Metrics[:], model.ByMatches)
	for id, values := range s.boards.table(model.AllTime, model.AnyMode).all() {
		if values[matches] >= longCareer {
			long = append(long, model.PlayerOf(id))
		}
	}
	for id := range s.boards.clansPlayed.all() {
		long = append(long, model.ClanOf(id))
	}
	for _, c := range long {
		if _, err := s.appearances(ctx, q, c); err != nil {
			return err
		}
	}
	return nil
}
