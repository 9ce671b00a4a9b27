package store

import (
	"context"
	"fmt"
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
)

const (
	// VisitorsBeat is how often a lobby with visitors calls [Tx.ReplaceVisitors], even if they stay the same.
	VisitorsBeat = time.Minute
	// visitorsLife is how long the visitors of a lobby that has died are still listed.
	visitorsLife = 2 * VisitorsBeat
	// orderLife is how long an order is kept for its lobby to read.
	orderLife = time.Hour
)

// ReplaceVisitors lists a lobby's visitors for the staff on every node, in place of those that it listed before.
func (tx *Tx) ReplaceVisitors(ctx context.Context, before, present []model.Visitor, now time.Time) error {
	ids := append(visitIDs(before), visitIDs(present)...)
	if err := tx.exec(ctx, "DELETE FROM lobby_visitors WHERE seen_at < ? OR id"+in(ids), now.Add(-visitorsLife).Unix()); err != nil {
		return err
	}
	rows := tx.bulkInsert(ctx, "lobby_visitors", "id, client_num, nick, account_id, staff, muted, seen_at", "")
	for _, v := range present {
		rows.add(v.ID, int64(v.ClientNum), v.Nick, v.AccountID, v.Staff, v.Muted, now.Unix())
	}
	return rows.close()
}

func visitIDs(visitors []model.Visitor) []int64 {
	ids := make([]int64, len(visitors))
	for i, v := range visitors {
		ids[i] = v.ID
	}
	return ids
}

// Visitors returns who is in any lobby, by client number.
func (q Queries) Visitors(ctx context.Context, now time.Time) (visitors []model.Visitor, err error) {
	err = q.db(ctx).Table("lobby_visitors v").Joins("LEFT JOIN accounts a ON a.id = v.account_id").
		Select("v.id, v.client_num, v.nick, COALESCE(a.id, 0) AS account_id, COALESCE(a.name, '') AS name, v.staff, v.muted").
		Where("v.seen_at >= ?", now.Add(-visitorsLife).Unix()).Order("v.client_num, v.id").Scan(&visitors).Error
	return visitors, failed(err)
}

// AddLobbyOrder leaves an order for the lobby that has its visitor.
func (tx *Tx) AddLobbyOrder(ctx context.Context, o model.LobbyOrder, now time.Time) error {
	id, err := tx.newIDs(ctx, "lobby_orders", 1)
	if err != nil {
		return err
	}
	if err := tx.exec(ctx, "DELETE FROM lobby_orders WHERE made_at < ?", now.Add(-orderLife).Unix()); err != nil {
		return err
	}
	return tx.exec(ctx, "INSERT INTO lobby_orders (id, visit_id, kick, seconds, reason, made_at) VALUES (?, ?, ?, ?, ?, ?)",
		id, o.VisitID, o.Kick, int64(o.Length/time.Second), o.Reason, now.Unix())
}

// LobbyOrders returns the orders after an id, oldest first.
func (q Queries) LobbyOrders(ctx context.Context, after int64) (orders []model.LobbyOrder, err error) {
	var o model.LobbyOrder
	var seconds int64
	query := fmt.Sprintf("SELECT id, visit_id, kick, seconds, reason FROM lobby_orders WHERE id > %d ORDER BY id", after)
	err = q.each(ctx, query, []any{&o.ID, &o.VisitID, &o.Kick, &seconds, &o.Reason}, func() error {
		o.Length = time.Duration(seconds) * time.Second
		orders = append(orders, o)
		return nil
	})
	return orders, err
}
