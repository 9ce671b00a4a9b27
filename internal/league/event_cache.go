package league

import (
	"context"
	"slices"
	"sync"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/rating"
	"github.com/sauerworld/sauerworld/internal/tournament"
	"github.com/sauerworld/sauerworld/internal/view"
)

// maxCachedEvents is how many events are kept. One of 256 entrants takes about half a megabyte.
const maxCachedEvents = 128

// eventVersion changes with the event and the hidden matches, and once a minute for the ratings behind its chances.
func (r *reading) eventVersion(ctx context.Context, id int64) (LiveVersion, error) {
	revision, err := r.q.TournamentRevision(ctx, id)
	return LiveVersion{revision: revision, readAt: r.readAt.Unix(), generation: r.generation, matches: len(r.hidings.matches)}, err
}

// eventCache keeps events for as long as their version lasts, since playing one out for its chances takes milliseconds.
type eventCache struct {
	mu     sync.Mutex
	events map[int64]cachedEvent
}

type cachedEvent struct {
	view.Event
	version LiveVersion
	// chance is that of one entrant's winning a game against another. It is nil unless the event is open or running.
	chance func(a, b int64) float64
}

func (c *eventCache) get(ctx context.Context, r *reading, id int64) (cachedEvent, error) {
	version, err := r.eventVersion(ctx, id)
	if err != nil {
		return cachedEvent{}, err
	}
	c.mu.Lock()
	e := c.events[id]
	c.mu.Unlock()
	if e.version != version {
		if e, err = r.loadEvent(ctx, id); err != nil {
			return e, err
		}
		e.version = version
		c.keep(e)
	}
	e.At, e.Organiser = r.now, r.nameOf(model.PlayerOf(e.OrganiserID))
	return e, nil
}

func (c *eventCache) keep(e cachedEvent) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.events == nil || len(c.events) >= maxCachedEvents {
		c.events = map[int64]cachedEvent{}
	}
	c.events[e.ID] = e
}

func (r *reading) loadEvent(ctx context.Context, id int64) (e cachedEvent, err error) {
	t, err := r.q.Tournament(ctx, id)
	if err != nil {
		return e, err
	}
	if err := r.hidings.applyToEvent(t); err != nil {
		return e, err
	}
	if e.Event = view.NewEvent(t); e.Bracket == nil || t.State != model.TournamentOpen && !e.Running() {
		return e, nil
	}
	if e.chance, err = r.gameChances(ctx, e.Event); err != nil {
		return e, err
	}
	e.Chances = make(map[int64]float64, len(e.Bracket.Entrants))
	for i, chance := range e.Bracket.Chances(e.chance) {
		e.Chances[e.Bracket.Entrants[i].ID] = chance
	}
	return e, nil
}

// applyToEvent takes the map's name off each game whose match is hidden, unless the organiser has put it in the pool.
func (h hidings) applyToEvent(t *tournament.Tournament) error {
	changed := false
	for i, g := range t.Games {
		if h.matches[g.MatchID] && !slices.Contains(t.Format.Pool, g.Map) {
			t.Games[i].Map, changed = model.HiddenText, true
		}
	}
	if !changed {
		return nil
	}
	return t.Build()
}

// gameChances returns a function that gives one entrant's chance against another, by today's ratings.
func (r *reading) gameChances(ctx context.Context, e view.Event) (func(a, b int64) float64, error) {
	var players []model.Competitor
	for _, entrant := range e.Entrants {
		for _, p := range entrant.Players {
			players = append(players, model.PlayerOf(p.AccountID))
		}
	}
	standings, err := r.q.Standings(ctx, r.generation, players)
	sides := make(map[int64]rating.Estimate, len(e.Entrants))
	for _, entrant := range e.Entrants {
		members := collect(entrant.Players, func(p model.EntrantPlayer) model.Standings { return standings[model.PlayerOf(p.AccountID)] })
		sides[entrant.ID] = rating.Side(e.Ladder(), r.now.Unix(), members)
	}
	return func(a, b int64) float64 { return rating.WinChance(sides[a], sides[b]) }, err
}
