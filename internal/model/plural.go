package model

import "fmt"

// Plural spells a number of things whose noun takes an s in the plural, as in "1 account" and "2 accounts".
func Plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}
