package chart

import (
	"slices"
	"testing"

	"github.com/sauerworld/sauerworld/internal/story"
)

func TestStepsGoBelowZeroOnlyAsFarAsNeeded(t *testing.T) {
	line := []story.Point{{}, {At: 60, Score: -2}, {At: 300, Score: 8}, {At: 600, Score: 8}}
	steps := NewSteps(0, 600, line) // from -2 to 8, so a point is 100 units
	if got, want := steps.Line(line), "M0,800H100V1000H500V0H1000"; got != want {
		t.Errorf("the line is %s, want %s", got, want)
	}
	if got, want := steps.Times(), []Tick{{0, "0:00"}, {20, "2:00"}, {40, "4:00"}, {60, "6:00"}, {80, "8:00"}, {100, "10:00"}}; !slices.Equal(got, want) {
		t.Errorf("the times are %v, want %v", got, want)
	}
	above, below := NewLead(0, 600, line).Areas(line) // from -8 to 8
	if above != "M0,500H500V0H1000V500Z" || below != "M0,500H100V625H500V500H1000V500Z" {
		t.Errorf("the areas are %s and %s", above, below)
	}
}

func TestStepsLabelAnyLength(t *testing.T) {
	for _, end := range []int{0, 30, 59, 61, 720, 7 * 24 * 3600} {
		if ticks := NewSteps(0, end).Times(); len(ticks) == 0 || len(ticks) > 6 {
			t.Errorf("%d seconds have the labels %v", end, ticks)
		}
	}
}

func TestSpread(t *testing.T) {
	if got, want := Spread([]Percent{12, 10, 100, 99}, 8), []Percent{18, 10, 100, 92}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
