package registry

import (
	"fmt"

	"github.com/sauerworld/sauerworld/internal/account"
	"github.com/sauerworld/sauerworld/internal/model"
)

// A logWriter appends the public log's entries for a change to a server. They are drawn
// from the stored rows, so that each is written once however many nodes saw it happen.
type logWriter func(entries []model.LogEntry, before, after model.Server) []model.LogEntry

func logged(verb string, s model.Server, why string) model.LogEntry {
	server := fmt.Sprintf("server %d", s.ID)
	if s.Name != s.Addr.String() {
		server += " (" + account.Redact(s.Name) + ")"
	}
	return model.LogEntry{Kind: model.LogServer, Actor: "The master", Text: verb + " " + server + why + "."}
}

// logIdentity is the [logWriter] for a server's key, address and rank.
func logIdentity(entries []model.LogEntry, before, after model.Server) []model.LogEntry {
	add := func(verb, why string) { entries = append(entries, logged(verb, after, why)) }
	if before.ID != 0 && before.Key == "" && after.Key != "" {
		add("accepted the first key of", "")
	}
	if before.Ranked && before.Addr != after.Addr {
		add("followed", " to a new address")
	}
	switch {
	case after.Ranked == before.Ranked:
	case after.Ranked:
		add("ranked", ", which is at a trusted address")
	case after.Tenure == model.Retired:
		add("unranked", ", which has no key and was silent for 30 days")
	default:
		add("unranked", ", whose address is no longer trusted")
	}
	return entries
}

// logListing is the [logWriter] for a server's place in the list.
func logListing(entries []model.LogEntry, before, after model.Server) []model.LogEntry {
	add := func(verb, why string) { entries = append(entries, logged(verb, after, why)) }
	switch state := after.State(); {
	case state == before.State():
	case state == model.ServerUnsafe:
		add("refused", ", which takes us for the official master")
	case after.Listed() == before.Listed():
	case state == model.ServerUnchecked:
		add("listed", " after a login, as the canary could not join")
	case state == model.ServerListed:
		add("listed", "")
	case state == model.ServerOffline:
		add("unlisted", ", which has gone silent")
	default:
		add("unlisted", ", which is no longer seen to use our auth")
	}
	return entries
}
