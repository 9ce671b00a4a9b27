package stats

import "github.com/sauerworld/sauerworld/internal/model"

const (
	// formLength is the number of latest results that a career keeps.
	formLength = 10
	// volumeLength is the number of appearances that a career gathers before it puts them aside.
	volumeLength = 256
	// A chart of maxPoints is thinned to its latest recentPoints, and about as many spread over the time before.
	maxPoints    = 180
	recentPoints = 60
)

// post carries a subject's notes over to its sheets. Subjects may be posted in any order.
func (l *ledger) post(s *subject) {
	for i := range s.notes {
		n := &s.notes[i]
		g := &l.games[n.game]
		l.postAppearance(s, model.Appearance{MatchID: int32(g.id), Team: n.team, Result: n.result})
		if !g.counted {
			continue
		}
		if s.card.LastPlayed = g.endedAt; !n.scored {
			continue
		}
		totals := n.totals()
		addToCard(s.card, g, totals)
		onMap := entry(&s.career.Maps, g.mapID, tallyID)
		onMap.Add(totals)
		postResult(s.career, model.Outcome{MatchID: g.id, Result: n.result})

		ladder := model.ClanLadder
		if s.class == players {
			onServer := entry(&s.career.Servers, g.serverID, countID)
			onServer.Matches++
			l.postVisit(s.id, g, onMap.Totals, onServer.Matches)
			ladder = g.ladder
		}
		if n.rated {
			postPoint(s.career, ladder, model.Point{MatchID: g.id, At: g.endedAt, Rating: n.rating, Deviation: n.deviation, Provisional: n.provisional})
		}
	}
}

func (l *ledger) postAppearance(s *subject, a model.Appearance) {
	c := s.career
	if c.Appearances = append(c.Appearances, a); len(c.Appearances) == volumeLength {
		l.closed[model.VolumeKey(s.volumeKind, s.id, c.Volumes)] = &model.Volume{Appearances: c.Appearances}
		c.Volumes, c.Appearances = c.Volumes+1, nil
	}
}

func addToCard(card *model.Card, g *game, totals model.Totals) {
	card.LastPlayed = g.endedAt
	entry(&card.Modes, int64(g.mode), tallyID).Add(totals)

	today := g.day()
	for i := len(card.Days) - 1; i >= 0 && card.Days[i].Day == today; i-- {
		if card.Days[i].Mode == g.mode {
			card.Days[i].Add(totals)
			return
		}
	}
	dropWhile(&card.Days, func(d *model.DayTally) bool { return d.Day < model.Month.Start(today) })
	card.Days = append(card.Days, model.DayTally{Day: today, Mode: g.mode, Totals: totals})
}

func postResult(c *model.Career, outcome model.Outcome) {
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

func postPoint(c *model.Career, ladder model.Ladder, point model.Point) {
	if c.Chart(ladder) == nil {
		c.Charts = append(c.Charts, model.Chart{Ladder: ladder})
	}
	chart := c.Chart(ladder)
	if len(chart.Points) >= maxPoints {
		thin(chart)
	}
	chart.Points = append(chart.Points, point)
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
