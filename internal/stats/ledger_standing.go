package stats

import (
	"cmp"
	"slices"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/rating"
)

const (
	standingFormLength = 5
	bestWinsKept       = 5
)

// enterRating moves the subject's rating on the contest's ladder.
func (s *subject) enterRating(c contest, before, after model.Rating, result model.Result, opponents []*subject) {
	now, today := c.match.EndedAt.Unix(), model.DayOf(c.match.EndedAt)
	standing := s.card.Standing(c.ladder)
	if standing == nil {
		s.card.Standings = append(s.card.Standings, model.Standing{Ladder: c.ladder})
		standing = s.card.Standing(c.ladder)
	}

	if n := len(standing.Openings); n == 0 || standing.Openings[n-1].Day != today {
		dropWhile(&standing.Openings, func(o *model.Opening) bool { return o.Day < model.Month.Start(today) })
		standing.Openings = append(standing.Openings, model.Opening{Day: today, Rating: rating.Round(before.Value)})
	}
	standing.Rating, standing.LastPlayed = after, now
	standing.Add(result)
	push(&standing.Form, result, standingFormLength)
	for _, opponent := range opponents {
		if len(standing.Opponents) < rating.MinOpponents && !slices.Contains(standing.Opponents, opponent.id) {
			standing.Opponents = append(standing.Opponents, opponent.id)
		}
	}

	n := s.latest()
	n.rating, n.deviation = rating.Round(after.Value), int16(rating.Round(after.Deviation))
	n.rated, n.provisional = true, rating.Provisional(standing, now)
}

// offerWin keeps the wins over the strongest opponents, one for each.
func offerWin(career *model.Career, win model.BestWin) {
	wins := career.BestWins
	switch at := slices.IndexFunc(wins, func(w model.BestWin) bool { return w.OpponentID == win.OpponentID }); {
	case at < 0:
		wins = append(wins, win)
	case win.Rating > wins[at].Rating:
		wins[at] = win
	}
	slices.SortStableFunc(wins, func(a, b model.BestWin) int { return cmp.Compare(b.Rating, a.Rating) })
	career.BestWins = wins[:min(len(wins), bestWinsKept)]
}
