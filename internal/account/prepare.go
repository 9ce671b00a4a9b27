package account

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/sauerworld/sauerworld/auth"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/store"
)

// claimDays is how long a prepared name is kept.
const claimDays = 30

func (c *call) makeAccount(ctx context.Context) error {
	text, visitor, err := c.claimant()
	if err != nil {
		return err
	}
	name, err := ParseName(text)
	if err != nil {
		return err
	}
	forWhom := ", for whoever brings its claim code"
	if visitor != nil {
		forWhom = " for visitor " + visitor.Nick()
	}
	code := newCode()
	err = c.commit(ctx, func(tx *store.Tx) (model.LogEntry, error) {
		e := about(model.Account{Name: name.Display}, model.LogAccount, "prepared the name %s%s.", name.Display, forWhom)
		return e, c.prepare(ctx, tx, name, code)
	})
	if err != nil {
		return err
	}
	if visitor == nil {
		c.sayf("%s is prepared for %d days. Send its owner this claim code, in private: %s", name.Display, claimDays, code)
		c.say("they enter it on the portal's /join page, or type these two lines in the lobby:")
		c.sayAll(c.steps(name.Display, code)...)
		return nil
	}
	c.mu.Lock()
	visitor.claimCode = code
	c.mu.Unlock()
	c.sayf("%s is prepared%s (client number %d), who has been told what to type", name.Display, forWhom, visitor.visitor.ClientNum())
	visitor.tellAll(fmt.Sprintf("the name %s is prepared for you. Type these two lines:", name.Display))
	visitor.tellAll(c.steps(name.Display, "")...)
	visitor.tellAll("if you reconnect first, add this claim code to the second: " + code)
	return nil
}

// claimant reads makeacc's arguments: the name, and the visitor that it is for, if one is here.
func (c *call) claimant() (name string, visitor *Session, err error) {
	name = c.args[0]
	if len(c.args) == 2 {
		visitor, err = c.visitorNumbered(c.args[1])
		return name, visitor, err
	}
	named := c.find(func(v *Session) bool { return model.FoldName(v.nick) == model.FoldName(name) })
	if numbered, err := c.visitorNumbered(name); err == nil {
		// The number outranks a nickname, or a bystander could catch the name by calling themselves "3".
		return numbered.Nick(), numbered, nil
	}
	switch len(named) {
	case 0:
		return name, nil, nil
	case 1:
		return name, named[0], nil
	}
	numbers := make([]string, len(named))
	for i, v := range named {
		numbers[i] = strconv.Itoa(v.visitor.ClientNum())
	}
	c.advise("add the client number of the right one: " + c.line("makeacc", name, "CN"))
	return "", nil, conflict("several visitors are called %s: client numbers %s", name, strings.Join(numbers, ", "))
}

func (c *call) visitorNumbered(text string) (*Session, error) {
	found := c.find(func(v *Session) bool { return strconv.Itoa(v.visitor.ClientNum()) == text })
	if len(found) == 0 {
		return nil, model.Errorf(model.NotFound, "no visitor here has the client number %s", text)
	}
	return found[0], nil
}

// prepare keeps a free name for whoever brings the code. Preparing it again ends the earlier code.
func (c *call) prepare(ctx context.Context, tx *store.Tx, name model.Name, code string) error {
	if err := CheckNameIsFree(ctx, tx.Queries, name, 0); err != nil {
		c.advise("choose another name; or for a lost key, type " + c.line("help", "resetkey"))
		return err
	}
	claims, err := tx.ClaimsLike(ctx, name, c.now())
	if err != nil {
		return err
	}
	for _, claim := range claims {
		if model.FoldName(claim.Name) != name.Key {
			return Clash("name", name.Display, claim.Name)
		}
	}
	return tx.SetClaim(ctx, name, hashSecret(code), c.now(), claimDays*24*time.Hour)
}

func (c *call) addUser(ctx context.Context) (err error) {
	var o offer
	if o.name, err = ParseName(c.args[0]); err != nil {
		return err
	}
	if o.key, err = auth.ParsePublicKey(c.args[1]); err != nil {
		return invalid("%v", err)
	}
	recovery := newCode()
	err = c.commit(ctx, func(tx *store.Tx) (model.LogEntry, error) {
		if err := CheckNameIsFree(ctx, tx.Queries, o.name, 0); err != nil {
			return model.LogEntry{}, err
		}
		id, err := c.create(ctx, tx, o, recovery)
		return about(model.Account{ID: id, Name: o.name.Display}, model.LogAccount, "added the account %s.", o.name.Display), err
	})
	if err == nil {
		c.sayf("%s has an account. Send its owner this recovery code, in private: %s", o.name.Display, recovery)
	}
	return err
}

func (c *call) resetKey(ctx context.Context) (err error) {
	// Unlike makeacc, this never goes by nickname: anyone can take the nickname of an account.
	var visitor *Session
	if len(c.args) == 2 {
		if visitor, err = c.visitorNumbered(c.args[1]); err != nil {
			return err
		}
	}
	code := newCode()
	account, err := c.changeAccount(ctx, c.args[0], func(tx *store.Tx, a model.Account) (model.LogEntry, error) {
		_, err := tx.SetKey(ctx, a.ID, "", hashSecret(code), c.now())
		return about(a, model.LogAccount, "reset the key of %s.", a.Name), err
	})
	if err != nil {
		return err
	}
	steps := []string{c.lines.freshKey(account.Name), c.lines.NewKey(account.Name, code)}
	if visitor == nil {
		c.sayf("the key of %s no longer works. Send its owner these two lines, in private, to type in the lobby:", account.Name)
		c.sayAll(steps...)
		return nil
	}
	c.sayf("the key of %s no longer works; visitor %s has been told how to set a new one", account.Name, visitor.Nick())
	visitor.tellAll(fmt.Sprintf("the key of %s has been reset. To set a new one, type these two lines:", account.Name))
	visitor.tellAll(steps...)
	return nil
}

// changeAccount commits a change to the account with that name, and returns the account as it was before.
func (c *call) changeAccount(ctx context.Context, name string, change func(*store.Tx, model.Account) (model.LogEntry, error)) (model.Account, error) {
	var account model.Account
	err := c.commit(ctx, func(tx *store.Tx) (e model.LogEntry, err error) {
		if account, err = tx.AccountByName(ctx, name); err != nil {
			return e, err
		}
		return change(tx, account)
	})
	return account, err
}
