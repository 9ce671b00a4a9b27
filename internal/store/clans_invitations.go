package store

import (
	"context"
	"fmt"
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
)

// InvitationsTo returns an account's invitations that have not expired, the oldest first.
func (q Queries) InvitationsTo(ctx context.Context, accountID int64, now time.Time) ([]model.Invitation, error) {
	return q.invitations(ctx, fmt.Sprint("i.account_id = ", accountID), now)
}

// InvitationsFrom returns a clan's invitations that have not expired, the oldest first.
func (q Queries) InvitationsFrom(ctx context.Context, clanID int64, now time.Time) ([]model.Invitation, error) {
	return q.invitations(ctx, fmt.Sprint("i.clan_id = ", clanID), now)
}

func (q Queries) invitations(ctx context.Context, condition string, now time.Time) (all []model.Invitation, err error) {
	var (
		i       model.Invitation
		expires int64
	)
	err = q.each(ctx, fmt.Sprintf(`SELECT c.id, c.tag, a.id, a.name, i.declined, i.expires_at FROM clan_invitations i
		JOIN clans c ON c.id = i.clan_id JOIN accounts a ON a.id = i.account_id
		WHERE %s AND i.expires_at > %d ORDER BY i.expires_at, c.id, a.id`, condition, now.Unix()),
		[]any{&i.ClanID, &i.Tag, &i.AccountID, &i.Name, &i.Declined, &expires}, func() error {
			i.ExpiresAt = model.UnixTime(expires)
			all = append(all, i)
			return nil
		})
	return all, err
}

// SetInvitation stores an invitation, in place of any between the same two. It also clears the clan's expired ones.
func (tx *Tx) SetInvitation(ctx context.Context, i model.Invitation, now time.Time) error {
	return tx.execAll(ctx,
		statement("DELETE FROM clan_invitations WHERE clan_id = ? AND (account_id = ? OR expires_at <= ?)", i.ClanID, i.AccountID, now.Unix()),
		statement("INSERT INTO clan_invitations (clan_id, account_id, declined, expires_at) VALUES (?, ?, ?, ?)", i.ClanID, i.AccountID, i.Declined, i.ExpiresAt.Unix()))
}

// DeleteInvitation removes an invitation.
func (tx *Tx) DeleteInvitation(ctx context.Context, i model.Invitation) error {
	return tx.execAll(ctx, statement("DELETE FROM clan_invitations WHERE clan_id = ? AND account_id = ?", i.ClanID, i.AccountID))
}

// ClanRequests returns the requests to found a clan of accounts that are not banned, the oldest first.
func (q Queries) ClanRequests(ctx context.Context) ([]model.ClanRequest, error) {
	return q.clanRequests(ctx, "a.banned = 0")
}

// ClanRequestOf returns an account's request to found a clan, or NotFound.
func (q Queries) ClanRequestOf(ctx context.Context, a model.Account) (model.ClanRequest, error) {
	requests, err := q.clanRequests(ctx, fmt.Sprint("r.account_id = ", a.ID))
	if err == nil && len(requests) == 0 {
		err = model.Errorf(model.NotFound, "%s has not asked to found a clan", a.Name)
	}
	if err != nil {
		return model.ClanRequest{}, err
	}
	return requests[0], nil
}

func (q Queries) clanRequests(ctx context.Context, condition string) (all []model.ClanRequest, err error) {
	var (
		r     model.ClanRequest
		asked int64
	)
	err = q.each(ctx, "SELECT a.id, a.name, r.tag, r.title, r.asked_at FROM clan_requests r JOIN accounts a ON a.id = r.account_id WHERE "+
		condition+" ORDER BY r.asked_at, a.id", []any{&r.AccountID, &r.Name, &r.Tag, &r.Title, &asked}, func() error {
		r.AskedAt = model.UnixTime(asked)
		all = append(all, r)
		return nil
	})
	return all, err
}

// SetClanRequest stores a request to found a clan, in place of any by the same account.
func (tx *Tx) SetClanRequest(ctx context.Context, r model.ClanRequest) error {
	return tx.execAll(ctx, statement("INSERT INTO clan_requests (account_id, tag, title, asked_at) VALUES (?, ?, ?, ?)"+
		tx.dialect.overwrite("account_id", "tag", "title", "asked_at"), r.AccountID, r.Tag, r.Title, r.AskedAt.Unix()))
}

// DeleteClanRequest removes an account's request to found a clan.
func (tx *Tx) DeleteClanRequest(ctx context.Context, accountID int64) error {
	return tx.execAll(ctx, statement("DELETE FROM clan_requests WHERE account_id = ?", accountID))
}
