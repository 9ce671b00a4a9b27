package model

// Unrated is the reason why a match changed no rating.
type Unrated uint8

// The reasons. The numbers are stored.
const (
	Rated Unrated = iota
	UnratedVoid
	UnratedUnverified
	UnratedServer
	UnratedUnvouched
	UnratedSilent
	UnratedDisagrees
	UnratedAmbiguous
	UnratedMode
	UnratedBots
	UnratedNotDuel
	UnratedGuests
	UnratedOpen
	UnratedSides
	UnratedDailyCap
)

var unrated = [...]struct{ code, sentence string }{
	Rated:             {"", ""},
	UnratedVoid:       {"void", "An admin has voided this match, so it counts for nothing."},
	UnratedUnverified: {"unverified", "The server sent no report. This is only what its scoreboard showed, and the names are unproven."},
	UnratedServer:     {"unranked_server", "The server is not ranked, so its matches count in no totals or ratings."},
	UnratedUnvouched:  {"unconfirmed_report", "Nothing shows that the report came from the server itself, so it counts in no totals or ratings."},
	UnratedSilent:     {"no_scoreboard", "The server did not show its scoreboard, so we cannot tell who else was playing."},
	UnratedDisagrees:  {"scoreboard_differs", "The server's scoreboard no longer showed this game, so we cannot tell who else was playing."},
	UnratedAmbiguous:  {"ambiguous_scoreboard", "Players with equal scores could not be told apart on the scoreboard."},
	UnratedMode:       {"no_ladder", "This mode has no ladder."},
	UnratedBots:       {"bots", "Bots took part."},
	UnratedNotDuel:    {"not_a_duel", "This mode is rated only as a duel, with exactly two players."},
	UnratedGuests:     {"guests", "Not every player was logged in to an account."},
	UnratedOpen:       {"open_server", "A duel is rated only on a locked, private or passworded server."},
	UnratedSides:      {"uneven_teams", "A team game is rated only between two teams of at least two, at most one player apart."},
	UnratedDailyCap:   {"daily_cap", "These opponents had already played all of their rated games for the day."},
}

// String returns the reason as the API spells it, or "" for Rated.
func (u Unrated) String() string { return unrated[u].code }

// Sentence returns the reason as a page gives it.
func (u Unrated) Sentence() string { return unrated[u].sentence }
