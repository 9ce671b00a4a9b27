package stats

import (
	"context"
	"slices"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/store"
	"github.com/sauerworld/sauerworld/internal/summary"
)

// maxRepairs is the most damaged summaries that are quicker to repair one by one than by a rebuild.
const maxRepairs = 200

// Repair makes some of a generation's summaries again, each from its subject's matches. If they are
// too many, or a verdict that they need is damaged too, it asks for a rebuild instead.
func Repair(ctx context.Context, st *store.Store, g store.Generation, keys []summary.Key) (repaired bool, err error) {
	repaired = len(keys) <= maxRepairs
	for i := 0; repaired && i < len(keys); i++ {
		r := repair{generation: g, key: keys[i], builder: summary.NewBuilder(summary.Set{})}
		if err := r.run(ctx, st); err != nil {
			return false, err
		}
		repaired = !r.hopeless
	}
	if repaired {
		return true, nil
	}
	return false, RebuildOnce(ctx, st)
}

// RebuildOnce asks for a rebuild, unless one is due or under way.
func RebuildOnce(ctx context.Context, st *store.Store) error {
	if figures, err := st.Figures(ctx); err != nil || figures.Outdated() {
		return err
	}
	return st.Write(ctx, func(tx *store.Tx) error { return tx.RequestRebuild(ctx) })
}

// A repair sums up one subject's matches. What it learns of anyone else is incomplete, and is thrown away.
type repair struct {
	generation store.Generation
	key        summary.Key
	builder    *summary.Builder
	// after is the highest id of a match that has been added.
	after int64
	// hopeless is set if a verdict is damaged.
	hopeless bool
}

// run reads the matches without holding up any writer. Only the last few are read in the transaction that saves the summary.
func (r *repair) run(ctx context.Context, st *store.Store) error {
	if err := r.addMatches(ctx, st.Queries); err != nil {
		return err
	}
	var finished bool
	return st.Write(ctx, func(tx *store.Tx) error {
		if finished { // The transaction is being run again, and a builder finishes only once.
			r.builder, r.after = summary.NewBuilder(summary.Set{}), 0
		}
		if err := r.addMatches(ctx, tx.Queries); err != nil || r.hopeless {
			return err
		}
		finished = true
		return tx.SaveSummaries(ctx, r.generation, summary.Set{r.key: summary.At[summary.Summary](r.builder.FinishAll().Summaries, r.key)})
	})
}

// addMatches goes on to the last of the subject's matches that the generation holds.
func (r *repair) addMatches(ctx context.Context, q store.Queries) error {
	all, err := q.MatchesOfSummary(ctx, r.generation, r.key, r.after)
	if err != nil {
		return err
	}
	for ids := range slices.Chunk(all, matchesPerStep) {
		matches, err := q.MatchesToJudge(ctx, ids)
		if err != nil {
			return err
		}
		judged, damaged, err := q.Verdicts(ctx, r.generation, matches)
		if r.hopeless = r.hopeless || damaged; err != nil || r.hopeless {
			return err
		}
		var entered []model.JudgedMatch
		for _, m := range matches {
			if next, ok := judged[m.ID]; ok {
				entered = append(entered, next)
			}
		}
		if err := q.ApplyDecisions(ctx, entered); err != nil {
			return err
		}
		for i := range entered {
			r.builder.Add(&entered[i])
		}
		r.after = max(r.after, slices.Max(ids))
	}
	return nil
}
