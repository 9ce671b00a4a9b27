package ops

import (
	"context"

	"github.com/sauerworld/sauerworld/auth"
	"github.com/sauerworld/sauerworld/internal/account"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/secret"
	"github.com/sauerworld/sauerworld/internal/store"
)

// Promotion is a new admin key. Only its public half and the domain's hash are stored, so it can be shown only now.
type Promotion struct {
	Name   string
	Key    auth.PrivateKey
	Domain string
	// ClaimCode is set if the name has no account yet, and has therefore been prepared.
	ClaimCode string
}

// Promote makes an admin, or replaces an admin's key. It makes the key itself, so that there is no
// moment at which someone else could enrol one. Its refusals are NameTaken and IsBanned.
func (s *Service) Promote(ctx context.Context, actor Actor, name string) (Promotion, error) {
	return s.appoint(ctx, actor, name, model.OfficeAdmin)
}

// MakeModerator is [Service.Promote] for a moderator. An account has one office at a time.
func (s *Service) MakeModerator(ctx context.Context, actor Actor, name string) (Promotion, error) {
	return s.appoint(ctx, actor, name, model.OfficeModerator)
}

// MakeOrganiser is [Service.Promote] for an organiser of events.
func (s *Service) MakeOrganiser(ctx context.Context, actor Actor, name string) (Promotion, error) {
	return s.appoint(ctx, actor, name, model.OfficeOrganiser)
}

// officeEvents holds the log's events for the beginning and the end of each office.
var officeEvents = map[model.Office]struct{ begun, ended model.LogEvent }{
	model.OfficeAdmin:     {model.EventPromoted, model.EventDemoted},
	model.OfficeModerator: {model.EventModeratorMade, model.EventModeratorEnded},
	model.OfficeOrganiser: {model.EventOrganiserMade, model.EventOrganiserEnded},
}

func (s *Service) appoint(ctx context.Context, actor Actor, text string, office model.Office) (p Promotion, err error) {
	if err := actor.may(ToAppointAdmins); err != nil {
		return p, err
	}
	name, err := account.ParseName(text)
	if err != nil {
		return p, err
	}
	err = s.commit(ctx, actor, ToAppointAdmins, func(tx *store.Tx) (e model.LogEntry, err error) {
		p = Promotion{Key: auth.GenerateKey(), Domain: "admin-" + secret.NewCode()}
		holder, err := tx.AccountByName(ctx, name.Display)
		switch {
		case model.CodeOf(err) == model.NotFound:
			holder, p.ClaimCode = model.Account{Name: name.Display}, secret.NewCode()
			err = s.prepare(ctx, tx, name, p.ClaimCode)
		case holder.Banned:
			err = refuse(IsBanned, holder.Name, model.Conflict, "%s is banned", holder.Name)
		}
		if p.Name = holder.Name; err != nil {
			return e, err
		}
		return about(holder, officeEvents[office].begun), tx.SetAdmin(ctx, store.Admin{
			AccountID: holder.ID, Name: holder.Name, Office: office, DomainHash: secret.Hash(p.Domain), PublicKey: p.Key.Public().Reveal(),
		})
	})
	return p, err
}

// Demote ends an office, and any claim on the name. It returns the name as it is spelled.
func (s *Service) Demote(ctx context.Context, actor Actor, name string) (string, error) {
	var former store.Admin
	err := s.commit(ctx, actor, ToAppointAdmins, func(tx *store.Tx) (e model.LogEntry, err error) {
		if former, err = tx.AdminByName(ctx, name); err != nil {
			return e, err
		}
		if err := tx.DeleteClaim(ctx, former.Name); err != nil {
			return e, err
		}
		holder := model.Account{ID: former.AccountID, Name: former.Name}
		return about(holder, officeEvents[former.Office].ended), tx.DeleteAdmin(ctx, former)
	})
	return former.Name, err
}
