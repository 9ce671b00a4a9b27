package command

import (
	"context"
	"fmt"
	"strings"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/ops"
)

func (c *call) addClan(ctx context.Context) error {
	clan, err := c.ops.AddClan(ctx, c.actor, c.args[0], strings.Join(c.args[1:], " "))
	if err != nil {
		return err
	}
	described := clan.Tag
	if clan.Title != "" {
		described += " (" + clan.Title + ")"
	}
	c.sayf("made the clan %s; add its first member with %s", described, c.line("addmember", clan.Tag, "NAME"))
	return nil
}

func (c *call) addMember(ctx context.Context) error {
	m, err := c.ops.AddMember(ctx, c.actor, c.args[0], c.args[1])
	switch reason, name := refused(err); {
	case reason == ops.NoSuchClan:
		c.advise(`put a tag with brackets in quotes, as in "[SW]"; or make the clan with ` + c.line("addclan", "TAG"))
	case reason == ops.InAClan:
		c.advise("first type " + c.line("removemember", name))
	case err == nil:
		c.sayf("%s is now in clan %s", m.Name, m.Tag)
		c.tellOther(m.AccountID, "an admin has added you to clan "+m.Tag)
	}
	return err
}

func (c *call) removeMember(ctx context.Context) error {
	m, err := c.ops.RemoveMember(ctx, c.actor, c.args[0])
	if err == nil {
		c.sayf("%s is no longer in clan %s", m.Name, m.Tag)
		c.tellOther(m.AccountID, "an admin has removed you from clan "+m.Tag)
	}
	return err
}

// tellOther tells whoever is present as an account, unless that is the actor's own.
func (c *call) tellOther(accountID int64, line string) {
	if accountID == c.actor.AccountID {
		return
	}
	for _, v := range c.room.PresentAs(accountID) {
		v.Tell(line)
	}
}

func (c *call) leave(ctx context.Context) error {
	c.advise("to see who you are, type " + c.line("whoami"))
	m, err := c.ops.LeaveClan(ctx, c.actor)
	if err == nil {
		c.sayf("you have left clan %s", m.Tag)
	}
	return err
}

func (c *call) invite(ctx context.Context) error {
	offer, err := c.ops.CheckInvitation(ctx, c.actor, c.args[0])
	if err != nil {
		return c.adviseOnInvitation(err)
	}
	invitee, err := c.session.Invite(offer)
	switch {
	case model.CodeOf(err) == model.NotFound:
		c.advise("have them connect and type " + c.lines.Test() + ", then type " + c.line("invite", offer.Name))
	case model.CodeOf(err) == model.Conflict:
		c.advise(fmt.Sprintf("that one must first be answered with %s or %s", c.line("accept"), c.line("decline")))
	case err == nil:
		choice := fmt.Sprintf("type %s to confirm, or %s", c.line("accept"), c.line("decline"))
		c.sayf("you are inviting %s to clan %s, and you must both confirm: %s", offer.Name, offer.Tag, choice)
		invitee.Tell(fmt.Sprintf("%s invites you to clan %s: %s", c.actor.Name, offer.Tag, choice))
	}
	return err
}

func (c *call) adviseOnInvitation(err error) error {
	switch reason, name := refused(err); reason {
	case ops.InNoClan:
		c.advise("ask a clan's member to type " + c.line("invite", name) + ", or an admin to make a clan")
	case ops.InAClan:
		c.advise(name + " must first type " + c.line("leave"))
	default:
	}
	return err
}

func (c *call) accept(ctx context.Context) error {
	inv, ok := c.session.Confirm()
	if !ok {
		return c.noInvitation()
	}
	own, other := inv.Sides(c.session)
	if !other.Confirmed {
		c.sayf("you have confirmed; now %s must type %s", other.Actor.Name, c.line("accept"))
		other.Session.Tell(fmt.Sprintf("%s has confirmed the invitation: type %s to complete it", own.Actor.Name, c.line("accept")))
		return nil
	}
	if err := c.ops.JoinClan(ctx, inv.Invitee.Session.Actor(), inv.Inviter.Session.Actor(), inv.Offer); err != nil {
		other.Session.Tell("the invitation has failed: " + model.MessageOf(err))
		c.advise("to start again, a member types " + c.line("invite", inv.Offer.Name))
		return c.adviseOnInvitation(err)
	}
	done := fmt.Sprintf("%s is now in clan %s", inv.Offer.Name, inv.Offer.Tag)
	c.say(done)
	other.Session.Tell(done)
	return nil
}

func (c *call) decline(context.Context) error {
	inv, ok := c.session.Decline()
	if !ok {
		return c.noInvitation()
	}
	own, other := inv.Sides(c.session)
	c.sayf("you have declined the invitation to clan %s", inv.Offer.Tag)
	other.Session.Tell(fmt.Sprintf("%s has declined the invitation to clan %s", own.Actor.Name, inv.Offer.Tag))
	return nil
}

func (c *call) noInvitation() error {
	c.advise("a clan's member starts one with " + c.line("invite", "NAME") + ", and you must both stay until both have confirmed")
	return model.Errorf(model.NotFound, "you have no open invitation")
}
