package ops

import (
	"context"
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/secret"
	"github.com/sauerworld/sauerworld/internal/store"
)

// Ban stops an account's logins until it is lifted. The reason, which may be empty, is public.
// It takes the place of a ban with an end. Its refusal is IsBanned.
func (s *Service) Ban(ctx context.Context, actor Actor, name, reason string) (model.Account, error) {
	return s.moderate(ctx, actor, ToModerate, name, func(tx *store.Tx, a model.Account, ban model.Ban) (model.LogEntry, error) {
		if a.Banned && ban.EndsAt.IsZero() {
			return model.LogEntry{}, errBannedAlready(a)
		}
		entry := about(a, model.EventBanned)
		if reason := logText(reason); reason != "" {
			entry = about(a, model.EventBannedFor, reason)
		}
		return entry, s.ban(ctx, tx, a, time.Time{})
	})
}

// BanFor is [Service.Ban] for a length of time, counted from now.
func (s *Service) BanFor(ctx context.Context, actor Actor, name string, length time.Duration, reason string) (model.Account, error) {
	return s.moderate(ctx, actor, ToModerate, name, func(tx *store.Tx, a model.Account, ban model.Ban) (e model.LogEntry, err error) {
		switch {
		case a.Banned && ban.EndsAt.IsZero():
			return e, errBannedAlready(a)
		case length < time.Minute:
			return e, model.Errorf(model.Invalid, "a ban lasts at least a minute")
		}
		return about(a, model.EventBannedAWhile, model.Length(length), logText(reason)), s.ban(ctx, tx, a, s.cfg.Now().Add(length))
	})
}

// BanCheater bans an account, which may be banned already, and takes every match that it played out of
// all totals and ratings. They are then due to be recomputed. [Service.Unban] undoes both. Its refusal is IsBanned.
func (s *Service) BanCheater(ctx context.Context, actor Actor, name, reason string) (model.Account, error) {
	return s.moderate(ctx, actor, ToChooseWhatCounts, name, func(tx *store.Tx, a model.Account, ban model.Ban) (e model.LogEntry, err error) {
		if a.Banned && ban.Cheating {
			return e, errBannedAlready(a)
		}
		if err := tx.SetCheated(ctx, a.ID, true); err != nil {
			return e, err
		}
		return about(a, model.EventCheaterBanned, logText(reason)), s.ban(ctx, tx, a, time.Time{})
	})
}

// Unban lifts a ban, and returns what it was. After one for cheating, totals and ratings are due to be recomputed.
func (s *Service) Unban(ctx context.Context, actor Actor, name string) (lifted model.Ban, err error) {
	_, err = s.moderate(ctx, actor, ToModerate, name, func(tx *store.Tx, a model.Account, ban model.Ban) (e model.LogEntry, err error) {
		switch lifted, e = ban, about(a, model.EventUnbanned); {
		case !a.Banned && !ban.Cheating:
			return e, model.Errorf(model.Conflict, "%s is not banned", a.Name)
		case ban.Cheating && !actor.May(ToChooseWhatCounts):
			return e, model.Errorf(model.Forbidden, "%s is banned for cheating, which only an admin can lift", a.Name)
		case ban.Cheating:
			e.Event = model.EventCheaterUnbanned
			if err := tx.SetCheated(ctx, a.ID, false); err != nil {
				return e, err
			}
		}
		return e, liftBan(ctx, tx, a.ID)
	})
	return lifted, err
}

// LiftEndedBans lifts the bans that have reached their end. Any number of nodes may call it at once.
func LiftEndedBans(ctx context.Context, st *store.Store, now time.Time) error {
	if ended, err := st.EndedBans(ctx, now); err != nil || len(ended) == 0 {
		return err
	}
	return st.Write(ctx, func(tx *store.Tx) error {
		ended, err := tx.EndedBans(ctx, now)
		if err != nil {
			return err
		}
		entries := make([]model.LogEntry, len(ended))
		for i, id := range ended {
			entries[i] = model.LogEntry{At: now, Event: model.EventBanEnded, Actor: model.ActorMaster, TargetID: id}
			if err := liftBan(ctx, tx, id); err != nil {
				return err
			}
			if err := tx.FollowAccount(ctx, id, now); err != nil {
				return err
			}
		}
		return tx.Log(ctx, entries...)
	})
}

func (s *Service) ban(ctx context.Context, tx *store.Tx, a model.Account, end time.Time) error {
	if err := tx.EndSignIns(ctx, a.ID); err != nil {
		return err
	}
	// A ban that is only changed keeps its start, before which matches are still taken.
	if !a.Banned {
		if err := tx.SetBanned(ctx, a.ID, true, s.cfg.Now()); err != nil {
			return err
		}
	}
	return tx.SetBanEnd(ctx, a.ID, end)
}

func liftBan(ctx context.Context, tx *store.Tx, accountID int64) error {
	if err := tx.SetBanned(ctx, accountID, false, time.Time{}); err != nil {
		return err
	}
	return tx.SetBanEnd(ctx, accountID, time.Time{})
}

func errBannedAlready(a model.Account) error {
	return refuse(IsBanned, a.Name, model.Conflict, "%s is banned already", a.Name)
}

// moderate is [Service.changeAccount] for what the staff do against an account. Its events follow.
func (s *Service) moderate(ctx context.Context, actor Actor, right Right, name string,
	change func(*store.Tx, model.Account, model.Ban) (model.LogEntry, error),
) (model.Account, error) {
	return s.changeAccount(ctx, actor, right, name, func(tx *store.Tx, a model.Account) (e model.LogEntry, err error) {
		if err := actor.outranks(ctx, tx.Queries, a.ID); err != nil {
			return e, err
		}
		ban, err := tx.BanOf(ctx, a)
		if err != nil {
			return e, err
		}
		if e, err = change(tx, a, ban); err != nil {
			return e, err
		}
		return e, tx.FollowAccount(ctx, a.ID, s.cfg.Now())
	})
}

var errAgainstStaff = model.Errorf(model.Forbidden, "that concerns one of the staff, so it takes an admin")

// outranks refuses a moderator who would act against an account of the staff.
func (a Actor) outranks(ctx context.Context, q store.Queries, accountID int64) error {
	if a.Role != Moderator {
		return nil
	}
	staff, err := q.IsStaff(ctx, accountID)
	if staff {
		return errAgainstStaff
	}
	return err
}

// logText makes what someone typed fit for the log.
func logText(text string) string { return secret.Public(text, MaxTextLen) }
