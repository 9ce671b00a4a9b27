package chart

import "github.com/sauerworld/sauerworld/templates/format"

// Column is one value of a bar chart.
type Column struct {
	Label string
	Value int64
}

// Bar is a Column and its rectangle.
type Bar struct {
	Column
	X, Y, Width, Height Percent
}

// Bars is a bar chart.
type Bars struct {
	Bars    []Bar // those that are not zero
	X, Y    []Tick
	Total   int64
	Highest Column // the first, if several are equal
}

// NewBars lays out columns from left to right. It reports false if all are zero.
func NewBars(columns []Column) (Bars, bool) {
	const gap, labels = 0.2, 4
	var (
		chart     Bars
		low, high int64
	)
	for i, c := range columns {
		low, high = min(low, c.Value), max(high, c.Value)
		chart.Total += c.Value
		if i == 0 || c.Value > chart.Highest.Value {
			chart.Highest = c
		}
	}
	if low == high {
		return Bars{}, false
	}
	values := newAxis(float64(low), float64(high))
	chart.Y = values.ticks(format.Count[int64])
	slot := 100 / Percent(len(columns))
	every := (len(columns) + labels - 1) / labels
	for i, c := range columns {
		left := slot * Percent(i)
		if i%every == 0 {
			chart.X = append(chart.X, Tick{left + slot/2, c.Label})
		}
		if c.Value != 0 {
			top, bottom := values.y(float64(max(c.Value, 0))), values.y(float64(min(c.Value, 0)))
			chart.Bars = append(chart.Bars, Bar{c, left + slot*gap/2, top, slot * (1 - gap), bottom - top})
		}
	}
	return chart, true
}
