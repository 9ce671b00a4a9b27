package store

import (
	"cmp"
	"context"
	"slices"
	"time"

	"gorm.io/gorm"

	"github.com/sauerworld/sauerworld/internal/model"
)

type clanRow struct {
	ID, LeaderID            int64
	Tag, Title, About, Link string
	CreatedAt, DisbandedAt  int64
	MemberCount             int
}

const clanColumns = "id, tag, title, about, link, leader_id, created_at, disbanded_at"

func (r clanRow) clan() model.Clan {
	return model.Clan{
		ID: r.ID, Tag: r.Tag, Title: r.Title, About: r.About, Link: r.Link, LeaderID: r.LeaderID,
		CreatedAt: time.Unix(r.CreatedAt, 0).UTC(), DisbandedAt: model.UnixTime(r.DisbandedAt), MemberCount: r.MemberCount,
	}
}

func (q Queries) clans(ctx context.Context) *gorm.DB {
	return q.db(ctx).Table("clans").Select(clanColumns + ", " +
		"(SELECT COUNT(*) FROM accounts a WHERE a.clan_id = clans.id AND a.banned = 0) AS member_count")
}

// ClanByTag returns the clan with that tag, ignoring case, or NotFound.
func (q Queries) ClanByTag(ctx context.Context, tag string) (model.Clan, error) {
	var row clanRow
	err := q.clans(ctx).Where("tag_key = ?", model.FoldName(tag)).Take(&row).Error
	return row.clan(), found(err, "there is no clan with the tag %s", tag)
}

// ClansByID returns those of the clans that exist, by id.
func (q Queries) ClansByID(ctx context.Context, ids []int64) (map[int64]model.Clan, error) {
	clans := make(map[int64]model.Clan, len(ids))
	if len(ids) == 0 {
		return clans, nil
	}
	var rows []clanRow
	if err := q.clans(ctx).Where("id" + in(ids)).Find(&rows).Error; err != nil {
		return nil, failed(err)
	}
	for _, row := range rows {
		clans[row.ID] = row.clan()
	}
	return clans, nil
}

// Clans returns every clan, in order of tag.
func (q Queries) Clans(ctx context.Context) ([]model.Clan, error) {
	var rows []clanRow
	if err := q.clans(ctx).Order("tag_key").Find(&rows).Error; err != nil {
		return nil, failed(err)
	}
	clans := make([]model.Clan, len(rows))
	for i, row := range rows {
		clans[i] = row.clan()
	}
	return clans, nil
}

// ChangedClans returns the clans that were made or changed after a revision, by rising id and without
// MemberCount, and the number of all clans. A revision of -1 selects them all. A mirror that holds more
// than total once it has taken in the changes has a clan that was deleted.
func (q Queries) ChangedClans(ctx context.Context, afterRevision int64) (changed []model.Clan, total int, err error) {
	var rows []clanRow
	err = q.db(ctx).Table("clans").Select(clanColumns).Where("revision > ?", afterRevision).Find(&rows).Error
	if err != nil {
		return nil, 0, failed(err)
	}
	// Sorted here, since ORDER BY would have the database walk the table in place of the index.
	slices.SortFunc(rows, func(a, b clanRow) int { return cmp.Compare(a.ID, b.ID) })
	for _, row := range rows {
		changed = append(changed, row.clan())
	}
	count, err := q.number(ctx, "SELECT COUNT(*) FROM clans")
	return changed, int(count), err
}

// ClanMembers returns a clan's members that are not banned, the longest-standing first.
func (q Queries) ClanMembers(ctx context.Context, clanID int64) ([]model.Account, error) {
	roll, err := q.ClanRoll(ctx, clanID)
	return slices.DeleteFunc(roll, func(a model.Account) bool { return a.Banned }), err
}

// ClanRoll is [Queries.ClanMembers] with the banned.
func (q Queries) ClanRoll(ctx context.Context, clanID int64) ([]model.Account, error) {
	var rows []accountRow
	err := q.accounts(ctx).Where("a.clan_id = ? AND c.id IS NOT NULL", clanID).Order("a.clan_joined_at, a.id").Find(&rows).Error
	if err != nil {
		return nil, failed(err)
	}
	members := make([]model.Account, len(rows))
	for i, row := range rows {
		members[i] = row.account()
	}
	return members, nil
}

// AddClan makes a clan. The caller has checked, in this transaction, that its tag is free.
func (tx *Tx) AddClan(ctx context.Context, tag model.Name, title string, now time.Time) (model.Clan, error) {
	id, err := tx.newIDs(ctx, "clans", 1)
	if err != nil {
		return model.Clan{}, err
	}
	return clanRow{ID: id, Tag: tag.Display, Title: title, CreatedAt: now.Unix()}.clan(), tx.execAll(ctx,
		statement("INSERT INTO clans (id, tag, tag_key, skeleton, title, created_at, revision, leader_id, about, link, disbanded_at) "+
			"VALUES (?, ?, ?, ?, ?, ?, ?, 0, '', '', 0)", id, tag.Display, tag.Key, tag.Skeleton, title, now.Unix(), tx.revision),
		statement("DELETE FROM clan_tags WHERE tag_key = ?", tag.Key))
}

// SetClan puts an account in a clan, or with a clanID of 0 in none. It no longer leads another, and
// its open invitations and its request for a clan end. A disbanded clan that gets a member is one again.
func (tx *Tx) SetClan(ctx context.Context, accountID, clanID int64, now time.Time) error {
	return tx.execAll(ctx,
		statement("UPDATE accounts SET clan_id = ?, clan_joined_at = ? WHERE id = ?", clanID, now.Unix(), accountID),
		statement("UPDATE clans SET leader_id = 0, revision = ? WHERE leader_id = ? AND id != ?", tx.revision, accountID, clanID),
		statement("UPDATE clans SET disbanded_at = 0, revision = ? WHERE id = ? AND disbanded_at != 0", tx.revision, clanID),
		statement("DELETE FROM clan_invitations WHERE account_id = ? AND declined = 0", accountID),
		statement("DELETE FROM clan_requests WHERE account_id = ?", accountID))
}
