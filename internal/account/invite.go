package account

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/store"
)

// invitationLife bounds how long an unanswered invitation keeps others from inviting the same player.
const invitationLife = 5 * time.Minute

// invitation is an offer of membership. It joins two visits, not two accounts or client numbers,
// so it cannot pass to whoever comes next. It lives only in memory, and Service.mu guards it.
type invitation struct {
	clan           model.Clan
	member, joiner party
	expires        time.Time
}

// party is one side of an invitation.
type party struct {
	session   *Session
	account   model.Account
	confirmed bool
}

// sides returns the party that s is, and the other.
func (inv *invitation) sides(s *Session) (own, other *party) {
	if inv.member.session == s {
		return &inv.member, &inv.joiner
	}
	return &inv.joiner, &inv.member
}

// end takes the invitation, which may be nil, from both visitors, and returns it.
func (inv *invitation) end() *invitation {
	if inv != nil {
		inv.member.session.invitation, inv.joiner.session.invitation = nil, nil
	}
	return inv
}

// voidedBy tells of an invitation that has ended because s left.
func (inv *invitation) voidedBy(s *Session) {
	own, other := inv.sides(s)
	if s.service.now().After(inv.expires) {
		return
	}
	inv.log(s, "left, which voided the invitation of %s to clan %s.")
	other.session.visitor.Tell(fmt.Sprintf("%s has left, so the invitation to clan %s is void", own.account.Name, inv.clan.Tag))
}

// log records a step that s took. The format takes the joiner's name and the clan's tag.
func (inv *invitation) log(s *Session, format string) {
	own, other := inv.sides(s)
	e := aboutClan(inv.clan, other.account, format, inv.joiner.account.Name, inv.clan.Tag)
	e.At, e.Actor, e.ActorID = s.service.now(), own.account.Name, own.account.ID
	s.service.journal.add(e)
}

// openInvitation returns the visitor's invitation, if it is in time and both are still who they were.
// The caller holds service.mu.
func (s *Session) openInvitation() *invitation {
	inv := s.invitation
	if inv != nil && (s.service.now().After(inv.expires) || !inv.member.unchanged() || !inv.joiner.unchanged()) {
		inv.end()
	}
	return s.invitation
}

func (p *party) unchanged() bool { return p.session.identity().AccountID == p.account.ID }

func (c *call) invite(ctx context.Context) error {
	member, joiner, err := c.mayInvite(ctx, c.cfg.Store.Queries, c.who.Account, c.args[0])
	if err != nil {
		return err
	}
	here := c.presentAs(joiner.ID)
	if len(here) == 0 {
		c.advise("have them connect and type " + c.lines.Test() + ", then type " + c.line("invite", joiner.Name))
		return model.Errorf(model.NotFound, "%s is not here, or has not passed the key test", joiner.Name)
	}
	inv := &invitation{
		clan:    clanOf(member),
		member:  party{session: c.session, account: member},
		joiner:  party{session: here[len(here)-1], account: joiner},
		expires: c.now().Add(invitationLife),
	}
	if err := c.open(inv); err != nil {
		return err
	}
	inv.log(c.session, "invited %s to clan %s.")
	c.logged = true
	choice := fmt.Sprintf("type %s to confirm, or %s", c.line("accept"), c.line("decline"))
	c.sayf("you are inviting %s to clan %s, and you must both confirm: %s", joiner.Name, inv.clan.Tag, choice)
	inv.joiner.session.visitor.Tell(fmt.Sprintf("%s invites you to clan %s: %s", member.Name, inv.clan.Tag, choice))
	return nil
}

func (c *call) mayInvite(ctx context.Context, q store.Queries, memberName, joinerName string) (member, joiner model.Account, err error) {
	if member, err = q.AccountByName(ctx, memberName); err != nil {
		return member, joiner, err
	}
	if member.ClanID == 0 {
		c.advise("ask a clan's member to type " + c.line("invite", member.Name) + ", or an admin to make a clan")
		return member, joiner, forbidden("%s is in no clan, and only a clan's members can invite", member.Name)
	}
	if joiner, err = q.AccountByName(ctx, joinerName); err != nil {
		return member, joiner, err
	}
	if err = checkClanless(joiner); err != nil {
		c.advise("they must first type " + c.line("leave"))
	}
	return member, joiner, err
}

