package app

import (
	"context"

	"github.com/sauerworld/sauerworld/internal/demo"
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
	as := func(role ops.Role) func(context.Context) (string, string, error) {
		return func(ctx context.Context) (string, string, error) { return n.enterDemo(ctx, operations, role) }
	}
	return []portal.DemoUser{
		{Kind: "Player", About: "Has passed the everyday key: answers invitations, enters events, strikes maps and reports others.", Enter: as(ops.Player)},
		{Kind: "Owner", About: "Has also typed the recovery code, " + demoRecoveryCode + ": renames, adds keys, leads a clan, runs servers.", Enter: as(ops.Owner)},
		{Kind: "Organiser", About: "Announces events, starts them and corrects their results.", Enter: as(ops.Organiser)},
		{Kind: "Moderator", About: "Answers reports, bans and hides.", Enter: as(ops.Moderator)},
		{Kind: "Admin", About: "Runs accounts, clans, servers and the site’s own pages.", Enter: as(ops.Admin)},
	}
}

// demoAccounts returns the accounts that suit a role, best first. The later ones stand in once visitors have banned or erased the earlier.
func (n *node) demoAccounts(ctx context.Context, role ops.Role) (ids []int64, err error) {
	const standIns = 10
	newcomer, _ := n.accounts.Lookup(demo.Newcomer) // who has an invitation to answer
	first := int64(1)                               // who has run the simulated league
	switch role {
	case ops.Owner:
		clans, err := n.store.Clans(ctx)
		for _, clan := range clans {
			if clan.LeaderID > 2*standIns { // The accounts below are the staff's.
				ids = append(ids, clan.LeaderID)
			}
		}
		return ids, err
	case ops.Organiser:
		organiser, _ := n.accounts.Lookup(demo.Organiser)
		return []int64{organiser.ID}, nil
	case ops.Moderator:
		first += standIns
	case ops.Player:
		ids, first = []int64{newcomer.ID}, first+2*standIns
	default:
	}
	for i := range int64(standIns) {
		ids = append(ids, first+i)
	}
	return ids, nil
}

func (n *node) enterDemo(ctx context.Context, operations *ops.Service, role ops.Role) (code, recoveryCode string, err error) {
	ids, err := n.demoAccounts(ctx, role)
	if err != nil {
		return "", "", err
	}
	for _, id := range ids {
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
		appoint := operations.Promote
		if role == ops.Moderator {
			appoint = operations.MakeModerator
		}
		if _, err := appoint(ctx, ops.TheOperator(), a.Name); err != nil {
			return err
		}
	}
	return n.store.Write(ctx, func(tx *store.Tx) error {
		if err := tx.SetRecoveryHash(ctx, a.ID, secret.Hash(demoRecoveryCode)); err != nil || role != ops.Owner {
			return err
		}
		return giveUnrankedServers(ctx, tx, a.ID)
	})
}

// giveUnrankedServers stands in for claiming those that have no owner, since a demo's servers have no log to read a code from.
func giveUnrankedServers(ctx context.Context, tx *store.Tx, accountID int64) error {
	servers, err := tx.Servers(ctx)
	if err != nil {
		return err
	}
	for _, s := range servers {
		if _, err := tx.Ownership(ctx, s.ID); s.Ranked || s.Lobby || model.CodeOf(err) != model.NotFound {
			continue
		}
		if err := tx.SetOwner(ctx, s.ID, accountID); err != nil {
			return err
		}
	}
	return nil
}
