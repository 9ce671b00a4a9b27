package store

import (
	"bytes"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/packed"
)

// ListedMatch is what lists filter a match by.
type ListedMatch struct {
	ID, EndedAt     int64
	ServerID, MapID int64
	Mode            model.Mode
	Ladder          model.Ladder
	Evidence        model.Evidence
	Counted, Void   bool
	// Rated is set if players' ratings moved, and ClansRated if clans' did.
	Rated, ClansRated bool
	// Clans are the sides of a clan match, or 0. ClanResult is that of the first.
	Clans      [2]int64
	ClanResult model.Result
	// Players has only Watcher, Team, Result and Rated, which is set if that player's rating moved.
	Players []model.PlayerVerdict
}

// EachListedMatch visits a generation's matches with ids after one up to another, in the order of history.
// Each is valid only during its visit. After is 0, or an earlier [Figures.Entered] of that generation.
func (q Queries) EachListedMatch(ctx context.Context, g Generation, after, upTo int64, visit func(*ListedMatch)) error {
	var m ListedMatch
	visitRow := func(row *listedRow) {
		m.read(row)
		visit(&m)
	}
	if after == 0 {
		var err error
		if after, err = q.eachListedFromStart(ctx, g, upTo, visitRow); err != nil {
			return err
		}
	}
	// What a generation takes in later is all live, and so in the order of its ids.
	return q.eachListedRow(ctx, g, fmt.Sprintf(" BETWEEN %d AND %d", after+1, upTo), visitRow)
}

// eachListedFromStart visits the matches in a generation's packs, and returns the id to go on from.
// If it has none, or one is damaged, it visits the rest of history too, from the matches' own rows.
func (q Queries) eachListedFromStart(ctx context.Context, g Generation, upTo int64, visit func(*listedRow)) (last int64, err error) {
	fromPacks := 0
	last, err = q.eachPackedRow(ctx, g, upTo, func(row *listedRow) {
		fromPacks++
		visit(row)
	})
	if last != 0 && err == nil || err != nil && !errors.Is(err, packed.ErrDamaged) {
		return last, err
	}
	history, err := q.idsInOrder(ctx, fmt.Sprintf("verdicts v JOIN matches m ON m.id = v.match_id WHERE v.generation = %d AND m.id <= %d", g, upTo))
	if err != nil {
		return 0, err
	}
	for ids := range slices.Chunk(history[min(fromPacks, len(history)):], PackSize) {
		rows, err := q.listedRows(ctx, g, ids)
		if err != nil {
			return 0, err
		}
		for i := range rows {
			visit(&rows[i])
		}
	}
	return upTo, nil
}

// A listedRow is a [ListedMatch] as it is fetched. Three of the numbers are [paired].
type listedRow struct {
	head, endedAt, where, clans int64
	letters                     []byte
}

// listedRows returns the rows of some of a generation's matches, in the order of ids as given.
func (q Queries) listedRows(ctx context.Context, g Generation, ids []int64) ([]listedRow, error) {
	rows, place := make([]listedRow, len(ids)), make(map[int64]int, len(ids))
	for i, id := range ids {
		place[id] = i
	}
	err := q.eachListedRow(ctx, g, among(ids), func(row *listedRow) {
		id, _ := unpair(row.head)
		kept := &rows[place[id]]
		*kept = *row
		kept.letters = bytes.Clone(row.letters)
	})
	return slices.DeleteFunc(rows, func(row listedRow) bool { return row.head == 0 }), err
}

// eachListedRow visits a generation's matches whose ids meet a condition, by rising id.
func (q Queries) eachListedRow(ctx context.Context, g Generation, ids string, visit func(*listedRow)) error {
	const small = "16384 * m.mode + 512 * m.evidence + 8 * v.ladder + 4 * m.void + 2 * v.rated + v.counted"
	columns := strings.Join([]string{
		paired("v.match_id", small), "m.ended_at", paired("m.server_id", "m.map_id"), paired("v.clan_a", "v.clan_b"),
		q.dialect.concat("COALESCE(v.clan_result, '')", "' '", "v.results", "' '", "v.teams"),
	}, ", ")
	query := fmt.Sprintf(`SELECT %s FROM verdicts v JOIN matches m ON m.id = v.match_id
		WHERE v.generation = %d AND v.match_id%s ORDER BY v.match_id`, columns, g, ids)
	var row listedRow
	return q.each(ctx, query, []any{&row.head, &row.endedAt, &row.where, &row.clans, (*sql.RawBytes)(&row.letters)}, func() error {
		visit(&row)
		return nil
	})
}

func (m *ListedMatch) read(row *listedRow) {
	var n int64
	m.ID, n = unpair(row.head)
	m.Mode, m.Evidence, m.Ladder = model.Mode(n/16384), model.Evidence(n%16384/512), model.Ladder(n%512/8)
	m.Void, m.Rated, m.Counted = n&4 != 0, n&2 != 0, n&1 != 0
	m.EndedAt = row.endedAt
	m.ServerID, m.MapID = unpair(row.where)
	m.Clans[0], m.Clans[1] = unpair(row.clans)
	m.readLetters(row.letters)
}

// readLetters takes in a verdict's clan_result, results and teams, with a space between them.
func (m *ListedMatch) readLetters(letters []byte) {
	clanResult, letters, _ := bytes.Cut(letters, []byte(" "))
	results, teams, _ := bytes.Cut(letters, []byte(" "))
	m.ClanResult, m.ClansRated = model.NoResult, false
	if len(clanResult) > 0 {
		m.ClanResult, m.ClansRated = readResult(clanResult[0])
	}
	m.Players = m.Players[:0]
	for i, letter := range results {
		result, rated := readResult(letter)
		p := model.PlayerVerdict{Watcher: letter == watcherLetter, Result: result, Rated: rated && m.Rated}
		if i < len(teams) {
			p.Team = int(teams[i] - '0')
		}
		m.Players = append(m.Players, p)
	}
}
