package league

import (
	"context"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/view"
)

// Log returns a page of the public log, newest first.
func (l *League) Log(ctx context.Context, query view.LogQuery) (model.Page[model.LogEntry], error) {
	return answer(ctx, l, func(r *reading) (page model.Page[model.LogEntry], err error) {
		filter := model.LogFilter{Kind: query.Kind, TournamentID: query.TournamentID, Paging: query.Paging}
		if query.Player != "" {
			if filter.AccountID, err = r.playerID(query.Player); err != nil {
				return page, err
			}
		}
		if query.Clan != "" {
			if filter.ClanID, err = r.clanID(query.Clan); err != nil {
				return page, err
			}
		}
		page, err = r.q.LogPage(ctx, filter)
		for i, entry := range page.Items {
			page.Items[i] = withoutErased(r.accounts, entry)
		}
		return page, err
	})
}

// LogEntry returns one entry of the public log.
func (l *League) LogEntry(ctx context.Context, id int64) (model.LogEntry, error) {
	entry, err := l.store.LogEntry(ctx, id)
	return withoutErased(l.accounts, entry), err
}
