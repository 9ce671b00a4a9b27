package api

import (
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/view"
)

// Site is what it takes to tell players how to reach a server, and operators what to fix.
type Site struct{ Host, Domain string }

// Server is a game server, and what we see of it.
type Server struct {
	ServerName
	Host         string     `json:"host"`
	Port         uint16     `json:"port"`
	AtAddress    bool       `json:"at_address"`
	State        string     `json:"state"`
	Online       bool       `json:"online"`
	Listed       bool       `json:"listed"`
	Ranked       bool       `json:"ranked"`
	Lobby        bool       `json:"lobby"`
	Mod          *string    `json:"mod"`
	Reports      string     `json:"reports"`
	Counts       bool       `json:"counts"`
	Canary       string     `json:"canary"`
	Finding      string     `json:"finding"`
	Fix          *string    `json:"fix"`
	RegisteredAt *time.Time `json:"registered_at"`
	LastSeen     *time.Time `json:"last_seen"`
	LastAuth     *time.Time `json:"last_auth"`
	LastReport   *time.Time `json:"last_report"`
	Live         *Live      `json:"live"`
}

// Live is what a server's info port showed.
type Live struct {
	ReadAt      *time.Time   `json:"read_at"`
	Mode        Mode         `json:"mode"`
	Map         string       `json:"map"`
	SecondsLeft int          `json:"seconds_left"`
	Paused      bool         `json:"paused"`
	MasterMode  string       `json:"master_mode"`
	Clients     int          `json:"clients"`
	MaxClients  int          `json:"max_clients"`
	Teams       []LiveTeam   `json:"teams"`
	Players     []LivePlayer `json:"players"`
	Outlook     *Outlook     `json:"outlook"`
}

// Outlook is what the record so far says of a live game.
type Outlook struct {
	Ladder  *string    `json:"ladder"`
	Unrated *Error     `json:"unrated"`
	Sides   []LiveSide `json:"sides"`
}

// LiveSide is a team, or an account in a duel.
type LiveSide struct {
	Name      string  `json:"name"`
	WinChance float64 `json:"win_chance"`
}

// LiveTeam is a team's score so far.
type LiveTeam struct {
	Name  string `json:"name"`
	Score int    `json:"score"`
}

// LivePlayer is someone on a server. Only Account is proven.
type LivePlayer struct {
	Nick        string  `json:"nick"`
	Account     *string `json:"account"`
	Rating      *int32  `json:"rating"`
	Provisional *bool   `json:"provisional"`
	Team        *string `json:"team"`
	Frags       int     `json:"frags"`
	Deaths      int     `json:"deaths"`
	Flags       int     `json:"flags"`
	Teamkills   int     `json:"teamkills"`
	Accuracy    float64 `json:"accuracy"`
	Spectator   bool    `json:"spectator"`
	Bot         bool    `json:"bot"`
}

func (site Site) newServer(s model.Server) Server {
	advice := view.AdviceFor(s, site.Domain)
	return Server{
		ServerName: ServerName{s.ID, s.Name}, Host: s.Host(site.Host), Port: s.Addr.Port(), AtAddress: s.Tenure == model.AtAddress,
		State: s.State().String(), Online: s.Online(), Listed: s.Listed(), Ranked: s.Ranked, Lobby: s.Lobby,
		Mod: nonZero(s.Mod().String()), Reports: s.Reports().String(), Counts: s.Counts(),
		Canary: s.Canary.Verdict.String(), Finding: advice.Finding, Fix: nonZero(advice.Fix),
		RegisteredAt: instant(s.RegisteredAt), LastSeen: instant(s.SeenAt), LastAuth: instant(s.AuthAt), LastReport: instant(s.ReportAt),
		Live: maybe(s.Live, func(b model.Scoreboard) Live { return newLive(b, s.LiveAt) }),
	}
}

func newLive(b model.Scoreboard, at time.Time) Live {
	return Live{
		ReadAt: instant(at), Mode: newMode(b.Mode), Map: b.Map, SecondsLeft: b.SecondsLeft, Paused: b.Paused,
		MasterMode: b.MasterMode.String(), Clients: b.Clients, MaxClients: b.MaxClients, Outlook: maybe(b.Outlook, newOutlook),
		Teams: each(b.Teams, func(t model.Team) LiveTeam { return LiveTeam(t) }),
		Players: each(b.Players, func(p model.BoardPlayer) LivePlayer {
			return LivePlayer{
				Nick: p.Nick, Team: known(p.Team, b.Mode.Teams() && !p.Spectator), Frags: p.Frags, Deaths: p.Deaths, Flags: p.Flags,
				Account: nonZero(p.Login.Name), Rating: nonZero(p.Login.Rating), Provisional: known(p.Login.Provisional, p.Login.Rating != 0),
				Teamkills: p.Teamkills, Accuracy: float64(p.Accuracy) / 100, Spectator: p.Spectator, Bot: p.Bot,
			}
		}),
	}
}

func newOutlook(o model.Outlook) Outlook {
	outlook := Outlook{Ladder: nonZero(o.Ladder.String()), Unrated: newUnrated(o.Unrated), Sides: []LiveSide{}}
	if odds := o.Odds; odds != nil {
		outlook.Sides = []LiveSide{{odds.Names[0], odds.Chance}, {odds.Names[1], 1 - odds.Chance}}
	}
	return outlook
}

// ServerRow is one line of the list of servers.
type ServerRow struct {
	Server
	MatchesThisWeek int64 `json:"matches_this_week"`
}

// NewServerRow converts a line of the list.
func (site Site) NewServerRow(row view.ServerRow) ServerRow {
	return ServerRow{site.newServer(row.Server), row.MatchesThisWeek}
}

// ServerProfile is a server with its history.
type ServerProfile struct {
	ServerRow
	Activity
	TopPlayers []Count `json:"top_players"`
	TopMaps    []Count `json:"top_maps"`
	MapCount   int     `json:"map_count"`
}

// Count is the number of matches that belong to a name.
type Count struct {
	Name    string `json:"name"`
	Matches int64  `json:"matches"`
}

// NewServerProfile converts a profile.
func (site Site) NewServerProfile(p view.ServerProfile) ServerProfile {
	return ServerProfile{
		ServerRow: site.NewServerRow(p.ServerRow), Activity: newActivity(p.Activity),
		TopPlayers: each(p.Leaders, func(row view.TotalsRow) Count { return Count{row.Account.Name, row.Totals.Matches} }),
		TopMaps:    each(p.Maps, NewMapCount), MapCount: p.MapCount,
	}
}

// NewMapCount converts one of a server's maps.
func NewMapCount(m view.MapCount) Count { return Count{m.Map, m.Matches} }
