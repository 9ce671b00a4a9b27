package ops

import (
	"context"
	"regexp"
	"slices"
	"time"

	"github.com/sauerworld/sauerworld/auth"
	"github.com/sauerworld/sauerworld/internal/account"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/secret"
	"github.com/sauerworld/sauerworld/internal/store"
)

// The limits of an account.
const (
	MaxKeys = 8
	// MaxKeyLabel is the longest label of a key, in characters.
	MaxKeyLabel = 12
	// An account or a clan takes at most Renames new names in RenameDays: one, and one to mend a typing error.
	Renames    = 2
	RenameDays = 30
)

var (
	renamePace = pace{model.EventRenamed, Renames, RenameDays, "new names"}
	keyPace    = pace{model.EventKeyAdded, 20, 1, "new keys"}
	codePace   = pace{model.EventCodeRenewed, 20, 1, "new recovery codes"}
)

// changeOwn commits a change to the actor's own account, as it is at that moment.
func (s *Service) changeOwn(ctx context.Context, actor Actor, right Right, change func(*store.Tx, model.Account) (model.LogEntry, error)) error {
	return s.commit(ctx, actor, right, func(tx *store.Tx) (model.LogEntry, error) {
		own, err := actor.account(ctx, tx.Queries)
		if err != nil {
			return model.LogEntry{}, err
		}
		return change(tx, own)
	})
}

// Rename gives the actor's account another name. Its keys go on working under the names that they have.
// Its refusals are NameTaken and NameKept.
func (s *Service) Rename(ctx context.Context, actor Actor, text string) error {
	if err := actor.may(ToOwnAccount); err != nil {
		return err
	}
	name, err := account.ParseName(text)
	if err != nil {
		return err
	}
	if err := s.checkGauthLeaves(ctx, actor, name); err != nil {
		return err
	}
	return s.changeOwn(ctx, actor, ToOwnAccount, func(tx *store.Tx, own model.Account) (e model.LogEntry, err error) {
		if own.Name == name.Display {
			return e, model.Errorf(model.Invalid, "that is your name already")
		}
		if err := s.checkPace(ctx, tx.Queries, actor, renamePace); err != nil {
			return e, err
		}
		if err := s.checkNameIsOpenTo(ctx, tx.Queries, own, name); err != nil {
			return e, err
		}
		if err := tx.Rename(ctx, own.ID, account.FormsOf(own.Name), name, s.cfg.Now()); err != nil {
			return e, err
		}
		return model.LogEntry{Event: model.EventRenamed, Params: []string{own.Name}}, tx.FollowAccount(ctx, own.ID, s.cfg.Now())
	})
}

// checkNameIsOpenTo refuses a name that another account holds, or that is kept for someone.
func (s *Service) checkNameIsOpenTo(ctx context.Context, q store.Queries, own model.Account, name model.Name) error {
	if err := account.CheckNameIsFree(ctx, q, name, own.ID); err != nil {
		return withReason(err, model.Conflict, NameTaken)
	}
	claims, err := q.ClaimsLike(ctx, name, s.cfg.Now())
	if err != nil {
		return err
	}
	admin, err := q.AdminByName(ctx, name.Key)
	forAdmin, err := model.Exists(err)
	if len(claims) > 0 || forAdmin && admin.AccountID != own.ID {
		return refuse(NameKept, name.Display, model.Conflict, "the name %s is kept for someone else", name.Display)
	}
	return err
}

var keyLabel = regexp.MustCompile(`^[A-Za-z0-9-]*$`)

// keyName returns the name to file a key under: the account's own for no label, and otherwise one such as pix/laptop.
// A label cannot make just any name, or each account could hold several that others want.
func keyName(own model.Account, label string) (model.Name, error) {
	switch {
	case label == "":
		return account.FormsOf(own.Name), nil
	case len(label) > MaxKeyLabel || !keyLabel.MatchString(label):
		return model.Name{}, model.Errorf(model.Invalid, "a label has up to %d letters, digits and dashes, such as laptop", MaxKeyLabel)
	}
	return account.ParseName(own.Name[:min(len(own.Name), account.MaxNameLen-1-len(label))] + "/" + label)
}

// NameKey returns the name that a new key with that label would be filed under, if it can be. It changes nothing.
func (s *Service) NameKey(ctx context.Context, actor Actor, label string) (string, error) {
	q := s.cfg.Store.Queries
	if err := actor.confirm(ctx, q, ToOwnAccount); err != nil {
		return "", err
	}
	own, err := actor.account(ctx, q)
	if err != nil {
		return "", err
	}
	name, err := s.nameKey(ctx, q, actor, own, label)
	return name.Display, err
}

