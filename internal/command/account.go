package command

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/sauerworld/sauerworld/auth"
	"github.com/sauerworld/sauerworld/internal/cubescript"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/ops"
	"github.com/sauerworld/sauerworld/internal/presence"
)

func (c *call) adviseOnTakenName(err error) error {
	return c.adviseOn(err, ops.NameTaken, "choose another name; or for a lost key, type "+c.line("help", "resetkey"))
}

func (c *call) makeAccount(ctx context.Context) error {
	name, visitor, err := c.claimant()
	if err != nil {
		return err
	}
	var nick string
	if visitor != nil {
		nick = visitor.Nick()
	}
	claim, err := c.ops.PrepareName(ctx, c.actor, name, nick)
	if err != nil {
		return c.adviseOnTakenName(err)
	}
	if visitor == nil {
		c.sayf("%s is prepared for %d days. Send its owner this claim code, in private: %s", claim.Name, ops.ClaimDays, claim.Code)
		c.say("they enter it on the portal's /join page, or type these two lines in the lobby:")
		c.sayAll(steps(c.lines, claim.Name, claim.Code)...)
		return nil
	}
	visitor.HoldCode(claim.Code)
	c.sayf("%s is prepared for visitor %s (client number %d), who has been told what to type", claim.Name, nick, visitor.ClientNum())
	visitor.Tell(fmt.Sprintf("the name %s is prepared for you. Type these two lines:", claim.Name))
	each(visitor.Tell, steps(c.lines, claim.Name, "")...)
	visitor.Tell("if you reconnect first, add this claim code to the second: " + claim.Code)
	return nil
}

// claimant reads makeacc's arguments: the name, and the visitor that it is for, if one is here.
func (c *call) claimant() (name string, visitor *presence.Session, err error) {
	name = c.args[0]
	if len(c.args) == 2 {
		visitor, err = c.room.Numbered(c.args[1])
		return name, visitor, err
	}
	// A client number comes before a nickname, or a bystander could get the name by calling themselves "3".
	if numbered, err := c.room.Numbered(name); err == nil {
		return numbered.Nick(), numbered, nil
	}
	named := c.room.Nicknamed(name)
	switch len(named) {
	case 0:
		return name, nil, nil
	case 1:
		return name, named[0], nil
	}
	numbers := make([]string, len(named))
	for i, v := range named {
		numbers[i] = strconv.Itoa(v.ClientNum())
	}
	c.advise("add the client number of the right one: " + c.line("makeacc", name, "CN"))
	return "", nil, model.Errorf(model.Conflict, "several visitors are called %s: client numbers %s", name, strings.Join(numbers, ", "))
}

func (c *call) addUser(ctx context.Context) error {
	key, err := auth.ParsePublicKey(c.args[1])
	if err != nil {
		return invalid("%v", err)
	}
	made, err := c.ops.AddAccount(ctx, c.actor, c.args[0], key)
	if err == nil {
		c.sayf("%s has an account. Send its owner this recovery code, in private: %s", made.Name, made.RecoveryCode)
	}
	return c.adviseOnTakenName(err)
}

func (c *call) resetKey(ctx context.Context) (err error) {
	// Unlike makeacc, this never goes by nickname: anyone can take the nickname of an account.
	var visitor *presence.Session
	if len(c.args) == 2 {
		if visitor, err = c.room.Numbered(c.args[1]); err != nil {
			return err
		}
	}
	claim, err := c.ops.ResetKey(ctx, c.actor, c.args[0])
	if err != nil {
		return err
	}
	lines := []string{c.lines.FreshKey(claim.Name), c.lines.NewKey(claim.Name, claim.Code)}
	if visitor == nil {
		c.sayf("the key of %s no longer works. Send its owner these two lines, in private, to type in the lobby:", claim.Name)
		c.sayAll(lines...)
		return nil
	}
	c.sayf("the key of %s no longer works; visitor %s has been told how to set a new one", claim.Name, visitor.Nick())
	visitor.Tell(fmt.Sprintf("the key of %s has been reset. To set a new one, type these two lines:", claim.Name))
	each(visitor.Tell, lines...)
	return nil
}

func (c *call) ban(ctx context.Context) error {
	banned, err := c.ops.Ban(ctx, c.actor, c.args[0], c.rest(1))
	return c.sayBanned(banned, "", err)
}

func (c *call) sayBanned(banned model.Account, terms string, err error) error {
	if err == nil {
		c.sayf("%s is banned%s; %s lifts the ban", banned.Name, terms, c.line("unban", banned.Name))
	}
	_, name := refused(err)
	return c.adviseOn(err, ops.IsBanned, "to lift the ban, type "+c.line("unban", name))
}

func (c *call) unban(ctx context.Context) error {
	lifted, err := c.ops.Unban(ctx, c.actor, c.args[0])
	if c.recomputes = lifted.Cheating; err == nil {
		c.sayf("%s is no longer banned", lifted.Name)
	}
	return err
}

func (c *call) promote(ctx context.Context) error {
	appoint, role := c.ops.Promote, "an admin"
	switch model.FoldName(c.arg(1)) {
	case "", "admin":
	case "moderator":
		appoint, role = c.ops.MakeModerator, "a moderator"
	case "organiser", "organizer":
		appoint, role = c.ops.MakeOrganiser, "an organiser"
	default:
		return invalid("after the name comes the word moderator or organiser, or nothing for an admin")
	}
	p, err := appoint(ctx, c.actor, c.args[0])
	if _, name := refused(err); err != nil {
		return c.adviseOn(c.adviseOnTakenName(err), ops.IsBanned, "first type "+c.line("unban", name))
	}
	private := cubescript.Lines{Domain: p.Domain}
	c.sayf("%s is %s. These lines are secret and are shown only once. Paste them into the game's console.", p.Name, role)
	c.sayAll("", "Once, to store the admin key:", private.AuthKey(p.Name, p.Key.Reveal()))
	if p.ClaimCode != "" {
		c.sayAll("", "Once, in the lobby, to register the account with an everyday key:")
		c.sayAll(steps(c.lines, p.Name, p.ClaimCode)...)
	}
	c.sayAll("", "On each visit to the lobby, and never on another server, to act as "+role+":", private.Test())
	return nil
}

func (c *call) demote(ctx context.Context) error {
	name, err := c.ops.Demote(ctx, c.actor, c.args[0])
	if err == nil {
		c.sayf("%s is no longer an admin, a moderator or an organiser", name)
	}
	return err
}
