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
	// A chart of maxPoints is thinned to its latest recentPoints, and about as many spread over the time before.
	maxPoints    = 180
	recentPoints = 60
)

// enterRating moves the subject's rating on the contest's ladder.
func (s subject) enterRating(c contest, before, after model.Rating, result model.Result, opponents []subject) {
	now, today := c.match.EndedAt.Unix(), model.DayOf(c.match.EndedAt)
	standing := s.card.Standing(c.ladder)
	if standing == nil {
		s.card.Standings = append(s.card.Standings, model.Standing{Ladder: c.ladder})
		s.career.Charts = append(s.career.Charts, model.Chart{Ladder: c.ladder})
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

	chart := s.career.Chart(c.ladder)
	if len(chart.Points) >= maxPoints {
		thin(chart)
	}
	chart.Points = append(chart.Points, model.Point{
		MatchID: c.match.ID, At: now, Rating: rating.Round(after.Value), Deviation: int16(rating.Round(after.Deviation)),
		Provisional: rating.Provisional(standing, now),
	})
}

// thin keeps the first point, the peak, the latest points, and the last one of each equal stretch
// of time before those.
func thin(chart *model.Chart) {
	points := chart.Points
	old := len(points) - recentPoints
	start := points[0].At
	stretch := (points[old].At-start)/recentPoints + 1
	var peak int64
	if p := chart.Peak(); p != nil {
		peak = p.MatchID
	}
	kept := points[:1]
	for i := 1; i < len(points); i++ {
		if p := points[i]; i >= old || p.MatchID == peak || (p.At-start)/stretch != (points[i+1].At-start)/stretch {
			kept = append(kept, p)
		}
	}
	chart.Points = kept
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
