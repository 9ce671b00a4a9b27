package store

import (
	"context"
	"database/sql"
	"fmt"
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
	Counted         bool
	// Clans are the sides of a clan match, or 0.
	Clans [2]int64
	// Players has only Watcher, Team and Result.
	Players []model.PlayerVerdict
}

// EachListedMatch visits a generation's matches after one id up to another, in order. Each is valid only during its visit.
func (q Queries) EachListedMatch(ctx context.Context, g Generation, after, upTo int64, visit func(*ListedMatch)) error {
	var (
		m                  ListedMatch
		head, where, clans int64
		letters            sql.RawBytes
	)
	columns := strings.Join([]string{
		paired("v.match_id", "512 * m.mode + 2 * v.ladder + v.counted"), "m.ended_at", paired("m.server_id", "m.map_id"),
		paired("v.clan_a", "v.clan_b"), q.dialect.concat("v.results", "' '", "v.teams"),
	}, ", ")
	query := fmt.Sprintf(`SELECT %s FROM verdicts v JOIN matches m ON m.id = v.match_id
		WHERE v.generation = %d AND v.match_id > %d AND v.match_id <= %d ORDER BY v.match_id`, columns, g, after, upTo)
	return q.each(ctx, query, []any{&head, &m.EndedAt, &where, &clans, &letters}, func() error {
		var small int64
		m.ID, small = unpair(head)
		m.Mode, m.Ladder, m.Counted = model.Mode(small/512), model.Ladder(small%512/2), small%2 != 0
		m.ServerID, m.MapID = unpair(where)
		m.Clans[0], m.Clans[1] = unpair(clans)
		m.Players = m.Players[:0]
		for i, letter := range letters {
			if letter == ' ' {
				for j, team := range letters[i+1 : min(len(letters), 2*i+1)] {
					m.Players[j].Team = int(team - '0')
				}
				break
			}
			m.Players = append(m.Players, model.PlayerVerdict{
				Watcher: letter == watcherLetter, Result: model.Result(max(strings.IndexByte(resultLetters, letter), 0)),
			})
		}
		visit(&m)
		return nil
	})
}

// Appearance is an account's row in a match.
type Appearance struct {
	MatchID int32
	// Place is the row's index in the match's Players.
	Place int32
}

// AppendAppearances appends the rows of a player, or of a clan's members, in the matches after one id up to another, in order.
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

// MatchesOfSummary returns the ids of the next matches after one that may bear on a summary.
func (q Queries) MatchesOfSummary(ctx context.Context, key summary.Key, after int64) ([]int64, error) {
	table, id, column, subject := "match_players", "match_id", "account_id", key.ID
	switch key.Kind {
	case summary.PlayerRecent, summary.PlayerCareer:
	case summary.PairDuels:
		subject, _ = key.Pair()
	case summary.ClanRecent, summary.ClanCareer:
		column = "clan_id"
	case summary.MapUsage, summary.MapActivity:
		table, id, column = "matches", "id", "map_id"
	case summary.ServerUsage, summary.ServerActivity:
		table, id, column = "matches", "id", "server_id"
	}
	subjects, err := q.storedIDs(ctx, column, subject)
	if err != nil {
		return nil, err
	}
	var ids []int64
	err = q.db(ctx).Table(table).Distinct(id).Where(column+in(subjects)+" AND "+id+" > ?", after).Order(id).Limit(idsAtOnce).Pluck(id, &ids).Error
	return ids, failed(err)
}

// CompetitorsIn returns the players and clans of the matches after one id, up to another. It may repeat them.
func (q Queries) CompetitorsIn(ctx context.Context, after, upTo int64) (competitors []model.Competitor, err error) {
	var accountID, clanID int64
	query := fmt.Sprintf(`SELECT COALESCE(NULLIF(r.merged_into, 0), p.account_id), p.clan_id FROM match_players p
		LEFT JOIN account_decisions r ON r.account_id = p.account_id WHERE p.match_id > %d AND p.match_id <= %d`, after, upTo)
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
