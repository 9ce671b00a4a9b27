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
// only its end has to be read again. It holds positions, and so lasts only until the index is loaded afresh.
type careers struct {
	mu    sync.Mutex
	known map[model.Competitor]knownCareer
}

type knownCareer struct {
	// parts are all of those in the matches up to the id upTo.
	parts []part
	upTo  int64
}

func newCareers() *careers { return &careers{known: make(map[model.Competitor]knownCareer)} }

// careerOf returns the matches that a player, or a member of a clan, played in, by rising position. They must not be changed.
func (s *snapshot) careerOf(ctx context.Context, q store.Queries, c model.Competitor) ([]part, error) {
	s.careers.mu.Lock()
	known := s.careers.known[c]
	s.careers.mu.Unlock()
	if known.upTo >= s.entered {
		return known.parts[:partsAsList(known.parts).start(s.index.end(), forwards)], nil
	}

	rows, err := q.AppendAppearances(ctx, nil, c, known.upTo, s.entered)
	if err != nil {
		return nil, err
	}
	// Clipping makes new parts go to a copy, since others may be reading or extending the same ones.
	parts := append(slices.Clip(known.parts), s.index.parts(rows)...)
	if len(parts) >= longCareer {
		s.careers.mu.Lock()
		s.careers.known[c] = knownCareer{parts, s.entered}
		s.careers.mu.Unlock()
	}
	return parts, nil
}

// parts returns a part for each match that has one of the rows, by rising position. Of a clan's
// members the one with the best result stands for all. Watchers have none.
func (x *matchIndex) parts(rows []store.Appearance) []part {
	parts := make([]part, 0, len(rows))
	for _, row := range rows {
		at := x.position(int64(row.MatchID))
		if at == absent {
			continue
		}
		// A match has too few outcomes only if its rows have been edited by hand.
		if players := x.playersOf(&x.heads[at]); int(row.Place) < len(players) && !players[row.Place].watcher() {
			parts = append(parts, part{at, players[row.Place]})
		}
	}
	slices.SortFunc(parts, func(a, b part) int {
		return cmp.Or(cmp.Compare(a.at, b.at), cmp.Compare(resultOrder(a.outcome.result()), resultOrder(b.outcome.result())))
	})
	return slices.CompactFunc(parts, func(a, b part) bool { return a.at == b.at })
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
		if _, err := s.careerOf(ctx, q, c); err != nil {
			return err
		}
	}
	return nil
}
