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

// News tells the player of the sign-in, in the game.
func (s SignIn) News() string {
	return "your account signed in to the portal on " + s.BeganAt.Format("2 Jan at 15:04") + " UTC (" + s.Browser + ")"
}
