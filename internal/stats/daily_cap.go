package stats

import (
	"context"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/rating"
	"github.com/sauerworld/sauerworld/internal/store"
)

// DuelsCapped reports whether two accounts have had all of a day's rated duels against each other.
func DuelsCapped(ctx context.Context, q store.Queries, a, b int64, day model.Day) (bool, error) {
	figures, err := q.Figures(ctx)
	if err != nil {
		return false, err
	}
	sides := [2][]rating.Entrant{{{ID: min(a, b)}}, {{ID: max(a, b)}}}
	pairing := contest{Game: rating.Game{Sides: sides}, day: day}.pairing()
	games, err := q.Pairings(ctx, figures.Generation, []int64{pairing})
	return games[pairing] >= rating.DailyCap, err
}
