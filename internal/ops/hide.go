package ops

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/sauerworld/sauerworld/internal/account"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/store"
)

// HideEntry takes a log entry out of public view. The reason is public.
func (s *Service) HideEntry(ctx context.Context, actor Actor, id int64, reason string) error {
	return s.commit(ctx, actor, ToModerate, func(tx *store.Tx) (e model.LogEntry, err error) {
		if err := actor.outranksEntry(ctx, tx.Queries, id); err != nil {
			return e, err
		}
		e = model.LogEntry{Event: model.EventEntryHidden, Params: []string{strconv.FormatInt(id, 10), logText(reason)}}
		return e, hide(ctx, tx, model.Hiding{Kind: model.HiddenEntry, ID: id}, reason)
	})
}

// ShowEntry undoes [Service.HideEntry].
func (s *Service) ShowEntry(ctx context.Context, actor Actor, id int64) error {
	return s.commit(ctx, actor, ToModerate, func(tx *store.Tx) (e model.LogEntry, err error) {
		if err := actor.outranksEntry(ctx, tx.Queries, id); err != nil {
			return e, err
		}
		_, err = show(ctx, tx, model.HiddenEntry, id)
		return model.LogEntry{Event: model.EventEntryShown, Params: []string{strconv.FormatInt(id, 10)}}, err
	})
}

// outranksEntry returns NotFound for an unknown entry. It refuses a moderator one that tells what the staff said or did.
func (a Actor) outranksEntry(ctx context.Context, q store.Queries, id int64) error {
	entries, err := q.UnhiddenLogEntries(ctx, id)
	if err != nil || len(entries) == 0 {
		return cmp.Or(err, model.Errorf(model.NotFound, "there is no log entry %d", id))
	}
	if e := entries[0]; a.Role == Moderator && (e.Kind == model.LogAdmin || e.Actor == model.ActorOperator) {
		return errAgainstStaff
	}
	return a.outranks(ctx, q, entries[0].ActorID)
}

// HideMatch takes a match's map, nicknames and teams out of public view. Its result stands. The reason is public.
func (s *Service) HideMatch(ctx context.Context, actor Actor, id int64, reason string) error {
	return s.commit(ctx, actor, ToModerate, func(tx *store.Tx) (e model.LogEntry, err error) {
		if matches, err := tx.Matches(ctx, []int64{id}); err != nil || len(matches) == 0 {
			return e, cmp.Or(err, model.Errorf(model.NotFound, "there is no match %d", id))
		}
		if err := hide(ctx, tx, model.Hiding{Kind: model.HiddenMatch, ID: id}, reason); err != nil {
			return e, err
		}
		if err := tx.WithdrawNotices(ctx, model.MentionMatch(id)); err != nil {
			return e, err
		}
		return model.LogEntry{Event: model.EventMatchHidden, MatchID: id, Params: []string{logText(reason)}}, tx.FollowHiding(ctx, id, s.cfg.Now())
	})
}

// ShowMatch undoes [Service.HideMatch].
func (s *Service) ShowMatch(ctx context.Context, actor Actor, id int64) error {
	return s.commit(ctx, actor, ToModerate, func(tx *store.Tx) (e model.LogEntry, err error) {
		if _, err := show(ctx, tx, model.HiddenMatch, id); err != nil {
			return e, err
		}
		return model.LogEntry{Event: model.EventMatchShown, MatchID: id}, tx.FollowHiding(ctx, id, s.cfg.Now())
	})
}

// HideName gives an account a neutral name, which it returns, and takes the old one out of the log and of
// matches. The account's keys go on working, and its owner may choose another name. The reason is public.
func (s *Service) HideName(ctx context.Context, actor Actor, name, reason string) (standIn string, err error) {
	_, err = s.moderate(ctx, actor, ToModerate, name, func(tx *store.Tx, a model.Account, _ model.Ban) (e model.LogEntry, err error) {
		if isStandIn(a) {
			return e, model.Errorf(model.Conflict, "that name is hidden already")
		}
		neutral, err := freeStandIn(ctx, tx.Queries, a)
		if err != nil {
			return e, err
		}
		if err := hide(ctx, tx, model.Hiding{Kind: model.HiddenName, ID: a.ID, Name: a.Name}, reason); err != nil {
			return e, err
		}
		if err := tx.HideTeamsNamedAfter(ctx, a.Name); err != nil {
			return e, err
		}
		if err := tx.WithdrawNotices(ctx, model.MentionAccount(a.ID)); err != nil {
			return e, err
		}
		standIn = neutral.Display
		return about(a, model.EventNameHidden, logText(reason)), tx.Rename(ctx, a.ID, account.FormsOf(a.Name), neutral, s.cfg.Now())
	})
	return standIn, err
}

