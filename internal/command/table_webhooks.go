package command

import (
	"math"

	"github.com/sauerworld/sauerworld/internal/ops"
)

// webhookCommands are private, so that an address that is typed in the lobby by mistake stays out of the log.
func webhookCommands() []command {
	admins := ops.ToEditSite.Roles()
	return outsideLobby([]command{
		{
			name: "webhooks", who: admins, readOnly: true, private: true, run: (*call).webhooks,
			help: "lists the webhooks, with what waits for each and its last error",
		},
		{
			name: "addwebhook", usage: "WEBHOOK FORMAT TOPICS URL [SECRET]", who: admins, minArgs: 4, maxArgs: 5, private: true, run: (*call).addWebhook,
			help: "has news sent to a Discord channel, or as signed JSON to a program, and sends a test message",
		},
		{
			name: "webhooktopics", usage: "WEBHOOK TOPICS", who: admins, minArgs: 2, maxArgs: math.MaxInt, private: true, run: (*call).webhookTopics,
			help: "sets what a webhook is sent: all, or some of results,series,wars,events,games",
		},
		{
			name: "testwebhook", usage: "WEBHOOK", who: admins, minArgs: 1, maxArgs: 1, private: true, run: (*call).testWebhook,
			help: "sends a webhook what waits for it and a test message, at once, even if it was stopped",
		},
		{
			name: "removewebhook", usage: "WEBHOOK", who: admins, minArgs: 1, maxArgs: 1, private: true, run: (*call).removeWebhook,
			help: "deletes a webhook, and what waits for it",
		},
	})
}
