package ops

import (
	"context"
	"slices"
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/store"
)

// The limits of stored invitations.
const (
	InvitationDays = 14
	// DeclinedDays is how long a clan must leave a player alone who has said no.
	DeclinedDays       = 30
	MaxOpenInvitations = 20
)

var invitePace = pace{model.EventInvited, 30, 1, "invitations"}

// Invite stores a clan's invitation to a player, who answers it on the portal. Its refusals are InAClan and IsBanned.
func (s *Service) Invite(ctx context.Context, actor Actor, tag, name string) error {
	return s.changeClan(ctx, actor, ToLeadClans, tag, func(tx *store.Tx, clan model.Clan) (e model.LogEntry, err error) {
		invitee, err := tx.AccountByName(ctx, name)
		if err != nil {
			return e, err
		}
		if err := s.mayInvite(ctx, tx.Queries, clan, invitee); err != nil {
			return e, err
		}
		if err := s.checkPace(ctx, tx.Queries, actor, invitePace); err != nil {
			return e, err
		}
		invitation := model.Invitation{ClanID: clan.ID, AccountID: invitee.ID, ExpiresAt: s.cfg.Now().Add(days(InvitationDays))}
		return about(invitee, model.EventInvited), tx.SetInvitation(ctx, invitation, s.cfg.Now())
	})
}

func (s *Service) mayInvite(ctx context.Context, q store.Queries, clan model.Clan, invitee model.Account) error {
	switch {
	case clan.Disbanded():
		return model.Errorf(model.Conflict, "clan %s is disbanded", clan.Tag)
	case invitee.Banned:
		return refuse(IsBanned, invitee.Name, model.Conflict, "the player %s is banned", invitee.Name)
	case invitee.ClanID != 0:
		return checkClanless(invitee)
	}
	sent, err := q.InvitationsFrom(ctx, clan.ID, s.cfg.Now())
	open := 0
	for _, i := range sent {
		switch {
		case i.AccountID == invitee.ID && i.Declined:
			return model.Errorf(model.Conflict, "the player %s has declined, and can be asked again after %s", i.Name, i.ExpiresAt.Format(time.DateOnly))
		case i.AccountID == invitee.ID:
			return model.Errorf(model.Conflict, "the player %s is invited already", i.Name)
		case !i.Declined:
			open++
		}
	}
	if open >= MaxOpenInvitations {
		return model.Errorf(model.Conflict, "a clan has at most %d open invitations: withdraw one first", MaxOpenInvitations)
	}
	return err
}

// openInvitation returns the invitation from a clan to an account that waits for an answer, or NotFound.
func (s *Service) openInvitation(ctx context.Context, q store.Queries, clanID, accountID int64) (model.Invitation, error) {
	all, err := q.InvitationsTo(ctx, accountID, s.cfg.Now())
	if i := slices.IndexFunc(all, func(i model.Invitation) bool { return i.ClanID == clanID && !i.Declined }); i >= 0 {
		return all[i], nil
	}
	if err == nil {
		err = model.Errorf(model.NotFound, "that invitation is no longer open")
	}
	return model.Invitation{}, err
}

// WithdrawInvitation ends a clan's open invitation to a player.
func (s *Service) WithdrawInvitation(ctx context.Context, actor Actor, tag, name string) error {
	return s.changeClan(ctx, actor, ToLeadClans, tag, func(tx *store.Tx, clan model.Clan) (e model.LogEntry, err error) {
		invitee, err := tx.AccountByName(ctx, name)
		if err != nil {
			return e, err
		}
		invitation, err := s.openInvitation(ctx, tx.Queries, clan.ID, invitee.ID)
		if err != nil {
			return e, err
		}
		return about(invitee, model.EventInviteWithdrawn), tx.DeleteInvitation(ctx, invitation)
	})
}

// AnswerInvitation has the actor join the clan that has invited them, or decline. Its refusal is InAClan.
func (s *Service) AnswerInvitation(ctx context.Context, actor Actor, tag string, accept bool) error {
	return s.changeOwn(ctx, actor, ToActInClans, func(tx *store.Tx, own model.Account) (e model.LogEntry, err error) {
		clan, err := tx.ClanByTag(ctx, tag)
		if err != nil {
			return e, err
		}
		if err := checkClanless(own); err != nil {
			return e, err
		}
		invitation, err := s.openInvitation(ctx, tx.Queries, clan.ID, own.ID)
		if err != nil {
			return e, err
		}
		if accept {
			return model.LogEntry{Event: model.EventInviteAccepted, ClanID: clan.ID}, tx.SetClan(ctx, own.ID, clan.ID, s.cfg.Now())
		}
		invitation.Declined, invitation.ExpiresAt = true, s.cfg.Now().Add(days(DeclinedDays))
		return model.LogEntry{Event: model.EventInviteeDeclined, ClanID: clan.ID}, tx.SetInvitation(ctx, invitation, s.cfg.Now())
	})
}