func (s *Service) nameKey(ctx context.Context, q store.Queries, actor Actor, own model.Account, label string) (model.Name, error) {
	name, err := keyName(own, label)
	if err != nil {
		return name, err
	}
	keys, err := keysOf(ctx, q, own.ID)
	switch {
	case err != nil:
		return name, err
	case placeOfKey(keys, name.Key) >= 0:
		return name, model.Errorf(model.Conflict, "you have a key named %s already: give this one another label", name.Display)
	case len(keys) >= MaxKeys:
		return name, model.Errorf(model.Conflict, "an account has at most %d keys: remove one first", MaxKeys)
	}
	if err := s.checkPace(ctx, q, actor, keyPace); err != nil {
		return name, err
	}
	return name, s.checkNameIsOpenTo(ctx, q, own, name)
}

// keysOf returns those of an account's names that have a key.
func keysOf(ctx context.Context, q store.Queries, accountID int64) ([]store.AccountName, error) {
	names, err := q.NamesOf(ctx, accountID)
	return slices.DeleteFunc(names, func(n store.AccountName) bool { return n.PublicKey == "" }), err
}

func placeOfKey(keys []store.AccountName, name string) int {
	return slices.IndexFunc(keys, func(n store.AccountName) bool { return model.FoldName(n.Name) == model.FoldName(name) })
}

// AddKey gives the actor's account one more key, and returns the name that the game must file it under.
// Its refusals are NameTaken, NameKept and KeyTaken.
func (s *Service) AddKey(ctx context.Context, actor Actor, label string, key auth.PublicKey) (filed string, err error) {
	err = s.changeOwn(ctx, actor, ToOwnAccount, func(tx *store.Tx, own model.Account) (e model.LogEntry, err error) {
		if key.IsZero() {
			return e, model.Errorf(model.Invalid, "there is no key to add")
		}
		name, err := s.nameKey(ctx, tx.Queries, actor, own, label)
		if err != nil {
			return e, err
		}
		if err := checkKeyIsNew(ctx, tx.Queries, key); err != nil {
			return e, err
		}
		filed = name.Display
		return model.LogEntry{Event: model.EventKeyAdded}, tx.AddKey(ctx, own.ID, name, key.Reveal(), s.cfg.Now())
	})
	return filed, err
}

// RemoveKey ends the actor's key that is filed under a name, unless it is the last.
func (s *Service) RemoveKey(ctx context.Context, actor Actor, name string) error {
	return s.changeOwn(ctx, actor, ToOwnAccount, func(tx *store.Tx, own model.Account) (e model.LogEntry, err error) {
		keys, err := keysOf(ctx, tx.Queries, own.ID)
		i := placeOfKey(keys, name)
		switch {
		case err != nil:
			return e, err
		case i < 0:
			return e, model.Errorf(model.NotFound, "you have no key of that name")
		case len(keys) == 1:
			return e, model.Errorf(model.Conflict, "that is your last key: add another first")
		}
		return model.LogEntry{Event: model.EventKeyRemoved}, tx.RemoveKey(ctx, own.ID, keys[i], s.cfg.Now())
	})
}

// RenewRecoveryCode ends the actor's recovery code, and with it their owner's level, and returns a new one.
func (s *Service) RenewRecoveryCode(ctx context.Context, actor Actor) (string, error) {
	code := secret.NewCode()
	err := s.changeOwn(ctx, actor, ToOwnAccount, func(tx *store.Tx, own model.Account) (e model.LogEntry, err error) {
		if err := s.checkPace(ctx, tx.Queries, actor, codePace); err != nil {
			return e, err
		}
		return model.LogEntry{Event: model.EventCodeRenewed}, tx.SetRecoveryHash(ctx, own.ID, secret.Hash(code))
	})
	return code, err
}

// GiveRecoveryCode makes a code for an account that has none, such as an imported one. Its keys stay.
func (s *Service) GiveRecoveryCode(ctx context.Context, actor Actor, name string) (Claim, error) {
	code := secret.NewCode()
	given, err := s.changeAccount(ctx, actor, ToManageAccounts, name, func(tx *store.Tx, a model.Account) (e model.LogEntry, err error) {
		if hash, err := tx.RecoveryHash(ctx, a.ID); err != nil {
			return e, err
		} else if hash != "" {
			return e, model.Errorf(model.Conflict, "the player %s has a recovery code already", a.Name)
		}
		return about(a, model.EventCodeGiven), tx.SetRecoveryHash(ctx, a.ID, secret.Hash(code))
	})
	return Claim{Name: given.Name, Code: code}, err
}

// pace bounds how often an account may do something. It is counted in the log, and so holds across nodes and restarts.
type pace struct {
	event       model.LogEvent
	times, days int
	what        string
}

func days(n int) time.Duration { return time.Duration(n) * 24 * time.Hour }

func (s *Service) checkPace(ctx context.Context, q store.Queries, actor Actor, p pace) error {
	if actor.AccountID == 0 {
		return nil
	}
	done, err := q.TimesDone(ctx, actor.AccountID, p.event, s.cfg.Now().Add(-days(p.days)))
	if err != nil || len(done) < p.times {
		return err
	}
	next := done[len(done)-p.times].Add(days(p.days) + time.Minute)
	return model.Errorf(model.Limited, "the limit is %d %s in %s: the next is allowed from %s UTC",
		p.times, p.what, model.Plural(p.days, "day"), next.Format("2006-01-02 15:04"))
}
