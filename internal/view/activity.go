package view

import (
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
)

// Activity is what maps' and servers' pages have in common. A map's figures cover counted
// matches. A server's matches, days, hours and maps cover all but void ones.
type Activity struct {
	Matches int64
	// Players counts different accounts.
	Players    int64
	LastPlayed time.Time
	// Days has an entry for each of the last 90 days, oldest first.
	Days []DayCount
	// Hours counts matches by the UTC hour in which they ended.
	Hours [24]int64
	// Modes is most played first.
	Modes []ModeTotals
	// Leaders have the most wins on a map, among those with MinMatches there, or the most matches
	// on a server, where only Totals.Matches is known.
	Leaders    []TotalsRow
	MinMatches int
}

// DayCount is the number of matches on one day.
type DayCount struct {
	Day     model.Day
	Matches int64
}

// MapProfile is a map's page, but for its latest matches.
type MapProfile struct {
	Name string
	Activity
	HighScores []HighScore
}

// HighScore is the most frags, or flags, that anyone has made in a single match of one mode.
type HighScore struct {
	Mode model.Mode
	// Flags says that Value counts flags, not frags.
	Flags   bool
	Value   int64
	Name    string
	MatchID int64
}

// MapOrder is a way to sort the list of maps.
type MapOrder string

// The orders. All but MapsByName put the highest or latest first.
const (
	MapsByMatches MapOrder = "matches"
	MapsByPlayers MapOrder = "players"
	MapsByName    MapOrder = "name"
	MapsByLast    MapOrder = "last"
)

// MapOrders returns the orders, the default first.
func MapOrders() []MapOrder { return []MapOrder{MapsByMatches, MapsByPlayers, MapsByName, MapsByLast} }

// MapQuery asks for a page of the list of maps.
type MapQuery struct {
	Order  MapOrder
	Mode   model.Mode
	Period model.Period
	model.Paging
}

// MapRow is one line of the list of maps. Matches and MainMode follow the query's mode and
// period; Players and LastPlayed cover all counted matches.
type MapRow struct {
	Name       string
	Matches    int64
	MainMode   model.Mode
	Players    int64
	LastPlayed time.Time
}

// MapCount is the number of matches on one map.
type MapCount struct {
	Map     string
	Matches int64
}

// ServerRow is one line of the list of servers.
type ServerRow struct {
	Server model.Server
	// MatchesThisWeek covers the last seven days.
	MatchesThisWeek int64
}

// ServerProfile is a server's page, but for its latest matches.
type ServerProfile struct {
	ServerRow
	Activity
	// Maps is the most played, out of MapCount.
	Maps     []MapCount
	MapCount int
}
