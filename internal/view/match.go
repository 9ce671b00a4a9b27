package view

import (
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
)

// MatchQuery selects matches. Empty fields select all, except Mode, which takes AnyMode.
type MatchQuery struct {
	// Player and SecondPlayer both took part, on whichever sides.
	Player, SecondPlayer string
	// Clan had a member in the match on the day. With ClanLadder, it was one of the sides.
	Clan     string
	Mode     model.Mode
	Map      string
	ServerID int64
	Ladder   model.Ladder
	// From is included and Until is not.
	From, Until time.Time
	model.Paging
}

// Match is a match with its names, sides and ratings.
type Match struct {
	model.Match
	// ServerName is as the server is called today.
	ServerName string
	// Counted is set if the match is part of the totals.
	Counted bool
	Unrated model.Unrated
	// Lines has an entry for each of Players, in the same order.
	Lines []Line
	// Sides is best first: the teams in a team mode, and otherwise the players. It is empty for a
	// team mode without a scoreboard. Leavers of a team game are on no side.
	Sides []Side
}

// Line is a participant as a scoreboard shows it.
type Line struct {
	model.Participant
	// Name is the account's name, or the nickname of a guest or bot.
	Name string
	// ClanTag is the clan of the day, or empty.
	ClanTag string
	// Forecast is nil unless the match fits a ladder.
	Forecast *model.Forecast
}

// Side is a team, or a single player outside team modes.
type Side struct {
	// Name is the team's or the player's.
	Name string
	// Score is the team's own counter, or the player's frags.
	Score  int
	Result model.Result
	Lines  []Line
	// Totals sums the lines.
	Totals model.Totals
	// Forecast holds the means of the players' forecasts, or is nil. Its ID is 0.
	Forecast *model.Forecast
	// Upset is set on a side that won against the odds.
	Upset bool
	// ClanTag and ClanForecast are set in a clan match.
	ClanTag      string
	ClanForecast *model.Forecast
}
