package model

import "fmt"

// Clock writes seconds as the game's clock does.
func Clock(seconds int) string { return fmt.Sprintf("%d:%02d", seconds/60, seconds%60) }

// Span writes a length of time in its two largest units, as in "45 s", "2 min 5 s" and "31 h 20 min".
func Span(seconds int) string {
	large, small, units := seconds/60, seconds%60, [2]string{"min", "s"}
	if large >= 60 {
		large, small, units = large/60, large%60, [2]string{"h", "min"}
	}
	switch {
	case large == 0:
		return fmt.Sprint(small, " ", units[1])
	case small == 0:
		return fmt.Sprint(large, " ", units[0])
	}
	return fmt.Sprint(large, " ", units[0], " ", small, " ", units[1])
}
