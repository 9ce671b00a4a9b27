package ops

import (
	"net/netip"
	"slices"
	"testing"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/store"
	"github.com/sauerworld/sauerworld/internal/store/storetest"
	"github.com/sauerworld/sauerworld/internal/tournament"
)

func TestWhatTheStaffHideIsNotSentLater(t *testing.T) {
	eachCup(t, ofTeams, func(t *testing.T, c *cup) {
		ctx, moderator := t.Context(), c.appointed("mo", model.OfficeModerator)
		c.ok(c.AddWebhook(ctx, TheOperator(), NewWebhook{Label: "w", Format: "discord", Topics: "results", Keys: model.WebhookKeys{URL: "http://127.0.0.1:1/"}}))
		rude, fans, match := c.enterTeam("Rude Words", "ann"), c.enterTeam("fans of Badname", "bob"), c.duel("ann", 20, "bob", 10)
		badName := c.named("badname")
		hideName := func() error { _, err := c.HideName(ctx, moderator, badName.Name, "insulting"); return err }
		var server, neighbour model.Server
		c.must(c.cfg.Store.Write(ctx, func(tx *store.Tx) (err error) {
			if server, err = tx.AddServer(ctx, netip.MustParseAddrPort("192.0.2.1:1000"), c.cfg.Now()); err == nil {
				neighbour, err = tx.AddServer(ctx, netip.MustParseAddrPort("192.0.2.1:2000"), c.cfg.Now())
			}
			return err
		}))
		steps := []struct {
			hide     func() error
			mentions []model.Mention
		}{
			{func() error { return c.HideMatch(ctx, moderator, match, "insulting") }, []model.Mention{model.MentionMatch(match)}},
			{func() error { return c.events.HideTeamName(ctx, moderator, c.id, rude, "") }, []model.Mention{model.MentionEntrant(c.id, rude)}},
			{hideName, []model.Mention{model.MentionAccount(badName.AccountID), model.MentionEntrant(c.id, fans)}},
			{
				func() error { return c.BanServer(ctx, moderator, server.ID, true, "") },
				[]model.Mention{model.MentionServer(server.ID), model.MentionServer(neighbour.ID)},
			},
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

func TestARemovedTitleIsNotSentLater(t *testing.T) {
	retitle := func(c *cup, actor Actor, title string) error {
		settings := c.get().Settings
		settings.Title = title
		return c.events.Edit(c.t.Context(), actor, c.id, settings)
	}
	for _, test := range []struct {
		name    string
		change  func(*cup) error
		waiting int64 // with the test message that a new webhook gets
	}{
		{"the organiser mends a typo", func(c *cup) error { return retitle(c, c.organiser, "The Cup of Zed") }, 2},
		{"an admin replaces it", func(c *cup) error { return retitle(c, TheOperator(), "Cup") }, 1},
		{"a name in it is erased", func(c *cup) error { return c.EraseAccount(c.t.Context(), TheOperator(), c.named("zed").Name) }, 1},
	} {
		t.Run(test.name, func(t *testing.T) {
			c := newCup(t, storetest.SQLite(t), func(s *tournament.Settings) { s.Title = "Cup of Zed" })
			c.ok(c.AddWebhook(t.Context(), TheOperator(), NewWebhook{Label: "w", Format: "discord", Topics: "events", Keys: model.WebhookKeys{URL: "http://127.0.0.1:1/"}}))
			c.start("ann", "bob")
			c.ok(test.change(c))
			if hooks, err := c.store.Webhooks(t.Context()); err != nil || hooks[0].Waiting != test.waiting {
				t.Errorf("%+v, want %d waiting (%v)", hooks, test.waiting, err)
			}
		})
	}
}
