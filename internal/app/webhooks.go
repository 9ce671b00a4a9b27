package app

import (
	"context"
	"net/netip"
	"time"

	"github.com/sauerworld/sauerworld/internal/webhook"
	"github.com/sauerworld/sauerworld/portal/news"
)

// sendWebhooks works through the outbox while this node holds its lease, until ctx ends.
func (n *node) sendWebhooks(ctx context.Context) error {
	feeds := news.Feeds{Store: n.store, League: n.league}
	return webhook.New(webhook.Config{
		Store: n.store, Logger: n.log, Results: feeds.Results, Series: feeds.Series, AllowPrivate: n.WebhooksAllowPrivate, Now: time.Now,
		PortalURL: func() string { return n.publicPortalURL(netip.AddrFrom4([4]byte{127, 0, 0, 1})) },
	}).Run(ctx)
}
