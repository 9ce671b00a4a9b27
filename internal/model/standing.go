package model

// Competitor is a player or a clan: something that has totals and ratings.
type Competitor struct {
	// Clan says whether ID is a clan's or an account's.
	Clan bool
	ID   int64
}

// PlayerOf returns the competitor that an account is.
func PlayerOf(accountID int64) Competitor { return Competitor{ID: accountID} }

// ClanOf returns the competitor that a clan is.
func ClanOf(clanID int64) Competitor { return Competitor{Clan: true, ID: clanID} }

// Number tells competitors apart, as a key that a map finds faster than the struct.
func (c Competitor) Number() int64 {
	if c.Clan {
		return ^c.ID
	}
	return c.ID
}

// Competitor returns the player, or on the clan ladder the clan, that an id stands for.
func (l Ladder) Competitor(id int64) Competitor { return Competitor{Clan: l == ClanLadder, ID: id} }

// Standing is a competitor's state on one ladder, as of its last rated game.
type Standing struct {
	Ladder Ladder
	Rating Rating
	// Skill covers all ladders. Of a competitor's standings, the one that moved last has the present one.
	Skill Skill
	Record
	// LastPlayed is when that game was rated, in Unix seconds.
	LastPlayed int64
	// Opponents holds different opponents, until there are enough for a rank.
	Opponents []int64
}

// Standings is a competitor's standings, in order of ladder.
type Standings []Standing

// On returns the standing on a ladder, or nil before the first rated game there.
func (s Standings) On(ladder Ladder) *Standing {
	for i := range s {
		if s[i].Ladder == ladder {
			return &s[i]
		}
	}
	return nil
}

// CompetitorStanding is a standing and whose it is.
type CompetitorStanding struct {
	Competitor
	*Standing
}
