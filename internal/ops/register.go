package ops

import (
	"context"

	"github.com/sauerworld/sauerworld/auth"
	"github.com/sauerworld/sauerworld/internal/account"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/secret"
	"github.com/sauerworld/sauerworld/internal/store"
)

// Offer is a key that a visitor wants for a name.
type Offer struct {
	Name string
	Key  auth.PublicKey
	// Code is the claim or recovery code that the visitor typed, as secret.ParseCode spells it, or empty.
	Code string
	// HeldCode is a claim code that the adapter holds for this visitor. If it is wrong, that does not count against them.
	HeldCode string
	// Prove challenges the visitor to show that they hold the private half of Key, stored under Name.
	Prove func(ctx context.Context, name string, key auth.PublicKey) error
}

// Keyed is an account that has just been given a key.
type Keyed struct {
	AccountID int64
	Name      string
	KeyID     model.KeyID
	// RecoveryCode is stored only as a hash, so it can be shown only now.
	RecoveryCode string
}

// Register makes an account for the offered key, or gives it an unclaimed one.
// Its refusals are NameTaken, NameNotPrepared, NameKept, WrongCode, NotProved and KeyTaken.
func (s *Service) Register(ctx context.Context, actor Actor, o Offer) (made Keyed, err error) {
	if err := actor.may(ToRegister); err != nil {
		return made, err
	}
	name, err := account.ParseName(o.Name)
	if err != nil {
		return made, err
	}
	// The checks come before the proof, to refuse early, and again in the transaction, which settles a race.
	if _, err := s.mayRegister(ctx, s.cfg.Store.Queries, actor, name, o); err != nil {
		return made, err
	}
	if err := s.checkRate(s.registrations, actor, "registrations"); err != nil {
		return made, err
	}
	if err := o.prove(ctx); err != nil {
		return made, err
	}
	err = s.commit(ctx, actor, ToRegister, func(tx *store.Tx) (e model.LogEntry, err error) {
		if e.Event, err = s.mayRegister(ctx, tx.Queries, actor, name, o); err != nil {
			return e, err
		}
		if err := checkKeyIsNew(ctx, tx.Queries, o.Key); err != nil {
			return e, err
		}
		made, err = s.create(ctx, tx, name, o.Key)
		e.ActorID = made.AccountID
		return e, err
	})
	if err == nil {
		s.registrations.Allow(actor.Addr, s.cfg.Now())
	}
	return made, err
}

// mayRegister checks that the name is to be had, and is this visitor's to take. The event says on what ground.
func (s *Service) mayRegister(ctx context.Context, q store.Queries, actor Actor, name model.Name, o Offer) (model.LogEvent, error) {
	unclaimed, err := checkNameIsToBeHad(ctx, q, name)
	if err != nil {
		return "", err
	}
	claims, err := q.ClaimsLike(ctx, name, s.cfg.Now())
	if err != nil {
		return "", err
	}
	_, err = q.AdminByName(ctx, name.Key)
	forAdmin, err := model.Exists(err)
	switch {
	case err != nil:
		return "", err
	case len(claims) > 0 || forAdmin: // An admin's name stays kept after its claim has expired.
		return model.EventRegisteredPrepared, s.checkClaim(actor, claims, name, o)
	case model.FoldName(actor.Gauth) == name.Key && (unclaimed == nil || unclaimed.ByGauth):
		return model.EventRegisteredByGauth, nil
	case s.cfg.Registration == Open && unclaimed == nil:
		return model.EventRegistered, nil
	case o.Code != "":
		return "", s.checkClaim(actor, nil, name, o)
	case unclaimed != nil && unclaimed.ByGauth:
		return "", refuse(NameNotPrepared, name.Display, model.Forbidden, "the name %s has imported matches, and is kept for their player", unclaimed.Name)
	case unclaimed != nil:
		return "", refuse(NameKept, name.Display, model.Forbidden,
			"the name %s has imported matches, and is kept for their player, who gets a claim code from an admin", unclaimed.Name)
	}
	return "", refuse(NameNotPrepared, name.Display, model.Forbidden, "the name %s has not been prepared", name.Display)
}

func (s *Service) checkClaim(actor Actor, claims []store.Claim, name model.Name, o Offer) error {
	var hash string
	if len(claims) == 1 && model.FoldName(claims[0].Name) == name.Key {
		hash = claims[0].CodeHash
	}
	switch {
	case secret.Matches(o.HeldCode, hash):
		return nil
	case o.Code == "":
		return refuse(NameKept, name.Display, model.Forbidden, "the name %s is kept for someone else", name.Display)
	}
	return s.checkCode(actor, name.Display, o.Code, hash)
}

