package ops

import (
	"context"
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/store"
)

// How long a visitor is kept out of the lobby, or silent.
const (
	KickLength  = 15 * time.Minute
	DefaultMute = 15 * time.Minute
	MaxMute     = 7 * 24 * time.Hour
)

// Visitors returns who is in any lobby, as of a second ago.
func (s *Service) Visitors(ctx context.Context, actor Actor) ([]model.Visitor, error) {
	if err := actor.confirm(ctx, s.cfg.Store.Queries, ToModerate); err != nil {
		return nil, err
	}
	return s.cfg.Store.Visitors(ctx, s.cfg.Now())
}

// Kick has a visitor's lobby put them out, and keep their address out for [KickLength]. The reason, which may be empty, is public.
func (s *Service) Kick(ctx context.Context, actor Actor, v model.Visitor, reason string) error {
	reason = logText(reason)
	return s.order(ctx, actor, v, model.LobbyOrder{Kick: true, Length: KickLength, Reason: reason}, model.EventKicked, reason)
}

// Mute has a visitor's lobby silence them for a length of time. No time at all ends a mute.
func (s *Service) Mute(ctx context.Context, actor Actor, v model.Visitor, length time.Duration, reason string) error {
	o := model.LobbyOrder{Length: length, Reason: logText(reason)}
	if length == 0 {
		return s.order(ctx, actor, v, o, model.EventUnmuted)
	}
	return s.order(ctx, actor, v, o, model.EventMuted, model.Length(length), o.Reason)
}

func (s *Service) order(ctx context.Context, actor Actor, v model.Visitor, o model.LobbyOrder, event model.LogEvent, params ...string) error {
	return s.commit(ctx, actor, ToModerate, func(tx *store.Tx) (e model.LogEntry, err error) {
		switch {
		case o.Length < 0 || o.Length > MaxMute:
			return e, model.Errorf(model.Invalid, "a mute lasts at most %s; for longer, ban the account", model.Length(MaxMute))
		case v.Staff && actor.Role == Moderator:
			return e, errAgainstStaff
		}
		if err := actor.outranks(ctx, tx.Queries, v.AccountID); err != nil {
			return e, err
		}
		o.VisitID = v.ID
		return about(model.Account{ID: v.AccountID, Name: v.Title()}, event, params...), tx.AddLobbyOrder(ctx, o, s.cfg.Now())
	})
}
