package ops

import (
	"context"

	"github.com/sauerworld/sauerworld/internal/account"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/secret"
	"github.com/sauerworld/sauerworld/internal/store"
)

var (
	askPace   = pace{model.EventClanAsked, 5, 1, "requests"}
	foundPace = pace{model.EventClanFounded, 2, 30, "new clans"}
)

// FoundClan makes a clan with the actor as its leader if registration is open, and reports that it has.
// Otherwise it leaves a request for the admins, in place of any earlier one. Its refusal is InAClan.
func (s *Service) FoundClan(ctx context.Context, actor Actor, text, title string) (founded bool, err error) {
	founded = s.cfg.Registration == Open
	return founded, s.changeOwn(ctx, actor, ToActInClans, func(tx *store.Tx, own model.Account) (e model.LogEntry, err error) {
		tag, err := account.ParseTag(text)
		if err != nil {
			return e, err
		}
		request := model.ClanRequest{AccountID: own.ID, Tag: tag.Display, AskedAt: s.cfg.Now()}
		if request.Title, err = ParseClanTitle(title); err != nil {
			return e, err
		}
		if founded {
			if err := s.checkPace(ctx, tx.Queries, actor, foundPace); err != nil {
				return e, err
			}
			clan, err := s.found(ctx, tx, own, request)
			return model.LogEntry{Event: model.EventClanFounded, ClanID: clan.ID}, err
		}
		if err := s.checkPace(ctx, tx.Queries, actor, askPace); err != nil {
			return e, err
		}
		if err := s.mayFound(ctx, tx.Queries, own, tag); err != nil {
			return e, err
		}
		// The tag and the title stay out of the log until an admin has seen them.
		return model.LogEntry{Event: model.EventClanAsked}, tx.SetClanRequest(ctx, request)
	})
}

func (s *Service) mayFound(ctx context.Context, q store.Queries, founder model.Account, tag model.Name) error {
	if err := checkClanless(founder); err != nil {
		return err
	}
	return s.checkTagIsFree(ctx, q, tag, 0)
}

func (s *Service) found(ctx context.Context, tx *store.Tx, founder model.Account, r model.ClanRequest) (clan model.Clan, err error) {
	tag := account.FormsOf(r.Tag)
	if err := s.mayFound(ctx, tx.Queries, founder, tag); err != nil {
		return clan, err
	}
	if clan, err = tx.AddClan(ctx, tag, r.Title, s.cfg.Now()); err != nil {
		return clan, err
	}
	if err := tx.SetClan(ctx, founder.ID, clan.ID, s.cfg.Now()); err != nil {
		return clan, err
	}
	return clan, tx.SetLeader(ctx, clan.ID, founder.ID)
}

// WithdrawClanRequest ends the actor's request to found a clan.
func (s *Service) WithdrawClanRequest(ctx context.Context, actor Actor) error {
	return s.changeOwn(ctx, actor, ToActInClans, func(tx *store.Tx, own model.Account) (model.LogEntry, error) {
		return model.LogEntry{Event: model.EventClanUnasked}, endRequest(ctx, tx, own)
	})
}

func endRequest(ctx context.Context, tx *store.Tx, a model.Account) error {
	if _, err := tx.ClanRequestOf(ctx, a); err != nil {
		return err
	}
	return tx.DeleteClanRequest(ctx, a.ID)
}

// ClanRequests returns the requests that wait for an admin, the oldest first.
func (s *Service) ClanRequests(ctx context.Context, actor Actor) ([]model.ClanRequest, error) {
	if err := actor.confirm(ctx, s.cfg.Store.Queries, ToManageClans); err != nil {
		return nil, err
	}
	return s.cfg.Store.ClanRequests(ctx)
}

// ApproveClan makes the clan that an account has asked for, with that account as its leader. Its refusal is IsBanned.
func (s *Service) ApproveClan(ctx context.Context, actor Actor, name string) (Membership, error) {
	var clan model.Clan
	founder, err := s.changeAccount(ctx, actor, ToManageClans, name, func(tx *store.Tx, a model.Account) (e model.LogEntry, err error) {
		request, err := tx.ClanRequestOf(ctx, a)
		if err != nil {
			return e, err
		}
		if a.Banned {
			return e, refuse(IsBanned, a.Name, model.Conflict, "the player %s is banned", a.Name)
		}
		clan, err = s.found(ctx, tx, a, request)
		return model.LogEntry{Event: model.EventClanApproved, TargetID: a.ID, ClanID: clan.ID}, err
	})
	return Membership{AccountID: founder.ID, Name: founder.Name, ClanID: clan.ID, Tag: clan.Tag}, err
}

// RefuseClan ends an account's request to found a clan. The reason, which may be empty, is public.
func (s *Service) RefuseClan(ctx context.Context, actor Actor, name, reason string) (model.Account, error) {
	return s.changeAccount(ctx, actor, ToManageClans, name, func(tx *store.Tx, a model.Account) (model.LogEntry, error) {
		return about(a, model.EventClanRefused, secret.Public(reason, MaxTextLen)), endRequest(ctx, tx, a)
	})
}
