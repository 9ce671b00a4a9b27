package store

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
)

// Announce puts a notice in the outbox of every webhook that wants its topic. It is sent only if the transaction commits.
func (tx *Tx) Announce(ctx context.Context, n model.Notice) error {
	var ids []int64
	if err := tx.db(ctx).Table("webhooks").Where("stopped = 0 AND topics LIKE ?", "% "+string(n.Topic)+" %").Pluck("id", &ids).Error; err != nil {
		return failed(err)
	}
	for _, id := range ids {
		if err := tx.QueueNotices(ctx, id, n); err != nil {
			return err
		}
	}
	return nil
}

// QueueNotices puts notices in one webhook's outbox. Past [model.MaxWaiting], the oldest make room.
func (tx *Tx) QueueNotices(ctx context.Context, webhookID int64, notices ...model.Notice) error {
	if len(notices) == 0 {
		return nil
	}
	first, err := tx.newIDs(ctx, "webhook_outbox", len(notices))
	if err != nil {
		return err
	}
	for i, n := range notices {
		text, err := json.Marshal(n)
		if err != nil {
			return fmt.Errorf("encode a notice: %w", err)
		}
		mentions := " " + strings.Trim(fmt.Sprint(n.Mentions), "[]") + " "
		err = tx.exec(ctx, "INSERT INTO webhook_outbox (id, webhook_id, message_id, queued_at, mentions, notice) VALUES (?, ?, ?, ?, ?, ?)",
			first+int64(i), webhookID, "msg_"+rand.Text(), time.Now().Unix(), mentions, string(text))
		if err != nil {
			return err
		}
	}
	surplus, err := tx.number(ctx, "SELECT id FROM webhook_outbox WHERE webhook_id = ? ORDER BY id DESC LIMIT 1 OFFSET ?", webhookID, model.MaxWaiting)
	if err != nil || surplus == 0 {
		return err
	}
	return tx.DropNotices(ctx, webhookID, surplus)
}

// NextNotice returns the oldest notice that waits for a webhook, or NotFound. Its Data is a [json.RawMessage].
func (q Queries) NextNotice(ctx context.Context, webhookID int64) (model.WaitingNotice, error) {
	var row struct {
		ID, QueuedAt      int64
		MessageID, Notice string
	}
	if err := q.db(ctx).Table("webhook_outbox").Where("webhook_id = ?", webhookID).Order("id").Take(&row).Error; err != nil {
		return model.WaitingNotice{}, found(err, "no notice waits for webhook %d", webhookID)
	}
	n := model.WaitingNotice{ID: row.ID, MessageID: row.MessageID, QueuedAt: model.UnixTime(row.QueuedAt)}
	n.Data = new(json.RawMessage)
	if err := json.Unmarshal([]byte(row.Notice), &n.Notice); err != nil {
		return n, fmt.Errorf("read notice %d of webhook_outbox: %w", row.ID, err)
	}
	return n, nil
}

// DeleteNotice takes a notice that has been delivered out of the outbox.
func (tx *Tx) DeleteNotice(ctx context.Context, id int64) error {
	return tx.exec(ctx, "DELETE FROM webhook_outbox WHERE id = ?", id)
}

// DropNotices gives up on a webhook's notices up to an id, and counts them.
func (tx *Tx) DropNotices(ctx context.Context, webhookID, upTo int64) error {
	const rows = " FROM webhook_outbox WHERE webhook_id = ? AND id <= ?"
	return tx.execAll(ctx,
		statement("UPDATE webhooks SET dropped = dropped + (SELECT COUNT(*)"+rows+") WHERE id = ?", webhookID, upTo, webhookID),
		statement("DELETE"+rows, webhookID, upTo))
}

// WithdrawNotices takes every notice that mentions something out of the outbox.
func (tx *Tx) WithdrawNotices(ctx context.Context, m model.Mention) error {
	return tx.execAll(ctx, withdrawal(m))
}

func withdrawal(m model.Mention) sqlStatement {
	return statement("DELETE FROM webhook_outbox WHERE mentions LIKE ?", "% "+string(m)+" %")
}
