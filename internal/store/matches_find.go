package store

import (
	"context"
	"fmt"
	"math"
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
)

// FindMatches returns the ids of the newest matches that pass a filter, below the id before
// unless that is 0. It walks one index from the top, chosen here because planners pick badly
// for ORDER BY with LIMIT.
func (q Queries) FindMatches(ctx context.Context, f model.MatchFilter, before int64, most int) ([]int64, error) {
	low, high, err := q.idRange(ctx, f.From, f.Until)
	if err != nil {
		return nil, err
	}
	if before > 0 {
		high = min(high, before)
	}

	from, id := q.driver(f)
	db := q.db(ctx).Table(from).Where(id+" >= ? AND "+id+" < ?", low, high).Order(id + " DESC").Limit(most)
	for i, accountID := range f.Players {
		if i == 0 {
			db = db.Where("p.account_id = ?", accountID)
			continue
		}
		db = db.Joins(fmt.Sprintf("%smatch_players p%d%s ON p%[2]d.match_id = p.match_id AND p%[2]d.account_id = ?",
			q.dialect.orderedJoin(), i, q.dialect.useIndex("match_players_account")), accountID)
	}
	if f.ClanID != 0 {
		if len(f.Players) > 0 {
			db = db.Joins(q.dialect.orderedJoin() + "match_clans c ON c.match_id = p.match_id")
		}
		db = db.Where("c.clan_id = ?", f.ClanID)
	}

	columns := map[string]int64{}
	if f.ServerID != 0 {
		columns["server_id"] = f.ServerID
	}
	if f.MapID != 0 {
		columns["map_id"] = f.MapID
	}
	if f.Mode != model.AnyMode {
		columns["mode"] = int64(f.Mode)
	}
	if f.Ladder == model.ClanLadder {
		columns["clan_match"] = 1
	} else if f.Ladder != model.NoLadder {
		columns["ladder"] = int64(f.Ladder)
	}
	if len(columns) > 0 && id != "m.id" {
		db = db.Joins(q.dialect.orderedJoin() + "matches m ON m.id = " + id)
	}
	for column, value := range columns {
		db = db.Where("m."+column+" = ?", value)
	}

	var ids []int64
	err = db.Select(id).Scan(&ids).Error
	return ids, failed(err)
}

// driver returns the table and index of the filter's narrowest part, and its column of match ids.
func (q Queries) driver(f model.MatchFilter) (from, id string) {
	var index string
	switch {
	case len(f.Players) > 0:
		return "match_players p" + q.dialect.useIndex("match_players_account"), "p.match_id"
	case f.ClanID != 0:
		return "match_clans c", "c.match_id"
	case f.ServerID != 0:
		index = "matches_server"
	case f.MapID != 0:
		index = "matches_map"
	case f.Ladder == model.ClanLadder:
		index = "matches_clan_match"
	case f.Mode != model.AnyMode:
		index = "matches_mode"
	case f.Ladder != model.NoLadder:
		index = "matches_ladder"
	default:
		return "matches m", "m.id"
	}
	return "matches m" + q.dialect.useIndex(index), "m.id"
}

// idRange turns a span of time into the ids from low up to, but without, high.
func (q Queries) idRange(ctx context.Context, from, until time.Time) (low, high int64, err error) {
	firstSince := func(t time.Time, unbounded int64) (int64, error) {
		if t.IsZero() {
			return unbounded, nil
		}
		id, err := q.number(ctx, "SELECT id FROM matches"+q.dialect.useIndex("matches_ended_at")+
			" WHERE ended_at >= ? ORDER BY ended_at, id LIMIT 1", t.Unix())
		if id == 0 {
			id = math.MaxInt64
		}
		return id, err
	}
	if low, err = firstSince(from, 0); err != nil {
		return 0, 0, err
	}
	high, err = firstSince(until, math.MaxInt64)
	return low, high, err
}

// Meetings is a number of team games that two accounts played, alike in all that is listed here.
type Meetings struct {
	// Void, Vouched and Evidence are the matches', and Ranked their servers'.
	Void, Vouched, Ranked bool
	Evidence              model.Evidence
	SameTeam              bool
	// FirstResult and SecondResult are the two accounts'.
	FirstResult, SecondResult model.Result
	Matches                   int64
}

// TeamMeetings counts the team games that both accounts played to the end. Its time grows with
// the first account's matches, so that should be the one with fewer.
func (q Queries) TeamMeetings(ctx context.Context, first, second int64) ([]Meetings, error) {
	join, byAccount := q.dialect.orderedJoin(), q.dialect.useIndex("match_players_account")
	var meetings []Meetings
	err := q.db(ctx).Raw(`SELECT m.void, m.vouched, s.ranked, m.evidence, a.team = b.team AS same_team,
		a.result AS first_result, b.result AS second_result, COUNT(*) AS matches
		FROM match_players a`+byAccount+join+`match_players b`+byAccount+` ON b.match_id = a.match_id AND b.account_id = ?`+
		join+`matches m ON m.id = a.match_id`+join+`servers s ON s.id = m.server_id
		WHERE a.account_id = ? AND m.teams <> '[]' AND a.result <> 0 AND b.result <> 0
		GROUP BY 1, 2, 3, 4, 5, 6, 7`, second, first).Scan(&meetings).Error
	return meetings, failed(err)
}
