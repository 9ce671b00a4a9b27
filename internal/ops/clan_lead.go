package ops

import (
	"context"
	"net/url"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/sauerworld/sauerworld/internal/account"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/secret"
	"github.com/sauerworld/sauerworld/internal/store"
)

var (
	retagPace    = pace{model.EventClanRetagged, Renames, RenameDays, "new tags"}
	editClanPace = pace{model.EventClanEdited, 30, 1, "edits"}
)

// ledClan returns the clan with that tag, if the actor leads it or may manage all clans. Its refusal is NoSuchClan.
func ledClan(ctx context.Context, q store.Queries, actor Actor, tag string) (model.Clan, error) {
	clan, err := q.ClanByTag(ctx, tag)
	if err != nil {
		return clan, withReason(err, model.NotFound, NoSuchClan)
	}
	if !actor.Leads(clan) {
		return clan, refuse(NotAllowed, "", model.Forbidden, "only the leader of clan %s may do that", clan.Tag)
	}
	return clan, nil
}

// Leads reports whether the actor may act as a clan's leader.
func (a Actor) Leads(clan model.Clan) bool {
	return a.May(ToManageClans) || a.May(ToLeadClans) && a.AccountID != 0 && a.AccountID == clan.LeaderID
}

// changeClan commits a leader's change to the clan with that tag.
func (s *Service) changeClan(ctx context.Context, actor Actor, right Right, tag string, change func(*store.Tx, model.Clan) (model.LogEntry, error)) error {
	return s.commit(ctx, actor, right, func(tx *store.Tx) (model.LogEntry, error) {
		clan, err := ledClan(ctx, tx.Queries, actor, tag)
		if err != nil {
			return model.LogEntry{}, err
		}
		e, err := change(tx, clan)
		e.ClanID = clan.ID
		return e, err
	})
}

// LedClan is what its leader sees of a clan.
type LedClan struct {
	model.Clan
	// Members includes the banned.
	Members     []model.Account
	Invitations []model.Invitation
}

// LedClan returns a clan that the actor leads.
func (s *Service) LedClan(ctx context.Context, actor Actor, tag string) (led LedClan, err error) {
	err = s.cfg.Store.Read(ctx, func(q store.Queries) (err error) {
		if err := actor.confirm(ctx, q, ToLeadClans); err != nil {
			return err
		}
		if led.Clan, err = ledClan(ctx, q, actor, tag); err != nil {
			return err
		}
		if led.Members, err = q.ClanRoll(ctx, led.ID); err != nil {
			return err
		}
		led.Invitations, err = q.InvitationsFrom(ctx, led.ID, s.cfg.Now())
		return err
	})
	return led, err
}

// ParseClanTitle returns a title as it may be shown, or model.Invalid.
func ParseClanTitle(text string) (string, error) {
	return publicText("title", strings.TrimSpace(secret.Redact(text)), model.MaxClanTitle)
}

// ParseClanAbout is [ParseClanTitle] for a clan's text, which keeps its lines.
func ParseClanAbout(text string) (string, error) {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = strings.TrimSpace(secret.Redact(line))
	}
	lines = slices.CompactFunc(lines, func(a, b string) bool { return a == "" && b == "" })
	return publicText("text", strings.TrimSpace(strings.Join(lines, "\n")), model.MaxClanAbout)
}

func publicText(what, text string, maxLen int) (string, error) {
	if utf8.RuneCountInString(text) > maxLen {
		return "", model.Errorf(model.Invalid, "a %s has at most %d characters", what, maxLen)
	}
	return text, nil
}

// ParseClanLink is [ParseClanTitle] for a clan's link.
func ParseClanLink(text string) (string, error) {
	address, err := url.Parse(text)
	odd := strings.ContainsFunc(text, func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) }) || secret.HoldsCode(text)
	if text != "" && (err != nil || odd || address.Scheme != "http" && address.Scheme != "https" || address.Hostname() == "" || address.User != nil) {
		return "", model.Errorf(model.Invalid, "a link is a whole address that starts with https:// or http://")
	}
	return publicText("link", text, model.MaxClanLink)
}

// EditClan sets what a clan says of itself.
func (s *Service) EditClan(ctx context.Context, actor Actor, tag string, t model.ClanTexts) error {
	return s.changeClan(ctx, actor, ToLeadClans, tag, func(tx *store.Tx, clan model.Clan) (e model.LogEntry, err error) {
		var changed []string
		for _, field := range []struct {
			name   string
			text   *string
			before string
			parse  func(string) (string, error)
		}{{"title", &t.Title, clan.Title, ParseClanTitle}, {"text", &t.About, clan.About, ParseClanAbout}, {"link", &t.Link, clan.Link, ParseClanLink}} {
			if *field.text, err = field.parse(*field.text); err != nil {
				return e, err
			}
			if *field.text != field.before {
				changed = append(changed, field.name)
			}
		}
		if len(changed) == 0 {
			return e, model.Errorf(model.Invalid, "nothing has been changed")
		}
		if err := s.checkLeadersPace(ctx, tx.Queries, actor, editClanPace); err != nil {
			return e, err
		}
		return model.LogEntry{Event: model.EventClanEdited, Params: []string{strings.Join(changed, " and ")}}, tx.SetClanTexts(ctx, clan.ID, t)
	})
}

func (s *Service) checkLeadersPace(ctx context.Context, q store.Queries, actor Actor, p pace) error {
	if actor.May(ToManageClans) {
		return nil
	}
	return s.checkPace(ctx, q, actor, p)
}

