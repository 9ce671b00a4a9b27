package model

import (
	"strconv"
	"strings"
	"time"
)

var lengthUnits = [...]struct {
	letter, name string
	length       time.Duration
}{{"w", "week", 7 * 24 * time.Hour}, {"d", "day", 24 * time.Hour}, {"h", "hour", time.Hour}, {"m", "minute", time.Minute}}

// ParseLength reads a length of time such as 30m, 12h, 7d or 2w, with up to four digits. The error is Invalid.
func ParseLength(text string) (time.Duration, error) {
	for _, unit := range lengthUnits {
		digits, ok := strings.CutSuffix(FoldName(text), unit.letter)
		if n, err := strconv.ParseUint(digits, 10, 16); ok && err == nil && n > 0 && n <= 9999 {
			return time.Duration(n) * unit.length, nil
		}
	}
	return 0, Errorf(Invalid, "a length is a number with m, h, d or w for minutes, hours, days or weeks, such as 7d")
}

// Length spells a length of time, rounded up to minutes, in the largest unit that divides it.
func Length(d time.Duration) string {
	d = (d + time.Minute - 1).Truncate(time.Minute)
	for _, unit := range lengthUnits {
		if d > 0 && d%unit.length == 0 {
			return Plural(int(d/unit.length), unit.name)
		}
	}
	return "no time"
}
