package stats

import (
	"cmp"
	"context"
	"slices"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/rating"
	"github.com/sauerworld/sauerworld/internal/store"
)

// A rater decides which matches count, and moves the ratings, one match after another. A match is
// rated at the time that it arrived, and counts for the daily cap of the day that it was played.
// Imported matches need no ranked server, and are outside the cap.
type rater struct {
	// competitors is by their numbers.
	competitors map[int64]*competitor
	// pairings counts the counted games of each [contest.pairing].
	pairings map[int64]int32
}

type competitor struct {
	model.Competitor
	standings model.Standings
	// changed has a bit for each ladder on which the standing has moved.
	changed uint8
}

// newRater returns a rater that goes on from these standings and pairings, and takes them over.
func newRater(standings map[model.Competitor]model.Standings, pairings map[int64]int32) *rater {
	r := &rater{competitors: make(map[int64]*competitor, len(standings)), pairings: pairings}
	for who, own := range standings {
		r.competitor(who).standings = own
	}
	return r
}

func (r *rater) competitor(who model.Competitor) *competitor {
	c := r.competitors[who.Number()]
	if c == nil {
		c = &competitor{Competitor: who}
		r.competitors[who.Number()] = c
	}
	return c
}

// rateAll sets the effect of each match.
func (r *rater) rateAll(ctx context.Context, q store.Queries, matches []model.JudgedMatch) error {
	serverIDs := make([]int64, len(matches))
	for i := range matches {
		serverIDs[i] = matches[i].ServerID
	}
	ranks, err := q.ServerRanks(ctx, serverIDs)
	if err != nil {
		return err
	}
	for i := range matches {
		m := &matches[i]
		m.Effect = r.effect(m, m.Imported() || ranks[m.ServerID].Cover(m.EndedAt))
	}
	return nil
}

// whyUncounted returns why a match is in no totals, or Rated if it is in them.
func whyUncounted(m *model.JudgedMatch, ranked bool) model.Unrated {
	switch {
	case m.Void:
		return model.UnratedVoid
	case m.Cheated:
		return model.UnratedCheater
	case m.Evidence == model.BoardOnly:
		return model.UnratedUnverified
	case !ranked:
		return model.UnratedServer
	case !m.Vouched:
		return model.UnratedUnvouched
	}
	return model.Rated
}

func (r *rater) effect(m *model.JudgedMatch, ranked bool) model.Effect {
	uncounted := whyUncounted(m, ranked)
	e := model.Effect{Counted: uncounted == model.Rated, Unrated: cmp.Or(uncounted, m.Verdict.Unrated)}
	for _, c := range contestsOf(m) {
		capped := false
		if pairing := c.pairing(); e.Counted && !m.Imported() {
			r.pairings[pairing]++
			capped = r.pairings[pairing] > rating.DailyCap
		}
		switch forecasts := r.settle(c, e.Counted && !capped); {
		case c.Ladder == model.ClanLadder:
			e.Clans, e.ClansCapped = forecasts, capped
		case capped:
			e.Players, e.Unrated = forecasts, model.UnratedDailyCap
		default:
			e.Players = forecasts
		}
	}
	return e
}

// settle predicts a contest from the ratings before it and, if it is rated, moves them.
func (r *rater) settle(c contest, rated bool) model.Forecasts {
	rated = rated && c.Result != model.NoResult // A match that is still being played has no results.
	for _, side := range c.Sides {
		for i := range side {
			who := r.competitor(c.Ladder.Competitor(side[i].ID))
			if side[i].Standings = &who.standings; rated {
				who.changed |= 1 << c.Ladder
			}
		}
	}
	if rated {
		return c.Rate()
	}
	return c.Predict()
}

// changedStandings returns those that have moved, by rising id. They are the rater's own, and not copies.
func (r *rater) changedStandings() []model.CompetitorStanding {
	var changed []model.CompetitorStanding
	for _, who := range r.competitors {
		for i := range who.standings {
			if s := &who.standings[i]; who.changed>>s.Ladder&1 != 0 {
				changed = append(changed, model.CompetitorStanding{Competitor: who.Competitor, Standing: s})
			}
		}
	}
	slices.SortFunc(changed, func(a, b model.CompetitorStanding) int {
		return cmp.Or(cmp.Compare(a.ID, b.ID), cmp.Compare(a.Ladder, b.Ladder))
	})
	return changed
}
