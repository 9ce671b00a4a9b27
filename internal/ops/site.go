package ops

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/sitetext"
	"github.com/sauerworld/sauerworld/internal/store"
)

var errSameTexts = errors.New("no text differs")

// EditSite sets some of the host's texts, all or none, and returns every text as it then is. An empty text is none.
func (s *Service) EditSite(ctx context.Context, actor Actor, edits map[model.SiteText]string) (texts map[model.SiteText]string, err error) {
	err = s.commit(ctx, actor, ToEditSite, func(tx *store.Tx) (e model.LogEntry, err error) {
		if texts, err = tx.SiteTexts(ctx); err != nil {
			return e, err
		}
		var changed []string
		for _, name := range slices.Sorted(maps.Keys(edits)) {
			field, err := sitetext.FieldOf(name)
			if err != nil {
				return e, err
			}
			text, err := field.Parse(edits[name])
			if err != nil {
				return e, err
			}
			if text == texts[name] {
				continue
			}
			if err := tx.SetSiteText(ctx, name, text); err != nil {
				return e, err
			}
			texts[name], changed = text, append(changed, string(name))
		}
		if len(changed) == 0 {
			return e, errSameTexts
		}
		return model.LogEntry{Event: model.EventSiteEdited, Params: []string{strings.Join(changed, ", ")}}, nil
	})
	if errors.Is(err, errSameTexts) {
		return texts, nil
	}
	return texts, err
}
