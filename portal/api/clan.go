package api

import (
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/view"
)

// ClanName is who a clan is.
type ClanName struct {
	Tag       string     `json:"tag"`
	Title     *string    `json:"title"`
	CreatedAt *time.Time `json:"created_at"`
}

func newClanName(c model.Clan) ClanName {
	return ClanName{c.Tag, nonZero(c.Title), instant(c.CreatedAt)}
}

// ClanRow is one line of the list of clans.
type ClanRow struct {
	ClanName
	Members    int        `json:"members"`
	Standing   *Standing  `json:"standing"`
	Totals     Totals     `json:"totals"`
	LastPlayed *time.Time `json:"last_played"`
}

// NewClanRow converts a line of the list.
func NewClanRow(row view.ClanRow) ClanRow {
	return ClanRow{
		ClanName: newClanName(row.Clan), Members: row.Clan.MemberCount,
		Standing: maybe(row.Standing, newStanding), Totals: newTotals(row.Totals), LastPlayed: instant(row.LastPlayed),
	}
}

// Clan is a clan's profile.
type Clan struct {
	ClanName
	Leader      *string    `json:"leader"`
	About       *string    `json:"about"`
	Link        *string    `json:"link"`
	DisbandedAt *time.Time `json:"disbanded_at"`
	Members     []Member   `json:"members"`
	Wars        Wars       `json:"wars"`
	Career
}

// Member is one line of a roster.
type Member struct {
	Name       string     `json:"name"`
	Since      *time.Time `json:"since"`
	Totals     Totals     `json:"totals"`
	Standings  []Standing `json:"standings"`
	LastPlayed *time.Time `json:"last_played"`
}

// NewClan converts a profile.
func NewClan(p view.ClanProfile) Clan {
	members := each(p.Members, func(m view.Member) Member {
		return Member{
			Name: m.Account.Name, Since: instant(m.Account.ClanJoinedAt), Totals: newTotals(m.Totals),
			Standings: each(m.Standings, newStanding), LastPlayed: instant(m.LastPlayed),
		}
	})
	return Clan{
		ClanName: newClanName(p.Clan), Leader: nonZero(p.Leader()), About: nonZero(p.Clan.About), Link: nonZero(p.Clan.Link),
		DisbandedAt: instant(p.Clan.DisbandedAt), Members: members, Wars: NewWars(p.Wars), Career: newCareer(p.Career),
	}
}
