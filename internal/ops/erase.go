package ops

import (
	"context"
	"slices"
	"unicode/utf8"

	"github.com/sauerworld/sauerworld/internal/account"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/store"
)

// Which of an erased account's words are sought inside other people's texts: see [model.Erasure].
const (
	minSoughtLen   = 3
	maxSoughtNicks = 20
)

// defaultNick is what the game calls everyone who has chosen nothing else.
const defaultNick = "unnamed"

// Erase deletes the actor's account for good, and takes its names and nicknames out of all that is shown and stored.
func (s *Service) Erase(ctx context.Context, actor Actor) error {
	if err := actor.may(ToOwnAccount); err != nil {
		return err
	}
	// A long career takes a while to read, which must not hold up other writers.
	nicks, err := s.cfg.Store.Nicknames(ctx, actor.AccountID)
	if err != nil {
		return err
	}
	return s.changeOwn(ctx, actor, ToOwnAccount, func(tx *store.Tx, own model.Account) (model.LogEntry, error) {
		return model.LogEntry{Event: model.EventErasedSelf}, s.erase(ctx, tx, own, nicks)
	})
}

// EraseAccount is [Service.Erase] for an owner who cannot sign in, and has asked an admin.
func (s *Service) EraseAccount(ctx context.Context, actor Actor, name string) error {
	if err := actor.confirm(ctx, s.cfg.Store.Queries, ToManageAccounts); err != nil {
		return err
	}
	asked, err := s.cfg.Store.AccountByName(ctx, name)
	if err != nil {
		return err
	}
	nicks, err := s.cfg.Store.Nicknames(ctx, asked.ID)
	if err != nil {
		return err
	}
	_, err = s.changeAccount(ctx, actor, ToManageAccounts, name, func(tx *store.Tx, a model.Account) (e model.LogEntry, err error) {
		_, err = tx.AdminByName(ctx, a.Name)
		switch staff, err := model.Exists(err); {
		case err != nil:
			return e, err
		case staff:
			return e, model.Errorf(model.Conflict, "the player %s is one of the staff, and the host must demote them first", a.Name)
		case a.ID != asked.ID:
			return e, model.Errorf(model.Conflict, "the name %s has just changed hands", a.Name)
		}
		return about(a, model.EventErased), s.erase(ctx, tx, a, nicks)
	})
	return err
}

func (s *Service) erase(ctx context.Context, tx *store.Tx, a model.Account, nicks []string) error {
	if a.ClanID != 0 {
		if err := s.quitClan(ctx, tx, a); err != nil {
			return err
		}
	}
	held, err := tx.NamesOf(ctx, a.ID)
	if err != nil {
		return err
	}
	e, names := model.Erasure{AccountID: a.ID, At: s.cfg.Now()}, make([]model.Name, len(held))
	for i, n := range held {
		names[i] = account.FormsOf(n.Name)
		addWord(&e, names[i].Key, true)
	}
	others, err := tx.NamesOfOthers(ctx, a.ID, nicks)
	if err != nil {
		return err
	}
	for i, nick := range nicks {
		// To play as someone else and then leave must not erase them.
		if nick != defaultNick && !slices.Contains(others, nick) {
			addWord(&e, nick, i < maxSoughtNicks)
		}
	}
	// The longest go first, or pix would leave half of pix/laptop.
	slices.SortStableFunc(e.Anywhere, func(a, b string) int { return len(b) - len(a) })
	return tx.Erase(ctx, e, names)
}

func addWord(e *model.Erasure, word string, sought bool) {
	if sought && utf8.RuneCountInString(word) >= minSoughtLen {
		e.Anywhere = append(e.Anywhere, word)
	} else {
		e.Alone = append(e.Alone, word)
	}
}
