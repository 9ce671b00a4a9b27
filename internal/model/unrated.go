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
	UnratedPending
	UnratedSpeed
	UnratedNoFrags
	UnratedWarmUp
	UnratedInterference
	UnratedCutShort
	UnratedUnsettled
	UnratedCheater
	UnratedSamePlayer
	UnratedFriendly
)

var unrated = [...]struct{ code, sentence string }{
	Rated:               {"", ""},
	UnratedVoid:         {"void", "An admin has voided this match, so it counts for nothing."},
	UnratedUnverified:   {"unverified", "The server sent no report. This is only what its scoreboard showed, and the names are unproven."},
	UnratedServer:       {"unranked_server", "The server is not ranked, so its matches count in no totals or ratings."},
	UnratedUnvouched:    {"unconfirmed_report", "Nothing shows that the report came from the server itself, so it counts in no totals or ratings."},
	UnratedSilent:       {"no_scoreboard", "The server did not show its scoreboard, so we cannot tell who else was playing."},
	UnratedDisagrees:    {"scoreboard_differs", "The server's scoreboard no longer showed this game, so we cannot tell who else was playing."},
	UnratedAmbiguous:    {"ambiguous_scoreboard", "Players with equal scores could not be told apart on the scoreboard."},
	UnratedMode:         {"no_ladder", "This mode has no ladder."},
	UnratedBots:         {"bots", "Bots took part."},
	UnratedNotDuel:      {"not_a_duel", "This mode is rated only as a duel, with exactly two players."},
	UnratedGuests:       {"guests", "Not every player was logged in to an account at the start."},
	UnratedOpen:         {"open_server", "A duel is rated only on a locked, private or passworded server."},
	UnratedSides:        {"uneven_teams", "A team game is rated only between two teams of at least two, at most one player apart at the start."},
	UnratedDailyCap:     {"daily_cap", "These opponents had already played all of their rated games for the day."},
	UnratedPending:      {"pending", "The match is stored, and its ratings are still being worked out."},
	UnratedSpeed:        {"game_speed", "The game was not played at the normal speed."},
	UnratedNoFrags:      {"no_frags", "Nobody fragged an opponent."},
	UnratedWarmUp:       {"warm_up", "This was a warm-up: the same sides started again before half time."},
	UnratedInterference: {"interference", "Someone interfered with the match, and nobody may gain by that."},
	UnratedCutShort:     {"cut_short", "The match was cut short before half time."},
	UnratedUnsettled:    {"unsettled", "The side that lost may have been kicked or benched while it was not behind. This server's reports cannot tell."},
	UnratedCheater:      {"cheater", "One of the players is banned for cheating, so this match counts for nobody."},
	UnratedSamePlayer:   {"same_player", "Two of the accounts in this match have since been merged into one."},
	UnratedFriendly:     {"friendly", "The file that this match was imported from marks it as unrated."},
}

// String returns the reason as the API spells it, or "" for Rated.
func (u Unrated) String() string { return unrated[u].code }

// Sentence returns the reason as a page gives it.
func (u Unrated) Sentence() string { return unrated[u].sentence }

// Advice returns what players can do so that their next match is rated, or "" if there is nothing.
// It is given the auth domain that their keys are filed under.
func (u Unrated) Advice(domain string) string {
	switch u {
	case UnratedMode:
		return "Play instagib, efficiency, ffa or a team mode."
	case UnratedBots:
		return "Type /delbot, and restart the map."
	case UnratedNotDuel:
		return "All but two type /spectator 1, and then restart the map."
	case UnratedGuests:
		return "Log in with /dauth " + domain + ", and restart the map."
	case UnratedOpen:
		return "Type /setmaster 1 and /mastermode 2, and restart the map."
	case UnratedSides:
		return "Even the teams with /team in the first 30 seconds of a map."
	case UnratedSpeed:
		return "Restart the map, and leave /gamespeed at 100."
	default:
		return ""
	}
}
