package ops

import (
	"context"

	"github.com/sauerworld/sauerworld/internal/account"
)

// CheckRegistration refuses a name and a claim code, which may be empty, that [Service.Register] is sure to refuse,
// so that nobody makes a key for them. It changes nothing. Its refusals are NameTaken, NameKept and WrongCode.
func (s *Service) CheckRegistration(ctx context.Context, actor Actor, text, code string) error {
	if err := actor.may(ToRegister); err != nil {
		return err
	}
	name, err := account.ParseName(text)
	if err != nil {
		return err
	}
	if code == "" {
		actor.Gauth = name.Display // They may yet prove that in the lobby.
	}
	_, err = s.mayRegister(ctx, s.cfg.Store.Queries, actor, name, Offer{Code: code})
	return err
}
