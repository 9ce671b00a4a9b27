package store

// webhookTables are the tables of [migrateWebhooks] that backups hold. The outbox is not one: a restore must not send old news again.
var webhookTables = []backupTable{{name: "webhooks", since: 17}}

// migrateWebhooks adds webhooks, their outbox, and the lease of the node that sends.
func migrateWebhooks(m *migrator) {
	m.createTables(
		table{
			name: "webhooks", key: "id",
			columns: []string{
				"id BIGINT", "label VARBINARY(32)", "format VARBINARY(16)", "topics VARBINARY(128)", "url TEXT", "secret TEXT",
				"after_match BIGINT", "after_series BIGINT", "dropped BIGINT",
				"stopped BOOLEAN", "failures INT", "next_attempt BIGINT", "delivered_at BIGINT", "last_error TEXT", "failed_at BIGINT",
			},
		},
		table{
			name: "webhook_outbox", key: "id",
			columns: []string{"id BIGINT", "webhook_id BIGINT", "message_id VARBINARY(32)", "queued_at BIGINT", "mentions TEXT", "notice MEDIUMTEXT"},
			indexes: []index{{name: "webhook_outbox_order", columns: "webhook_id, id"}},
		},
		table{name: "webhook_lease", key: "id", columns: []string{"id INT", "holder VARBINARY(32)", "ends_at BIGINT"}},
	)
}
