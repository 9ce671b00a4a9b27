package model

import (
	"fmt"
	"time"
)

// Import is one file of past matches that the host has brought in.
type Import struct {
	ID    int64
	State ImportState
	// File is the file's name, without its folder.
	File string
	At   time.Time
	// The matches have the ids from FirstMatch on.
	FirstMatch, Matches int64
}

// ImportState says whether an import's matches are part of history.
type ImportState uint8

// The states. The numbers are stored.
const (
	ImportWriting ImportState = iota // its matches are being stored, and count for nothing yet
	ImportWhole                      // they are part of history
	ImportDropped                    // it failed or was taken back, and its matches are to be deleted
)

// CountMatches spells a number of matches, as in "1 match" and "2 matches".
func CountMatches[N int | int64](n N) string {
	if n == 1 {
		return "1 match"
	}
	return fmt.Sprint(n, " matches")
}
