// Package format turns numbers and times into the text that pages show.
// Unknown is always a dash, never zero, and every time is in UTC.
package format

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
)

const (
	// Dash stands for a value that is unknown or undefined.
	Dash = "–"
	// A true minus sign is as wide as a digit and cannot be read as a dash between two scores.
	minus = "−"
)

// Integer is any of the types in which counts are kept.
type Integer interface {
	~int | ~int16 | ~int32 | ~int64
}

// Count writes a whole number with its thousands grouped.
func Count[N Integer](n N) string {
	digits, negative := strings.CutPrefix(strconv.FormatInt(int64(n), 10), "-")
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	if negative {
		return minus + digits
	}
	return digits
}

// Plural writes a count with its noun.
func Plural[N Integer](n N, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return Count(n) + " " + many
}

// ID writes the number of a match, a server or an entry as it is typed.
func ID(id int64) string { return strconv.FormatInt(id, 10) }

// Decimal writes x to a number of places. What rounds to zero has no sign.
func Decimal(x float64, places int) string {
	scale := math.Pow10(places)
	rounded := math.Round(x*scale) / scale
	text := strconv.FormatFloat(math.Abs(rounded), 'f', places, 64)
	if rounded < 0 {
		return minus + text
	}
	return text
}

// Rating writes a rating or a deviation, whose digits are by custom not grouped.
func Rating[N Integer](r N) string { return strings.ReplaceAll(Count(r), ",", "") }

// Signed writes a change with its sign.
func Signed(n int) string {
	switch {
	case n > 0:
		return "+" + Count(n)
	case n == 0:
		return "±0"
	}
	return Count(n)
}

// Percent writes a share, where 1 is all, as a whole percentage. It may pass 100.
func Percent(share float64) string { return Decimal(100*share, 0) + "%" }

// Chances writes one side's chance of winning and the other's. They add up to
// 100 %, neither is shown as certain, and swapping the sides swaps the texts.
func Chances(p float64) (first, second string) {
	n := 50 + int(math.Round(100*(p-0.5)))
	n = min(max(n, 1), 99)
	return strconv.Itoa(n) + "%", strconv.Itoa(100-n) + "%"
}

// Score writes two sides' scores.
func Score[N Integer](a, b N) string { return Count(a) + " : " + Count(b) }

// Date writes a day.
func Date(t time.Time) string { return stamp(t, "2 Jan 2006") }

// DateTime writes a day and a time of day.
func DateTime(t time.Time) string { return stamp(t, "2 Jan 2006, 15:04") }

// Instant writes a time for machines, in RFC 3339.
func Instant(t time.Time) string { return t.UTC().Format(time.RFC3339) }

func stamp(t time.Time, layout string) string {
	if t.IsZero() {
		return Dash
	}
	return t.UTC().Format(layout)
}

// Clock writes a duration as the game's clock does.
func Clock(d time.Duration) string {
	seconds := int(max(d, 0) / time.Second)
	return fmt.Sprintf("%d:%02d", seconds/60, seconds%60)
}

// List joins words as a sentence does: "a, b and c".
func List(words []string) string {
	if len(words) < 2 {
		return strings.Join(words, "")
	}
	last := len(words) - 1
	return strings.Join(words[:last], ", ") + " and " + words[last]
}