// ShowName undoes [Service.HideName], and returns the account's name. One that its owner has chosen since stays.
func (s *Service) ShowName(ctx context.Context, actor Actor, name string) (shown string, err error) {
	_, err = s.moderate(ctx, actor, ToModerate, name, func(tx *store.Tx, a model.Account, _ model.Ban) (e model.LogEntry, err error) {
		ended, err := show(ctx, tx, model.HiddenName, a.ID)
		if shown, e = a.Name, about(a, model.EventNameShown); err != nil || !isStandIn(a) {
			return e, err
		}
		former := account.FormsOf(ended[0].Name)
		if err := account.CheckNameIsFree(ctx, tx.Queries, former, a.ID); err != nil {
			return e, err
		}
		shown = former.Display
		return e, tx.Rename(ctx, a.ID, account.FormsOf(a.Name), former, s.cfg.Now())
	})
	return shown, err
}

func standInOf(a model.Account) string { return fmt.Sprint("hidden-", a.ID) }

func isStandIn(a model.Account) bool { return strings.TrimRight(a.Name, "_") == standInOf(a) }

// freeStandIn adds underscores while another player has, or has had, the neutral name.
func freeStandIn(ctx context.Context, q store.Queries, a model.Account) (model.Name, error) {
	for text := standInOf(a); ; text += "_" {
		name, err := account.ParseName(text)
		if err == nil {
			err = account.CheckNameIsFree(ctx, q, name, a.ID)
		}
		if model.CodeOf(err) != model.Conflict {
			return name, err
		}
	}
}

func hide(ctx context.Context, tx *store.Tx, h model.Hiding, reason string) error {
	if logText(reason) == "" {
		return model.Errorf(model.Invalid, "give a reason, which the log shows in its place")
	}
	added, err := tx.Hide(ctx, h)
	if err == nil && !added {
		return model.Errorf(model.Conflict, "that %s is hidden already", h.Kind)
	}
	return err
}

func show(ctx context.Context, tx *store.Tx, kind model.HidingKind, id int64) ([]model.Hiding, error) {
	ended, err := tx.Unhide(ctx, kind, id)
	if err == nil && len(ended) == 0 {
		return nil, model.Errorf(model.Conflict, "that %s is not hidden", kind)
	}
	return ended, err
}

// Hidden is something that is hidden, with what it hides.
type Hidden struct {
	model.Hiding
	Text string
}

// maxHiddenListed is how many of the latest hidings [Service.Hidden] returns.
const maxHiddenListed = 200

// Hidden returns what is hidden, newest first, so that the staff can check each other.
func (s *Service) Hidden(ctx context.Context, actor Actor) ([]Hidden, error) {
	q := s.cfg.Store.Queries
	if err := actor.confirm(ctx, q, ToModerate); err != nil {
		return nil, err
	}
	hidings, err := q.Hidings(ctx, model.HiddenEntry, model.HiddenName, model.HiddenMatch)
	if err != nil {
		return nil, err
	}
	hidden := make([]Hidden, min(len(hidings), maxHiddenListed))
	for i := range hidden {
		hidden[i].Hiding = hidings[i]
		if hidden[i].Text, err = hiddenText(ctx, q, hidings[i]); err != nil {
			return nil, err
		}
	}
	return hidden, nil
}

func hiddenText(ctx context.Context, q store.Queries, h model.Hiding) (string, error) {
	var texts []string
	var err error
	switch h.Kind {
	case model.HiddenName:
		return h.Name, nil
	case model.HiddenEntry:
		var entries []model.LogEntry
		entries, err = q.UnhiddenLogEntries(ctx, h.ID)
		for _, e := range entries {
			texts = append(texts, e.Sentence())
		}
	case model.HiddenMatch:
		var matches []*model.Match
		matches, err = q.Matches(ctx, []int64{h.ID})
		for _, m := range matches {
			texts = append(texts, m.Map)
			for _, team := range m.Teams {
				texts = append(texts, team.Name)
			}
			for _, p := range m.Players {
				texts = append(texts, p.Nick)
			}
		}
	}
	return logText(strings.Join(texts, " ")), err
}
