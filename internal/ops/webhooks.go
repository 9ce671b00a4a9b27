package ops

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/secret"
	"github.com/sauerworld/sauerworld/internal/store"
	"github.com/sauerworld/sauerworld/internal/webhook"
)

// No refusal here repeats what was typed: an address or a secret may have been put in the wrong place.

// NewWebhook is a webhook as an admin types it.
type NewWebhook struct {
	// Label is what commands and the public log call it.
	Label, Format string
	// Topics are parted by commas or spaces.
	Topics string
	Keys   model.WebhookKeys
}

// webhookLabel is too short for a secret, and has no room for an address.
var webhookLabel = regexp.MustCompile(`^[a-z0-9][a-z0-9-]{0,19}$`)

// Webhooks returns all webhooks, and how sending to each has gone.
func (s *Service) Webhooks(ctx context.Context, actor Actor) (all []model.Webhook, err error) {
	err = s.cfg.Store.Read(ctx, func(q store.Queries) (err error) {
		if err = actor.confirm(ctx, q, ToEditSite); err == nil {
			all, err = q.Webhooks(ctx)
		}
		return err
	})
	return all, err
}

// AddWebhook stores a webhook, and queues a test message for it.
func (s *Service) AddWebhook(ctx context.Context, actor Actor, typed NewWebhook) error {
	return s.commit(ctx, actor, ToEditSite, func(tx *store.Tx) (e model.LogEntry, err error) {
		w, err := typed.parse()
		if err != nil {
			return e, err
		}
		if err := checkRoomFor(ctx, tx.Queries, w.Label, typed.Keys.URL); err != nil {
			return e, err
		}
		if w.ID, err = tx.AddWebhook(ctx, w, typed.Keys); err != nil {
			return e, err
		}
		return model.LogEntry{Event: model.EventWebhookAdded, Params: []string{w.Label, TopicList(w.Topics)}}, tx.QueueNotices(ctx, w.ID, s.testNotice(w))
	})
}

func (typed NewWebhook) parse() (w model.Webhook, err error) {
	w.Label, w.Format = strings.ToLower(typed.Label), model.WebhookFormat(strings.ToLower(typed.Format))
	switch {
	case !webhookLabel.MatchString(w.Label) || secret.LooksRandom(w.Label):
		return w, model.Errorf(model.Invalid, "a webhook's label is a word of up to 20 letters, digits and dashes")
	case w.Format != model.FormatDiscord && w.Format != model.FormatJSON:
		return w, model.Errorf(model.Invalid, "a webhook's format is %s or %s", model.FormatDiscord, model.FormatJSON)
	}
	if w.Topics, err = parseTopics(typed.Topics); err != nil {
		return w, err
	}
	return w, webhook.CheckKeys(w.Format, typed.Keys)
}

func parseTopics(text string) ([]model.Topic, error) {
	words := strings.Fields(strings.ToLower(strings.ReplaceAll(text, ",", " ")))
	if slices.Equal(words, []string{"all"}) {
		return model.Topics(), nil
	}
	if len(words) == 0 || slices.ContainsFunc(words, func(word string) bool { return !slices.Contains(model.Topics(), model.Topic(word)) }) {
		return nil, model.Errorf(model.Invalid, "topics are all, or some of %s", TopicList(model.Topics()))
	}
	return slices.DeleteFunc(model.Topics(), func(t model.Topic) bool { return !slices.Contains(words, string(t)) }), nil
}

// TopicList writes topics as they are typed.
func TopicList(topics []model.Topic) string {
	words := make([]string, len(topics))
	for i, topic := range topics {
		words[i] = string(topic)
	}
	return strings.Join(words, ",")
}

func checkRoomFor(ctx context.Context, q store.Queries, label, address string) error {
	all, err := q.Webhooks(ctx)
	if len(all) >= model.MaxWebhooks {
		return model.Errorf(model.Conflict, "a site has at most %d webhooks: remove one first", model.MaxWebhooks)
	}
	for _, other := range all {
		switch keys, err := q.WebhookKeys(ctx, other.ID); {
		case err != nil:
			return err
		case other.Label == label:
			return model.Errorf(model.Conflict, "there is a webhook %s already", other.Label)
		case keys.URL == address:
			return model.Errorf(model.Conflict, "the webhook %s has that address already: change its topics", other.Label)
		}
	}
	return err
}

func (s *Service) testNotice(w model.Webhook) model.Notice {
	return model.Notice{
		Topic: "test", Type: "webhook.test", At: s.cfg.Now(), Path: "/",
		Title: "The webhook " + w.Label + " works", Lines: []string{"Its topics: " + TopicList(w.Topics)},
	}
}

// changeWebhook commits a change to the webhook with that label, which becomes the entry's first parameter.
func (s *Service) changeWebhook(ctx context.Context, actor Actor, label string, change func(*store.Tx, model.Webhook) (model.LogEntry, error)) error {
	return s.commit(ctx, actor, ToEditSite, func(tx *store.Tx) (e model.LogEntry, err error) {
		all, err := tx.Webhooks(ctx)
		if err != nil {
			return e, err
		}
		at := slices.IndexFunc(all, func(w model.Webhook) bool { return w.Label == strings.ToLower(label) })
		if at < 0 {
			return e, model.Errorf(model.NotFound, "no webhook has that label: the command webhooks lists them")
		}
		e, err = change(tx, all[at])
		e.Params = slices.Insert(e.Params, 0, all[at].Label)
		return e, err
	})
}

// SetWebhookTopics replaces a webhook's topics.
func (s *Service) SetWebhookTopics(ctx context.Context, actor Actor, label, text string) error {
	return s.changeWebhook(ctx, actor, label, func(tx *store.Tx, w model.Webhook) (e model.LogEntry, err error) {
		topics, err := parseTopics(text)
		if err != nil {
			return e, err
		}
		return model.LogEntry{Event: model.EventWebhookEdited, Params: []string{TopicList(topics)}}, tx.ResetWebhook(ctx, w, topics)
	})
}

// TestWebhook queues a test message, and has the webhook tried at once, even if it was stopped.
func (s *Service) TestWebhook(ctx context.Context, actor Actor, label string) error {
	return s.changeWebhook(ctx, actor, label, func(tx *store.Tx, w model.Webhook) (e model.LogEntry, err error) {
		if err := tx.ResetWebhook(ctx, w, w.Topics); err != nil {
			return e, err
		}
		return model.LogEntry{Event: model.EventWebhookTested}, tx.QueueNotices(ctx, w.ID, s.testNotice(w))
	})
}

// RemoveWebhook deletes a webhook, with its keys and what waits for it.
func (s *Service) RemoveWebhook(ctx context.Context, actor Actor, label string) error {
	return s.changeWebhook(ctx, actor, label, func(tx *store.Tx, w model.Webhook) (model.LogEntry, error) {
		return model.LogEntry{Event: model.EventWebhookRemoved}, tx.DeleteWebhook(ctx, w.ID)
	})
}
