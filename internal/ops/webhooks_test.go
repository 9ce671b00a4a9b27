package ops

import (
	"slices"
	"testing"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/store"
)

func TestWhatTheStaffHideIsNotSentLater(t *testing.T) {
	eachCup(t, ofTeams, func(t *testing.T, c *cup) {
		ctx, moderator := t.Context(), c.appointed("mo", model.OfficeModerator)
		c.ok(c.AddWebhook(ctx, TheOperator(), NewWebhook{Label: "w", Format: "discord", Topics: "results", Keys: model.WebhookKeys{URL: "http://127.0.0.1:1/"}}))
		rude, fans, match := c.enterTeam("Rude Words", "ann"), c.enterTeam("fans of Badname", "bob"), c.duel("ann", 20, "bob", 10)
		badName := c.named("badname")
		hideName := func() error { _, err := c.HideName(ctx, moderator, badName.Name, "insulting"); return err }
		steps := []struct {
			hide     func() error
			mentions []model.Mention
		}{
			{func() error { return c.HideMatch(ctx, moderator, match, "insulting") }, []model.Mention{model.MentionMatch(match)}},
			{func() error { return c.events.HideTeamName(ctx, moderator, c.id, rude, "") }, []model.Mention{model.MentionEntrant(c.id, rude)}},
			{hideName, []model.Mention{model.MentionAccount(badName.AccountID), model.MentionEntrant(c.id, fans)}},
			{func() error {
				return c.cfg.Store.Write(ctx, func(tx *store.Tx) error { return tx.BanServer(ctx, model.Server{ID: 7}, false) })
			}, []model.Mention{model.MentionServer(7)}},
		}
		waiting := func() int {
			hooks, err := c.cfg.Store.Webhooks(ctx)
			c.must(err)
			return int(hooks[0].Waiting)
		}
		for _, step := range steps {
			for mentions := range slices.Chunk(step.mentions, 1) {
				c.must(c.cfg.Store.Write(ctx, func(tx *store.Tx) error {
					return tx.Announce(ctx, model.Notice{Topic: model.TopicResults, Mentions: mentions})
				}))
			}
		}
		for _, step := range steps {
			before := waiting()
			if c.ok(step.hide()); before-waiting() != len(step.mentions) {
				t.Errorf("hiding %v took %d notices out", step.mentions, before-waiting())
			}
		}
	})
}
