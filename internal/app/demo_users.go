package app

import (
	"context"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/ops"
	"github.com/sauerworld/sauerworld/internal/secret"
	"github.com/sauerworld/sauerworld/internal/store"
	"github.com/sauerworld/sauerworld/portal"
)

// demoRecoveryCode is shared by all of a demo's visitors, so that none ends another's time as the owner.
const demoRecoveryCode = "0000-0000-0000-0000-0000"

// demoUsers returns the kinds of user that a demo offers, or none for a node with real accounts.
func (n *node) demoUsers(operations *ops.Service) []portal.DemoUser {
	if !n.demo {
		return nil
	}
	as := func(firstID int64, role ops.Role) func(context.Context) (string, string, error) {
		return func(ctx context.Context) (string, string, error) { return n.enterDemo(ctx, operations, firstID, role) }
	}
	return []portal.DemoUser{
		{Kind: "Player", About: "Has passed the everyday key: answers invitations and reports others.", Enter: as(2, ops.Player)},
		{Kind: "Owner", About: "Has also typed the recovery code, " + demoRecoveryCode + ": renames, adds keys, erases.", Enter: as(4, ops.Owner)},
		{Kind: "Moderator", About: "Answers reports, bans and hides.", Enter: as(5, ops.Moderator)},
		{Kind: "Admin", About: "Runs accounts, clans, servers and the site’s own pages.", Enter: as(1, ops.Admin)},
	}
}

// demoKinds spaces out the accounts that stand in for each other, so that no two kinds of user share one.
const demoKinds = 10

// enterDemo makes a sign-in code for the account with firstID, or for a stand-in if visitors have banned, reset or erased that.
func (n *node) enterDemo(ctx context.Context, operations *ops.Service, firstID int64, role ops.Role) (code, recoveryCode string, err error) {
	for id := firstID; id <= int64(n.accounts.Len()); id += demoKinds {
		entry, _ := n.accounts.ByID(id)
		if _, usable := entry.Key(); !usable {
			continue
		}
		if role == ops.Owner {
			recoveryCode = demoRecoveryCode
		}
		if err := n.prepareDemoUser(ctx, operations, model.Account{ID: entry.ID, Name: entry.Name}, role); err != nil {
			return "", "", err
		}
		made, err := operations.MakeSignInCodeFor(ctx, ops.TheOperator(), entry.Name)
		return made.Code, recoveryCode, err
	}
	return "", "", model.Errorf(model.Conflict, "no account of that kind is left: start the demo again")
}

func (n *node) prepareDemoUser(ctx context.Context, operations *ops.Service, a model.Account, role ops.Role) error {
	if _, err := n.store.AdminByName(ctx, a.Name); role&ops.Staff != 0 && model.CodeOf(err) == model.NotFound {
		if _, err := operations.Promote(ctx, ops.TheOperator(), a.Name); err != nil {
			return err
		}
	}
	return n.store.Write(ctx, func(tx *store.Tx) error { return tx.SetRecoveryHash(ctx, a.ID, secret.Hash(demoRecoveryCode)) })
}
