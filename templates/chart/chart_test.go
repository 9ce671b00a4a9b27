package chart

import (
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"
)

var day0 = time.Date(2026, 3, 1, 0, 0, 0, 0, time.UTC)

func TestAxisHoldsItsValuesInFewSteps(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		low := rapid.Float64Range(-1e7, 1e7).Draw(t, "low")
		high := low + rapid.Float64Range(0, 1e7).Draw(t, "range")
		a := newAxis(low, high)
		ticks := a.ticks(func(int64) string { return "" })
		if a.y(low) > 100.001 || a.y(high) < -0.001 || len(ticks) < 2 || len(ticks) > maxSteps+1 {
			t.Fatalf("%+v with %d ticks", a, len(ticks))
		}
	})
}

func TestALineNeedsTwoPoints(t *testing.T) {
	one := []Point{{At: day0, Value: 1500}}
	for _, lists := range [][][]Point{nil, {nil}, {one}, {one, one}} {
		if _, ok := NewLines(lists...); ok {
			t.Errorf("%v made a chart", lists)
		}
	}
}

func TestProvisionalStretchIsDashedAndJoinsTheRest(t *testing.T) {
	lines, _ := NewLines([]Point{
		{day0, 1400, 350, true},
		{day0.AddDate(0, 0, 1), 1500, 200, true},
		{day0.AddDate(0, 0, 2), 1700, 100, false},
	}, nil)
	want := Series{
		Dashed: "M0,1000 500,750",
		Solid:  "M500,750 1000,250",
		Band:   "M0,125 500,250 1000,0 1000,500 500,1250 0,1875 Z",
		EndX:   100, EndY: 25,
	}
	if lines.Series[0] != want || lines.Series[1] != (Series{}) {
		t.Errorf("got %+v, want %+v and an empty series", lines.Series, want)
	}
}

func TestEqualPointsStillHaveAPlace(t *testing.T) {
	p := Point{At: day0, Value: 1500}
	lines, _ := NewLines([]Point{p, p})
	if s := lines.Series[0]; s.Solid != "M0,1000 0,1000" || strings.Contains(s.EndX.String()+s.EndY.String(), "NaN") {
		t.Errorf("got %+v", s)
	}
}

func TestNegativeBarsHangFromZero(t *testing.T) {
	bars, _ := NewBars([]Column{{"a", -1}, {"b", 0}, {"c", 3}})
	down, up := bars.Bars[0], bars.Bars[1]
	if down.Y != 75 || down.Height != 25 || up.Y != 0 || up.Height != 75 || bars.Y[0].Label != "−1" || bars.Highest.Label != "c" {
		t.Errorf("got %+v", bars)
	}
	if _, ok := NewBars([]Column{{"a", 0}}); ok {
		t.Error("nothing but zeros made a chart")
	}
}

func TestFillIsCapped(t *testing.T) {
	if low, high := Fill(-0.5), Fill(2); low != 0 || high != 100 {
		t.Errorf("got %v and %v", low, high)
	}
}

func TestEmblemsFollowTheName(t *testing.T) {
	first, again, other := NewEmblem("pix"), NewEmblem("pix"), NewEmblem("miu")
	if first != again || first == other || first.Top == "" {
		t.Errorf("got %+v, %+v and %+v", first, again, other)
	}
}
