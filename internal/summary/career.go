package summary

import (
	"cmp"
	"slices"
	"sort"

	"github.com/sauerworld/sauerworld/internal/model"
)

// How much a summary keeps of a long list.
const (
	formLength   = 10
	bestWinsKept = 5
)

// Career is what only a player's or clan's own page shows.
type Career struct {
	// Settings has the totals in each mode on each map: see [settingID].
	Settings []Subtotal
	Servers  []Count
	// Rivals are the opponents met in duels, or in clan matches.
	Rivals []Results
	Charts []Chart
	Run
	// BestWins is strongest opponent first, with one win for each.
	BestWins []BestWin
	// Weapons covers a player's matches that have a record.
	Weapons model.Weapons
}

// Run is how some matches have been going.
type Run struct {
	// Form holds the latest results, oldest first.
	Form []Outcome
	// Streak counts wins in a row, or losses if it is negative.
	Streak, BestStreak int64
}

// BestWin is a rated win over an opponent whose rating had settled.
type BestWin struct {
	MatchID, OpponentID int64
	Ladder              model.Ladder
	// Rating is the opponent's, before the match.
	Rating int32
}

// settingID numbers a mode on a map so that a map's modes stand together.
func settingID(mapID int64, mode model.Mode) int64 { return mapID*model.ModeCount + int64(mode) }

func (t *Subtotal) setting() (mapID int64, mode model.Mode) {
	return t.ID / model.ModeCount, model.Mode(uint64(t.ID) % model.ModeCount)
}

// Matches returns the number of matches that the career sums up.
func (c *Career) Matches() (sum int64) {
	for i := range c.Settings {
		sum += c.Settings[i].Matches
	}
	return sum
}

// MapTotals returns the totals on each map, in one mode or in all.
func (c *Career) MapTotals(mode model.Mode) (maps []Subtotal) {
	for i := range c.Settings {
		if mapID, played := c.Settings[i].setting(); mode == model.AnyMode || mode == played {
			entry(&maps, mapID, subtotalID).Add(c.Settings[i].Totals)
		}
	}
	return maps
}

// onMap returns the totals on one map, in all modes.
func (c *Career) onMap(mapID int64) (sum model.Totals) {
	i := sort.Search(len(c.Settings), func(i int) bool { return c.Settings[i].ID >= settingID(mapID, 0) })
	for ; i < len(c.Settings) && c.Settings[i].ID < settingID(mapID+1, 0); i++ {
		sum.Add(c.Settings[i].Totals)
	}
	return sum
}

// Modes returns the modes that were played, in the game's order.
func (c *Career) Modes() (modes []model.Mode) {
	for i := range c.Settings {
		_, mode := c.Settings[i].setting()
		modes = append(modes, mode)
	}
	slices.Sort(modes)
	return slices.Compact(modes)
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

func (r *Run) add(outcome Outcome) {
	switch outcome.Result {
	case model.NoResult:
		return
	case model.Win:
		r.Streak = max(r.Streak, 0) + 1
		r.BestStreak = max(r.BestStreak, r.Streak)
	case model.Draw:
		r.Streak = 0
	case model.Loss:
		r.Streak = min(r.Streak, 0) - 1
	}
	push(&r.Form, outcome, formLength)
}

// addRated takes in a rated game, which moved a rating from before to point.
func (c *Career) addRated(ladder model.Ladder, result model.Result, before int32, point Point) {
	if c.Chart(ladder) == nil {
		c.Charts = append(c.Charts, Chart{Ladder: ladder, Start: before})
	}
	chart := c.Chart(ladder)
	chart.add(point)
	chart.Run.add(Outcome{MatchID: point.MatchID, Result: result})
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

// Duels is two accounts' totals in their duels with each other. Low is those of the lower id.
type Duels struct {
	Low, High model.Totals
}

// Duellists returns the two players of a duel: a match of one against one, in any mode, rated or not.
// Beside two with a result, someone without one only looked in, except on a team.
func Duellists(mode model.Mode, players []model.PlayerVerdict) (a, b int, isDuel bool) {
	decided := !mode.Teams() && slices.ContainsFunc(players, func(p model.PlayerVerdict) bool { return p.Result != model.NoResult })
	count := 0
	for i := range players {
		if p := &players[i]; !p.Watcher && (!decided || p.Result != model.NoResult) {
			a, b, count = b, i, count+1
		}
	}
	if count != 2 {
		return 0, 0, false
	}
	teamA, teamB := players[a].Team, players[b].Team
	return a, b, !mode.Teams() || teamA != teamB && teamA != 0 && teamB != 0
}
