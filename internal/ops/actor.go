package ops

import (
	"context"
	"math/bits"
	"net/netip"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/store"
)

// Role is a kind of actor, or a set of them.
type Role uint8

// The roles.
const (
	Guest    Role = 1 << iota // a visitor who has proved no account
	Player                    // a visitor who has passed an everyday key
	Admin                     // a visitor who has passed an admin key
	Operator                  // whoever has the shell, and so the database

	Visitors = Guest | Player | Admin
)

// Right is what an operation asks of its actor.
type Right uint8

// The rights.
const (
	ToRegister Right = iota + 1
	ToActInClans
	ToAddServers
	ToManageAccounts
	ToManageClans
	ToChooseWhatCounts
	ToAppointAdmins
	ToImport
)

// rights says who has each right.
var rights = map[Right]Role{
	ToRegister:         Visitors,
	ToActInClans:       Player | Admin,
	ToAddServers:       Player | Admin | Operator,
	ToManageAccounts:   Admin | Operator,
	ToManageClans:      Admin | Operator,
	ToChooseWhatCounts: Admin | Operator,
	ToAppointAdmins:    Operator,
	ToImport:           Operator,
}

// Roles returns the roles that have the right.
func (r Right) Roles() Role { return rights[r] }

// Actor is who asks for an operation, with what they have proved. The zero Actor may do nothing.
type Actor struct {
	Role Role
	// AccountID and Name are a player's or an admin's. An admin who has not registered yet has no AccountID.
	AccountID int64
	Name      string
	// KeyID is the everyday key that a player passed, and DomainHash identifies the key that an admin passed.
	// An operation checks that the key still holds.
	KeyID      model.KeyID
	DomainHash string

	// Nick is a visitor's nickname, as it may be shown. It proves nothing.
	Nick string
	// Gauth is the name that the game's official master has confirmed, or empty.
	Gauth string
	// Addr is a visitor's address. It is for rate limits only, and is never stored.
	Addr netip.Addr
}

// TheOperator returns the actor of the host's shell.
func TheOperator() Actor { return Actor{Role: Operator} }

// Sign returns a log entry with a as its actor. A guest is marked as a visitor, since anyone can take any nickname.
func (a Actor) Sign(e model.LogEntry) model.LogEntry {
	switch a.Role {
	case Operator:
		e.Actor = model.ActorOperator
	case Player, Admin:
		e.ActorID, e.Actor = a.AccountID, a.Name
	default:
		e.Actor = "Visitor " + a.Nick
	}
	return e
}

// may checks the actor's role. Operations call it first, so that they tell a stranger nothing else.
func (a Actor) may(right Right) error {
	if bits.OnesCount8(uint8(a.Role)) != 1 || a.Role&right.Roles() == 0 {
		return refuse(NotAllowed, "", model.Forbidden, "you may not do that")
	}
	return nil
}

// confirm is may, and also checks against the database that no ban, demotion or change of key has ended the role.
func (a Actor) confirm(ctx context.Context, q store.Queries, right Right) error {
	if err := a.may(right); err != nil || a.Role == Operator || right.Roles()&Guest != 0 {
		return err
	}
	holds, err := a.keyHolds(ctx, q)
	if err == nil && !holds {
		return refuse(NotAllowed, "", model.Forbidden, "the key of %s no longer allows that", a.Name)
	}
	return err
}

func (a Actor) keyHolds(ctx context.Context, q store.Queries) (bool, error) {
	if a.Role == Admin {
		admin, err := q.AdminByDomain(ctx, a.DomainHash)
		known, err := model.Exists(err)
		return known && !admin.Banned && admin.AccountID == a.AccountID, err
	}
	logins, err := q.LoginsByID(ctx, a.AccountID)
	return len(logins) == 1 && !logins[0].Banned && a.KeyID != 0 && logins[0].KeyID() == a.KeyID, err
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
