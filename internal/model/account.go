package model

import "time"

// Account is the public side of a registered player. It holds no key or code, so it may be shown anywhere.
type Account struct {
	ID       int64     `json:"id"`
	Name     string    `json:"name"`
	Banned   bool      `json:"banned"`
	JoinedAt time.Time `json:"joined_at"`

	// The clan fields are zero for a player who is in none.
	ClanID       int64     `json:"-"`
	ClanTag      string    `json:"clan,omitempty"`
	ClanJoinedAt time.Time `json:"clan_joined_at,omitzero"`
}

// Clan is a named group of accounts. An account is in one clan at a time.
type Clan struct {
	ID        int64     `json:"id"`
	Tag       string    `json:"tag"`
	Title     string    `json:"title"`
	CreatedAt time.Time `json:"created_at"`
	// MemberCount leaves out banned accounts.
	MemberCount int `json:"member_count"`
	// About and Link are the leader's own texts. Link is an http or https address, or empty.
	About string `json:"about,omitempty"`
	Link  string `json:"link,omitempty"`
	// LeaderID is a member's, or 0.
	LeaderID int64 `json:"-"`
	// DisbandedAt is set for a clan that is kept only for its matches.
	DisbandedAt time.Time `json:"disbanded_at,omitzero"`
}

// Name is an account name or a clan tag in its three forms. Only account.ParseName and account.ParseTag make one.
type Name struct {
	// Display is the name as it was typed.
	Display string
	// Key is what look-ups compare: see FoldName.
	Key string
	// Skeleton is the same for names that look alike.
	Skeleton string
}

// FoldName returns the form in which names and tags are looked up.
// It folds ASCII only, so that no other text, such as the Kelvin sign, comes to equal a name.
func FoldName(name string) string {
	if folded := AppendFoldedName(make([]byte, 0, 32), name); string(folded) != name {
		return string(folded)
	}
	return name
}

// AppendFoldedName appends [FoldName] of name to dst.
func AppendFoldedName(dst []byte, name string) []byte {
	for _, c := range []byte(name) {
		if 'A' <= c && c <= 'Z' {
			c += 'a' - 'A'
		}
		dst = append(dst, c)
	}
	return dst
}
