// Package chart lays out the portal's charts, which templates draw as SVG.
//
// Labels, dots and bars are placed in percent of the plot, and paths in a
// square of side [Size] that is stretched over it. A chart thus fills any
// width while its text keeps its size.
package chart

import (
	"math"
	"strconv"
)

// Size is the side of the square in which paths are drawn.
const Size = 1000

// maxSteps is the most intervals into which an axis of values is cut.
const maxSteps = 4

// Percent is a distance from the plot's left or top edge.
type Percent float64

// String writes p as an SVG length.
func (p Percent) String() string {
	return strconv.FormatFloat(math.Round(float64(p)*100)/100, 'f', -1, 64) + "%"
}

// Tick is a label on an axis.
type Tick struct {
	At    Percent
	Label string
}

// axis is a range of values that begins and ends on a round number.
type axis struct{ low, high, step float64 }

// newAxis returns the tightest axis with whole steps that holds low and high.
func newAxis(low, high float64) axis {
	if high <= low {
		high = low + 1
	}
	for magnitude := 1.0; !math.IsInf(magnitude, 0); magnitude *= 10 {
		for _, step := range []float64{magnitude, 2 * magnitude, 2.5 * magnitude, 5 * magnitude} {
			a := axis{math.Floor(low/step) * step, math.Ceil(high/step) * step, step}
			if step == math.Trunc(step) && a.high-a.low <= maxSteps*step {
				return a
			}
		}
	}
	return axis{0, 1, 1} // only for values that are not numbers
}

func (a axis) y(value float64) Percent { return Percent(100 * (a.high - value) / (a.high - a.low)) }

func (a axis) ticks(label func(int64) string) []Tick {
	var ticks []Tick
	for value := a.low; value <= a.high; value += a.step {
		ticks = append(ticks, Tick{a.y(value), label(int64(value))})
	}
	return ticks
}

// Fill is how much of a meter a share fills: a share may pass 1, a meter cannot.
func Fill(share float64) Percent { return Percent(100 * min(max(share, 0), 1)) }
