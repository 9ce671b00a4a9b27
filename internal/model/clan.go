package model

import "time"

// The longest texts of a clan, in characters.
const (
	MaxClanTitle = 64
	MaxClanAbout = 1000
	MaxClanLink  = 200
)

// ClanTexts is what a clan says of itself. Each may be empty.
type ClanTexts struct{ Title, About, Link string }

// Texts returns what the clan says of itself.
func (c Clan) Texts() ClanTexts { return ClanTexts{Title: c.Title, About: c.About, Link: c.Link} }

// Disbanded reports whether the clan is kept only for its matches.
func (c Clan) Disbanded() bool { return !c.DisbandedAt.IsZero() }

// Invitation is a clan's stored offer to a player.
type Invitation struct {
	ClanID    int64     `json:"-"`
	Tag       string    `json:"clan"`
	AccountID int64     `json:"-"`
	Name      string    `json:"-"`
	ExpiresAt time.Time `json:"expires_at"`
	// Declined is set once the player has said no. Until it expires, the clan cannot ask again.
	Declined bool `json:"declined"`
}

// ClanRequest is a player's wish to found a clan, which waits for an admin.
type ClanRequest struct {
	AccountID int64     `json:"-"`
	Name      string    `json:"-"`
	Tag       string    `json:"tag"`
	Title     string    `json:"title"`
	AskedAt   time.Time `json:"asked_at"`
}
