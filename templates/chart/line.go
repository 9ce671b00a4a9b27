package chart

import (
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/sauerworld/sauerworld/templates/format"
)

// Point is a rating at a time.
type Point struct {
	At          time.Time
	Value       float64
	Deviation   float64 // half the height of the band; 0 for none
	Provisional bool    // the stretch leading to this point is dashed
}

// Series is one line, as SVG path data, and the place where it ends.
type Series struct {
	Solid, Dashed, Band string
	EndX, EndY          Percent
}

// Lines is a chart of values over time.
type Lines struct {
	Series []Series // one for each list of points; the zero Series for an empty list
	X, Y   []Tick
}

// NewLines lays out lists of points, each oldest first, on shared axes.
// It reports false if no list has the two points that make a line.
func NewLines(lists ...[]Point) (Lines, bool) {
	if !slices.ContainsFunc(lists, func(points []Point) bool { return len(points) > 1 }) {
		return Lines{}, false
	}
	f := newFrame(slices.Concat(lists...))
	lines := Lines{X: f.dates(), Y: f.values.ticks(format.Rating[int64])}
	for _, points := range lists {
		lines.Series = append(lines.Series, f.series(points))
	}
	return lines, true
}

type frame struct {
	start  time.Time
	span   time.Duration
	values axis
}

func newFrame(points []Point) frame {
	start, end := points[0].At, points[0].At
	low, high := math.Inf(1), math.Inf(-1)
	for _, p := range points {
		if p.At.Before(start) {
			start = p.At
		}
		if p.At.After(end) {
			end = p.At
		}
		// A newcomer's band is so wide that fitting it would flatten the line.
		margin := p.Deviation
		if p.Provisional {
			margin = 0
		}
		low, high = min(low, p.Value-margin), max(high, p.Value+margin)
	}
	return frame{start, max(end.Sub(start), time.Second), newAxis(low, high)}
}

func (f frame) x(t time.Time) Percent {
	return Percent(100 * t.Sub(f.start).Seconds() / f.span.Seconds())
}

// dates labels the ends of the time axis and two places between them.
func (f frame) dates() []Tick {
	const day, intervals = 24 * time.Hour, 3
	layout := "Jan 2006"
	switch {
	case f.span < intervals*day:
		layout = "2 Jan 15:04"
	case f.span < 300*day:
		layout = "2 Jan"
	}
	ticks := make([]Tick, intervals+1)
	for i := range ticks {
		at := f.start.Add(f.span / intervals * time.Duration(i))
		ticks[i] = Tick{Percent(100 * float64(i) / intervals), at.UTC().Format(layout)}
	}
	return ticks
}

func (f frame) series(points []Point) Series {
	if len(points) == 0 {
		return Series{}
	}
	var solid, dashed, band []byte
	for i := 1; i < len(points); i++ {
		from, to := points[i-1], points[i]
		path := &solid
		if to.Provisional {
			path = &dashed
		}
		if i == 1 || from.Provisional != to.Provisional {
			*path = f.vertex(append(*path, 'M'), from.At, from.Value)
		}
		*path = f.vertex(append(*path, ' '), to.At, to.Value)
	}
	last := points[len(points)-1]
	if last.Deviation > 0 {
		band = append(band, 'M')
		for _, p := range points {
			band = append(f.vertex(band, p.At, p.Value+p.Deviation), ' ')
		}
		for _, p := range slices.Backward(points) {
			band = append(f.vertex(band, p.At, p.Value-p.Deviation), ' ')
		}
		band = append(band, 'Z')
	}
	return Series{string(solid), string(dashed), string(band), f.x(last.At), f.values.y(last.Value)}
}

func (f frame) vertex(path []byte, at time.Time, value float64) []byte {
	units := func(p Percent) int64 { return int64(math.Round(float64(p) * Size / 100)) }
	path = append(strconv.AppendInt(path, units(f.x(at)), 10), ',')
	return strconv.AppendInt(path, units(f.values.y(value)), 10)
}
