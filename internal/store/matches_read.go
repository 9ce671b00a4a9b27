package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/master/record"
)

// Matches returns those of the matches that exist, by rising id and without their records.
func (q Queries) Matches(ctx context.Context, ids []int64) ([]*model.Match, error) {
	matches, err := q.matchesWhere(ctx, "id"+in(ids)+" ORDER BY id")
	if err != nil || len(matches) == 0 {
		return nil, err
	}
	return matches, q.addPlayers(ctx, matches, in(ids), true)
}

// MatchesToJudge returns those of the matches that exist, in the order of history. They lack their
// records, and the nicknames and accuracies of their players, on which no figure depends.
func (q Queries) MatchesToJudge(ctx context.Context, ids []int64) ([]*model.Match, error) {
	condition := among(ids)
	matches, err := q.matchesWhere(ctx, "id"+condition+" ORDER BY id")
	if err != nil || len(matches) == 0 {
		return nil, err
	}
	err = q.addPlayers(ctx, matches, condition, false)
	slices.SortFunc(matches, func(a, b *model.Match) int { return a.Place().Compare(b.Place()) })
	return matches, err
}

// matchesWhere scans into int64 throughout, since database/sql converts to any other number by way of text.
func (q Queries) matchesWhere(ctx context.Context, condition string) ([]*model.Match, error) {
	var (
		matches      []*model.Match
		m            model.Match
		teams, polls sql.RawBytes

		endedAt, receivedAt, mode, evidence, vouched, void, masterMode, friendly int64
	)
	query := "SELECT " + matchColumns + ", COALESCE((SELECT name FROM maps WHERE maps.id = map_id), '') FROM matches WHERE " + condition
	targets := []any{
		&m.ID, &endedAt, &receivedAt, &m.ServerID, &m.MapID, &mode, &evidence, &vouched, &void, &masterMode, &teams, &polls, &m.Digest,
		&m.ImportID, &m.Follows, &friendly, &m.Map,
	}
	err := q.each(ctx, query, targets, func() (err error) {
		match := m
		match.EndedAt, match.ReceivedAt = model.UnixTime(endedAt), model.UnixTime(receivedAt)
		match.Mode, match.MasterMode = model.Mode(mode), model.MasterMode(masterMode)
		match.Evidence, match.Vouched, match.Void, match.Friendly = model.Evidence(evidence), vouched != 0, void != 0, friendly != 0
		if match.Teams, err = decodeTeams(teams); len(polls) > 0 {
			err = errors.Join(err, json.Unmarshal(polls, &match.Polls))
		}
		if err != nil {
			return fmt.Errorf("read match %d: %w", m.ID, err)
		}
		matches = append(matches, &match)
		return nil
	})
	return matches, err
}

// addPlayers reads the players of matches, whose ids meet a condition.
func (q Queries) addPlayers(ctx context.Context, matches []*model.Match, condition string, whole bool) error {
	var (
		p    model.Participant
		team sql.RawBytes

		head, ids, kills, damage, others, accuracy int64
	)
	columns := strings.Join([]string{
		paired("match_id", "2 * presence + bot"), paired("account_id", "clan_id"), "team",
		paired("frags", "deaths"), paired("damage", "shot_damage"), paired("flags", "teamkills"),
	}, ", ")
	targets := []any{&head, &ids, &team, &kills, &damage, &others}
	if whole {
		columns, targets = columns+", nick, accuracy", append(targets, &p.Nick, &accuracy)
	}
	counts := func(both int64) (first, second int) {
		a, b := unpair(both)
		return int(a), int(b)
	}
	// Each match's players are cut from one slice, once it has stopped growing.
	all, ends := make([]model.Participant, 0, 8*len(matches)), make([]int, len(matches))
	at := 0
	err := q.each(ctx, "SELECT "+columns+" FROM match_players WHERE match_id"+condition+" ORDER BY match_id, place", targets, func() error {
		matchID, state := unpair(head)
		for at < len(matches) && matches[at].ID < matchID {
			at++
		}
		if at == len(matches) || matches[at].ID != matchID {
			return nil // stored after the matches were read
		}
		p.AccountID, p.ClanID = unpair(ids)
		p.Frags, p.Deaths = counts(kills)
		p.Damage, p.ShotDamage = counts(damage)
		p.Flags, p.Teamkills = counts(others)
		p.Bot, p.Presence, p.Accuracy = state&1 != 0, model.Presence(state>>1), int(accuracy)
		if p.Team != string(team) {
			p.Team = string(team)
		}
		all = append(all, p)
		ends[at] = len(all)
		return nil
	})
	start := 0
	for i, end := range ends {
		if end > start {
			matches[i].Players, start = all[start:end:end], end
		}
	}
	return err
}

// EachRecord visits the records of those of the matches that have one, by rising id. Visit must not use the store.
func (q Queries) EachRecord(ctx context.Context, matches []*model.Match, visit func(*model.Match, *record.Record)) error {
	var ids []int64
	byID := make(map[int64]*model.Match)
	for _, m := range matches {
		if m.Evidence == model.Recorded {
			ids, byID[m.ID] = append(ids, m.ID), m
		}
	}
	if len(ids) == 0 {
		return nil
	}
	var id int64
	var body sql.RawBytes
	return q.each(ctx, "SELECT match_id, body FROM match_records WHERE match_id"+in(ids)+" ORDER BY match_id", []any{&id, &body}, func() error {
		rec := new(record.Record)
		if err := rec.UnmarshalBinary(body); err != nil {
			return fmt.Errorf("read the record of match %d: %w", id, err)
		}
		visit(byID[id], rec)
		return nil
	})
}

// LatestOfServer returns a server's newest match, or nothing.
func (q Queries) LatestOfServer(ctx context.Context, serverID int64) ([]*model.Match, error) {
	id, err := q.latestOfServer(ctx, serverID)
	if err != nil {
		return nil, err
	}
	return q.Matches(ctx, []int64{id})
}

// ServerHasMatches reports whether any match of the server is stored.
func (q Queries) ServerHasMatches(ctx context.Context, serverID int64) (bool, error) {
	id, err := q.latestOfServer(ctx, serverID)
	return id != 0, err
}

func (q Queries) latestOfServer(ctx context.Context, serverID int64) (int64, error) {
	return q.number(ctx, "SELECT MAX(id) FROM matches WHERE server_id = ?", serverID)
}
