package demo

import (
	"context"
	"strconv"
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/store"
)

// troubleTheStaff leaves a report and a request for a rank waiting in the console.
func (l *League) troubleTheStaff(ctx context.Context, tx *store.Tx, now time.Time) error {
	reporter, accused, server := &l.players[len(l.players)-1], &l.players[len(l.players)/2], l.servers[unrankedServer].ID
	id, err := tx.AddComplaint(ctx, model.Complaint{
		At: now, ReporterID: reporter.id, AboutID: accused.id, Text: "Hit me through the wall three times in our last duel, and then left.",
	})
	if err != nil {
		return err
	}
	if err := tx.SetOwner(ctx, server, reporter.id); err != nil {
		return err
	}
	if err := tx.SetRankRequest(ctx, server, now, "Our clan has run it for two years. We play duels there most evenings."); err != nil {
		return err
	}
	claimed, asked := reporter.did(now, model.EventServerClaimed), reporter.did(now, model.EventRankAsked)
	claimed.ServerID, asked.ServerID = server, server
	return tx.Log(ctx, claimed, asked,
		model.LogEntry{At: now, Event: model.EventComplained, Actor: model.ActorUnnamed, Params: []string{strconv.FormatInt(id, 10)}})
}
