package registry

import (
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/secret"
)

// A logWriter appends the public log's entries for a change to a server. They are drawn
// from the stored rows, so that each is written once however many nodes saw it happen.
type logWriter func(entries []model.LogEntry, before, after model.Server) []model.LogEntry

func logged(event model.LogEvent, s model.Server) model.LogEntry {
	e := model.LogEntry{Event: event, Actor: model.ActorMaster, ServerID: s.ID}
	if s.Name != s.Addr.String() {
		e.Params = []string{secret.Redact(s.Name)}
	}
	return e
}

// logIdentity is the [logWriter] for a server's key, address and rank.
func logIdentity(entries []model.LogEntry, before, after model.Server) []model.LogEntry {
	add := func(event model.LogEvent) { entries = append(entries, logged(event, after)) }
	if before.ID != 0 && before.Key == "" && after.Key != "" {
		add(model.EventServerKeyProved)
	}
	if before.Ranked && before.Addr != after.Addr {
		add(model.EventServerMoved)
	}
	switch {
	case after.Ranked == before.Ranked:
	case after.Ranked:
		add(model.EventServerTrusted)
	case after.Tenure == model.Retired:
		add(model.EventServerRankLapsed)
	default:
		add(model.EventServerDistrusted)
	}
	return entries
}

// logListing is the [logWriter] for a server's place in the list.
func logListing(entries []model.LogEntry, before, after model.Server) []model.LogEntry {
	add := func(event model.LogEvent) { entries = append(entries, logged(event, after)) }
	switch state := after.State(); {
	case state == before.State(), before.Banned, after.Banned: // A ban has its own entry.
	case state == model.ServerUnsafe:
		add(model.EventServerRefused)
	case after.Listed() == before.Listed():
	case state == model.ServerUnchecked:
		add(model.EventServerListedUnchecked)
	case state == model.ServerListed:
		add(model.EventServerListed)
	case state == model.ServerOffline:
		add(model.EventServerSilent)
	default:
		add(model.EventServerWithoutAuth)
	}
	return entries
}
