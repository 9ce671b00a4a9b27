package ops

import (
	"context"
	"fmt"
	"slices"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/pickup"
	"github.com/sauerworld/sauerworld/internal/rating"
	"github.com/sauerworld/sauerworld/internal/stats"
	"github.com/sauerworld/sauerworld/internal/store"
	"github.com/sauerworld/sauerworld/templates/link"
)

// DuelServers knows where a pair can be sent.
type DuelServers interface {
	// DuelServers returns the free servers that have had a rated duel, the best first.
	DuelServers(ctx context.Context) ([]int64, error)
}

// Duels is the operations on wishes for a duel. A wish lasts minutes, so it makes no entry in the public log.
type Duels struct {
	cfg     *Config
	servers DuelServers
}

// Duels returns the operations on wishes for a duel.
func (s *Service) Duels(servers DuelServers) Duels { return Duels{&s.cfg, servers} }

// Ask has the actor wait for a duel, and pairs them at once if it can. A wish from a lobby lasts
// only while the account is among [store.Queries.Visitors].
func (d Duels) Ask(ctx context.Context, actor Actor, ladder model.Ladder, inLobby bool) error {
	if err := actor.may(ToUseAccount); err != nil {
		return err
	}
	return d.change(ctx, actor.AccountID, func(tx *store.Tx, q *pickup.Queue) error {
		if err := actor.confirm(ctx, tx.Queries, ToUseAccount); err != nil {
			return err
		}
		own, err := actor.account(ctx, tx.Queries)
		if err != nil {
			return err
		}
		r := pickup.Request{AccountID: own.ID, Name: own.Name, Ladder: ladder, InLobby: inLobby}
		if r.Rating, err = ratingOn(ctx, tx.Queries, own.ID, ladder); err != nil {
			return err
		}
		if err := q.Ask(r); err != nil {
			return err
		}
		if err := step(ctx, tx.Queries, q); err != nil {
			return err
		}
		if w := q.Of(own.ID); q.Announce(w) {
			return tx.Announce(ctx, wishNotice(w))
		}
		return nil
	})
}

// Withdraw ends the actor's wish, if they have one. Their opponent waits again.
func (d Duels) Withdraw(ctx context.Context, actor Actor) error {
	if err := actor.may(ToUseAccount); err != nil {
		return err
	}
	return d.change(ctx, actor.AccountID, func(tx *store.Tx, q *pickup.Queue) error {
		if err := actor.confirm(ctx, tx.Queries, ToUseAccount); err != nil {
			return err
		}
		q.Withdraw(actor.AccountID)
		return step(ctx, tx.Queries, q)
	})
}

// NoteTold records that a lobby has given players their servers, so that they can leave for them.
func (d Duels) NoteTold(ctx context.Context, told []pickup.Wish) error {
	return d.change(ctx, 0, func(_ *store.Tx, q *pickup.Queue) error {
		for _, was := range told {
			if w := q.Of(was.AccountID); w != nil && w.RivalID == was.RivalID && w.PairedAt.Equal(was.PairedAt) {
				w.Told = true
			}
		}
		return nil
	})
}

// Pair ends the wishes that cannot go on, and pairs those that now can be. Any number of nodes may call it.
// It writes only if something changes, and makes one query while nobody wants a duel.
func (d Duels) Pair(ctx context.Context) error {
	if standing, err := d.cfg.Store.StandingWishes(ctx); err != nil || standing == 0 {
		return err
	}
	offer, err := d.servers.DuelServers(ctx)
	if err != nil {
		return err
	}
	q, changed, err := d.load(ctx, d.cfg.Store.Queries, offer, 0)
	if err != nil {
		return err
	}
	if q.Step(); len(changed()) == 0 {
		return nil
	}
	return d.change(ctx, 0, func(tx *store.Tx, q *pickup.Queue) error { return step(ctx, tx.Queries, q) })
}

// change stores what edit does to the queue, which has that account's wish however old it is.
func (d Duels) change(ctx context.Context, accountID int64, edit func(*store.Tx, *pickup.Queue) error) error {
	offer, err := d.servers.DuelServers(ctx) // It may take long, so it is asked before the write lock is taken.
	if err != nil {
		return err
	}
	return d.cfg.Store.Write(ctx, func(tx *store.Tx) error {
		q, changed, err := d.load(ctx, tx.Queries, offer, accountID)
		if err != nil {
			return err
		}
		if err := edit(tx, q); err != nil {
			return err
		}
		return tx.SaveWishes(ctx, changed(), q.Now)
	})
}

// load returns the queue, and a function that lists the wishes that have changed since.
func (d Duels) load(ctx context.Context, db store.Queries, offer []int64, accountID int64) (q *pickup.Queue, changed func() []*pickup.Wish, err error) {
	q = &pickup.Queue{Now: d.cfg.Now().UTC(), Offer: offer, Servers: map[int64]model.Server{}}
	if q.Wishes, err = db.Wishes(ctx, q.Now, accountID); err != nil {
		return nil, nil, err
	}
	if q.Visitors, err = db.Visitors(ctx, q.Now); err != nil {
		return nil, nil, err
	}
	ids, before := slices.Clone(offer), map[int64]pickup.Wish{}
	for _, w := range q.Wishes {
		if before[w.AccountID] = *w; w.ServerID != 0 {
			ids = append(ids, w.ServerID)
		}
	}
	servers, err := db.ServersByID(ctx, ids)
	for _, s := range servers {
		q.Servers[s.ID] = s
	}
	return q, func() []*pickup.Wish {
		return slices.DeleteFunc(slices.Clone(q.Wishes), func(w *pickup.Wish) bool { return *w == before[w.AccountID] })
	}, err
}

// step is [pickup.Queue.Step], and marks the new pairs whose game cannot be rated today.
func step(ctx context.Context, db store.Queries, q *pickup.Queue) error {
	for _, w := range q.Step() {
		capped, err := stats.DuelsCapped(ctx, db, w.AccountID, w.RivalID, model.DayOf(q.Now))
		if err != nil {
			return err
		}
		w.Capped, q.Of(w.RivalID).Capped = capped, capped
	}
	return nil
}

func ratingOn(ctx context.Context, q store.Queries, accountID int64, ladder model.Ladder) (int, error) {
	figures, err := q.Figures(ctx)
	if err != nil {
		return 0, err
	}
	player := model.PlayerOf(accountID)
	standings, err := q.Standings(ctx, figures.Generation, []model.Competitor{player})
	if s := standings[player].On(ladder); s != nil {
		return int(rating.Round(s.Rating.Value)), err
	}
	return rating.StartValue, err
}

func wishNotice(w *pickup.Wish) model.Notice {
	return model.Notice{
		Topic: model.TopicGames, Type: "game.wanted", At: w.AnnouncedAt, Path: link.Play, Mentions: []model.Mention{model.MentionAccount(w.AccountID)},
		Title: fmt.Sprintf("%s (%d) wants an %s", w.Name, w.Rating, w.Ladder.Title()),
		Lines: []string{"To play, ask for one on the portal, or type /servcmd duel " + w.Ladder.String() + " in the lobby."},
		Data:  map[string]any{"player": w.Name, "ladder": w.Ladder.String(), "rating": w.Rating, "until": model.UnixTime(w.Until().Unix())},
	}
}
