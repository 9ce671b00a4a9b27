package store

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/sauerworld/sauerworld/internal/model"
)

const (
	matchColumns = "id, ended_at, received_at, server_id, map_id, mode, evidence, vouched, void, master_mode, teams, polls, digest, " +
		"import_id, follows, friendly"
	playerColumns = "match_id, place, account_id, clan_id, bot, nick, team, frags, deaths, damage, shot_damage, " +
		"flags, teamkills, accuracy, presence"
)

// storedTeam is an item of the JSON list in the teams column.
type storedTeam struct {
	Name  string `json:"name"`
	Score int    `json:"score"`
}

func encodeTeams(teams []model.Team) ([]byte, error) {
	stored := make([]storedTeam, len(teams))
	for i, team := range teams {
		stored[i] = storedTeam(team)
	}
	return json.Marshal(stored)
}

func decodeTeams(text []byte) (teams []model.Team, err error) {
	var stored []storedTeam
	err = json.Unmarshal(text, &stored)
	for _, team := range stored {
		teams = append(teams, model.Team(team))
	}
	return teams, err
}

// InsertMatches stores the facts of new matches, and sets their ID and MapID.
func (tx *Tx) InsertMatches(ctx context.Context, matches []*model.Match) error {
	if len(matches) == 0 {
		return nil
	}
	first, err := tx.newIDs(ctx, "matches", len(matches))
	if err != nil {
		return err
	}
	for i, m := range matches {
		m.ID = first + int64(i)
	}
	return tx.insertNumbered(ctx, matches)
}

// insertNumbered is [Tx.InsertMatches] for matches that have their ids.
func (tx *Tx) insertNumbered(ctx context.Context, matches []*model.Match) error {
	if err := tx.numberMaps(ctx, matches); err != nil {
		return err
	}
	rows := tx.bulkInsert(ctx, "matches", matchColumns, "")
	for _, m := range matches {
		teams, err := encodeTeams(m.Teams)
		var polls any
		if err == nil && len(m.Polls) > 0 {
			var text []byte
			text, err = json.Marshal(m.Polls)
			polls = string(text)
		}
		if err != nil {
			return errors.Join(fmt.Errorf("encode a match: %w", err), rows.close())
		}
		rows.add(m.ID, m.EndedAt.Unix(), m.ReceivedAt.Unix(), m.ServerID, m.MapID, int64(m.Mode),
			int64(m.Evidence), m.Vouched, m.Void, int64(m.MasterMode), string(teams), polls, m.Digest,
			m.ImportID, m.Follows, m.Friendly)
	}
	if err := rows.close(); err != nil {
		return err
	}
	if err := tx.insertPlayers(ctx, matches); err != nil {
		return err
	}
	return tx.insertRecords(ctx, matches)
}

func (tx *Tx) insertPlayers(ctx context.Context, matches []*model.Match) error {
	rows := tx.bulkInsert(ctx, "match_players", playerColumns, "")
	for _, m := range matches {
		for place, p := range m.Players {
			rows.add(m.ID, int64(place), p.AccountID, p.ClanID, p.Bot, p.Nick, p.Team,
				int64(p.Frags), int64(p.Deaths), int64(p.Damage), int64(p.ShotDamage), int64(p.Flags),
				int64(p.Teamkills), int64(p.Accuracy), int64(p.Presence))
		}
	}
	return rows.close()
}

func (tx *Tx) insertRecords(ctx context.Context, matches []*model.Match) error {
	rows := tx.bulkInsert(ctx, "match_records", "match_id, body", "")
	for _, m := range matches {
		if m.Record == nil {
			continue
		}
		body, err := m.Record.MarshalBinary()
		if err != nil {
			return errors.Join(fmt.Errorf("encode a record: %w", err), rows.close())
		}
		rows.add(m.ID, body)
	}
	return rows.close()
}

// LatestByDigest returns, for each of these digests, the newest match of each server that has it.
// Only ID, ServerID and EndedAt are set.
func (q Queries) LatestByDigest(ctx context.Context, digests []int64) (map[int64][]*model.Match, error) {
	latest := make(map[int64][]*model.Match)
	var digest, serverID, id, endedAt int64
	query := "SELECT digest, server_id, MAX(id), MAX(ended_at) FROM matches" + q.dialect.useIndex("matches_digest") +
		" WHERE digest" + in(digests) + " GROUP BY digest, server_id"
	return latest, q.each(ctx, query, []any{&digest, &serverID, &id, &endedAt}, func() error {
		latest[digest] = append(latest[digest], &model.Match{ID: id, ServerID: serverID, EndedAt: model.UnixTime(endedAt)})
		return nil
	})
}

// AnyRetired reports whether one of these servers has retired.
func (q Queries) AnyRetired(ctx context.Context, serverIDs ...int64) (bool, error) {
	count, err := q.number(ctx, "SELECT COUNT(*) FROM servers WHERE tenure = ? AND id"+in(serverIDs), model.Retired)
	return count > 0, err
}

// ClansOf returns the clan that each of these accounts is in now, if any.
func (q Queries) ClansOf(ctx context.Context, accountIDs []int64) (map[int64]int64, error) {
	clans := make(map[int64]int64)
	var id, clanID int64
	return clans, q.each(ctx, "SELECT a.id, c.id FROM accounts a JOIN clans c ON c.id = a.clan_id WHERE a.id"+in(accountIDs), []any{&id, &clanID}, func() error {
		clans[id] = clanID
		return nil
	})
}

// VoidMatch takes a match out of all totals and ratings. It returns NotFound, or Conflict if
// the match is void already.
func (tx *Tx) VoidMatch(ctx context.Context, id int64) error {
	return tx.setVoid(ctx, id, true, "match %d is void already")
}

// UnvoidMatch undoes [Tx.VoidMatch]. It returns NotFound, or Conflict if the match is not void.
func (tx *Tx) UnvoidMatch(ctx context.Context, id int64) error {
	return tx.setVoid(ctx, id, false, "match %d is not void")
}

func (tx *Tx) setVoid(ctx context.Context, id int64, void bool, unchanged string) error {
	var match struct{ Void bool }
	if err := tx.db(ctx).Table("matches").Select("void").Where("id = ?", id).Take(&match).Error; err != nil {
		return found(err, "there is no match %d", id)
	}
	if match.Void == void {
		return model.Errorf(model.Conflict, unchanged, id)
	}
	if err := tx.db(ctx).Table("matches").Where("id = ?", id).Update("void", void).Error; err != nil {
		return failed(err)
	}
	return tx.RequestRebuild(ctx)
}
