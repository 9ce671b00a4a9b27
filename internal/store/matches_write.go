package store

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/sauerworld/sauerworld/internal/model"
)

const (
	matchColumns  = "id, ended_at, server_id, map_id, mode, ladder, clan_match, evidence, vouched, void, master_mode, teams, digest"
	playerColumns = "match_id, place, account_id, clan_id, bot, nick, team, frags, deaths, damage, shot_damage, " +
		"flags, teamkills, accuracy, presence, result"
)

// storedTeam is an item of the JSON list in the teams column.
type storedTeam struct {
	Name  string `json:"name"`
	Score int    `json:"score"`
}

// InsertMatches appends matches to the history. It sets their ID and MapID, and moves EndedAt up
// to that of the match before, so that time rises with the id even if nodes' clocks differ.
func (tx *Tx) InsertMatches(ctx context.Context, matches []*model.Match) error {
	var last struct{ ID, EndedAt int64 }
	if err := tx.db(ctx).Raw("SELECT id, ended_at FROM matches ORDER BY id DESC LIMIT 1").Scan(&last).Error; err != nil {
		return failed(err)
	}
	if err := tx.numberMaps(ctx, matches); err != nil {
		return err
	}

	rows := tx.bulkInsert(ctx, "matches", matchColumns, "")
	for _, m := range matches {
		last.ID++
		last.EndedAt = max(last.EndedAt, m.EndedAt.Unix())
		m.ID, m.EndedAt = last.ID, model.UnixTime(last.EndedAt)
		teams := make([]storedTeam, len(m.Teams))
		for i, team := range m.Teams {
			teams[i] = storedTeam(team)
		}
		teamsJSON, err := json.Marshal(teams)
		if err != nil {
			return fmt.Errorf("encode teams: %w", err)
		}
		rows.add(m.ID, last.EndedAt, m.ServerID, m.MapID, int64(m.Mode), int64(m.Ladder), m.ClanMatch,
			int64(m.Evidence), m.Vouched, m.Void, int64(m.MasterMode), string(teamsJSON), m.Digest)
	}
	if err := rows.close(); err != nil {
		return err
	}
	return tx.insertPlayers(ctx, matches)
}

func (tx *Tx) insertPlayers(ctx context.Context, matches []*model.Match) error {
	rows := tx.bulkInsert(ctx, "match_players", playerColumns, "")
	for _, m := range matches {
		for place, p := range m.Players {
			rows.add(m.ID, int64(place), p.AccountID, p.ClanID, p.Bot, p.Nick, p.Team,
				int64(p.Frags), int64(p.Deaths), int64(p.Damage), int64(p.ShotDamage), int64(p.Flags),
				int64(p.Teamkills), int64(p.Accuracy), int64(p.Presence), int64(p.Result))
		}
	}
	return rows.close()
}

// numberMaps sets each match's MapID, and stores the maps that are new.
func (tx *Tx) numberMaps(ctx context.Context, matches []*model.Match) error {
	names := make([]string, len(matches))
	for i, m := range matches {
		names[i] = m.Map
	}
	slices.Sort(names)
	var known []Map
	if err := tx.db(ctx).Where("name IN ?", slices.Compact(names)).Find(&known).Error; err != nil {
		return failed(err)
	}
	ids := make(map[string]int64, len(known))
	for _, row := range known {
		ids[row.Name] = row.ID
	}
	for _, m := range matches {
		if ids[m.Map] == 0 {
			id, err := tx.newIDs(ctx, "maps", 1)
			if err != nil {
				return err
			}
			if err := tx.db(ctx).Exec("INSERT INTO maps (id, name) VALUES (?, ?)", id, m.Map).Error; err != nil {
				return failed(err)
			}
			ids[m.Map] = id
		}
		m.MapID = ids[m.Map]
	}
	return nil
}

// LatestByDigest returns the newest match that has each of these digests, with only ID and EndedAt set.
func (q Queries) LatestByDigest(ctx context.Context, digests []int64) (map[int64]*model.Match, error) {
	latest := make(map[int64]*model.Match)
	var digest, id, endedAt int64
	query := "SELECT digest, MAX(id), MAX(ended_at) FROM matches WHERE digest" + in(digests) + " GROUP BY digest"
	return latest, q.each(ctx, query, []any{&digest, &id, &endedAt}, func() error {
		latest[digest] = &model.Match{ID: id, EndedAt: model.UnixTime(endedAt)}
		return nil
	})
}

// ClansOf returns the clan that each of these accounts is in now, or 0.
func (q Queries) ClansOf(ctx context.Context, accountIDs []int64) (map[int64]int64, error) {
	clans := make(map[int64]int64)
	var id, clanID int64
	return clans, q.each(ctx, "SELECT id, clan_id FROM accounts WHERE id"+in(accountIDs), []any{&id, &clanID}, func() error {
		clans[id] = clanID
		return nil
	})
}

// RankedServers returns which of these servers are ranked.
func (q Queries) RankedServers(ctx context.Context, serverIDs []int64) (map[int64]bool, error) {
	ranked := make(map[int64]bool)
	var id int64
	return ranked, q.each(ctx, "SELECT id FROM servers WHERE ranked = 1 AND id"+in(serverIDs), []any{&id}, func() error {
		ranked[id] = true
		return nil
	})
}

// VoidMatch takes a match out of all totals and ratings. It returns NotFound, or Conflict if
// the match is void already.
func (tx *Tx) VoidMatch(ctx context.Context, id int64) error {
	var match struct{ Void bool }
	if err := tx.db(ctx).Table("matches").Select("void").Where("id = ?", id).Take(&match).Error; err != nil {
		return found(err, "there is no match %d", id)
	}
	if match.Void {
		return model.Errorf(model.Conflict, "match %d is void already", id)
	}
	if err := tx.db(ctx).Table("matches").Where("id = ?", id).Update("void", true).Error; err != nil {
		return failed(err)
	}
	return tx.RequestRebuild(ctx)
}
