package api

import (
	"time"

	"github.com/sauerworld/sauerworld/internal/cube"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/view"
)

// MatchList is one page of matches, with the size of the whole list.
type MatchList struct {
	List[Match]
	Total  *int64  `json:"total"`
	Record *Record `json:"record"`
}

// NewMatchList converts a page of matches.
func NewMatchList(h view.History) MatchList {
	list := MatchList{List: NewList(h.Page, NewMatch)}
	if t := h.Tally; t != nil {
		list.Total, list.Record = &t.Matches, known(Record(t.Record), h.Query.HasSubject())
	}
	return list
}

// Match is one finished game.
type Match struct {
	ID           int64         `json:"id"`
	EndedAt      *time.Time    `json:"ended_at"`
	ReceivedAt   *time.Time    `json:"received_at"`
	Mode         Mode          `json:"mode"`
	Kind         string        `json:"kind"`
	Map          string        `json:"map"`
	Server       ServerName    `json:"server"`
	MasterMode   *string       `json:"master_mode"`
	Verified     bool          `json:"verified"`
	Imported     bool          `json:"imported"`
	Counted      bool          `json:"counted"`
	Ladder       *string       `json:"ladder"`
	ClanMatch    bool          `json:"clan_match"`
	Rated        bool          `json:"rated"`
	Unrated      *Error        `json:"unrated"`
	ClansUnrated *Error        `json:"clans_unrated"`
	Teams        []Team        `json:"teams"`
	Players      []Participant `json:"players"`
	Incidents    []Incident    `json:"incidents"`
	Recorded     bool          `json:"recorded"`
	Story        *Story        `json:"story"`
	Series       *Series       `json:"series"`
	Event        *MatchEvent   `json:"event"`
}

// Incident is something that happened beside the play.
type Incident struct {
	Kind     string `json:"kind"`
	Second   int    `json:"second"`
	Text     string `json:"text"`
	Decisive bool   `json:"decisive"`
}

// ServerName identifies a server.
type ServerName struct {
	ID   int64  `json:"id"`
	Name string `json:"name"`
}

// Team is one side of a team game.
type Team struct {
	Name       string        `json:"name"`
	Score      int           `json:"score"`
	Outright   bool          `json:"outright"`
	Result     *string       `json:"result"`
	WinChance  *float64      `json:"win_chance"`
	Upset      bool          `json:"upset"`
	Clan       *string       `json:"clan"`
	ClanRating *RatingChange `json:"clan_rating"`
}

// Participant is one line of a scoreboard.
type Participant struct {
	Name       string        `json:"name"`
	Guest      bool          `json:"guest"`
	Deleted    bool          `json:"deleted"`
	Bot        bool          `json:"bot"`
	Clan       *string       `json:"clan"`
	Team       *string       `json:"team"`
	Presence   string        `json:"presence"`
	Watcher    bool          `json:"watcher"`
	Result     *string       `json:"result"`
	Forfeit    bool          `json:"forfeit"`
	Frags      int           `json:"frags"`
	Deaths     int           `json:"deaths"`
	Flags      int           `json:"flags"`
	Damage     *int          `json:"damage"`
	ShotDamage *int          `json:"shotdamage"`
	Teamkills  *int          `json:"teamkills"`
	KD         float64       `json:"kd"`
	Accuracy   *float64      `json:"accuracy"`
	WinChance  *float64      `json:"win_chance"`
	Upset      bool          `json:"upset"`
	Rating     *RatingChange `json:"rating"`
}

// RatingChange is a rating around one match.
type RatingChange struct {
	Before int32 `json:"before"`
	Change int32 `json:"change"`
	After  int32 `json:"after"`
}

// NewMatch converts a match.
func NewMatch(m view.Match) Match {
	match := Match{
		ID: m.ID, EndedAt: instant(m.EndedAt), ReceivedAt: instant(m.ReceivedAt), Mode: newMode(m.Mode), Kind: m.Kind.String(), Map: m.Map,
		Server:     ServerName{m.ServerID, cube.StripColours(m.ServerName)},
		MasterMode: known(m.MasterMode.String(), m.WasSeen()),
		Verified:   m.Evidence != model.BoardOnly, Imported: m.Imported(), Counted: m.Counted,
		Ladder: nonZero(m.Ladder.String()), ClanMatch: m.ClanMatch, Rated: m.Unrated == model.Rated,
		Unrated: newUnrated(m.Unrated), ClansUnrated: newUnrated(m.ClansUnrated),
		Incidents: each(m.Incidents, func(i view.Incident) Incident { return newIncident(i.Moment()) }),
		Recorded:  m.Evidence == model.Recorded, Story: maybe(m.Story, func(s view.Story) Story { return newStory(m, s) }),
		Series:  maybe(m.Series, NewSeries),
		Event:   maybe(m.Event, newMatchEvent),
		Teams:   []Team{},
		Players: each(m.Lines, func(line view.Line) Participant { return newParticipant(m, line) }),
	}
	if m.Mode.Teams() {
		match.Teams = each(m.Sides, newTeam)
	}
	return match
}

func newIncident(m view.Moment) Incident { return Incident{m.Kind, m.At, m.Text, m.Decisive} }

func newUnrated(u model.Unrated) *Error { return nonZero(Error{u.String(), u.Sentence()}) }

func newTeam(side view.Side) Team {
	return Team{
		Name: side.Name, Score: side.Score, Outright: side.Outright, Result: nonZero(side.Result.String()),
		WinChance: maybe(side.Forecast, winChance), Upset: side.Upset,
		Clan: nonZero(side.ClanTag), ClanRating: maybe(side.ClanForecast, newRatingChange),
	}
}

func newParticipant(m view.Match, line view.Line) Participant {
	reported, totals := m.KnowsDamage(line), line.Totals(line.Result)
	p := Participant{
		Name: line.Name, Guest: line.AccountID == 0 && !line.Bot, Deleted: line.Gone, Bot: line.Bot, Clan: nonZero(line.ClanTag),
		Team:     known(line.Team, m.Mode.Teams() && line.Team != ""),
		Presence: [...]string{model.Playing: "playing", model.Left: "left", model.Spectating: "spectating"}[line.Presence],
		Result:   nonZero(line.Result.String()), Watcher: line.Watcher, Forfeit: line.Forfeit,
		Frags: line.Frags, Deaths: line.Deaths, Flags: line.Flags,
		Damage: known(line.Damage, reported), ShotDamage: known(line.ShotDamage, reported),
		Teamkills: known(line.Teamkills, m.KnowsTeamkills(line)),
		KD:        totals.KD(), Accuracy: known(totals.Accuracy()),
		WinChance: maybe(line.Forecast, winChance), Rating: maybe(line.Forecast, newRatingChange),
	}
	if !reported {
		p.Accuracy = new(float64(line.Accuracy) / 100)
	}
	for _, side := range m.Sides {
		p.Upset = p.Upset || side.Upset && line.Result == model.Win
	}
	return p
}

func winChance(f model.Forecast) float64 { return f.WinChance }

func newRatingChange(f model.Forecast) RatingChange {
	return RatingChange{Before: f.Before, Change: f.After - f.Before, After: f.After}
}
