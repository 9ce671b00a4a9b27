package command

import (
	"context"
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/ops"
)

func (c *call) webhooks(ctx context.Context) error {
	all, err := c.ops.Webhooks(ctx, c.actor)
	if err == nil && len(all) == 0 {
		c.say("there are no webhooks: add one with " + c.line("addwebhook"))
	}
	when := func(t time.Time) string { return t.Format(time.DateTime) + " UTC" }
	for _, w := range all {
		delivered := "nothing delivered yet"
		if !w.DeliveredAt.IsZero() {
			delivered = "last delivered " + when(w.DeliveredAt)
		}
		c.sayf("%s (%s: %s): %s, %d waiting, %d dropped", w.Label, w.Format, ops.TopicList(w.Topics), delivered, w.Waiting, w.Dropped)
		switch {
		case w.Stopped:
			c.sayf("  stopped since %s: %s; %s starts it again", when(w.FailedAt), w.LastError, c.line("testwebhook", w.Label))
		case w.Failures > 0:
			c.sayf("  failing: %s; next try %s", w.LastError, when(w.NextAttempt))
		case w.LastError != "":
			c.sayf("  last error, %s: %s", when(w.FailedAt), w.LastError)
		}
	}
	return err
}

func (c *call) addWebhook(ctx context.Context) error {
	typed := ops.NewWebhook{Label: c.arg(0), Format: c.arg(1), Topics: c.arg(2), Keys: model.WebhookKeys{URL: c.arg(3), Secret: c.arg(4)}}
	return c.sayUnless(c.ops.AddWebhook(ctx, c.actor, typed), "the webhook is added, and "+c.testIsQueued())
}

func (c *call) webhookTopics(ctx context.Context) error {
	return c.sayUnless(c.ops.SetWebhookTopics(ctx, c.actor, c.arg(0), c.rest(1)), "the webhook's topics are set")
}

func (c *call) testWebhook(ctx context.Context) error {
	return c.sayUnless(c.ops.TestWebhook(ctx, c.actor, c.arg(0)), c.testIsQueued())
}

func (c *call) removeWebhook(ctx context.Context) error {
	return c.sayUnless(c.ops.RemoveWebhook(ctx, c.actor, c.arg(0)), "the webhook is removed")
}

func (c *call) testIsQueued() string {
	return "a test message is queued: " + c.line("webhooks") + " shows whether it has arrived"
}

// sayUnless says a line if an operation has worked, and otherwise returns its error.
func (c *call) sayUnless(err error, line string) error {
	if err == nil {
		c.say(line)
	}
	return err
}
