package store

import (
	"context"
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
)

// SetLeader makes a member the clan's leader.
func (tx *Tx) SetLeader(ctx context.Context, clanID, accountID int64) error {
	return tx.execAll(ctx, statement("UPDATE clans SET leader_id = ?, revision = ? WHERE id = ?", accountID, tx.revision, clanID))
}

// SetClanTexts stores what a clan says of itself.
func (tx *Tx) SetClanTexts(ctx context.Context, clanID int64, t model.ClanTexts) error {
	return tx.execAll(ctx, statement("UPDATE clans SET title = ?, about = ?, link = ?, revision = ? WHERE id = ?", t.Title, t.About, t.Link, tx.revision, clanID))
}

// SetTag gives a clan a tag that the caller has found free. The old one leads to the clan until
// another takes it, which none may before heldUntil.
func (tx *Tx) SetTag(ctx context.Context, clanID int64, tag model.Name, heldUntil time.Time) error {
	return tx.execAll(ctx,
		statement(tx.dialect.insertOnce()+"clan_tags (tag_key, tag, skeleton, clan_id, held_until) SELECT tag_key, tag, skeleton, id, ? FROM clans WHERE id = ?",
			heldUntil.Unix(), clanID),
		statement("DELETE FROM clan_tags WHERE tag_key = ?", tag.Key),
		statement("UPDATE clans SET tag = ?, tag_key = ?, skeleton = ?, revision = ? WHERE id = ?", tag.Display, tag.Key, tag.Skeleton, tx.revision, clanID))
}

// HeldTagLike returns a tag that equals tag or looks like it, and that a clan has or has lately given up, or NotFound.
// It passes over the clan with the id except, which may be 0.
func (q Queries) HeldTagLike(ctx context.Context, tag model.Name, except int64, now time.Time) (string, error) {
	var held []string
	err := q.db(ctx).Raw("SELECT tag FROM clans WHERE (tag_key = @key OR skeleton = @skeleton) AND id != @except UNION ALL "+
		"SELECT tag FROM clan_tags WHERE (tag_key = @key OR skeleton = @skeleton) AND clan_id != @except AND held_until > @now",
		map[string]any{"key": tag.Key, "skeleton": tag.Skeleton, "except": except, "now": now.Unix()}).Scan(&held).Error
	if err != nil {
		return "", failed(err)
	}
	if len(held) == 0 {
		return "", model.Errorf(model.NotFound, "no clan has a tag like %s", tag.Display)
	}
	return held[0], nil
}

// FormerTags returns the clan that each former tag leads to, by folded tag.
func (q Queries) FormerTags(ctx context.Context) (map[string]int64, error) {
	var (
		key string
		id  int64
	)
	clans := map[string]int64{}
	return clans, q.each(ctx, "SELECT t.tag_key, c.id FROM clan_tags t JOIN clans c ON c.id = t.clan_id", []any{&key, &id},
		func() error { clans[key] = id; return nil })
}

// Disband empties a clan. One that has played keeps its tag and page for its matches' sake. Any other is deleted.
func (tx *Tx) Disband(ctx context.Context, clanID int64, now time.Time) error {
	played, err := tx.number(ctx, "SELECT MAX(match_id) FROM match_players WHERE clan_id = ?", clanID)
	if err != nil {
		return err
	}
	statements := []sqlStatement{
		statement("UPDATE accounts SET clan_id = 0, clan_joined_at = ? WHERE clan_id = ?", now.Unix(), clanID),
		statement("DELETE FROM clan_invitations WHERE clan_id = ?", clanID),
		statement("UPDATE clans SET leader_id = 0, about = '', link = '', disbanded_at = ?, revision = ? WHERE id = ?", now.Unix(), tx.revision, clanID),
	}
	if played == 0 {
		statements = append(statements, statement("DELETE FROM clans WHERE id = ?", clanID), statement("DELETE FROM clan_tags WHERE clan_id = ?", clanID))
	}
	return tx.execAll(ctx, statements...)
}

// LeaderlessClans returns the clans that have members, and no leader or a banned one, in order of tag.
func (q Queries) LeaderlessClans(ctx context.Context) ([]model.Clan, error) {
	var rows []clanRow
	err := q.clans(ctx).Where("NOT EXISTS (SELECT 1 FROM accounts l WHERE l.id = clans.leader_id AND l.clan_id = clans.id AND l.banned = 0)").
		Order("tag_key").Find(&rows).Error
	var clans []model.Clan
	for _, row := range rows {
		if row.MemberCount > 0 {
			clans = append(clans, row.clan())
		}
	}
	return clans, failed(err)
}
