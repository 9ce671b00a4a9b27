package store

import (
	"context"

	"github.com/sauerworld/sauerworld/internal/model"
)

// SiteTexts returns the texts that the host has written.
func (q Queries) SiteTexts(ctx context.Context) (map[model.SiteText]string, error) {
	texts := map[model.SiteText]string{}
	var name, content string
	return texts, q.each(ctx, "SELECT name, content FROM site_texts", []any{&name, &content}, func() error {
		texts[model.SiteText(name)] = content
		return nil
	})
}

// SetSiteText replaces one of them.
func (tx *Tx) SetSiteText(ctx context.Context, name model.SiteText, content string) error {
	return failed(tx.db(ctx).Exec("INSERT INTO site_texts (name, content) VALUES (?, ?)"+tx.dialect.overwrite("name", "content"), string(name), content).Error)
}
