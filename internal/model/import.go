package model

import "time"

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
