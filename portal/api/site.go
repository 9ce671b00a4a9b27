package api

import (
	"slices"
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/view"
)

// Home is the front page.
type Home struct {
	PlayerCount  int64      `json:"player_count"`
	MatchCount   int64      `json:"match_count"`
	BusyServers  int        `json:"busy_servers"`
	EmptyServers int        `json:"empty_servers"`
	Recomputing  bool       `json:"recomputing"`
	Live         []Server   `json:"live"`
	Events       []EventRow `json:"events"`
	Matches      []Match    `json:"matches"`
	Ladders      []Board    `json:"ladders"`
}

// NewHome converts the front page.
func (site Site) NewHome(h view.Home) Home {
	return Home{
		PlayerCount: h.PlayerCount, MatchCount: h.MatchCount, BusyServers: h.Busy, EmptyServers: h.Empty, Recomputing: h.Recomputing,
		Live: each(h.Live, site.newServer), Matches: each(h.Matches, NewMatch), Ladders: each(h.Ladders, NewLadder),
		Events: each(slices.Concat(h.Events.Running, h.Events.Open), newEventRow),
	}
}

// LogEntry is one sentence of the public log.
type LogEntry struct {
	ID     int64      `json:"id"`
	At     *time.Time `json:"at"`
	Kind   string     `json:"kind"`
	Text   string     `json:"text"`
	Actor  *string    `json:"actor"`
	Target *string    `json:"target"`
	Clan   *string    `json:"clan"`
}

// NewLogEntry converts an entry. Actor and Target are set only for accounts.
func NewLogEntry(e model.LogEntry) LogEntry {
	return LogEntry{
		ID: e.ID, At: instant(e.At), Kind: string(e.Kind), Text: e.Sentence(),
		Actor: known(e.Actor, e.ActorID != 0), Target: known(e.Target, e.TargetID != 0), Clan: nonZero(e.Clan),
	}
}

// Search is what a search found.
type Search struct {
	Hits
	// Similar is set in place of the hits, if no name holds the text.
	Similar *Hits       `json:"similar"`
	Match   *int64      `json:"match"`
	Versus  *[2]string  `json:"versus"`
	Pairs   [][2]string `json:"pairs"`
	Next    string      `json:"next"`
}

// Hits is the best hits of each group, or a page of one group's.
type Hits struct {
	Players []Account  `json:"players"`
	Clans   []ClanName `json:"clans"`
	Servers []Server   `json:"servers"`
	Maps    []string   `json:"maps"`
	Events  []EventRow `json:"events"`
	Totals  HitCounts  `json:"totals"`
}

// HitCounts counts all hits of each group, given or not.
type HitCounts struct {
	Players int `json:"players"`
	Clans   int `json:"clans"`
	Servers int `json:"servers"`
	Maps    int `json:"maps"`
	Events  int `json:"events"`
}

// NewSearch converts the results.
func (site Site) NewSearch(found view.SearchResults) Search {
	names := func(pair [2]model.Account) [2]string { return [2]string{pair[0].Name, pair[1].Name} }
	s := Search{
		Hits: site.newHits(found), Match: nonZero(found.MatchID), Versus: maybe(found.Versus, names), Pairs: each(found.Pairs, names),
		Next: found.Place.Next,
	}
	if found.Similar {
		s.Hits, s.Similar = site.newHits(view.SearchResults{}), new(s.Hits)
	}
	return s
}

func (site Site) newHits(found view.SearchResults) Hits {
	totals := found.Totals
	return Hits{
		Players: each(found.Players, newAccount), Clans: each(found.Clans, newClanName), Servers: each(found.Servers, site.newServer),
		Maps: append([]string{}, found.Maps...), Events: each(found.Events, newEventRow),
		Totals: HitCounts{totals[view.InPlayers], totals[view.InClans], totals[view.InServers], totals[view.InMaps], totals[view.InEvents]},
	}
}
