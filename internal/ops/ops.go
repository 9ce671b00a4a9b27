// Package ops holds every change that a person can ask for: to accounts, clans, admins, servers and matches.
//
// Each operation takes the [Actor] who asks, checks that actor's [Right] and commits the change together
// with its entry in the public log. It prints nothing: it returns a typed result, or an error with a
// [model.Code] and, where there is a next step to advise, a [Reason]. The lobby and the shell are adapters.
//
// A game server can pass a challenge on to a player who is on it, and so pass as that player. The
// everyday key therefore has no lasting power: replacing it takes a recovery code, and being an
// admin takes a second key, under a domain that game servers do not know to ask for.
package ops

import (
	"context"
	"time"

	"golang.org/x/time/rate"

	"github.com/sauerworld/sauerworld/internal/account"
	"github.com/sauerworld/sauerworld/internal/limit"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/publiclog"
	"github.com/sauerworld/sauerworld/internal/store"
)

// Registration says who may register. Any value but Open is Prepared.
type Registration string

// The modes of registration.
const (
	// Prepared admits those whose name an admin has prepared, and gauth holders under their gauth name.
	Prepared Registration = "prepared"
	// Open admits anyone.
	Open Registration = "open"
)

// MaxTextLen is the most characters of a reason, a chat line or a command that are kept. The game's console takes no more.
const MaxTextLen = 260

// The rates to which each address outside Config.Trust is held.
var (
	wrongCodeRate = limit.Per(5, 10*time.Minute)
	registerRate  = limit.Per(20, 24*time.Hour)
	addServerRate = limit.Per(10, time.Hour)
)

// Config is what a [Service] needs.
type Config struct {
	Store *store.Store
	Log   *publiclog.Writer
	// Directory, unless it is nil, is refreshed after each change, so that this node acts on it at once.
	Directory    *account.Directory
	Registration Registration
	// GauthHas asks the game's official master whether it has one of the names. It may be nil.
	GauthHas func(ctx context.Context, names ...string) (bool, error)
	Trust    limit.Trust
	Now      func() time.Time
}

// Service runs operations. It is safe for concurrent use.
type Service struct {
	cfg Config

	wrongCodes, registrations, addedServers, downloads *limit.AddrLimiter
	complaints, ownerRequests                          *limit.AddrLimiter

	signInCodes   *limit.AddrLimiter
	allWrongCodes *rate.Limiter
}

// New returns a service.
func New(cfg Config) *Service {
	return &Service{
		cfg:           cfg,
		wrongCodes:    limit.NewAddrLimiter(wrongCodeRate, cfg.Trust),
		allWrongCodes: allWrongCodesRate.Bucket(),
		signInCodes:   limit.NewAddrLimiter(signInCodeRate, cfg.Trust),
		registrations: limit.NewAddrLimiter(registerRate, cfg.Trust),
		downloads:     limit.NewAddrLimiter(downloadRate, cfg.Trust),
		addedServers:  limit.NewAddrLimiter(addServerRate, cfg.Trust),
		complaints:    limit.NewAddrLimiter(complaintRate, cfg.Trust),
		ownerRequests: limit.NewAddrLimiter(ownerRequestRate, cfg.Trust),
	}
}

// Registration returns who may register.
func (s *Service) Registration() Registration { return s.cfg.Registration }

// commit makes a change and logs the entry that it returns, both or neither. It checks the actor's right
// in the same transaction. The entry's actor is the one given here, unless change names another.
// As with store.Write, change may run more than once.
func (s *Service) commit(ctx context.Context, actor Actor, right Right, change func(*store.Tx) (model.LogEntry, error)) error {
	err := s.cfg.Log.Commit(ctx, func(tx *store.Tx) error {
		if err := actor.confirm(ctx, tx.Queries, right); err != nil {
			return err
		}
		e, err := change(tx)
		if err != nil {
			return err
		}
		if e.At = s.cfg.Now(); e.ActorID == 0 && e.Actor == "" {
			e = actor.Sign(e)
		}
		return tx.Log(ctx, e)
	})
	if err == nil && s.cfg.Directory != nil {
		// The change is made whether or not this works, and the directory's next poll would catch up.
		_ = s.cfg.Directory.Refresh(ctx)
	}
	return err
}

// changeAccount commits a change to the account with that name, and returns the account as it was before.
func (s *Service) changeAccount(ctx context.Context, actor Actor, right Right, name string,
	change func(*store.Tx, model.Account) (model.LogEntry, error),
) (before model.Account, err error) {
	err = s.commit(ctx, actor, right, func(tx *store.Tx) (e model.LogEntry, err error) {
		if before, err = tx.AccountByName(ctx, name); err != nil {
			return e, err
		}
		return change(tx, before)
	})
	return before, err
}

// about returns a log entry whose target is an account, or a name that has none yet.
func about(a model.Account, event model.LogEvent, params ...string) model.LogEntry {
	return model.LogEntry{Event: event, TargetID: a.ID, Target: a.Name, Params: params}
}
