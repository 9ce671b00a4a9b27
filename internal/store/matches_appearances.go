package store

import (
	"context"
	"fmt"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/summary"
)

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
