package master

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/master/record"
	"github.com/sauerworld/sauerworld/master/wire"
)

// openingSlack is how long after the start a server may take to send its first record so far.
const openingSlack = 2 * record.Second

// opening is a match whose start a link has seen.
type opening struct {
	match record.ID
	// told is set from the moment that a job sets out to tell its players.
	told bool
}

// claimOpening reports whether the players of a record so far have yet to hear if their match is
// rated. A later record has an event after the start, so a new link or node does not say it again.
func (l *link) claimOpening(rec *record.Record) bool {
	first := len(rec.Events) > 0 && rec.Events[len(rec.Events)-1].At <= record.Start+openingSlack
	l.mu.Lock()
	defer l.mu.Unlock()
	if seen := l.opening.match == rec.ID; seen && l.opening.told || !seen && !first {
		return false
	}
	l.opening = opening{match: rec.ID, told: true}
	return true
}

// tellOpening tells the players whether their match is rated. If it cannot, the next record so far tries again.
func (l *link) tellOpening(ctx context.Context, rec *record.Record, key model.ServerKey, arrived time.Time) {
	m := l.master
	var match model.JudgedMatch
	server, _, err := l.checkRecord(ctx, m.limits.starts, rec, key, arrived)
	if err == nil {
		match, err = m.cfg.Matches.Preview(ctx, server.ID, rec)
	}
	if err != nil {
		_ = m.reason(err) // A record so far gets no answer, but a fault of ours is logged.
		l.mu.Lock()
		defer l.mu.Unlock()
		l.opening.told = l.opening.match != rec.ID && l.opening.told
		return
	}
	if len(match.Players) > 0 {
		lines := append(m.telling(match).opening(m.cfg.Domain), l.eventLines(ctx, Events.Opening, &match)...)
		l.send(appendTells(nil, rec.ID, lines))
		l.tellSignIns(ctx, rec, server.ID, arrived)
	}
}

func appendTells(out []byte, match record.ID, lines []string) []byte {
	for _, text := range lines {
		out = wire.AppendTell(out, wire.Message{Match: match, Player: wire.Everyone, Text: text})
	}
	return out
}

// resultLines tells the players of a stored match its result, and what comes next in their event.
func (l *link) resultLines(ctx context.Context, match model.JudgedMatch) []string {
	lines := l.master.telling(match).result(l.pageURL(fmt.Sprint("/matches/", match.ID)))
	return append(lines, l.eventLines(ctx, Events.Result, &match)...)
}

// pageURL returns where players find a page of the portal.
func (l *link) pageURL(path string) string {
	if portal := l.master.cfg.PortalURL; portal != nil {
		if url := portal(ipOf(l.conn.LocalAddr())); url != "" {
			return url + path
		}
	}
	return path + " on the portal"
}

// telling names each player of a match by account, or else by nickname.
func (m *Master) telling(match model.JudgedMatch) telling {
	return telling{&match, func(i int) string {
		entry, _ := m.cfg.Accounts.ByID(match.Players[i].AccountID)
		return cmp.Or(entry.Name, match.Players[i].Nick)
	}}
}
