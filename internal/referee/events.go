package referee

import (
	"context"
	"maps"
	"slices"

	"github.com/sauerworld/sauerworld/internal/bracket"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/store"
	"github.com/sauerworld/sauerworld/internal/tournament"
)

// event is an event at one revision. It never changes.
type event struct {
	*tournament.Tournament
	// entrantOf is by account, and has those who are in the bracket.
	entrantOf map[int64]bracket.ID
}

func newEvent(t *tournament.Tournament) *event {
	e := &event{Tournament: t, entrantOf: make(map[int64]bracket.ID, len(t.Entrants))}
	for i := range t.Entrants {
		if entrant := &t.Entrants[i]; entrant.Seed != 0 {
			for _, p := range entrant.Players {
				e.entrantOf[p.AccountID] = entrant.ID
			}
		}
	}
	return e
}

// running returns the running events, oldest first, and reads only those that have changed. It keeps them for
// the next call, so q must not have changed any itself.
func (r *Referee) running(ctx context.Context, q store.Queries) ([]*event, error) {
	revisions, err := q.RunningTournaments(ctx)
	if err != nil || len(revisions) == 0 {
		return nil, err
	}
	known := *r.events.Load()
	events := make([]*event, 0, len(revisions))
	for _, id := range slices.Sorted(maps.Keys(revisions)) {
		if at := slices.IndexFunc(known, func(e *event) bool { return e.ID == id && e.Revision == revisions[id] }); at >= 0 {
			events = append(events, known[at])
			continue
		}
		t, err := q.Tournament(ctx, id)
		if err != nil && (model.CodeOf(err) == model.Unavailable || ctx.Err() != nil) {
			return nil, err
		}
		if err != nil {
			// One damaged event must not keep every match from being stored.
			r.log.ErrorContext(ctx, "an event cannot be read, so its games are not counted", "event", id, "error", err)
			t = &tournament.Tournament{ID: id, Revision: revisions[id]}
		}
		events = append(events, newEvent(t))
	}
	r.events.Store(&events)
	return events, nil
}
