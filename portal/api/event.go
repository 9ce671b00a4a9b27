package api

import (
	"time"

	"github.com/sauerworld/sauerworld/internal/bracket"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/tournament"
	"github.com/sauerworld/sauerworld/internal/view"
)

// Events is the list of events.
type Events struct {
	Running []EventRow     `json:"running"`
	Open    []EventRow     `json:"open"`
	Past    List[EventRow] `json:"past"`
}

// NewEvents converts the list.
func NewEvents(events view.Events) Events {
	return Events{each(events.Running, newEventRow), each(events.Open, newEventRow), NewList(events.Past, newEventRow)}
}

// EventRow is what the list says of an event.
type EventRow struct {
	ID           int64        `json:"id"`
	Title        string       `json:"title"`
	State        string       `json:"state"`
	Mode         Mode         `json:"mode"`
	TeamSize     int          `json:"team_size"`
	Format       EventFormat  `json:"format"`
	Capacity     int          `json:"capacity"`
	EntrantCount int          `json:"entrant_count"`
	SignUpEndsAt *time.Time   `json:"sign_up_ends_at"`
	CheckInAt    *time.Time   `json:"check_in_opens_at"`
	StartsAt     *time.Time   `json:"starts_at"`
	StartedAt    *time.Time   `json:"started_at"`
	EndedAt      *time.Time   `json:"ended_at"`
	Winner       *EntrantName `json:"winner"`
}

func newEventRow(t tournament.Summary) EventRow {
	return EventRow{
		ID: t.ID, Title: t.Title, State: string(t.State), Mode: newMode(t.Mode), TeamSize: t.TeamSize, Format: newEventFormat(t.Format),
		Capacity: t.Room(), EntrantCount: t.EntrantCount, SignUpEndsAt: instant(t.SignUpEndsAt), CheckInAt: known(t.CheckInOpensAt().UTC(), t.CheckIn > 0),
		StartsAt: instant(t.StartsAt), StartedAt: instant(t.StartedAt), EndedAt: instant(t.EndedAt), Winner: maybe(t.Winner, newEntrantName),
	}
}

// EventFormat is the shape of an event, as its organiser set it.
type EventFormat struct {
	Knockout   string   `json:"knockout"`
	Groups     int      `json:"groups"`
	Advance    int      `json:"advance"`
	OneFinal   bool     `json:"one_final"`
	ThirdPlace bool     `json:"third_place"`
	Maps       []string `json:"maps"`
	Strikes    int      `json:"strikes"`
}

func newEventFormat(r bracket.Rules) EventFormat {
	knockout := [...]string{bracket.NoKnockout: "none", bracket.Single: "single", bracket.Double: "double"}[r.Knockout]
	return EventFormat{knockout, r.Groups, r.Advance, r.OneFinal, r.ThirdPlace, append([]string{}, r.Pool...), r.Strikes}
}

// EntrantName is who a player or a team in an event is.
type EntrantName struct {
	ID      int64    `json:"id"`
	Name    string   `json:"name"`
	Players []string `json:"players"`
}

func newEntrantName(e model.Entrant) EntrantName {
	return EntrantName{e.ID, e.Name(), each(e.Players, func(p model.EntrantPlayer) string { return p.Name })}
}

// Entrant is how a player or a team stands in an event.
type Entrant struct {
	EntrantName
	Status      string   `json:"status"`
	CheckedIn   bool     `json:"checked_in"`
	Seed        *int     `json:"seed"`
	Rating      *int     `json:"rating"`
	Place       *int     `json:"place"`
	TitleChance *float64 `json:"title_chance"`
}

// Event is an event with all its entrants and pairings. Before the start it has no groups or pairings.
type Event struct {
	EventRow
	Organiser *string      `json:"organiser"`
	Rules     *string      `json:"rules"`
	Entrants  []Entrant    `json:"entrants"`
	Groups    []EventGroup `json:"groups"`
	Pairings  []Pairing    `json:"pairings"`
}

// NewEvent converts an event.
func NewEvent(e view.Event) Event {
	var started bracket.Bracket
	if e.Tournament.Bracket != nil {
		started = *e.Bracket
	}
	return Event{
		EventRow:  newEventRow(tournament.Summary{Tournament: *e.Tournament, EntrantCount: e.Seeded(), Winner: e.Entrant(e.WinnerID)}),
		Organiser: nonZero(e.Organiser), Rules: nonZero(e.Rules), Groups: each(started.Groups, newEventGroup), Pairings: each(started.Pairings, newPairing),
		Entrants: each(e.Entrants, func(entrant model.Entrant) Entrant {
			chance, open := e.Chances[entrant.ID]
			return Entrant{
				newEntrantName(entrant), string(entrant.Status), entrant.CheckedIn,
				nonZero(entrant.Seed), nonZero(entrant.Rating), nonZero(entrant.Place), known(chance, open),
			}
		}),
	}
}

// EventGroup is a round robin's table.
type EventGroup struct {
	Name  string     `json:"name"`
	Done  bool       `json:"done"`
	Table []GroupRow `json:"table"`
}

// GroupRow is an entrant's line in an [EventGroup].
type GroupRow struct {
	Entrant int64 `json:"entrant"`
	Place   int   `json:"place"`
	Record
	Points   int    `json:"points"`
	Games    [2]int `json:"games"`
	Score    [2]int `json:"score"`
	Advances bool   `json:"advances"`
}

func newEventGroup(g *bracket.Group) EventGroup {
	return EventGroup{g.Name, g.Done, each(g.Table, func(r bracket.Row) GroupRow {
		return GroupRow{
			r.Entrant, r.Place, Record{int64(r.Won), int64(r.Drawn), int64(r.Lost)},
			r.Points, [2]int{r.GamesWon, r.GamesLost}, [2]int{r.ScoreFor, r.ScoreAgainst}, r.Advances,
		}
	})}
}

// Trophy is one of the first three places in an event.
type Trophy struct {
	Event    int64      `json:"event"`
	Title    string     `json:"title"`
	StartsAt *time.Time `json:"starts_at"`
	Place    int        `json:"place"`
	Team     *string    `json:"team"`
}

func newTrophy(p model.Participation) Trophy {
	return Trophy{p.TournamentID, p.Title, instant(p.StartsAt), p.Place, nonZero(p.Team)}
}

// MatchEvent is the pairing that a match was played for.
type MatchEvent struct {
	Event   int64  `json:"event"`
	Title   string `json:"title"`
	Pairing string `json:"pairing"`
	State   string `json:"state"`
}

func newMatchEvent(g view.EventGame) MatchEvent {
	return MatchEvent{g.EventID, g.Title, string(g.Pairing), string(g.State)}
}
