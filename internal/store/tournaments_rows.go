package store

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/sauerworld/sauerworld/internal/bracket"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/tournament"
)

// A tournamentList is the table of one of an event's lists. Reading and writing share one statement of where each column goes.
type tournamentList[T any] struct {
	table, columns string
	// fields returns a pointer for each column.
	fields func(*T) []any
}

// playerRow is an account in an entrant.
type playerRow struct {
	entrantID int64
	model.EntrantPlayer
	invited bool
}

const meetingColumns = "pairing, first_id, second_id, "

func meetingFields(m *bracket.Meeting, more ...any) []any {
	return append([]any{&m.Key, &m.Sides[0], &m.Sides[1]}, more...)
}

var (
	entrantList = tournamentList[model.Entrant]{
		"tournament_entrants", "entrant_id, team, team_hidden, clan_id, seed, rating, checked_in, status, out_at, place",
		func(e *model.Entrant) []any {
			return []any{&e.ID, &e.Team, &e.TeamHidden, &e.ClanID, &e.Seed, &e.Rating, &e.CheckedIn, &e.Status, unixColumn{&e.OutAt}, &e.Place}
		},
	}
	playerList = tournamentList[playerRow]{
		"tournament_players", "entrant_id, account_id, invited",
		func(p *playerRow) []any { return []any{&p.entrantID, &p.AccountID, &p.invited} },
	}
	gameList = tournamentList[tournament.Game]{
		"tournament_games", meetingColumns + "match_id, map, first_score, second_score, winner_id, state, made_at",
		func(g *tournament.Game) []any {
			return meetingFields(&g.Meeting, &g.MatchID, &g.Map, &g.Score[0], &g.Score[1], &g.Winner, &g.State, unixColumn{&g.At})
		},
	}
	rulingList = tournamentList[bracket.Ruling]{
		"tournament_rulings", meetingColumns + "winner_id, first_wins, second_wins, walkover, made_at",
		func(r *bracket.Ruling) []any {
			return meetingFields(&r.Meeting, &r.Winner, &r.Wins[0], &r.Wins[1], &r.Walkover, unixColumn{&r.At})
		},
	}
	strikeList = tournamentList[bracket.Strike]{
		"tournament_strikes", meetingColumns + "entrant_id, map, made_at",
		func(s *bracket.Strike) []any { return meetingFields(&s.Meeting, &s.By, &s.Map, unixColumn{&s.At}) },
	}
	restartList = tournamentList[bracket.Restart]{
		"tournament_restarts", "pairing, begins_at",
		func(r *bracket.Restart) []any { return []any{&r.Key, unixColumn{&r.At}} },
	}
)

// tournamentColumns are those of [tournamentFields]. They lack the rules' text, which lists do not read.
const tournamentColumns = "id, revision, organiser_id, title, mode, team_size, format, starts_at, sign_up_ends_at, check_in_seconds, capacity, " +
	"state, hand_seeded, created_at, started_at, ended_at, winner_id, last_entrant_id, draw"

func tournamentFields(t *tournament.Tournament) []any {
	return []any{
		&t.ID, &t.Revision, &t.OrganiserID, &t.Title, &t.Mode, &t.TeamSize, formatColumn{&t.Format}, unixColumn{&t.StartsAt}, unixColumn{&t.SignUpEndsAt},
		secondsColumn{&t.CheckIn}, &t.Capacity, &t.State, &t.HandSeeded, unixColumn{&t.CreatedAt}, unixColumn{&t.StartedAt}, unixColumn{&t.EndedAt},
		&t.WinnerID, &t.LastEntrantID, &t.Draw,
	}
}

// read sets list to an event's.
func (l tournamentList[T]) read(ctx context.Context, q Queries, tournamentID int64, list *[]T) error {
	var item T
	return q.each(ctx, fmt.Sprintf("SELECT %s FROM %s WHERE tournament_id = %d ORDER BY position", l.columns, l.table, tournamentID),
		l.fields(&item), func() error { *list = append(*list, item); return nil })
}

