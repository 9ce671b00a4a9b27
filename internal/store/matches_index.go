package store

import (
	"bytes"
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strings"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/summary"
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
	if after == 0 { // What a generation takes in later is all live.
		imported, err := q.number(ctx, "SELECT MAX(import_id) FROM matches")
		if err != nil {
			return err
		}
		if imported != 0 {
			return q.eachListedInOrder(ctx, g, upTo, visit)
		}
	}
	return q.eachListed(ctx, g, fmt.Sprintf(" BETWEEN %d AND %d", after+1, upTo), visit)
}

// eachListedInOrder reads history a part at a time, and puts each part in order.
func (q Queries) eachListedInOrder(ctx context.Context, g Generation, upTo int64, visit func(*ListedMatch)) error {
	const atOnce = 4096
	history, err := q.idsInOrder(ctx, fmt.Sprint("matches m WHERE m.id <= ", upTo))
	if err != nil {
		return err
	}
	part, at := make([]ListedMatch, min(atOnce, len(history))), map[int64]int{}
	for ids := range slices.Chunk(history, atOnce) {
		clear(at)
		for i, id := range ids {
			at[id], part[i].ID = i, 0
		}
		err := q.eachListed(ctx, g, among(ids), func(m *ListedMatch) {
			kept := &part[at[m.ID]]
			room := kept.Players[:0]
			*kept = *m
			kept.Players = append(room, m.Players...) //nolint:gocritic // The part's room is used again.
		})
		if err != nil {
			return err
		}
		for i := range ids {
			if part[i].ID != 0 {
				visit(&part[i])
			}
		}
	}
	return nil
}

// eachListed visits a generation's matches whose ids meet a condition, by rising id.
func (q Queries) eachListed(ctx context.Context, g Generation, ids string, visit func(*ListedMatch)) error {
	var (
		m                  ListedMatch
		head, where, clans int64
		letters            sql.RawBytes
	)
	const small = "16384 * m.mode + 512 * m.evidence + 8 * v.ladder + 4 * m.void + 2 * v.rated + v.counted"
	columns := strings.Join([]string{
		paired("v.match_id", small), "m.ended_at", paired("m.server_id", "m.map_id"), paired("v.clan_a", "v.clan_b"),
		q.dialect.concat("COALESCE(v.clan_result, '')", "' '", "v.results", "' '", "v.teams"),
	}, ", ")
	query := fmt.Sprintf(`SELECT %s FROM verdicts v JOIN matches m ON m.id = v.match_id
		WHERE v.generation = %d AND v.match_id%s ORDER BY v.match_id`, columns, g, ids)
	return q.each(ctx, query, []any{&head, &m.EndedAt, &where, &clans, &letters}, func() error {
		var n int64
		m.ID, n = unpair(head)
		m.Mode, m.Evidence, m.Ladder = model.Mode(n/16384), model.Evidence(n%16384/512), model.Ladder(n%512/8)
		m.Void, m.Rated, m.Counted = n&4 != 0, n&2 != 0, n&1 != 0
		m.ServerID, m.MapID = unpair(where)
		m.Clans[0], m.Clans[1] = unpair(clans)
		m.readLetters(letters)
		visit(&m)
		return nil
	})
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

// Appearance is an account's row in a match.
type Appearance struct {
	MatchID int32
	// Place is the row's index in the match's Players.
	Place int32
}

// AppendAppearances appends the rows of a player, or of a clan's members, in the matches after one id up to another,
// by rising id. They include those of imports that no generation holds.
func (q Queries) AppendAppearances(ctx context.Context, list []Appearance, c model.Competitor, after, upTo int64) ([]Appearance, error) {
	column, index := "account_id", "match_players_account"
	if c.Clan {
		column, index = "clan_id", "match_players_clan"
	}
	subjects, err := q.storedIDs(ctx, column, c.ID)
	if err != nil {
		return nil, err
	}
	var both int64
	query := fmt.Sprintf("SELECT %s FROM match_players%s WHERE %s%s AND match_id > %d AND match_id <= %d ORDER BY match_id",
		paired("match_id", "place"), q.dialect.useIndex(index), column, in(subjects), after, upTo)
	err = q.each(ctx, query, []any{&both}, func() error {
		matchID, place := unpair(both)
		list = append(list, Appearance{MatchID: int32(matchID), Place: int32(place)})
		return nil
	})
	return list, err
}

// MatchesOfSummary returns the ids above one of a generation's matches that may bear on a summary, in the order of history.
func (q Queries) MatchesOfSummary(ctx context.Context, g Generation, key summary.Key, after int64) ([]int64, error) {
	const byPlayers = "match_players p JOIN matches m ON m.id = p.match_id"
	tables, column, subject := byPlayers, "account_id", key.ID
	switch key.Kind {
	case summary.PlayerRecent, summary.PlayerCareer:
	case summary.PairDuels:
		subject, _ = key.Pair()
	case summary.ClanRecent, summary.ClanCareer:
		column = "clan_id"
	case summary.MapUsage, summary.MapActivity:
		tables, column = "matches m", "map_id"
	case summary.ServerUsage, summary.ServerActivity:
		tables, column = "matches m", "server_id"
	}
	subjects, err := q.storedIDs(ctx, column, subject)
	if err != nil {
		return nil, err
	}
	return q.idsInOrder(ctx, fmt.Sprintf("%s WHERE %s%s AND m.id > %d AND EXISTS (SELECT 1 FROM verdicts WHERE generation = %d AND match_id = m.id)",
		tables, column, in(subjects), after, g))
}

// CompetitorsIn returns the players and clans of the live matches after one id, up to another. It may repeat them.
func (q Queries) CompetitorsIn(ctx context.Context, after, upTo int64) (competitors []model.Competitor, err error) {
	var accountID, clanID int64
	query := fmt.Sprintf(`SELECT COALESCE(NULLIF(r.merged_into, 0), p.account_id), p.clan_id FROM matches m JOIN match_players p ON p.match_id = m.id
		LEFT JOIN account_decisions r ON r.account_id = p.account_id WHERE m.import_id = 0 AND m.id > %d AND m.id <= %d`, after, upTo)
	err = q.each(ctx, query, []any{&accountID, &clanID}, func() error {
		if accountID != 0 {
			competitors = append(competitors, model.PlayerOf(accountID))
		}
		if clanID != 0 {
			competitors = append(competitors, model.ClanOf(clanID))
		}
		return nil
	})
	return competitors, err
}