// checkCode compares a code that the visitor typed. After too many wrong ones, it refuses even the right one.
func (s *Service) checkCode(actor Actor, name, code, hash string) error {
	if err := s.mayGuess(actor); err != nil {
		return err
	}
	if !secret.Matches(code, hash) {
		return s.wrongGuess(actor, name)
	}
	return nil
}

func (o Offer) prove(ctx context.Context) error {
	if o.Prove == nil || o.Key.IsZero() {
		return refuse(NotProved, o.Name, model.Invalid, "there is no key to test")
	}
	if err := o.Prove(ctx, o.Name, o.Key); err != nil {
		return &RefusalError{Reason: NotProved, Name: o.Name, err: err}
	}
	return nil
}

// checkNameIsToBeHad refuses a name unless it is free, or that of an unclaimed account, which it then returns.
func checkNameIsToBeHad(ctx context.Context, q store.Queries, name model.Name) (*store.Unclaimed, error) {
	unclaimed, err := q.UnclaimedNamed(ctx, name)
	if is, err := model.Exists(err); err != nil {
		return nil, err
	} else if is && !unclaimed.Banned {
		return &unclaimed, nil
	}
	return nil, withReason(account.CheckNameIsFree(ctx, q, name, 0), model.Conflict, NameTaken)
}

// checkKeyIsNew catches two players whose clocks gave rndstr the same seed. It must come
// after the proof, or it would tell anyone whether a public key is registered.
func checkKeyIsNew(ctx context.Context, q store.Queries, key auth.PublicKey) error {
	used, err := q.KeyInUse(ctx, key.Reveal())
	if used {
		return refuse(KeyTaken, "", model.Conflict, "that key already belongs to an account")
	}
	return err
}

// create gives a key the account of a name that has passed [checkNameIsToBeHad].
func (s *Service) create(ctx context.Context, tx *store.Tx, name model.Name, key auth.PublicKey) (made Keyed, err error) {
	if err := tx.DeleteClaim(ctx, name.Key); err != nil {
		return made, err
	}
	made = Keyed{Name: name.Display, KeyID: model.NewKeyID(key.Reveal(), 0), RecoveryCode: secret.NewCode()}
	switch unclaimed, failure := tx.UnclaimedNamed(ctx, name); {
	case failure == nil:
		made.AccountID, made.Name = unclaimed.AccountID, unclaimed.Name
		made.KeyID, err = tx.SetKey(ctx, made.AccountID, key.Reveal(), secret.Hash(made.RecoveryCode), s.cfg.Now())
	case model.CodeOf(failure) == model.NotFound:
		made.AccountID, err = tx.AddAccounts(ctx,
			store.NewAccount{Name: name, PublicKey: key.Reveal(), RecoveryHash: secret.Hash(made.RecoveryCode), JoinedAt: s.cfg.Now()})
	default:
		err = failure
	}
	return made, err
}

// ReplaceKey gives an account the offered key, in return for its recovery code. All its old keys and the old code end.
// Its refusals are IsBanned, WrongCode, NotProved and KeyTaken.
func (s *Service) ReplaceKey(ctx context.Context, actor Actor, o Offer) (keyed Keyed, err error) {
	if err := actor.may(ToRegister); err != nil {
		return keyed, err
	}
	if _, err := s.mayRecover(ctx, s.cfg.Store.Queries, actor, o); err != nil {
		return keyed, err
	}
	if err := o.prove(ctx); err != nil {
		return keyed, err
	}
	err = s.commit(ctx, actor, ToRegister, func(tx *store.Tx) (e model.LogEntry, err error) {
		owned, err := s.mayRecover(ctx, tx.Queries, actor, o)
		if err != nil {
			return e, err
		}
		if err := checkKeyIsNew(ctx, tx.Queries, o.Key); err != nil {
			return e, err
		}
		keyed = Keyed{AccountID: owned.ID, Name: owned.Name, RecoveryCode: secret.NewCode()}
		keyed.KeyID, err = tx.SetKey(ctx, owned.ID, o.Key.Reveal(), secret.Hash(keyed.RecoveryCode), s.cfg.Now())
		return model.LogEntry{Event: model.EventKeyReplaced, ActorID: owned.ID}, err
	})
	return keyed, err
}

func (s *Service) mayRecover(ctx context.Context, q store.Queries, actor Actor, o Offer) (model.Account, error) {
	held, err := q.Credentials(ctx, o.Name)
	if model.CodeOf(err) == model.NotFound {
		if renamed, err := q.AccountByOtherName(ctx, o.Name); err == nil {
			return model.Account{}, model.Errorf(model.NotFound, "that account is named %s: file the new key under that name", renamed.Name)
		}
	}
	if err != nil {
		return model.Account{}, err
	}
	if held.Banned {
		return model.Account{}, refuse(IsBanned, held.Name, model.Forbidden, "%s is banned", held.Name)
	}
	return held.Account, s.checkCode(actor, held.Name, o.Code, held.RecoveryHash)
}
