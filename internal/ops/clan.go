package ops

import (
	"cmp"
	"context"

	"github.com/sauerworld/sauerworld/internal/account"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/store"
)

// Membership is an account and a clan that it joins or leaves.
type Membership struct {
	AccountID, ClanID int64
	Name, Tag         string
}

func membershipOf(a model.Account) Membership {
	return Membership{AccountID: a.ID, Name: a.Name, ClanID: a.ClanID, Tag: a.ClanTag}
}

// AddClan makes a clan without members. The title may be empty.
func (s *Service) AddClan(ctx context.Context, actor Actor, text, title string) (clan model.Clan, err error) {
	if err := actor.may(ToManageClans); err != nil {
		return clan, err
	}
	tag, err := account.ParseTag(text)
	if err != nil {
		return clan, err
	}
	if title, err = ParseClanTitle(title); err != nil {
		return clan, err
	}
	err = s.commit(ctx, actor, ToManageClans, func(tx *store.Tx) (e model.LogEntry, err error) {
		if err := s.checkTagIsFree(ctx, tx.Queries, tag, 0); err != nil {
			return e, err
		}
		clan, err = tx.AddClan(ctx, tag, title, s.cfg.Now())
		return model.LogEntry{Event: model.EventClanMade, ClanID: clan.ID, Params: []string{title}}, err
	})
	return clan, err
}

// AddMember puts an account in a clan. Its refusals are NoSuchClan and InAClan.
func (s *Service) AddMember(ctx context.Context, actor Actor, tag, name string) (Membership, error) {
	var clan model.Clan
	added, err := s.changeAccount(ctx, actor, ToManageClans, name, func(tx *store.Tx, a model.Account) (e model.LogEntry, err error) {
		if clan, err = tx.ClanByTag(ctx, tag); err != nil {
			return e, withReason(err, model.NotFound, NoSuchClan)
		}
		if err := checkClanless(a); err != nil {
			return e, err
		}
		return model.LogEntry{Event: model.EventMemberAdded, TargetID: a.ID, ClanID: clan.ID}, tx.SetClan(ctx, a.ID, clan.ID, s.cfg.Now())
	})
	return Membership{AccountID: added.ID, Name: added.Name, ClanID: clan.ID, Tag: clan.Tag}, err
}

// RemoveMember takes an account out of its clan. Its refusal is InNoClan.
func (s *Service) RemoveMember(ctx context.Context, actor Actor, name string) (Membership, error) {
	before, err := s.changeAccount(ctx, actor, ToManageClans, name, func(tx *store.Tx, a model.Account) (model.LogEntry, error) {
		return model.LogEntry{Event: model.EventMemberRemoved, TargetID: a.ID, ClanID: a.ClanID}, s.quitClan(ctx, tx, a)
	})
	return membershipOf(before), err
}

// LeaveClan takes the actor out of their clan, unless they lead it. Its refusal is InNoClan.
func (s *Service) LeaveClan(ctx context.Context, actor Actor) (Membership, error) {
	var before model.Account
	err := s.commit(ctx, actor, ToActInClans, func(tx *store.Tx) (e model.LogEntry, err error) {
		if before, err = actor.account(ctx, tx.Queries); err != nil {
			return e, err
		}
		// Leaving would hand the clan over, which the everyday key alone must not do.
		if leads, err := leadsClan(ctx, tx.Queries, before); err != nil || leads {
			return e, cmp.Or(err, errLeaderStays(before))
		}
		return model.LogEntry{Event: model.EventClanLeft, ClanID: before.ClanID}, s.quitClan(ctx, tx, before)
	})
	return membershipOf(before), err
}

func (s *Service) quitClan(ctx context.Context, tx *store.Tx, a model.Account) error {
	if a.ClanID == 0 {
		return refuse(InNoClan, a.Name, model.Conflict, "%s is in no clan", a.Name)
	}
	led, err := leadsClan(ctx, tx.Queries, a)
	if err != nil {
		return err
	}
	if err := tx.SetClan(ctx, a.ID, 0, s.cfg.Now()); err != nil || !led {
		return err
	}
	return s.passLead(ctx, tx, a.ClanID)
}

func checkClanless(a model.Account) error {
	if a.ClanID != 0 {
		return refuse(InAClan, a.Name, model.Conflict, "%s is already in clan %s", a.Name, a.ClanTag)
	}
	return nil
}

// CheckInvitation returns the membership that the actor may offer to an account. It changes nothing.
// Its refusals are InNoClan and InAClan.
func (s *Service) CheckInvitation(ctx context.Context, actor Actor, name string) (Membership, error) {
	q := s.cfg.Store.Queries
	if err := actor.confirm(ctx, q, ToActInClans); err != nil {
		return Membership{}, err
	}
	inviter, err := actor.account(ctx, q)
	if err != nil {
		return Membership{}, err
	}
	if inviter.ClanID == 0 {
		return Membership{}, refuse(InNoClan, inviter.Name, model.Forbidden, "%s is in no clan, and only a clan's members can invite", inviter.Name)
	}
	invitee, err := q.AccountByName(ctx, name)
	if err != nil {
		return Membership{}, err
	}
	return Membership{AccountID: invitee.ID, Name: invitee.Name, ClanID: inviter.ClanID, Tag: inviter.ClanTag}, checkClanless(invitee)
}

// JoinClan puts the actor in the clan that they were offered. The adapter has had both actors agree to it.
// Its refusals are ClanChanged and InAClan.
func (s *Service) JoinClan(ctx context.Context, actor, inviter Actor, offered Membership) error {
	return s.commit(ctx, actor, ToActInClans, func(tx *store.Tx) (e model.LogEntry, err error) {
		if err := inviter.confirm(ctx, tx.Queries, ToActInClans); err != nil {
			return e, err
		}
		member, err := inviter.account(ctx, tx.Queries)
		if err != nil {
			return e, err
		}
		if member.ClanID == 0 || member.ClanID != offered.ClanID {
			return e, refuse(ClanChanged, member.Name, model.Conflict, "%s is no longer in clan %s", member.Name, offered.Tag)
		}
		invitee, err := actor.account(ctx, tx.Queries)
		if err != nil {
			return e, err
		}
		if invitee.ID != offered.AccountID {
			return e, refuse(NotAllowed, invitee.Name, model.Forbidden, "that invitation is for %s", offered.Name)
		}
		if err := checkClanless(invitee); err != nil {
			return e, err
		}
		return model.LogEntry{Event: model.EventClanJoined, TargetID: member.ID, ClanID: member.ClanID}, tx.SetClan(ctx, invitee.ID, member.ClanID, s.cfg.Now())
	})
}
