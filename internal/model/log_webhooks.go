package model

// The events of webhooks. Their entries have a webhook's label, and nothing of its address.
const (
	EventWebhookAdded   LogEvent = "webhook_added"
	EventWebhookEdited  LogEvent = "webhook_edited"
	EventWebhookTested  LogEvent = "webhook_tested"
	EventWebhookRemoved LogEvent = "webhook_removed"
)

var webhookWordings = []logWording{
	{EventWebhookAdded, LogAdmin, "added the webhook {text}, for {text}."},
	{EventWebhookEdited, LogAdmin, "set the topics of the webhook {text} to {text}."},
	{EventWebhookTested, LogAdmin, "tested the webhook {text}."},
	{EventWebhookRemoved, LogAdmin, "removed the webhook {text}."},
}
