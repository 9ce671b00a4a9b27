package store

import (
	"context"
	"strings"
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/tournament"
)

// A Signer names the actor of a log entry.
type Signer func(model.LogEntry) model.LogEntry

// ByTheMaster is the [Signer] of what nobody has asked for.
func ByTheMaster(e model.LogEntry) model.LogEntry {
	e.Actor = model.ActorMaster
	return e
}

// AddTournament is [Tx.ChangeTournament] for a new event, which change must announce.
func (tx *Tx) AddTournament(ctx context.Context, now time.Time, sign Signer, change func(*tournament.Change) error) (*tournament.Tournament, error) {
	id, err := tx.newIDs(ctx, "tournaments", 1)
	if err != nil {
		return nil, err
	}
	t := &tournament.Tournament{ID: id}
	return t, tx.changeTournament(ctx, t, now, sign, change)
}

// ChangeTournament loads an event, has change work on it, and stores it with all that follows: later rounds, places,
// log entries and webhooks. It returns the event as it then is. If change fails, nothing has been written.
func (tx *Tx) ChangeTournament(ctx context.Context, id int64, now time.Time, sign Signer, change func(*tournament.Change) error) (*tournament.Tournament, error) {
	t, err := tx.Tournament(ctx, id)
	if err != nil {
		return nil, err
	}
	return t, tx.changeTournament(ctx, t, now, sign, change)
}

func (tx *Tx) changeTournament(ctx context.Context, t *tournament.Tournament, now time.Time, sign Signer, change func(*tournament.Change) error) error {
	before, c := listsOf(t), t.Begin(now)
	// A start needs today's ratings before it, and a new entrant needs them after.
	if err := tx.rateEntrants(ctx, t); err != nil {
		return err
	}
	if err := change(c); err != nil {
		return err
	}
	if err := tx.rateEntrants(ctx, t); err != nil {
		return err
	}
	news, err := c.Finish()
	if err != nil {
		return err
	}
	if err := tx.saveTournament(ctx, t, before); err != nil {
		return err
	}
	for i, e := range news.Log {
		if e.Actor == "" {
			news.Log[i] = sign(e)
		}
	}
	for _, hidden := range news.Hidden {
		if err := tx.WithdrawNotices(ctx, hidden); err != nil {
			return err
		}
	}
	for _, notice := range news.Notices {
		if err := tx.Announce(ctx, notice); err != nil {
			return err
		}
	}
	return tx.Log(ctx, news.Log...)
}

func (tx *Tx) rateEntrants(ctx context.Context, t *tournament.Tournament) error {
	if t.State != model.TournamentOpen || len(t.Entrants) == 0 {
		return nil
	}
	var players []model.Competitor
	for _, e := range t.Entrants {
		for _, p := range e.Players {
			players = append(players, model.PlayerOf(p.AccountID))
		}
	}
	figures, err := tx.Figures(ctx)
	if err != nil {
		return err
	}
	ratings := make(map[int64]float64, len(players))
	err = tx.EachStanding(ctx, figures.Generation, Only(players...), func(c model.Competitor, s *model.Standing) {
		if s.Ladder == t.Ladder() {
			ratings[c.ID] = s.Rating.Value
		}
	})
	t.Rate(ratings)
	return err
}

func (tx *Tx) saveTournament(ctx context.Context, t *tournament.Tournament, before []storedList) error {
	const columns = tournamentColumns + ", rules"
	t.Revision = tx.revision
	row := tx.bulkInsert(ctx, "tournaments", columns, tx.dialect.overwrite("id", strings.Split(columns, ", ")[1:]...))
	row.add(append(valuesOf(tournamentFields(t)), t.Rules)...)
	if err := row.close(); err != nil {
		return err
	}
	for i, after := range listsOf(t) {
		if err := tx.saveList(ctx, t.ID, before[i], after); err != nil {
			return err
		}
	}
	return nil
}
