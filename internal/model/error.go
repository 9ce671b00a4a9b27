package model

import (
	"errors"
	"fmt"
)

// Code sorts errors by what the caller can do about them.
type Code uint8

// The codes. An error without one is Internal.
const (
	Internal    Code = iota // our fault; logged, never shown
	Invalid                 // the input is wrong
	NotFound                // the thing named does not exist
	Conflict                // the input is well formed but clashes with what is stored
	Forbidden               // the asker may not do this
	Limited                 // the asker is over a limit of size or rate
	Unavailable             // the database or a peer is away; try again
)

// String returns the code as the API spells it.
func (c Code) String() string {
	return [...]string{"internal", "invalid", "not_found", "conflict", "forbidden", "limited", "unavailable"}[c]
}

// Error is a failure with a sentence that is safe to show to whoever asked.
type Error struct {
	Code    Code
	Message string
	// Cause is for the process's own log only.
	Cause error
}

// Errorf returns an [*Error] with a formatted message.
func Errorf(code Code, format string, args ...any) error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

func (e *Error) Error() string {
	if e.Cause == nil {
		return e.Message
	}
	return e.Message + ": " + e.Cause.Error()
}

func (e *Error) Unwrap() error { return e.Cause }

// CodeOf returns the code of the first [*Error] in err's chain, or Internal.
func CodeOf(err error) Code {
	if e, ok := errors.AsType[*Error](err); ok {
		return e.Code
	}
	return Internal
}

// MessageOf returns the part of err that a user may see.
func MessageOf(err error) string {
	if e, ok := errors.AsType[*Error](err); ok && e.Code != Internal {
		return e.Message
	}
	return "internal error"
}

// Exists turns the error of a look-up into whether it found something. Only a failed look-up stays an error.
func Exists(err error) (bool, error) {
	if CodeOf(err) == NotFound {
		return false, nil
	}
	return err == nil, err
}
