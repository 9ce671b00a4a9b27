package league

import (
	"context"

	"github.com/sauerworld/sauerworld/internal/account"
	"github.com/sauerworld/sauerworld/internal/model"
)

// RenamedPlayer returns an account's own name, if name is a former one or a key's. It makes no query.
func (l *League) RenamedPlayer(name string) (today string, renamed bool) {
	entry, ok := l.accounts.Lookup(name)
	return entry.Name, ok && model.FoldName(entry.Name) != model.FoldName(name)
}

// RenamedClan returns a clan's tag, if tag is a former one. It leaves a database that is away to the next question.
func (l *League) RenamedClan(ctx context.Context, tag string) (today string, renamed bool) {
	if tag == "" {
		return "", false
	}
	s, err := l.current(ctx)
	if err != nil {
		return "", false
	}
	id, err := s.clanID(tag)
	today = s.clans.at(id).Tag
	return today, err == nil && model.FoldName(today) != model.FoldName(tag)
}

// withoutErased returns a log entry as it will be once the erasures under way have reached it.
func withoutErased(accounts *account.Directory, entry model.LogEntry) model.LogEntry {
	for _, e := range accounts.Erasing() {
		entry, _ = e.Entry(entry)
	}
	return entry
}
