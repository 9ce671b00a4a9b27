// Package link builds every address of the portal. Names are players' own
// text and may hold any of `| / ? # % + < "`, so nothing else joins one to a path.
package link

import (
	"maps"
	"net/url"
	"strconv"
)

// The pages that take no name.
const (
	Home        = "/"
	Join        = "/join"
	Leaderboard = "/leaderboard"
	Clans       = "/clans"
	Matches     = "/matches"
	MatchesCSV  = "/matches.csv"
	Servers     = "/servers"
	Maps        = "/maps"
	Log         = "/log"
	Search      = "/search"
	Rules       = "/rules"
	Contact     = "/contact"
	Privacy     = "/privacy"
	Feed        = "/feed.atom"
	API         = "/api/v1"
)

// The pages of those who sign in.
const (
	Login        = "/login"
	LoginConfirm = "/login/confirm"
	LoginDemo    = "/login/demo"
	Logout       = "/logout"
	Account      = "/account"
	SignIns      = "/account/sign-ins"
	Unlock       = "/account/unlock"
	Console      = "/console"
	SiteSettings = "/console/site"
)

// Player is a player's profile.
func Player(name string) string { return "/players/" + Segment(name) }

// Rivals follows the address of a player or a clan to give the whole of that list, as [Maps] does.
const Rivals = "/rivals"

// Opponent is the parameter of a profile that holds what was typed into its head to head form.
const Opponent = "vs"

// Versus compares two players.
func Versus(a, b string) string { return Player(a) + "/vs/" + Segment(b) }

// Clan is a clan's page.
func Clan(tag string) string { return Clans + "/" + Segment(tag) }

// Map is a map's page.
func Map(name string) string { return Maps + "/" + Segment(name) }

// Match is a match's scoreboard.
func Match(id int64) string { return Matches + "/" + strconv.FormatInt(id, 10) }

// Server is a game server's page.
func Server(id int64) string { return Servers + "/" + strconv.FormatInt(id, 10) }

// Live is where the parts of the front page that change by themselves are found.
const Live = "/live"

// ServerLive is [Live] for a game server's page.
func ServerLive(id int64) string { return Live + Server(id) }

// Integration is the steps for one kind of game server.
func Integration(id string) string { return "/integrations/" + Segment(id) }

// LogEntry is one entry of the public log.
func LogEntry(id int64) string { return Log + "/" + strconv.FormatInt(id, 10) }

// Cursor is the parameter that holds a position in a list.
const Cursor = "cursor"

// Address is a path with parameters. Its methods return changed copies.
type Address struct {
	Path  string
	Query url.Values
}

// To returns the address of path with no parameters.
func To(path string) Address { return Address{Path: path} }

// Get returns a parameter, or "" if it is absent.
func (a Address) Get(key string) string { return a.Query.Get(key) }

// With sets a parameter, or removes it if value is empty. Changing any other
// parameter drops the cursor, which marks a place in a different list.
func (a Address) With(key, value string) Address {
	query := url.Values{}
	maps.Copy(query, a.Query)
	query.Del(Cursor)
	query.Del(key)
	if value != "" {
		query.Set(key, value)
	}
	return Address{Path: a.Path, Query: query}
}

// Without removes parameters, and the cursor with them.
func (a Address) Without(keys ...string) Address {
	for _, key := range keys {
		a = a.With(key, "")
	}
	return a
}

// At moves the parameters to another path, as from a list to its feed.
func (a Address) At(path string) Address { return Address{Path: path, Query: a.Query} }

// String returns the address with its parameters in a stable order.
func (a Address) String() string {
	if len(a.Query) == 0 {
		return a.Path
	}
	return a.Path + "?" + a.Query.Encode()
}
