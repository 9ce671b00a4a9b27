package format

import (
	"math"
	"strconv"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"
)

func TestText(t *testing.T) {
	berlin := time.Date(2026, 1, 1, 0, 30, 0, 0, time.FixedZone("CET", 3600))
	for _, c := range [][2]string{
		{Count(0), "0"},
		{Count(999), "999"},
		{Count(-123456), "−123,456"},
		{Count(int64(math.MinInt64)), "−9,223,372,036,854,775,808"},
		{Plural(1, "match", "matches"), "1 match"},
		{Plural(1000, "match", "matches"), "1,000 matches"},
		{Decimal(-0.001, 2), "0.00"},
		{Decimal(-1.5, 2), "−1.50"},
		{Rating(1501), "1501"},
		{Signed(12), "+12"},
		{Signed(0), "±0"},
		{Signed(-12), "−12"},
		{Percent(2), "200%"},
		{Score(-1, -3), "−1 : −3"},
		{DateTime(berlin), "31 Dec 2025, 23:30"},
		{Instant(berlin), "2025-12-31T23:30:00Z"},
		{Date(time.Time{}), Dash},
		{Clock(605 * time.Second), "10:05"},
		{Clock(-time.Second), "0:00"},
		{List([]string{"a"}), "a"},
		{List([]string{"a", "b", "c"}), "a, b and c"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}

func read(t *rapid.T, shown string) int {
	n, err := strconv.Atoi(strings.TrimSuffix(shown, "%"))
	if err != nil {
		t.Fatal(err)
	}
	return n
}

func TestChancesAddUpAndMirror(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := float64(rapid.IntRange(0, 1024).Draw(t, "p")) / 1024
		a, b := Chances(p)
		if read(t, a)+read(t, b) != 100 || a == "0%" || b == "0%" {
			t.Fatalf("%v gave %s and %s", p, a, b)
		}
		if b2, a2 := Chances(1 - p); a2 != a || b2 != b {
			t.Fatalf("%v gave %s and %s, but mirrored %s and %s", p, a, b, a2, b2)
		}
	})
}
