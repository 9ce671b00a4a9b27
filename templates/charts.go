package templates

import (
	"fmt"
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/view"
	"github.com/sauerworld/sauerworld/templates/chart"
	"github.com/sauerworld/sauerworld/templates/format"
	"github.com/sauerworld/sauerworld/templates/link"
)

// ChartQuery chooses what a rating chart shows.
type ChartQuery struct {
	// Ladder is NoLadder for the one most played.
	Ladder model.Ladder
	Period model.Period
}

const chartAnchor = "#rating"

// gameLength is how long before the first game of a career its line starts.
const gameLength = 10 * time.Minute

// ladder returns the ladder asked for, or the most played of the cards.
func (q ChartQuery) ladder(cards []view.RatingHistory) model.Ladder {
	if q.Ladder != model.NoLadder {
		return q.Ladder
	}
	var most view.RatingHistory
	for _, card := range cards {
		if card.Games() > most.Games() {
			most = card
		}
	}
	return most.Ladder
}

// points returns the history on a ladder within the period, without deviations unless banded. It
// runs from the rating before the first game to today's, so it rises by just what the card says.
func (q ChartQuery) points(cards []view.RatingHistory, ladder model.Ladder, now time.Time, banded bool) []chart.Point {
	card, _ := cardOf(cards, ladder)
	from := q.Period.Start(model.DayOf(now)).Time()
	points := make([]chart.Point, 1, len(card.Points)+2)
	for _, p := range card.Points {
		if at := model.UnixTime(p.At); !at.Before(from) {
			points = append(points, chart.Point{
				At: at, Value: float64(p.Rating), Deviation: pick(banded, float64(p.Deviation), 0), Provisional: p.Provisional,
			})
		}
	}
	opening, played := card.Openings[q.Period]
	if !played || len(points) == 1 {
		return nil
	}
	points[0] = points[1]
	points[0].At, points[0].Value = points[1].At.Add(-gameLength), float64(opening)
	if model.UnixTime(card.Points[0].At).Before(from) && from.Before(points[0].At) {
		points[0].At = from // The rating stood there when the period began.
	}
	if today := points[len(points)-1]; today.Value != float64(card.Rating) {
		today.At, today.Value = pick(now.After(today.At), now, today.At), float64(card.Rating)
		points = append(points, today)
	}
	return points
}

func cardOf(cards []view.RatingHistory, ladder model.Ladder) (view.RatingHistory, bool) {
	for _, card := range cards {
		if card.Ladder == ladder {
			return card, true
		}
	}
	return view.RatingHistory{}, false
}

func chartChoice(here link.Address, ladder, current model.Ladder) choice {
	return choice{capital(ladder.Title()), here.With("chart", ladder.String()).String() + chartAnchor, ladder == current}
}

func chartMenu(here link.Address, cards []view.RatingHistory, current model.Ladder) []choice {
	var menu []choice
	for _, card := range cards {
		menu = append(menu, chartChoice(here, card.Ladder, current))
	}
	return menu
}

// course gives the facts of a line from [ChartQuery.points] as text.
func course(points []chart.Point) string {
	if len(points) == 0 {
		return "No rated games."
	}
	before, last := points[0], points[len(points)-1]
	return fmt.Sprintf("From %s on %s to %s on %s: %s.", format.Decimal(before.Value, 0), format.Date(before.At.Add(gameLength)),
		format.Decimal(last.Value, 0), format.Date(last.At), format.Signed(int(last.Value-before.Value)))
}

func dayColumns(days []view.DayCount) []chart.Column {
	columns := make([]chart.Column, len(days))
	for i, d := range days {
		columns[i] = chart.Column{Label: d.Day.Time().Format("2 Jan"), Value: d.Matches}
	}
	return columns
}

func hourColumns(hours [24]int64) []chart.Column {
	columns := make([]chart.Column, len(hours))
	for hour, matches := range hours {
		columns[hour] = chart.Column{Label: fmt.Sprintf("%02d:00", hour), Value: matches}
	}
	return columns
}

// tickAnchor keeps the labels at the ends of an axis inside the plot.
func tickAnchor(at chart.Percent) string {
	switch {
	case at < 5:
		return "start"
	case at > 95:
		return "end"
	}
	return "middle"
}

var plotBox = fmt.Sprintf("0 0 %d %d", chart.Size, chart.Size)