// rows returns a list as it is stored, which later changes to it do not alter.
func (l tournamentList[T]) rows(list []T) storedList {
	stored := storedList{table: l.table, columns: l.columns, rows: make([][]any, len(list))}
	for i := range list {
		stored.rows[i] = valuesOf(l.fields(&list[i]))
	}
	return stored
}

// valuesOf replaces fields by their values.
func valuesOf(fields []any) []any {
	for i, field := range fields {
		// Every field is a number, a text or one of the columns below. Only a Draw above 63 bits could fail, and then so does its INSERT.
		fields[i], _ = driver.DefaultParameterConverter.ConvertValue(field)
	}
	return fields
}

type storedList struct {
	table, columns string
	rows           [][]any
}

func listsOf(t *tournament.Tournament) []storedList {
	var players []playerRow
	for _, e := range t.Entrants {
		for i, p := range slices.Concat(e.Players, e.Invited) {
			players = append(players, playerRow{e.ID, p, i >= len(e.Players)})
		}
	}
	return []storedList{
		entrantList.rows(t.Entrants), playerList.rows(players), gameList.rows(t.Games),
		rulingList.rows(t.Rulings), strikeList.rows(t.Strikes), restartList.rows(t.Restarts),
	}
}

// saveList makes a stored list that was before into after. One that has only grown keeps its rows.
func (tx *Tx) saveList(ctx context.Context, tournamentID int64, before, after storedList) (err error) {
	kept, position := len(before.rows), int64(0)
	switch where := fmt.Sprintf(" FROM %s WHERE tournament_id = %d", after.table, tournamentID); {
	case kept > len(after.rows) || !slices.EqualFunc(before.rows, after.rows[:kept], slices.Equal):
		kept, err = 0, tx.exec(ctx, "DELETE"+where)
	case kept < len(after.rows):
		position, err = tx.number(ctx, "SELECT MAX(position)"+where)
	}
	if err != nil {
		return err
	}
	rows := tx.bulkInsert(ctx, after.table, "tournament_id, position, "+after.columns, "")
	for _, row := range after.rows[kept:] {
		position++
		rows.add(append([]any{tournamentID, position}, row...)...)
	}
	return rows.close()
}

// qualified puts a table's alias before each of its columns.
func qualified(alias, columns string) string {
	return alias + "." + strings.ReplaceAll(columns, ", ", ", "+alias+".")
}

// unixColumn is a time that is stored in Unix seconds, and as 0 if it is zero.
type unixColumn struct{ at *time.Time }

func (c unixColumn) Scan(value any) error {
	seconds, err := integerOf(value)
	if *c.at = (time.Time{}); seconds != 0 {
		*c.at = time.Unix(seconds, 0).UTC()
	}
	return err
}

func (c unixColumn) Value() (driver.Value, error) {
	if c.at.IsZero() {
		return int64(0), nil
	}
	return c.at.Unix(), nil
}

// secondsColumn is a length of time that is stored in seconds.
type secondsColumn struct{ length *time.Duration }

func (c secondsColumn) Scan(value any) error {
	seconds, err := integerOf(value)
	*c.length = time.Duration(seconds) * time.Second
	return err
}

func (c secondsColumn) Value() (driver.Value, error) { return int64(*c.length / time.Second), nil }

func integerOf(value any) (int64, error) {
	var n sql.NullInt64
	err := n.Scan(value)
	return n.Int64, err
}

// formatColumn is a format that is stored as JSON, under the names of its fields.
type formatColumn struct{ format *bracket.Rules }

func (c formatColumn) Scan(value any) error {
	var text sql.NullString
	if err := text.Scan(value); err != nil {
		return err
	}
	*c.format = bracket.Rules{}
	return json.Unmarshal([]byte(text.String), c.format)
}

func (c formatColumn) Value() (driver.Value, error) {
	text, err := json.Marshal(c.format)
	return string(text), err
}
