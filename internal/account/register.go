package account

import (
	"cmp"
	"context"

	"github.com/sauerworld/sauerworld/auth"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/store"
)

// offer is the arguments of register and newkey.
type offer struct {
	name model.Name
	key  auth.PublicKey
	code string
}

// parseOffer reads NAME PUBKEY [CODE]. The line that would have been right comes from again.
func (c *call) parseOffer(again func(name, code string) string) (o offer, err error) {
	if o.name, err = ParseName(c.args[0]); err != nil {
		return o, err
	}
	key, code := c.arg(1), c.arg(2)
	if _, err := ParseCode(key); err == nil && code == "" {
		key, code = "", key // getpubkey found no key, so the code moved up
	}
	if code != "" {
		if o.code, err = ParseCode(code); err != nil {
			return o, err
		}
	}
	if key == "" {
		c.advise(c.lines.freshKey(o.name.Display), again(o.name.Display, o.code))
		return o, invalid("your game has no key yet, so step 1 was skipped: type these two lines")
	}
	if o.key, err = auth.ParsePublicKey(key); err != nil {
		c.advise("let the game fill in the public key:", again(o.name.Display, o.code))
		return o, invalid("%v", err)
	}
	return o, nil
}

func (c *call) register(ctx context.Context) error {
	o, err := c.parseOffer(c.lines.Register)
	if err != nil {
		return err
	}
	// The checks come before the proof, to refuse early, and again in the transaction, which settles a race.
	if _, err := c.mayRegister(ctx, c.cfg.Store.Queries, o); err != nil {
		return err
	}
	addr := c.session.visitor.Addr()
	if wait := c.registrations.RetryAfter(addr, c.now()); wait > 0 {
		return limited("registrations", wait)
	}
	if err := c.prove(ctx, o, c.lines.Register); err != nil {
		return err
	}
	recovery := newCode()
	err = c.commit(ctx, func(tx *store.Tx) (model.LogEntry, error) {
		how, err := c.mayRegister(ctx, tx.Queries, o)
		if err != nil {
			return model.LogEntry{}, err
		}
		if err := c.checkKeyIsNew(ctx, tx.Queries, o); err != nil {
			return model.LogEntry{}, err
		}
		id, err := c.create(ctx, tx, o, recovery)
		return model.LogEntry{Kind: model.LogAccount, Actor: o.name.Display, ActorID: id, Text: "registered" + how + "."}, err
	})
	if err != nil {
		return err
	}
	c.registrations.Allow(addr, c.now())
	c.session.become(o.name.Display, o.key)
	c.sayf("you are registered as %s, and your key works", o.name.Display)
	c.sayRecovery(recovery)
	return nil
}

// mayRegister checks that the name is free and is this visitor's to take, and says on what ground.
func (c *call) mayRegister(ctx context.Context, q store.Queries, o offer) (how string, err error) {
	if err := CheckNameIsFree(ctx, q, o.name, 0); err != nil {
		c.advise("choose another name; or if it is yours, type " + c.lines.Test() + ", or for a lost key " + c.line("help", "newkey"))
		return "", err
	}
	claims, err := q.ClaimsLike(ctx, o.name, c.now())
	if err != nil {
		return "", err
	}
	_, err = q.AdminByName(ctx, o.name.Key)
	forAdmin, err := exists(err)
	switch {
	case err != nil:
		return "", err
	case len(claims) > 0 || forAdmin: // An admin's name stays kept after its claim has expired.
		return " a prepared name", c.checkClaim(claims, o)
	case model.FoldName(c.who.Gauth) == o.name.Key:
		return " by gauth", nil
	case c.cfg.Registration == Open:
		return "", nil
	case o.code != "":
		return "", c.checkClaim(nil, o)
	}
	c.advise("ask an admin to type " + c.line("makeacc", o.name.Display) + "; or if it is your gauth name, type /auth and try again")
	return "", forbidden("the name %s has not been prepared", o.name.Display)
}

func (c *call) checkClaim(claims []store.Claim, o offer) error {
	var hash string
	if len(claims) == 1 && model.FoldName(claims[0].Name) == o.name.Key {
		hash = claims[0].CodeHash
	}
	c.mu.Lock()
	bound := c.session.claimCode
	c.mu.Unlock()
	if matchesHash(bound, hash) {
		return nil
	}
	if o.code == "" {
		c.advise("choose another name; or if it was prepared for you, add your claim code:", c.lines.Register(o.name.Display, "CODE"))
		return forbidden("the name %s is kept for someone else", o.name.Display)
	}
	return c.checkCode(o.code, hash, "check the code and the name, or ask an admin to type "+c.line("makeacc", o.name.Display))
}

