package ops

import (
	"time"

	"github.com/sauerworld/sauerworld/internal/limit"
	"github.com/sauerworld/sauerworld/internal/model"
)

// Reason tells apart the refusals after which an adapter can advise a next step in its own terms.
type Reason uint8

// The reasons.
const (
	NotAllowed Reason = iota + 1
	NameTaken
	NameNotPrepared
	NameKept
	WrongCode
	NotProved
	KeyTaken
	IsBanned
	NoSuchClan
	InAClan
	InNoClan
	ClanChanged
	PrivateAddress
	NoSuchServer
)

// RefusalError is a [model.Error] with a reason.
type RefusalError struct {
	Reason Reason
	// Name is that of the account which the refusal is about, if any.
	Name string

	err error
}

func (e *RefusalError) Error() string { return e.err.Error() }

func (e *RefusalError) Unwrap() error { return e.err }

func refuse(reason Reason, name string, code model.Code, format string, args ...any) error {
	return &RefusalError{Reason: reason, Name: name, err: model.Errorf(code, format, args...)}
}

// withReason gives err a reason if it has that code.
func withReason(err error, code model.Code, reason Reason) error {
	if err == nil || model.CodeOf(err) != code {
		return err
	}
	return &RefusalError{Reason: reason, err: err}
}

// checkRate returns model.Limited if the actor's address has used up a limit.
func (s *Service) checkRate(limiter *limit.AddrLimiter, actor Actor, what string) error {
	wait := limiter.RetryAfter(actor.Addr, s.cfg.Now())
	if wait <= 0 {
		return nil
	}
	return model.Errorf(model.Limited, "too many %s from your address: the next is allowed in %s", what, model.Plural(int(wait/time.Minute)+1, "minute"))
}
