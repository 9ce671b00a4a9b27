package command

import (
	"cmp"
	"context"

	"github.com/sauerworld/sauerworld/auth"
	"github.com/sauerworld/sauerworld/internal/account"
	"github.com/sauerworld/sauerworld/internal/ops"
	"github.com/sauerworld/sauerworld/internal/secret"
)

// parseOffer reads NAME PUBKEY [CODE]. The line that would have been right comes from again.
func (c *call) parseOffer(again func(name, code string) string) (ops.Offer, error) {
	o := ops.Offer{Name: c.args[0], HeldCode: c.session.HeldCode(), Prove: c.session.Prove}
	// The name comes first, since the advice below repeats it.
	_, err := account.ParseName(o.Name)
	if err != nil {
		return o, err
	}
	key, code := c.arg(1), c.arg(2)
	if _, err := secret.ParseCode(key); err == nil && code == "" {
		key, code = "", key // getpubkey found no key, so the code moved up
	}
	if code != "" {
		if o.Code, err = secret.ParseCode(code); err != nil {
			return o, err
		}
	}
	if key == "" {
		c.advise(c.lines.FreshKey(o.Name), again(o.Name, o.Code))
		return o, invalid("your game has no key yet, so step 1 was skipped: type these two lines")
	}
	if o.Key, err = auth.ParsePublicKey(key); err != nil {
		c.advise("let the game fill in the public key:", again(o.Name, o.Code))
		return o, invalid("%v", err)
	}
	return o, nil
}

func (c *call) register(ctx context.Context) error {
	o, err := c.parseOffer(c.lines.Register)
	if err != nil {
		return err
	}
	made, err := c.ops.Register(ctx, c.actor, o)
	switch reason, _ := refused(err); reason {
	case ops.NameTaken:
		c.advise("choose another name; or if it is yours, type " + c.lines.Test() + ", or for a lost key " + c.line("help", "newkey"))
	case ops.NameNotPrepared:
		c.advise("ask an admin to type " + c.line("makeacc", o.Name) + "; or if it is your gauth name, type /auth and try again")
	case ops.NameKept:
		c.advise("choose another name; or if it was prepared for you, add your claim code:", c.lines.Register(o.Name, "CODE"))
	case ops.WrongCode:
		c.advise("check the code and the name, or ask an admin to type " + c.line("makeacc", o.Name))
	default:
		c.adviseOnKey(reason, o, c.lines.Register)
	}
	if err == nil {
		c.welcome(made, "you are registered as %s, and your key works")
	}
	return err
}

func (c *call) newKey(ctx context.Context) error {
	again := func(name, code string) string { return c.lines.NewKey(name, cmp.Or(code, "CODE")) }
	o, err := c.parseOffer(again)
	if err != nil {
		return err
	}
	if o.Code == "" {
		c.advise(again(o.Name, ""), "if you have none, ask an admin to type "+c.line("resetkey", o.Name))
		return invalid("newkey needs your recovery code")
	}
	keyed, err := c.ops.ReplaceKey(ctx, c.actor, o)
	switch reason, name := refused(err); reason {
	case ops.IsBanned:
		c.advise("ask an admin to type " + c.line("unban", name))
	case ops.WrongCode:
		c.advise("check the code, or ask an admin to type " + c.line("resetkey", name))
	default:
		c.adviseOnKey(reason, o, again)
	}
	if err == nil {
		c.welcome(keyed, "%s has a new key; the old key and the old code no longer work")
	}
	return err
}

func (c *call) adviseOnKey(reason ops.Reason, o ops.Offer, again func(name, code string) string) {
	switch reason {
	case ops.NotProved:
		c.advise("to try again: " + again(o.Name, o.Code))
	case ops.KeyTaken:
		c.advise("make a new key with this line, then repeat yours:", c.lines.FreshKey(o.Name))
	default:
	}
}

// welcome logs the visitor in with their new key. The format takes the account's name.
func (c *call) welcome(keyed ops.Keyed, format string) {
	c.session.Become(keyed.AccountID, keyed.KeyID)
	c.sayf(format, keyed.Name)
	c.sayf("your recovery code is %s", keyed.RecoveryCode)
	c.say("write it down now: it is shown only once, and replaces your key if you lose auth.cfg")
}