// RetagClan gives a clan another tag. The old one leads to it, and is kept for it for [RenameDays].
func (s *Service) RetagClan(ctx context.Context, actor Actor, tag, text string) error {
	return s.changeClan(ctx, actor, ToLeadClans, tag, func(tx *store.Tx, clan model.Clan) (e model.LogEntry, err error) {
		wanted, err := account.ParseTag(text)
		if err != nil {
			return e, err
		}
		if wanted.Display == clan.Tag {
			return e, model.Errorf(model.Invalid, "that is the clan's tag already")
		}
		if err := s.checkLeadersPace(ctx, tx.Queries, actor, retagPace); err != nil {
			return e, err
		}
		if err := s.checkTagIsFree(ctx, tx.Queries, wanted, clan.ID); err != nil {
			return e, err
		}
		return model.LogEntry{Event: model.EventClanRetagged, Params: []string{clan.Tag}}, tx.SetTag(ctx, clan.ID, wanted, s.cfg.Now().Add(days(RenameDays)))
	})
}

func (s *Service) checkTagIsFree(ctx context.Context, q store.Queries, tag model.Name, own int64) error {
	held, err := q.HeldTagLike(ctx, tag, own, s.cfg.Now())
	if taken, err := model.Exists(err); !taken {
		return err
	}
	return account.Clash("tag", tag.Display, held)
}

// memberOf returns the account with that name, if it is in the clan.
func memberOf(ctx context.Context, q store.Queries, clan model.Clan, name string) (model.Account, error) {
	member, err := q.AccountByName(ctx, name)
	if err == nil && member.ClanID != clan.ID {
		err = model.Errorf(model.Conflict, "the player %s is not in clan %s", member.Name, clan.Tag)
	}
	return member, err
}

// Dismiss takes a member other than the leader out of a clan.
func (s *Service) Dismiss(ctx context.Context, actor Actor, tag, name string) error {
	return s.changeClan(ctx, actor, ToLeadClans, tag, func(tx *store.Tx, clan model.Clan) (e model.LogEntry, err error) {
		member, err := memberOf(ctx, tx.Queries, clan, name)
		if err != nil {
			return e, err
		}
		if member.ID == clan.LeaderID {
			return e, errLeaderStays(member)
		}
		return about(member, model.EventMemberRemoved), s.quitClan(ctx, tx, member)
	})
}

func errLeaderStays(leader model.Account) error {
	return model.Errorf(model.Conflict, "the player %s leads clan %s, and must first hand it over or disband it on the portal", leader.Name, leader.ClanTag)
}

// HandOver makes another member the clan's leader.
func (s *Service) HandOver(ctx context.Context, actor Actor, tag, name string) error {
	return s.changeClan(ctx, actor, ToGiveUpClans, tag, func(tx *store.Tx, clan model.Clan) (e model.LogEntry, err error) {
		member, err := memberOf(ctx, tx.Queries, clan, name)
		if err != nil {
			return e, err
		}
		return lead(ctx, tx, member)
	})
}

// NameLeader makes an account the leader of the clan that it is in. Its refusals are InNoClan and IsBanned.
func (s *Service) NameLeader(ctx context.Context, actor Actor, name string) (Membership, error) {
	leader, err := s.changeAccount(ctx, actor, ToManageClans, name, func(tx *store.Tx, a model.Account) (model.LogEntry, error) {
		return lead(ctx, tx, a)
	})
	return membershipOf(leader), err
}

func lead(ctx context.Context, tx *store.Tx, a model.Account) (e model.LogEntry, err error) {
	switch leads, err := leadsClan(ctx, tx.Queries, a); {
	case err != nil:
		return e, err
	case a.ClanID == 0:
		return e, refuse(InNoClan, a.Name, model.Conflict, "%s is in no clan", a.Name)
	case a.Banned:
		return e, refuse(IsBanned, a.Name, model.Conflict, "the player %s is banned", a.Name)
	case leads:
		return e, model.Errorf(model.Conflict, "the player %s leads clan %s already", a.Name, a.ClanTag)
	}
	return model.LogEntry{Event: model.EventLeaderNamed, TargetID: a.ID, ClanID: a.ClanID}, tx.SetLeader(ctx, a.ClanID, a.ID)
}

func leadsClan(ctx context.Context, q store.Queries, a model.Account) (bool, error) {
	clans, err := q.ClansByID(ctx, []int64{a.ClanID})
	return clans[a.ClanID].LeaderID == a.ID, err
}

// passLead gives a clan whose leader has gone to its longest-standing member who is not banned, if there is one.
func (s *Service) passLead(ctx context.Context, tx *store.Tx, clanID int64) error {
	roll, err := tx.ClanRoll(ctx, clanID)
	if err != nil {
		return err
	}
	i := slices.IndexFunc(roll, func(a model.Account) bool { return !a.Banned })
	if i < 0 {
		return nil
	}
	if err := tx.SetLeader(ctx, clanID, roll[i].ID); err != nil {
		return err
	}
	return tx.Log(ctx, model.LogEntry{At: s.cfg.Now(), Event: model.EventLeaderSucceeded, ActorID: roll[i].ID, ClanID: clanID})
}

// Disband takes everyone out of a clan. Its matches stay its own.
func (s *Service) Disband(ctx context.Context, actor Actor, tag string) error {
	return s.changeClan(ctx, actor, ToGiveUpClans, tag, func(tx *store.Tx, clan model.Clan) (e model.LogEntry, err error) {
		if clan.Disbanded() {
			return e, model.Errorf(model.Conflict, "clan %s is disbanded already", clan.Tag)
		}
		return model.LogEntry{Event: model.EventClanDisbanded}, tx.Disband(ctx, clan.ID, s.cfg.Now())
	})
}
