package stats

import (
	"context"
	"errors"

	"github.com/sauerworld/sauerworld/internal/judge"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/store"
	"github.com/sauerworld/sauerworld/internal/story"
	"github.com/sauerworld/sauerworld/internal/summary"
	"github.com/sauerworld/sauerworld/master/record"
)

// judge gives verdicts to matches that have their records with them.
func (s *Service) judge(matches []*model.Match) []model.JudgedMatch {
	judged := make([]model.JudgedMatch, len(matches))
	for i, m := range matches {
		judged[i] = judgeOne(m, s.Rules.Judge)
	}
	return judged
}

// judgeOne also takes from a match's record what summaries need of it, so that they can be made without one.
func judgeOne(m *model.Match, verdict func(*model.Match) model.Verdict) model.JudgedMatch {
	judged := model.JudgedMatch{Match: m, Verdict: verdict(m)}
	if m.Record == nil {
		return judged
	}
	if rows := judge.Rows(m.Record); story.Fits(rows, len(m.Players)) {
		judged.Weapons = story.Weapons(m.Record, rows, len(m.Players))
	}
	return judged
}

// judgeStored gives verdicts to matches from the store. It holds one record at a time, since they can be large.
func judgeStored(ctx context.Context, q store.Queries, matches []*model.Match, verdict func(*model.Match) model.Verdict) ([]model.JudgedMatch, error) {
	recorded := make(map[*model.Match]model.JudgedMatch)
	err := q.EachRecord(ctx, matches, func(m *model.Match, rec *record.Record) {
		m.Record = rec
		recorded[m] = judgeOne(m, verdict)
		m.Record = nil
	})
	if err != nil {
		return nil, err
	}
	judged := make([]model.JudgedMatch, len(matches))
	for i, m := range matches {
		var done bool
		if judged[i], done = recorded[m]; !done {
			judged[i] = judgeOne(m, verdict)
		}
	}
	return judged, nil
}

// judgeByID reads and judges matches, and returns them in the order of history.
func (s *Service) judgeByID(ctx context.Context, q store.Queries, ids []int64) ([]model.JudgedMatch, error) {
	matches, err := q.MatchesToJudge(ctx, ids)
	if err != nil {
		return nil, err
	}
	return judgeStored(ctx, q, matches, s.Rules.Judge)
}

// enter adds the next matches to a generation, and sets their effects. If a summary is damaged, it writes nothing.
func enter(ctx context.Context, tx *store.Tx, g store.Generation, matches []model.JudgedMatch) error {
	r, err := rateAfterStored(ctx, tx.Queries, g, matches)
	if err != nil {
		return err
	}
	var keys []summary.Key
	for i := range matches {
		keys = summary.AppendKeys(keys, &matches[i])
	}
	stored := summary.Set{}
	if err := tx.LoadSummaries(ctx, g, stored, keys); err != nil {
		return err
	}
	builder := summary.NewBuilder(stored)
	for i := range matches {
		builder.Add(&matches[i])
	}
	all := builder.FinishAll()

	if err := tx.SaveVerdicts(ctx, g, matches); err != nil {
		return err
	}
	if err := tx.SaveStandings(ctx, g, r.changedStandings()); err != nil {
		return err
	}
	if err := tx.SavePairings(ctx, g, r.pairings); err != nil {
		return err
	}
	return savePart(ctx, tx, g, all)
}

func savePart(ctx context.Context, tx *store.Tx, g store.Generation, part summary.Part) error {
	if err := tx.AddTotals(ctx, g, part.Totals); err != nil {
		return err
	}
	return tx.SaveSummaries(ctx, g, part.Summaries)
}

// rateAfterStored sets the effects of the matches that come next in a generation, and returns the rater that has their ratings.
func rateAfterStored(ctx context.Context, q store.Queries, g store.Generation, matches []model.JudgedMatch) (*rater, error) {
	if err := q.ApplyDecisions(ctx, matches); err != nil {
		return nil, err
	}
	var competitors []model.Competitor
	var pairings []int64
	for i := range matches {
		for _, c := range contestsOf(&matches[i]) {
			competitors, pairings = c.appendCompetitors(competitors), append(pairings, c.pairing())
		}
	}
	standings, err := q.Standings(ctx, g, competitors)
	if err != nil {
		return nil, err
	}
	games, err := q.Pairings(ctx, g, pairings)
	if err != nil {
		return nil, err
	}
	r := newRater(standings, games)
	return r, r.rateAll(ctx, q, matches)
}

func isDamage(err error) bool {
	_, damaged := errors.AsType[*store.DamagedError](err)
	return damaged
}

// Load reads those of the matches that exist, by rising id, as a generation has judged them. A live one
// that it has no verdict for is judged now, and is [model.UnratedPending]; an imported one is left out.
// If that is because the verdict is damaged, Load says so, and only a rebuild mends it.
func Load(ctx context.Context, q store.Queries, g store.Generation, ids []int64) (_ []model.JudgedMatch, damaged bool, _ error) {
	matches, err := q.Matches(ctx, ids)
	if err != nil {
		return nil, false, err
	}
	stored, damaged, err := q.Verdicts(ctx, g, matches)
	if err != nil {
		return nil, false, err
	}
	judged := make([]model.JudgedMatch, 0, len(matches))
	for i, m := range matches {
		if held, ok := stored[m.ID]; ok {
			judged = append(judged, held)
		} else if !m.Imported() {
			pending, err := judgeStored(ctx, q, matches[i:i+1], judge.Match)
			if err != nil {
				return nil, false, err
			}
			pending[0].Effect.Unrated = model.UnratedPending
			judged = append(judged, pending[0])
		}
	}
	return judged, damaged, q.ApplyDecisions(ctx, judged)
}
