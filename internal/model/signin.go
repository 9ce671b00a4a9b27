package model

import "time"

// SignIn is one browser's visit to the portal as a member. It holds nothing secret, and no address.
type SignIn struct {
	ID int64
	// Staff is set if an admin key began it.
	Staff bool
	// Browser is a few words from a fixed list, such as "Firefox on Linux".
	Browser         string
	BeganAt, EndsAt time.Time
}
