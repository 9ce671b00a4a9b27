package account

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/sauerworld/sauerworld/auth"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/store"
)

// promote makes the admin key itself and keeps only the public half, so enrolment is one paste,
// with no moment at which someone else could enrol instead.
func (c *call) promote(ctx context.Context) error {
	name, err := ParseName(c.args[0])
	if err != nil {
		return err
	}
	key, domain, code := auth.GenerateKey(), "admin-"+newCode(), newCode()
	var account model.Account
	err = c.commit(ctx, func(tx *store.Tx) (e model.LogEntry, err error) {
		switch account, err = tx.AccountByName(ctx, name.Display); {
		case model.CodeOf(err) == model.NotFound:
			account, err = model.Account{Name: name.Display}, c.prepare(ctx, tx, name, code)
		case account.Banned:
			c.advise("first type " + c.line("unban", account.Name))
			err = conflict("%s is banned", account.Name)
		}
		if err != nil {
			return e, err
		}
		return about(account, model.LogAdmin, "made %s an admin, with a new admin key.", account.Name),
			tx.SetAdmin(ctx, store.Admin{AccountID: account.ID, Name: account.Name, DomainHash: hashSecret(domain), PublicKey: key.Public().Reveal()})
	})
	if err != nil {
		return err
	}
	private := Lines{Domain: domain}
	c.sayf("%s is an admin. These lines are secret and are shown only once. Paste them into the game's console.", account.Name)
	c.sayAll("", "Once, to store the admin key:", private.AuthKey(account.Name, key.Reveal()))
	if account.ID == 0 {
		c.sayAll("", "Once, in the lobby, to register the account with an everyday key:")
		c.sayAll(c.steps(account.Name, code)...)
	}
	c.sayAll("", "On each visit to the lobby, and never on another server, to act as an admin:", private.Test())
	return nil
}

func (c *call) demote(ctx context.Context) error {
	var former store.Admin
	err := c.commit(ctx, func(tx *store.Tx) (e model.LogEntry, err error) {
		if former, err = tx.AdminByName(ctx, c.args[0]); err != nil {
			return e, err
		}
		account, err := tx.AccountByName(ctx, former.Name)
		if _, err := exists(err); err != nil {
			return e, err
		}
		if err := tx.DeleteClaim(ctx, former.Name); err != nil {
			return e, err
		}
		account.Name = former.Name
		return about(account, model.LogAdmin, "ended the admin power of %s.", former.Name), tx.DeleteAdmin(ctx, former)
	})
	if err == nil {
		c.sayf("%s is no longer an admin", former.Name)
	}
	return err
}

func (c *call) ban(ctx context.Context) error {
	because := "."
	if reason := public(strings.Join(c.args[1:], " "), maxTextLen); reason != "" {
		because = ": " + reason
	}
	account, err := c.changeAccount(ctx, c.args[0], func(tx *store.Tx, a model.Account) (model.LogEntry, error) {
		if a.Banned {
			c.advise("to lift the ban, type " + c.line("unban", a.Name))
			return model.LogEntry{}, conflict("%s is banned already", a.Name)
		}
		return about(a, model.LogAdmin, "banned %s%s", a.Name, because), tx.SetBanned(ctx, a.ID, true)
	})
	if err == nil {
		c.sayf("%s is banned; %s lifts the ban", account.Name, c.line("unban", account.Name))
	}
	return err
}

func (c *call) unban(ctx context.Context) error {
	account, err := c.changeAccount(ctx, c.args[0], func(tx *store.Tx, a model.Account) (model.LogEntry, error) {
		if !a.Banned {
			return model.LogEntry{}, conflict("%s is not banned", a.Name)
		}
		return about(a, model.LogAdmin, "lifted the ban on %s.", a.Name), tx.SetBanned(ctx, a.ID, false)
	})
	if err == nil {
		c.sayf("%s is no longer banned", account.Name)
	}
	return err
}

func (c *call) void(ctx context.Context) error {
	id, ok := parseID(c.args[0])
	if !ok {
		return invalid("a match is named by its number, which ends the address of its page")
	}
	err := c.commit(ctx, func(tx *store.Tx) (model.LogEntry, error) {
		return model.LogEntry{Kind: model.LogAdmin, Text: fmt.Sprintf("voided match %d.", id)}, tx.VoidMatch(ctx, id)
	})
	if err == nil {
		c.sayf("match %d is void, and will count in no total or rating", id)
	}
	return err
}

func parseID(text string) (int64, bool) {
	id, err := strconv.ParseInt(strings.TrimPrefix(text, "#"), 10, 64)
	return id, err == nil && id > 0
}
