package command

import (
	"context"
	"math"
	"strings"
	"time"

	"github.com/sauerworld/sauerworld/internal/ops"
)

// selfServiceCommands returns the rows with which admins help players and clans to run themselves.
func selfServiceCommands() []command {
	accounts, clans := ops.ToManageAccounts.Roles(), ops.ToManageClans.Roles()
	return outsideLobby([]command{
		{
			name: "recoverycode", usage: "NAME", who: accounts, minArgs: 1, maxArgs: 1, run: (*call).recoveryCode,
			help: "makes a recovery code for an account that has none, such as an imported one",
		},
		{
			name: "erase", usage: "NAME", who: accounts, minArgs: 1, maxArgs: 1, final: true, run: (*call).erase,
			help: "erases an account for good, for an owner who has asked and cannot sign in",
		},
		{
			name: "leader", usage: "NAME", who: clans, minArgs: 1, maxArgs: 1, run: (*call).leader,
			help: "makes an account the leader of the clan that it is in",
		},
		{
			name: "disband", usage: "TAG", who: clans, minArgs: 1, maxArgs: 1, final: true, run: (*call).disband,
			help: "takes everyone out of a clan; its matches stay",
		},
		{
			name: "clanrequests", who: clans, readOnly: true, run: (*call).clanRequests,
			help: "lists the players who have asked to found a clan",
		},
		{
			name: "approveclan", usage: "NAME", who: clans, minArgs: 1, maxArgs: 1, run: (*call).approveClan,
			help: "makes the clan that a player has asked for, with them as its leader",
		},
		{
			name: "refuseclan", usage: "NAME [REASON]", who: clans, minArgs: 1, maxArgs: math.MaxInt, run: (*call).refuseClan,
			help: "refuses the clan that a player has asked for; the reason is public",
		},
	})
}

func (c *call) recoveryCode(ctx context.Context) error {
	claim, err := c.ops.GiveRecoveryCode(ctx, c.actor, c.args[0])
	if err == nil {
		c.sayf("the recovery code of %s is %s", claim.Name, claim.Code)
		c.say("whoever has it owns the account: hand it over in private, and have them make a new one on the portal")
	}
	return err
}

func (c *call) erase(ctx context.Context) error {
	err := c.ops.EraseAccount(ctx, c.actor, c.args[0])
	if err == nil {
		c.say("the account is erased")
	}
	return err
}

func (c *call) leader(ctx context.Context) error {
	m, err := c.ops.NameLeader(ctx, c.actor, c.args[0])
	if reason, name := refused(err); reason == ops.InNoClan {
		c.advise("first type " + c.line("addmember", "TAG", name))
	} else if err == nil {
		c.sayf("%s now leads clan %s", m.Name, m.Tag)
	}
	return err
}

func (c *call) disband(ctx context.Context) error {
	err := c.ops.Disband(ctx, c.actor, c.args[0])
	if err == nil {
		c.sayf("clan %s is disbanded", c.args[0])
	}
	return err
}

func (c *call) clanRequests(ctx context.Context) error {
	requests, err := c.ops.ClanRequests(ctx, c.actor)
	for _, r := range requests {
		c.sayf("%s asked on %s for the tag %s and the title %q", r.Name, r.AskedAt.Format(time.DateOnly), r.Tag, r.Title)
	}
	if err == nil && len(requests) == 0 {
		c.say("nobody is waiting to found a clan")
	}
	return err
}

func (c *call) approveClan(ctx context.Context) error {
	m, err := c.ops.ApproveClan(ctx, c.actor, c.args[0])
	if err == nil {
		c.sayf("made the clan %s, with %s as its leader", m.Tag, m.Name)
	}
	return err
}

func (c *call) refuseClan(ctx context.Context) error {
	a, err := c.ops.RefuseClan(ctx, c.actor, c.args[0], strings.Join(c.args[1:], " "))
	if err == nil {
		c.sayf("refused the clan that %s asked for", a.Name)
	}
	return err
}
