package view

import (
	"slices"
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
)

// GonePlayer stands for the name of an account that no longer exists.
const GonePlayer = "a deleted player"

// Match is a match with its names, sides and ratings.
type Match struct {
	model.Match
	// ServerName is as the server is called today.
	ServerName string
	Kind       MatchKind
	// Ladder is the players' ladder that the match fits, rated or not. ClanMatch is set if it fits the clan ladder too.
	Ladder    model.Ladder
	ClanMatch bool
	// Counted is set if the match is part of the totals.
	Counted bool
	// Unrated is why no player's rating moved, and ClansUnrated why no clan's did in a clan match.
	Unrated, ClansUnrated model.Unrated
	// Lines has an entry for each of Players, best first.
	Lines []Line
	// Sides is best first: the teams in a team mode, and otherwise the players. It is empty for a
	// team mode whose teams are unknown.
	Sides []Side
	// Incidents are what happened beside the play, in order.
	Incidents []Incident
	// ChangedAt is when the match was last voided or made to count again. It is set only for a feed, and zero if that never happened.
	ChangedAt time.Time
	// Series and Event are set only for a match that was asked for by itself, and that is a game of one.
	Series *Series
	Event  *EventGame
	// Story is set only for a match that was asked for by itself, and that has a record.
	Story *Story
}

// KnowsDamage reports whether a line has its damage and shot damage. A scoreboard shows neither, so a guest has them only from a record.
func (m Match) KnowsDamage(line Line) bool {
	return line.AccountID != 0 || line.Gone || m.Evidence == model.Recorded
}

// KnowsTeamkills reports whether a line has its teamkills, which a stats line lacks and a scoreboard has only for those still there.
func (m Match) KnowsTeamkills(line Line) bool {
	return m.Evidence == model.Recorded || m.WasSeen() && line.Presence != model.Left
}

// WasSeen reports whether the game's scoreboard or record is known, and with it the master mode and teamkills.
func (m Match) WasSeen() bool { return m.Evidence.HasBoard() && !m.Imported() }

// Incident is a [model.Incident] in words.
type Incident struct {
	model.Incident
	// Text has no capital and no full stop, as in "miu kicked pix at 7:12".
	Text string
}

// Line is a participant as a scoreboard shows it.
type Line struct {
	model.Participant
	// Place is the line's index in the match's Lines, and Row that in its Players.
	Place, Row int
	Result     model.Result
	// Watcher is set for someone who only looked on, and Forfeit for a loss by a rule, whatever the score.
	Watcher, Forfeit bool
	// Name is the account's name, or the nickname of a guest or bot.
	Name string
	// Gone is set if the account no longer exists. AccountID is then 0, and Name is [GonePlayer].
	Gone bool
	// ClanTag is the clan of the day, or empty.
	ClanTag string
	// Forecast is nil unless the match fits a ladder.
	Forecast *model.Forecast
}

// StandIn says what a participant is who has no account, or "" for one who has or had.
func (l Line) StandIn() string {
	switch {
	case l.Bot:
		return "bot"
	case l.AccountID == 0 && !l.Gone:
		return "guest"
	}
	return ""
}

// MarkedName marks a name that is not an account's, since anyone can take any nickname.
func (l Line) MarkedName() string {
	if mark := l.StandIn(); mark != "" {
		return l.Name + " (" + mark + ")"
	}
	return l.Name
}

// Side is a team, or a single player outside team modes.
type Side struct {
	// Name is the team's or the player's.
	Name string
	// Score is the team's own counter, or the player's frags.
	Score int
	// Outright is set on a team that took all bases, whose Score then means nothing.
	Outright bool
	Result   model.Result
	Lines    []Line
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

// Forfeited reports whether the side lost by a rule, whatever the score.
func (s Side) Forfeited() bool {
	return s.Result == model.Loss && len(s.Lines) > 0 && !slices.ContainsFunc(s.Lines, func(l Line) bool { return !l.Forfeit })
}
