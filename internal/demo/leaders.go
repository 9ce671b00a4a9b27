package demo

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/store"
)

// leadClans gives each clan that has members a leader. The first clan invites the newcomer,
// and a player who is in none asks to found one.
func (l *League) leadClans(ctx context.Context, tx *store.Tx, now time.Time) error {
	var entries []model.LogEntry
	for _, c := range l.clans {
		if len(c.members) == 0 {
			continue
		}
		leader := l.players[c.members[0]]
		texts := model.ClanTexts{Title: c.Title, About: "We play team games most evenings, and duel in between.\nNew players are welcome: say hello in the lobby."}
		if err := errors.Join(tx.SetLeader(ctx, c.ID, leader.id), tx.SetClanTexts(ctx, c.ID, texts)); err != nil {
			return err
		}
		named := l.admin().did(now, model.EventLeaderNamed)
		named.TargetID, named.ClanID = leader.id, c.ID
		entries = append(entries, named)
	}

	newcomer, err := tx.AccountByName(ctx, Newcomer)
	if err != nil {
		return err
	}
	first := l.clans[0]
	invited := l.players[first.members[0]].did(now, model.EventInvited)
	invited.TargetID, invited.ClanID = newcomer.ID, first.ID
	founder := l.players[slices.IndexFunc(l.players, func(p player) bool { return !p.inClan })]
	return errors.Join(
		tx.SetInvitation(ctx, model.Invitation{ClanID: first.ID, AccountID: newcomer.ID, ExpiresAt: now.AddDate(0, 0, 14)}, now),
		tx.SetClanRequest(ctx, model.ClanRequest{AccountID: founder.id, Tag: "[owls]", Title: "Night Owls", AskedAt: now}),
		tx.Log(ctx, append(entries, invited, founder.did(now, model.EventClanAsked))...),
	)
}