// checkCode compares a code that the visitor typed. Once they have had their share of wrong ones, it refuses even the right one.
func (c *call) checkCode(code, hash, advice string) error {
	addr := c.session.visitor.Addr()
	if wait := c.wrongCodes.RetryAfter(addr, c.now()); wait > 0 {
		return limited("wrong codes", wait)
	}
	if !matchesHash(code, hash) {
		c.wrongCodes.Allow(addr, c.now())
		c.advise(advice)
		return forbidden("that code is wrong, used or expired")
	}
	return nil
}

func (c *call) prove(ctx context.Context, o offer, again func(name, code string) string) error {
	err := c.session.visitor.Prove(ctx, o.name.Display, o.key)
	if err != nil {
		c.advise("to try again: " + again(o.name.Display, o.code))
	}
	return err
}

// checkKeyIsNew catches two players whose clocks gave rndstr the same seed. It must come
// after the proof, or it would tell anyone whether a public key is registered.
func (c *call) checkKeyIsNew(ctx context.Context, q store.Queries, o offer) error {
	used, err := q.KeyInUse(ctx, o.key.Reveal())
	if used {
		c.advise("make a new key with this line, then repeat yours:", c.lines.freshKey(o.name.Display))
		return conflict("that key already belongs to an account")
	}
	return err
}

// create makes an account whose name the caller has found free.
func (c *call) create(ctx context.Context, tx *store.Tx, o offer, recovery string) (id int64, err error) {
	if err := tx.DeleteClaim(ctx, o.name.Key); err != nil {
		return 0, err
	}
	return tx.AddAccounts(ctx, store.NewAccount{Name: o.name, PublicKey: o.key.Reveal(), RecoveryHash: hashSecret(recovery), JoinedAt: c.now()})
}

func (c *call) sayRecovery(code string) {
	c.sayf("your recovery code is %s", code)
	c.say("write it down now: it is shown only once, and replaces your key if you lose auth.cfg")
}

func (c *call) newKey(ctx context.Context) error {
	again := func(name, code string) string { return c.lines.NewKey(name, cmp.Or(code, "CODE")) }
	o, err := c.parseOffer(again)
	if err != nil {
		return err
	}
	if o.code == "" {
		c.advise(again(o.name.Display, ""), "if you have none, ask an admin to type "+c.line("resetkey", o.name.Display))
		return invalid("newkey needs your recovery code")
	}
	if _, err := c.mayRecover(ctx, c.cfg.Store.Queries, o); err != nil {
		return err
	}
	if err := c.prove(ctx, o, again); err != nil {
		return err
	}
	var account model.Account
	recovery := newCode()
	err = c.commit(ctx, func(tx *store.Tx) (e model.LogEntry, err error) {
		if account, err = c.mayRecover(ctx, tx.Queries, o); err != nil {
			return e, err
		}
		if err := c.checkKeyIsNew(ctx, tx.Queries, o); err != nil {
			return e, err
		}
		e = model.LogEntry{Kind: model.LogAccount, Actor: account.Name, ActorID: account.ID, Text: "set a new key with a recovery code."}
		_, err = tx.SetKey(ctx, account.ID, o.key.Reveal(), hashSecret(recovery), c.now())
		return e, err
	})
	if err != nil {
		return err
	}
	c.session.become(account.Name, o.key)
	c.sayf("%s has a new key; the old key and the old code no longer work", account.Name)
	c.sayRecovery(recovery)
	return nil
}

func (c *call) mayRecover(ctx context.Context, q store.Queries, o offer) (model.Account, error) {
	held, err := q.Credentials(ctx, o.name.Display)
	if err != nil {
		return model.Account{}, err
	}
	if held.Banned {
		c.advise("ask an admin to type " + c.line("unban", held.Name))
		return model.Account{}, forbidden("%s is banned", held.Name)
	}
	return held.Account, c.checkCode(o.code, held.RecoveryHash, "check the code, or ask an admin to type "+c.line("resetkey", held.Name))
}
