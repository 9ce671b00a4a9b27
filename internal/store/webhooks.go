package store

import (
	"context"
	"strings"
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
)

// Webhooks returns all webhooks, the oldest first.
func (q Queries) Webhooks(ctx context.Context) (all []model.Webhook, err error) {
	var (
		w                       model.Webhook
		topics                  string
		next, delivered, failed int64
	)
	const query = `SELECT id, label, format, topics, after_match, after_series, dropped, stopped, failures, next_attempt, delivered_at, last_error, failed_at,
		(SELECT COUNT(*) FROM webhook_outbox WHERE webhook_id = webhooks.id) FROM webhooks ORDER BY id`
	targets := []any{
		&w.ID, &w.Label, &w.Format, &topics, &w.AfterMatch, &w.AfterSeries, &w.Dropped,
		&w.Stopped, &w.Failures, &next, &delivered, &w.LastError, &failed, &w.Waiting,
	}
	err = q.each(ctx, query, targets, func() error {
		w.Topics = nil
		for topic := range strings.FieldsSeq(topics) {
			w.Topics = append(w.Topics, model.Topic(topic))
		}
		w.NextAttempt, w.DeliveredAt, w.FailedAt = model.UnixTime(next), model.UnixTime(delivered), model.UnixTime(failed)
		all = append(all, w)
		return nil
	})
	return all, err
}

// WebhookKeys returns a webhook's address and secret, or NotFound.
func (q Queries) WebhookKeys(ctx context.Context, id int64) (keys model.WebhookKeys, err error) {
	err = q.db(ctx).Table("webhooks").Select("url, secret").Where("id = ?", id).Take(&keys).Error
	return keys, found(err, "there is no webhook %d", id)
}

// lastMatch spells the id after which a webhook's news begins.
const lastMatch = "(SELECT COALESCE(MAX(id), 0) FROM matches)"

// AddWebhook stores a webhook's label, format and topics. It hears only of matches that are yet to come.
func (tx *Tx) AddWebhook(ctx context.Context, w model.Webhook, keys model.WebhookKeys) (int64, error) {
	id, err := tx.newIDs(ctx, "webhooks", 1)
	if err != nil {
		return 0, err
	}
	return id, tx.exec(ctx, `INSERT INTO webhooks (id, label, format, topics, url, secret, after_match, after_series,
		dropped, stopped, failures, next_attempt, delivered_at, last_error, failed_at) VALUES (?, ?, ?, ?, ?, ?, `+lastMatch+", "+lastMatch+", 0, 0, 0, 0, 0, '', 0)",
		id, w.Label, string(w.Format), joinTopics(w.Topics), keys.URL, keys.Secret)
}

// joinTopics puts a space on both sides of each, so that SQL can look for one.
func joinTopics(topics []model.Topic) string {
	var text strings.Builder
	for _, topic := range topics {
		text.WriteString(" " + string(topic))
	}
	return text.String() + " "
}

// ResetWebhook gives a webhook these topics, and has it tried at once, even if it was stopped.
// It does not hear of the matches that were played while it had no use for them.
func (tx *Tx) ResetWebhook(ctx context.Context, w model.Webhook, topics []model.Topic) error {
	set := "topics = ?, stopped = 0, failures = 0, next_attempt = 0"
	if !w.WantsMatches() {
		set += ", after_match = " + lastMatch
	}
	if !w.WantsSeries() {
		set += ", after_series = " + lastMatch
	}
	return tx.exec(ctx, "UPDATE webhooks SET "+set+" WHERE id = ?", joinTopics(topics), w.ID)
}

// SaveWebhookState stores how sending has gone.
func (tx *Tx) SaveWebhookState(ctx context.Context, id int64, s model.WebhookState) error {
	seconds := func(t time.Time) int64 { return max(t.Unix(), 0) }
	return tx.exec(ctx, "UPDATE webhooks SET stopped = ?, failures = ?, next_attempt = ?, delivered_at = ?, last_error = ?, failed_at = ? WHERE id = ?",
		s.Stopped, s.Failures, seconds(s.NextAttempt), seconds(s.DeliveredAt), s.LastError, seconds(s.FailedAt), id)
}

// AdvanceWebhook moves a webhook on in the matches. It reports false, and does nothing, if the webhook
// is gone or has been moved since w was read.
func (tx *Tx) AdvanceWebhook(ctx context.Context, w model.Webhook, afterMatch, afterSeries int64) (bool, error) {
	unmoved, err := tx.number(ctx, "SELECT id FROM webhooks WHERE id = ? AND after_match = ? AND after_series = ?", w.ID, w.AfterMatch, w.AfterSeries)
	if err != nil || unmoved == 0 {
		return false, err
	}
	return true, tx.exec(ctx, "UPDATE webhooks SET after_match = ?, after_series = ? WHERE id = ?", afterMatch, afterSeries, w.ID)
}

// DeleteWebhook removes a webhook, with its keys and what waits for it.
func (tx *Tx) DeleteWebhook(ctx context.Context, id int64) error {
	return tx.execAll(ctx, statement("DELETE FROM webhook_outbox WHERE webhook_id = ?", id), statement("DELETE FROM webhooks WHERE id = ?", id))
}

// WebhookLease is the right to send webhooks, which one node has at a time.
type WebhookLease struct {
	Holder string
	EndsAt time.Time
}

// WebhookLease returns the lease as it was last taken, or the zero value.
func (q Queries) WebhookLease(ctx context.Context) (lease WebhookLease, err error) {
	var ends int64
	err = q.each(ctx, "SELECT holder, ends_at FROM webhook_lease", []any{&lease.Holder, &ends}, func() error { return nil })
	lease.EndsAt = model.UnixTime(ends)
	return lease, err
}

// SaveWebhookLease stores a lease that the caller has found free, or its own, in this transaction.
func (tx *Tx) SaveWebhookLease(ctx context.Context, lease WebhookLease) error {
	return tx.exec(ctx, "INSERT INTO webhook_lease (id, holder, ends_at) VALUES (1, ?, ?)"+tx.dialect.overwrite("id", "holder", "ends_at"),
		lease.Holder, lease.EndsAt.Unix())
}
