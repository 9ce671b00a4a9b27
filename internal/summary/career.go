package summary

import (
	"cmp"
	"slices"

	"github.com/sauerworld/sauerworld/internal/model"
)

// How much a summary keeps of a long list.
const (
	formLength     = 10
	duelFormLength = 30
	bestWinsKept   = 5
)

// Career is what only a player's or clan's own page shows.
type Career struct {
	Maps    []Subtotal
	Servers []Count
	// Rivals are the opponents met in duels, or in clan matches.
	Rivals []Results
	Charts []Chart
	// Form holds the latest results, oldest first.
	Form []Outcome
	// Streak counts wins in a row, or losses if it is negative.
	Streak, BestStreak int64
	// BestWins is strongest opponent first, with one win for each.
	BestWins []BestWin
	// Weapons covers a player's matches that have a record.
	Weapons model.Weapons
}

// BestWin is a rated win over an opponent whose rating had settled.
type BestWin struct {
	MatchID, OpponentID int64
	Ladder              model.Ladder
	// Rating is the opponent's, before the match.
	Rating int32
}

// Matches returns the number of matches that the career sums up.
func (c *Career) Matches() (sum int64) {
	for i := range c.Maps {
		sum += c.Maps[i].Matches
	}
	return sum
}

// Chart returns the history on a ladder, or nil before the first rated game there.
func (c *Career) Chart(ladder model.Ladder) *Chart {
	for i := range c.Charts {
		if c.Charts[i].Ladder == ladder {
			return &c.Charts[i]
		}
	}
	return nil
}

func (c *Career) addResult(outcome Outcome) {
	switch outcome.Result {
	case model.NoResult:
		return
	case model.Win:
		c.Streak = max(c.Streak, 0) + 1
		c.BestStreak = max(c.BestStreak, c.Streak)
	case model.Draw:
		c.Streak = 0
	case model.Loss:
		c.Streak = min(c.Streak, 0) - 1
	}
	push(&c.Form, outcome, formLength)
}

func (c *Career) addPoint(ladder model.Ladder, point Point) {
	if c.Chart(ladder) == nil {
		c.Charts = append(c.Charts, Chart{Ladder: ladder})
	}
	c.Chart(ladder).add(point)
}

func (c *Career) offerWin(win BestWin) {
	wins := c.BestWins
	switch at := slices.IndexFunc(wins, func(w BestWin) bool { return w.OpponentID == win.OpponentID }); {
	case at < 0:
		wins = append(wins, win)
	case win.Rating > wins[at].Rating:
		wins[at] = win
	}
	slices.SortStableFunc(wins, func(a, b BestWin) int { return cmp.Compare(b.Rating, a.Rating) })
	c.BestWins = wins[:min(len(wins), bestWinsKept)]
}

// Duels is the duels between two accounts. Results are those of the lower id.
type Duels struct {
	Low, High     model.Totals
	Ladders, Maps []Results
	// Form holds the latest results, oldest first.
	Form []Outcome
}

func (d *Duels) add(g *game, result model.Result, low, high *model.Totals) {
	d.Low.Add(*low)
	d.High.Add(*high)
	entry(&d.Ladders, int64(g.ladder), resultsID).Add(result)
	entry(&d.Maps, int64(g.mapID), resultsID).Add(result)
	push(&d.Form, Outcome{MatchID: g.id, Result: result}, duelFormLength)
}
