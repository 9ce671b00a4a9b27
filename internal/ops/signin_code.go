package ops

import (
	"context"
	"time"

	"github.com/sauerworld/sauerworld/internal/limit"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/secret"
	"github.com/sauerworld/sauerworld/internal/store"
)

// SignInCodeLife is how long a sign-in code waits for its one use.
const SignInCodeLife = 5 * time.Minute

// signInCodeRate holds each address outside Config.Trust. A LAN party shares one.
var signInCodeRate = limit.Per(60, time.Hour)

// SignInCode signs one browser in.
type SignInCode struct {
	Code string
	// Name and Role are those of the actor that the browser will be.
	Name string
	Role Role
}

// MakeSignInCode returns a code for what the actor has proved. It ends their earlier code.
func (s *Service) MakeSignInCode(ctx context.Context, actor Actor) (SignInCode, error) {
	if err := actor.confirm(ctx, s.cfg.Store.Queries, ToUseAccount); err != nil {
		return SignInCode{}, err
	}
	if err := s.checkRate(s.signInCodes, actor, "sign-in codes"); err != nil {
		return SignInCode{}, err
	}
	s.signInCodes.Allow(actor.Addr, s.cfg.Now())
	made := SignInCode{Code: secret.NewSignInCode(), Name: actor.Name, Role: actor.Role}
	return made, s.writePrivately(ctx, actor, func(tx *store.Tx) error {
		return tx.SetSignInCode(ctx, secret.Hash(made.Code), actor.proof(), s.cfg.Now(), SignInCodeLife)
	})
}

// MakeSignInCodeFor returns a code for someone else, at the highest level that their keys reach. Its refusal is IsBanned.
func (s *Service) MakeSignInCodeFor(ctx context.Context, actor Actor, name string) (made SignInCode, err error) {
	if err := actor.may(ToSignOthersIn); err != nil {
		return made, err
	}
	if err := s.cfg.Directory.Refresh(ctx); err != nil {
		return made, err
	}
	entry, registered := s.cfg.Directory.Lookup(name)
	admin, err := s.cfg.Store.AdminByName(ctx, name)
	isStaff, err := model.Exists(err)
	if err != nil {
		return made, err
	}
	holder := Identify(s.cfg.Directory, Proof{AccountID: entry.ID, KeyID: entry.KeyID(), DomainHash: admin.DomainHash})
	switch {
	case !registered && !isStaff:
		return made, model.Errorf(model.NotFound, "there is no account named %s", name)
	case entry.Banned:
		return made, refuse(IsBanned, entry.Name, model.Conflict, "%s is banned", entry.Name)
	case holder.Role == Guest:
		return made, model.Errorf(model.Conflict, "%s has no key since it was reset", entry.Name)
	}
	made = SignInCode{Code: secret.NewSignInCode(), Name: holder.Name, Role: holder.Role}
	return made, s.commit(ctx, actor, ToSignOthersIn, func(tx *store.Tx) (model.LogEntry, error) {
		return about(model.Account{ID: holder.AccountID, Name: holder.Name}, model.EventSignInCodeMade),
			tx.SetSignInCode(ctx, secret.Hash(made.Code), holder.proof(), s.cfg.Now(), SignInCodeLife)
	})
}

// writePrivately is commit for a change that is the actor's private affair, and so has no entry in the public log.
func (s *Service) writePrivately(ctx context.Context, actor Actor, change func(*store.Tx) error) error {
	if err := actor.may(ToUseAccount); err != nil {
		return err
	}
	return s.cfg.Store.Write(ctx, func(tx *store.Tx) error {
		if err := actor.confirm(ctx, tx.Queries, ToUseAccount); err != nil {
			return err
		}
		return change(tx)
	})
}
