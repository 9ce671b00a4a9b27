package league

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/tournament"
	"github.com/sauerworld/sauerworld/internal/view"
)

const (
	// lastTrophy is the lowest place that earns one.
	lastTrophy = 3
	// searchedEvents is how many of the latest events a search looks through.
	searchedEvents = 1000
)

// Events returns all events that are running or open, and a page of the others.
func (l *League) Events(ctx context.Context, paging model.Paging) (view.Events, error) {
	offset, err := paging.Number()
	if err != nil {
		return view.Events{}, err
	}
	return answer(ctx, l, func(r *reading) (view.Events, error) {
		events, err := r.currentEvents(ctx)
		if err != nil {
			return events, err
		}
		size, past := paging.Size(), &events.Past
		past.Items, err = r.q.Tournaments(ctx, tournament.Filter{
			States: []model.TournamentState{model.TournamentFinished, model.TournamentCancelled}, Limit: size + 1, Offset: int(offset),
		})
		if len(past.Items) > size {
			past.Items, past.Next = past.Items[:size], strconv.Itoa(int(offset)+size)
		}
		if past.HasPrevious = offset > 0; int(offset) > size {
			past.Previous = strconv.Itoa(int(offset) - size)
		}
		return events, err
	})
}

// currentEvents leaves out those that are past.
func (r *reading) currentEvents(ctx context.Context) (events view.Events, err error) {
	list, err := r.q.Tournaments(ctx, tournament.Filter{States: []model.TournamentState{model.TournamentOpen, model.TournamentRunning}})
	for _, t := range list {
		if t.State == model.TournamentOpen {
			events.Open = append(events.Open, t)
		} else {
			events.Running = append(events.Running, t)
		}
	}
	slices.Reverse(events.Open)
	return events, err
}

// EventList returns the events that a filter selects, the latest start first.
func (l *League) EventList(ctx context.Context, filter tournament.Filter) ([]tournament.Summary, error) {
	return answer(ctx, l, func(r *reading) ([]tournament.Summary, error) { return r.q.Tournaments(ctx, filter) })
}

// searchEvents returns the events whose titles hold a text, ignoring case.
func (r *reading) searchEvents(ctx context.Context, text string) ([]tournament.Summary, error) {
	events, err := r.q.Tournaments(ctx, tournament.Filter{Limit: searchedEvents})
	text = strings.ToLower(text)
	return slices.DeleteFunc(events, func(t tournament.Summary) bool { return !strings.Contains(strings.ToLower(t.Title), text) }), err
}

// trophies returns a player's or a clan's places among the first of an event, the best and then the latest first.
func (r *reading) trophies(ctx context.Context, c model.Competitor) ([]model.Participation, error) {
	parts, err := r.q.Participations(ctx, c)
	parts = slices.DeleteFunc(parts, func(p model.Participation) bool { return p.Invited || p.Place == 0 || p.Place > lastTrophy })
	slices.SortStableFunc(parts, func(p, q model.Participation) int { return p.Place - q.Place })
	return parts, err
}

// eventGame returns the pairing that a match was played for, or nil.
func (r *reading) eventGame(ctx context.Context, matchID int64) (game *view.EventGame, err error) {
	games, err := r.q.TournamentGames(ctx, matchID)
	if len(games) > 0 {
		g := games[0]
		game = &view.EventGame{EventID: g.TournamentID, Title: g.Title, Pairing: g.Pairing, State: g.State}
	}
	return game, err
}
