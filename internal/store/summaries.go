package store

import (
	"context"
	"database/sql"
	"fmt"
	"maps"
	"slices"

	"github.com/sauerworld/sauerworld/internal/summary"
)

// kindShift puts a summary's kind above its subject in the id of its row, so that a kind is one range of ids.
const kindShift = 59

func summaryID(key summary.Key) int64 { return int64(key.Kind)<<kindShift | key.ID }

// DamagedError names stored summaries that cannot be read. All others that were asked for have been.
type DamagedError struct{ Keys []summary.Key }

func (e *DamagedError) Error() string {
	return fmt.Sprintf("%d stored summaries are damaged, the first being %+v", len(e.Keys), e.Keys[0])
}

// LoadSummaries reads those of keys that into does not hold yet. A subject without a stored summary
// is left out. The error may be a [*DamagedError].
func (q Queries) LoadSummaries(ctx context.Context, g Generation, into summary.Set, keys []summary.Key) error {
	var ids []int64
	for _, key := range keys {
		if into[key] == nil {
			ids = append(ids, summaryID(key))
		}
	}
	slices.Sort(ids)
	var conditions []string
	for chunk := range slices.Chunk(slices.Compact(ids), idsAtOnce) {
		conditions = append(conditions, "id"+in(chunk))
	}
	return q.eachSummary(ctx, g, conditions, func(key summary.Key, s summary.Summary) { into[key] = s })
}

// EachSummary visits all summaries of the kinds from first to last, in the order of their keys. The error may be a [*DamagedError].
func (q Queries) EachSummary(ctx context.Context, g Generation, first, last summary.Kind, visit func(summary.Key, summary.Summary)) error {
	return q.eachSummary(ctx, g, []string{fmt.Sprintf("id >= %d AND id < %d ORDER BY id", summaryID(first.Of(0)), summaryID((last + 1).Of(0)))}, visit)
}

func (q Queries) eachSummary(ctx context.Context, g Generation, conditions []string, visit func(summary.Key, summary.Summary)) error {
	var (
		id      int64
		body    sql.RawBytes
		damaged []summary.Key
	)
	for _, condition := range conditions {
		err := q.each(ctx, fmt.Sprintf("SELECT id, body FROM summaries WHERE generation = %d AND %s", g, condition), []any{&id, &body}, func() error {
			key := summary.Kind(id >> kindShift).Of(id & (1<<kindShift - 1))
			if s := key.Kind.Blank(); summary.Decode(body, s) == nil {
				visit(key, s)
			} else {
				damaged = append(damaged, key)
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	if damaged != nil {
		return &DamagedError{damaged}
	}
	return nil
}

// SaveSummaries stores summaries, in place of those with the same keys.
func (tx *Tx) SaveSummaries(ctx context.Context, g Generation, summaries summary.Set) error {
	rows := tx.bulkInsert(ctx, "summaries", "generation, id, body", tx.dialect.overwrite("generation, id", "body"))
	var scratch []byte
	for _, key := range slices.SortedFunc(maps.Keys(summaries), summary.Key.Compare) {
		scratch = summary.Encode(scratch[:0], summaries[key])
		rows.add(int64(g), summaryID(key), slices.Clone(scratch))
	}
	return rows.close()
}