// open gives an invitation to both visitors, if both are still here and have no other.
func (c *call) open(inv *invitation) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, p := range []party{inv.member, inv.joiner} {
		if !slices.Contains(c.present, p.session) {
			return model.Errorf(model.NotFound, "%s has left", p.account.Name)
		}
		if p.session.openInvitation() != nil {
			c.advise(fmt.Sprintf("%s must first type %s or %s", p.account.Name, c.line("accept"), c.line("decline")))
			return conflict("%s already has an open invitation", p.account.Name)
		}
	}
	inv.member.session.invitation, inv.joiner.session.invitation = inv, inv
	return nil
}

func (c *call) accept(ctx context.Context) error {
	inv, both := c.confirm()
	if inv == nil {
		return c.noInvitation()
	}
	own, other := inv.sides(c.session)
	inv.log(c.session, "confirmed the invitation of %s to clan %s.")
	c.logged = true
	if !both {
		c.sayf("you have confirmed; now %s must type %s", other.account.Name, c.line("accept"))
		other.session.visitor.Tell(fmt.Sprintf("%s has confirmed the invitation: type %s to complete it", own.account.Name, c.line("accept")))
		return nil
	}
	if err := c.admit(ctx, inv); err != nil {
		other.session.visitor.Tell("the invitation has failed: " + model.MessageOf(err))
		return err
	}
	done := fmt.Sprintf("%s is now in clan %s", inv.joiner.account.Name, inv.clan.Tag)
	c.say(done)
	other.session.visitor.Tell(done)
	return nil
}

// confirm marks the asker's side of their invitation, and ends it if both sides are marked.
func (c *call) confirm() (inv *invitation, both bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if inv = c.session.openInvitation(); inv == nil {
		return nil, false
	}
	own, other := inv.sides(c.session)
	if own.confirmed = true; other.confirmed {
		inv.end()
	}
	return inv, other.confirmed
}

func (c *call) admit(ctx context.Context, inv *invitation) error {
	return c.commit(ctx, func(tx *store.Tx) (model.LogEntry, error) {
		member, joiner, err := c.mayInvite(ctx, tx.Queries, inv.member.account.Name, inv.joiner.account.Name)
		if err != nil {
			return model.LogEntry{}, err
		}
		if member.ClanID != inv.clan.ID {
			c.advise("to start again, " + member.Name + " types " + c.line("invite", joiner.Name))
			return model.LogEntry{}, conflict("%s is no longer in clan %s", member.Name, inv.clan.Tag)
		}
		e := aboutClan(inv.clan, member, "joined clan %s, invited by %s.", inv.clan.Tag, member.Name)
		e.Actor, e.ActorID = joiner.Name, joiner.ID
		return e, tx.SetClan(ctx, joiner.ID, inv.clan.ID, c.now())
	})
}

func (c *call) decline(context.Context) error {
	c.mu.Lock()
	inv := c.session.openInvitation().end()
	c.mu.Unlock()
	if inv == nil {
		return c.noInvitation()
	}
	own, other := inv.sides(c.session)
	inv.log(c.session, "declined the invitation of %s to clan %s.")
	c.logged = true
	c.sayf("you have declined the invitation to clan %s", inv.clan.Tag)
	other.session.visitor.Tell(fmt.Sprintf("%s has declined the invitation to clan %s", own.account.Name, inv.clan.Tag))
	return nil
}

func (c *call) noInvitation() error {
	c.advise("a clan's member starts one with " + c.line("invite", "NAME") + ", and you must both stay until both have confirmed")
	return model.Errorf(model.NotFound, "you have no open invitation")
}
