package ops

import (
	"context"
	"time"

	"github.com/sauerworld/sauerworld/internal/limit"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/store"
	"github.com/sauerworld/sauerworld/internal/tournament"
)

// downloadRate holds each address outside Config.Trust, since a long career takes a second to gather.
var downloadRate = limit.Per(10, time.Hour)

// OwnAccount is what its owner sees of an account. It holds no key or code.
type OwnAccount struct {
	model.Account
	Keys            []OwnKey           `json:"keys"`
	FormerNames     []string           `json:"former_names"`
	HasRecoveryCode bool               `json:"has_recovery_code"`
	Leads           bool               `json:"leads_clan"`
	Invitations     []model.Invitation `json:"invitations"`
	ClanRequest     *model.ClanRequest `json:"clan_request"`
	// Challengers has the tags of the clans that wait for this leader's answer.
	Challengers []string `json:"-"`
}

// OwnKey is one of an account's keys.
type OwnKey struct {
	// Name is what the game files it under.
	Name string `json:"name"`
	// InUse is set for the key that the actor has passed.
	InUse bool `json:"-"`
}

// OwnAccount returns the actor's account.
func (s *Service) OwnAccount(ctx context.Context, actor Actor) (own OwnAccount, err error) {
	err = s.cfg.Store.Read(ctx, func(q store.Queries) error {
		own, err = s.ownAccount(ctx, q, actor)
		return err
	})
	return own, err
}

func (s *Service) ownAccount(ctx context.Context, q store.Queries, actor Actor) (own OwnAccount, err error) {
	if err := actor.confirm(ctx, q, ToUseAccount); err != nil {
		return own, err
	}
	if own.Account, err = actor.account(ctx, q); err != nil {
		return own, err
	}
	names, err := q.NamesOf(ctx, own.ID)
	if err != nil {
		return own, err
	}
	for _, n := range names {
		if n.PublicKey != "" {
			own.Keys = append(own.Keys, OwnKey{Name: n.Name, InUse: n.KeyID() == actor.KeyID})
		}
		if n.Former {
			own.FormerNames = append(own.FormerNames, n.Name)
		}
	}
	hash, err := q.RecoveryHash(ctx, own.ID)
	if own.HasRecoveryCode = hash != ""; err != nil {
		return own, err
	}
	if own.ClanID != 0 {
		clans, err := q.ClansByID(ctx, []int64{own.ClanID})
		if own.Leads = clans[own.ClanID].LeaderID == own.ID; own.Leads {
			own.Challengers, err = s.challengersOf(ctx, q, own.ClanID)
		}
		return own, err
	}
	if own.Invitations, err = q.InvitationsTo(ctx, own.ID, s.cfg.Now()); err != nil {
		return own, err
	}
	request, err := q.ClanRequestOf(ctx, own.Account)
	asked, err := model.Exists(err)
	if asked {
		own.ClanRequest = &request
	}
	return own, err
}

// OwnData is what its owner can download of an account.
type OwnData struct {
	Account OwnAccount            `json:"account"`
	Matches []store.PlayedMatch   `json:"matches"`
	Events  []model.Participation `json:"events"`
	// Organised has the ids of the events that the account organises.
	Organised []int64     `json:"organised_events"`
	SignIns   []OwnSignIn `json:"sign_ins"`
	// Wish is the latest for a duel, while that is kept.
	Wish *OwnWish `json:"wish_for_a_duel"`
	// Log is newest first.
	Log []OwnLogEntry `json:"log"`
}

// OwnWish is a wish for a duel.
type OwnWish struct {
	Ladder  string    `json:"ladder"`
	AskedAt time.Time `json:"asked_at"`
	EndedAt time.Time `json:"ended_at,omitzero"`
	// LetDownAt is when the player last did not come to a duel.
	LetDownAt time.Time `json:"missed_a_duel_at,omitzero"`
}

// OwnSignIn is a browser that is signed in.
type OwnSignIn struct {
	Browser string    `json:"browser"`
	BeganAt time.Time `json:"began_at"`
	EndsAt  time.Time `json:"ends_at"`
}

// OwnLogEntry is an entry of the public log that is by or about an account.
type OwnLogEntry struct {
	ID       int64     `json:"id"`
	At       time.Time `json:"at"`
	Sentence string    `json:"sentence"`
}

// OwnData gathers the actor's data for a download.
func (s *Service) OwnData(ctx context.Context, actor Actor) (data OwnData, err error) {
	if err := actor.may(ToUseAccount); err != nil {
		return data, err
	}
	if err := s.checkRate(s.downloads, actor, "downloads"); err != nil {
		return data, err
	}
	s.downloads.Allow(actor.Addr, s.cfg.Now())
	signIns, err := s.SignIns().List(ctx, actor)
	if err != nil {
		return data, err
	}
	for _, in := range signIns {
		data.SignIns = append(data.SignIns, OwnSignIn{Browser: in.Browser, BeganAt: in.BeganAt, EndsAt: in.EndsAt})
	}
	err = s.cfg.Store.Read(ctx, func(q store.Queries) (err error) {
		if data.Account, err = s.ownAccount(ctx, q, actor); err != nil {
			return err
		}
		if data.Matches, err = q.PlayedMatches(ctx, actor.AccountID); err != nil {
			return err
		}
		if data.Events, data.Organised, err = ownTournaments(ctx, q, actor.AccountID); err != nil {
			return err
		}
		if data.Wish, err = s.ownWish(ctx, q, actor.AccountID); err != nil {
			return err
		}
		for filter := (model.LogFilter{AccountID: actor.AccountID, Paging: model.Paging{Limit: model.MaxLimit}}); ; {
			page, err := q.LogPage(ctx, filter)
			for _, e := range page.Items {
				data.Log = append(data.Log, OwnLogEntry{ID: e.ID, At: e.At, Sentence: e.Sentence()})
			}
			if filter.Cursor = page.Next; err != nil || page.Next == "" {
				return err
			}
		}
	})
	return data, err
}

func ownTournaments(ctx context.Context, q store.Queries, accountID int64) (entered []model.Participation, organised []int64, err error) {
	if entered, err = q.Participations(ctx, model.PlayerOf(accountID)); err != nil {
		return nil, nil, err
	}
	list, err := q.Tournaments(ctx, tournament.Filter{OrganiserID: accountID})
	for i := range list {
		organised = append(organised, list[i].ID)
	}
	return entered, organised, err
}

func (s *Service) ownWish(ctx context.Context, q store.Queries, accountID int64) (own *OwnWish, err error) {
	wishes, err := q.Wishes(ctx, s.cfg.Now(), accountID)
	for _, w := range wishes {
		if w.AccountID == accountID {
			own = &OwnWish{Ladder: w.Ladder.String(), AskedAt: w.AskedAt, EndedAt: w.EndedAt, LetDownAt: w.LetDownAt}
		}
	}
	return own, err
}
