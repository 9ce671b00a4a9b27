package league

import (
	"context"
	"errors"
	"maps"
	"time"

	"github.com/sauerworld/sauerworld/internal/account"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/stats"
	"github.com/sauerworld/sauerworld/internal/store"
	"github.com/sauerworld/sauerworld/internal/summary"
)

// A reading is one answer in the making: a snapshot, and the database as it is at one moment.
type reading struct {
	*snapshot
	q        store.Queries
	accounts *account.Directory
	now      time.Time

	// These hold what has been loaded for this answer.
	summaries summary.Set
	standings map[model.Competitor]model.Standings
	totals    map[model.Competitor]*model.TotalsByMode

	// damaged holds the summaries that were damaged, and so read as blank.
	damaged []summary.Key
	// needsRebuild is set on meeting damage that no repair of a summary mends.
	needsRebuild bool
}

// answer runs ask on a new reading. If that meets damage, it has it repaired and runs ask again.
func answer[T any](ctx context.Context, l *League, ask func(*reading) (T, error)) (result T, err error) {
	s, err := l.current(ctx)
	if err != nil {
		return result, err
	}
	var r *reading
	read := func(q store.Queries) (err error) {
		r = &reading{
			snapshot: s, q: q, accounts: l.accounts, now: l.Now(), summaries: summary.Set{},
			standings: map[model.Competitor]model.Standings{}, totals: map[model.Competitor]*model.TotalsByMode{},
		}
		if result, err = ask(r); err == nil && r.damaged != nil {
			return &store.DamagedError{Keys: r.damaged}
		}
		return err
	}
	err = l.repairing(ctx, s.generation, func() error { return l.store.Read(ctx, read) })
	if _, stillDamaged := errors.AsType[*store.DamagedError](err); stillDamaged || err == nil && r.needsRebuild {
		err = stats.RebuildOnce(ctx, l.store)
	}
	return result, err
}

func (r *reading) loadSummaries(ctx context.Context, keys ...summary.Key) error {
	err := r.q.LoadSummaries(ctx, r.generation, r.summaries, keys)
	if damage, ok := errors.AsType[*store.DamagedError](err); ok {
		r.damaged = append(r.damaged, damage.Keys...)
		return nil
	}
	return err
}

// loadStandings reads what [reading.standing] needs, and some more summaries with it.
func (r *reading) loadStandings(ctx context.Context, competitors []model.Competitor, more ...summary.Key) error {
	loaded, err := r.q.Standings(ctx, r.generation, competitors)
	if err != nil {
		return err
	}
	maps.Copy(r.standings, loaded)
	return r.loadSummaries(ctx, append(collect(competitors, summary.RecentKey), more...)...)
}

// loadTotals reads what [reading.totalsOf] needs.
func (r *reading) loadTotals(ctx context.Context, competitors []model.Competitor) error {
	return r.q.EachTotals(ctx, r.generation, store.Only(competitors...), func(c model.Competitor, mode model.Mode, t *model.Totals) {
		r.totalsOf(c)[mode] = *t
	})
}

func (r *reading) loadStandingsAndTotals(ctx context.Context, competitors []model.Competitor, more ...summary.Key) error {
	if err := r.loadStandings(ctx, competitors, more...); err != nil {
		return err
	}
	return r.loadTotals(ctx, competitors)
}

// totalsOf returns a competitor's totals of all time.
func (r *reading) totalsOf(c model.Competitor) *model.TotalsByMode {
	if r.totals[c] == nil {
		r.totals[c] = new(model.TotalsByMode)
	}
	return r.totals[c]
}

func (r *reading) recent(c model.Competitor) *summary.Recent {
	return summary.At[*summary.Recent](r.summaries, summary.RecentKey(c))
}

func (r *reading) playerID(name string) (int64, error) {
	entry, ok := r.accounts.Lookup(name)
	if !ok {
		return 0, errNoPlayer(name)
	}
	return entry.ID, nil
}

// competitor finds a player by name, or a clan by tag.
func (r *reading) competitor(name string, isClan bool) (model.Competitor, error) {
	lookUp := r.playerID
	if isClan {
		lookUp = r.clanID
	}
	id, err := lookUp(name)
	return model.Competitor{Clan: isClan, ID: id}, err
}

func errNoPlayer(name string) error {
	return model.Errorf(model.NotFound, "there is no player named %s", name)
}

// nameOf returns an account's name or a clan's tag, or "" for one that is gone.
func (r *reading) nameOf(c model.Competitor) string {
	if c.Clan {
		return r.clans.at(c.ID).Tag
	}
	entry, _ := r.accounts.ByID(c.ID)
	return entry.Name
}
