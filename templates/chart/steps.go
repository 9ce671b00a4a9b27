package chart

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/story"
	"github.com/sauerworld/sauerworld/templates/format"
)

// Steps is a chart of scores over the game's clock, each of which holds until the next.
type Steps struct {
	start, end int
	scores     axis
}

// NewSteps makes room for some lines, from one second to another. Its axis always holds 0.
func NewSteps(start, end int, lines ...[]story.Point) Steps {
	var low, high int
	for _, line := range lines {
		for _, p := range line {
			low, high = min(low, p.Score), max(high, p.Score)
		}
	}
	// The lines fill the plot, so that an early suicide does not cost a whole step of the axis.
	step := newAxis(0, float64(high-low)).step
	return Steps{start, max(end, start+1), axis{float64(low), float64(max(high, 1)), step}}
}

// NewLead makes room for the difference between two scores, with 0 in the middle.
func NewLead(start, end int, lead []story.Point) Steps {
	reach := 1.0
	for _, p := range lead {
		reach = max(reach, math.Abs(float64(p.Score)))
	}
	return Steps{start, max(end, start+1), axis{-reach, reach, reach}}
}

// X places a time.
func (s Steps) X(second int) Percent {
	return Percent(100 * float64(second-s.start) / float64(s.end-s.start))
}

// Y places a score. One beyond the axis is put at its edge.
func (s Steps) Y(score int) Percent { return min(max(s.scores.y(float64(score)), 0), 100) }

// Times labels the clock at up to six round times.
func (s Steps) Times() (ticks []Tick) {
	const most = 6
	step := 10
	for _, step = range []int{10, 15, 30, 60, 120, 180, 300, 600, 900, 1800, 3600} {
		if s.end-s.start < most*step {
			break
		}
	}
	step *= 1 + (s.end-s.start)/(most*step)
	for at := (s.start + step - 1) / step * step; at <= s.end; at += step {
		ticks = append(ticks, Tick{s.X(at), model.Clock(at)})
	}
	return ticks
}

// Scores labels the round scores.
func (s Steps) Scores() []Tick { return s.roundScores(format.Count[int64]) }

// Distances is [Steps.Scores] without the signs.
func (s Steps) Distances() []Tick {
	return s.roundScores(func(n int64) string { return format.Count(max(n, -n)) })
}

func (s Steps) roundScores(label func(int64) string) (ticks []Tick) {
	a := s.scores
	for score := math.Ceil(a.low/a.step) * a.step; score <= a.high; score += a.step {
		ticks = append(ticks, Tick{a.y(score), label(int64(score))})
	}
	return ticks
}

// Line returns the path data of a line.
func (s Steps) Line(points []story.Point) string {
	return string(s.trace(points, math.MinInt, math.MaxInt))
}

// Areas returns the path data of what lies between a line and 0, above and below.
func (s Steps) Areas(points []story.Point) (above, below string) {
	closed := func(path []byte) string { return string(append(appendUnits(append(path, 'V'), s.Y(0)), 'Z')) }
	return closed(s.trace(points, 0, math.MaxInt)), closed(s.trace(points, math.MinInt, 0))
}

// trace follows a line as far as it stays between two scores.
func (s Steps) trace(points []story.Point, low, high int) []byte {
	score := min(max(points[0].Score, low), high)
	path := appendUnits([]byte("M0,"), s.Y(score))
	for _, p := range points[1:] {
		if next := min(max(p.Score, low), high); next != score {
			path = appendUnits(append(appendUnits(append(path, 'H'), s.X(p.At)), 'V'), s.Y(next))
			score = next
		}
	}
	return appendUnits(append(path, 'H'), 100)
}

func appendUnits(path []byte, p Percent) []byte {
	return strconv.AppendInt(path, int64(math.Round(float64(p)*Size/100)), 10)
}

// Spread moves labels at some heights apart, as little as leaves a gap between them, and keeps them above the bottom.
func Spread(heights []Percent, gap Percent) []Percent {
	order, spread := make([]int, len(heights)), slices.Clone(heights)
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(heights[a], heights[b]) })
	floor := Percent(0)
	for _, i := range order {
		spread[i] = max(spread[i], floor)
		floor = spread[i] + gap
	}
	ceiling := Percent(100)
	for _, i := range slices.Backward(order) {
		spread[i] = min(spread[i], ceiling)
		ceiling = spread[i] - gap
	}
	return spread
}
