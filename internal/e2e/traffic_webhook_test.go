//go:build linux

package e2e

import (
	"net/http/httptest"
	"net/url"
	"testing"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/store/storetest"
	"github.com/sauerworld/sauerworld/internal/testenv"
	"github.com/sauerworld/sauerworld/portal/api"
	"github.com/sauerworld/sauerworld/templates/link"
)

// subscribe gives node's site a webhook for results and events, and returns its receiver.
func subscribe(t *testing.T, node *testenv.Node) *hookReceiver {
	t.Helper()
	receiver := &hookReceiver{up: true}
	web := httptest.NewServer(receiver)
	t.Cleanup(web.Close)
	node.Run("admin", "addwebhook", "bot", "json", "results,events", web.URL, hookSecret)
	return receiver
}

// auditWebhook checks that the receiver hears of each rated bout and each decided pairing of the round robin,
// and that whatever comes twice has the same id.
func auditWebhook(t *testing.T, node *testenv.Node, receiver *hookReceiver) {
	t.Helper()
	var pages []string
	bouts := boutsShown(node)
	for _, b := range bouts {
		if b.Players[0].WinChance != nil {
			pages = append(pages, link.Match(int64(b.ID)))
		}
	}
	var event api.Event
	node.GetJSON(link.API+link.Event(1), &event)
	for _, p := range event.Pairings {
		if len(p.Games) > 0 {
			pages = append(pages, link.Pairing(1, p.Key))
		}
	}

	hook := awaitEmptyOutbox(t, node, int64(bouts[len(bouts)-1].ID))
	_, taken := receiver.seen()
	idOf := map[string]string{}
	for _, m := range taken {
		page, err := url.Parse(m.URL)
		if err != nil {
			t.Fatal(err)
		}
		if earlier := idOf[page.Path]; earlier != "" && earlier != m.ID {
			t.Errorf("%s was told as %s and again as %s", page.Path, earlier, m.ID)
		}
		idOf[page.Path] = m.ID
	}
	var unheard []string
	for _, page := range pages {
		if idOf[page] == "" {
			unheard = append(unheard, page)
		}
	}
	if len(unheard) > int(hook.Dropped) { // A quick machine may play more bouts than an outbox holds.
		t.Errorf("%d messages were dropped, but the receiver never heard of %v", hook.Dropped, unheard)
	}
	t.Logf("the receiver heard of %d of %d results, in %d messages", len(pages)-len(unheard), len(pages), len(taken))
}

// awaitEmptyOutbox returns the site's webhook once it has been sent all there is up to a match.
func awaitEmptyOutbox(t *testing.T, node *testenv.Node, lastMatch int64) (hook model.Webhook) {
	t.Helper()
	st := storetest.Open(t, node.DB)
	for hook.AfterMatch < lastMatch || hook.Waiting > 0 {
		before := hook
		testenv.Eventually(t, "the webhook to move on", func() bool {
			hooks, err := st.Webhooks(t.Context())
			if err != nil {
				t.Fatal(err)
			}
			hook = hooks[0]
			return hook.AfterMatch != before.AfterMatch || hook.Waiting != before.Waiting
		})
	}
	return hook
}
