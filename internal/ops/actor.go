package ops

import (
	"context"
	"math/bits"
	"net/netip"

	"github.com/sauerworld/sauerworld/internal/account"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/store"
)

// Actor is who asks for an operation, with what they have proved. The zero Actor may do nothing.
type Actor struct {
	Role Role
	// AccountID and Name are a member's. One of the staff who has not registered yet has no AccountID.
	AccountID int64
	Name      string
	// KeyID is the everyday key that a player passed, and DomainHash identifies the key that one of the staff passed.
	// An operation checks that the key still holds.
	KeyID      model.KeyID
	DomainHash string
	// RecoveryHash identifies the recovery code that a member has just typed, and gives them the rights of an [Owner].
	RecoveryHash string

	// Nick is a visitor's nickname, as it may be shown. It proves nothing.
	Nick string
	// Gauth is the name that the game's official master has confirmed, or empty.
	Gauth string
	// Addr is a visitor's address. It is for rate limits only, and is never stored.
	Addr netip.Addr
}

// TheOperator returns the actor of the host's shell.
func TheOperator() Actor { return Actor{Role: Operator} }

// Proof names the keys that someone has passed.
type Proof = store.Proof

func (a Actor) proof() Proof {
	return Proof{AccountID: a.AccountID, KeyID: a.KeyID, DomainHash: a.DomainHash}
}

// Identify returns the actor that a proof makes now. After a ban, a demotion or the end of a key, that is a lesser one, or a guest.
func Identify(d *account.Directory, p Proof) Actor {
	if admin, ok := d.AdminByHash(p.DomainHash); ok {
		return Actor{Role: roleOf(admin.Office), AccountID: admin.AccountID, Name: admin.Name, DomainHash: admin.DomainHash}
	}
	if entry, _ := d.ByID(p.AccountID); entry.HasKey(p.KeyID) && !entry.Banned {
		return Actor{Role: Player, AccountID: entry.ID, Name: entry.Name, KeyID: p.KeyID}
	}
	return Actor{Role: Guest}
}

func roleOf(office model.Office) Role {
	switch office {
	case model.OfficeAdmin:
		return Admin
	case model.OfficeModerator:
		return Moderator
	}
	return Organiser
}

// Office returns the office of an actor who is one of the [Appointed].
func (a Actor) Office() model.Office {
	switch a.Role {
	case Admin:
		return model.OfficeAdmin
	case Moderator:
		return model.OfficeModerator
	}
	return model.OfficeOrganiser
}

// Sign returns a log entry with a as its actor. A guest is marked as a visitor, since anyone can take any nickname.
func (a Actor) Sign(e model.LogEntry) model.LogEntry {
	switch a.Role {
	case Operator:
		e.Actor = model.ActorOperator
	case Player, Organiser, Moderator, Admin:
		e.ActorID, e.Actor = a.AccountID, a.Name
	default:
		e.Actor = model.VisitorPrefix + a.Nick
	}
	return e
}

// May reports whether the actor has a right, by what they had proved when they were identified.
func (a Actor) May(right Right) bool {
	if bits.OnesCount8(uint8(a.Role)) != 1 || a.Role == Owner {
		return false
	}
	return a.Role&right.Roles() != 0 || a.RecoveryHash != "" && a.MayAsOwner(right)
}

// MayAsOwner reports whether the account's recovery code gives the actor a right.
func (a Actor) MayAsOwner(right Right) bool {
	return right.Roles()&Owner != 0 && a.Role&Members != 0 && a.AccountID != 0
}

// may is May as a refusal. Operations call it first, so that they tell a stranger nothing else.
func (a Actor) may(right Right) error {
	if !a.May(right) {
		return refuse(NotAllowed, "", model.Forbidden, "you may not do that")
	}
	return nil
}

// confirm is may, and also checks against the database that no ban, demotion or change of key or code has ended the role.
func (a Actor) confirm(ctx context.Context, q store.Queries, right Right) error {
	if err := a.may(right); err != nil || a.Role == Operator || right.Roles()&Guest != 0 {
		return err
	}
	holds, err := a.keyHolds(ctx, q)
	if holds && a.Role&right.Roles() == 0 {
		holds, err = a.recoveryCodeHolds(ctx, q)
	}
	if err == nil && !holds {
		return refuse(NotAllowed, "", model.Forbidden, "the key of %s no longer allows that", a.Name)
	}
	return err
}

func (a Actor) recoveryCodeHolds(ctx context.Context, q store.Queries) (bool, error) {
	hash, err := q.RecoveryHash(ctx, a.AccountID)
	return hash != "" && hash == a.RecoveryHash, err
}

func (a Actor) keyHolds(ctx context.Context, q store.Queries) (bool, error) {
	if a.Role&Appointed != 0 {
		admin, err := q.AdminByDomain(ctx, a.DomainHash)
		known, err := model.Exists(err)
		return known && !admin.Banned && admin.AccountID == a.AccountID && a.Role == roleOf(admin.Office), err
	}
	return q.HoldsKey(ctx, a.AccountID, a.KeyID)
}

// account returns the actor's own account as it is now, or NotFound.
func (a Actor) account(ctx context.Context, q store.Queries) (model.Account, error) {
	accounts, err := q.AccountsByID(ctx, []int64{a.AccountID})
	own, ok := accounts[a.AccountID]
	if err == nil && !ok {
		err = model.Errorf(model.NotFound, "there is no account named %s", a.Name)
	}
	return own, err
}
