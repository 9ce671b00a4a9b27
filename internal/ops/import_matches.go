package ops

import (
	"context"
	"slices"
	"strconv"

	"github.com/sauerworld/sauerworld/internal/history"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/store"
)

// ImportMatches adds those of a file's matches that the site does not hold, all or none, and an unclaimed
// account for each new name. If there are any, totals and ratings are then due to be recomputed.
func (s *Service) ImportMatches(ctx context.Context, actor Actor, request history.Request) (history.Outcome, error) {
	if err := actor.may(ToImport); err != nil {
		return history.Outcome{}, err
	}
	plan, err := history.Write(ctx, s.cfg.Store, request, s.cfg.Now)
	if err != nil {
		return history.Outcome{}, err
	}
	if !plan.Changes() {
		return plan.Outcome, nil
	}
	entry := model.LogEntry{Event: model.EventMatchesImported, Params: []string{model.CountMatches(plan.Matches), strconv.FormatInt(plan.Import, 10)}}
	if plan.Matches == 0 {
		entry = model.LogEntry{Event: model.EventOpenedToGauth, Params: []string{model.Plural(plan.OpenedToGauth, "account")}}
	}
	err = s.commit(ctx, actor, ToImport, func(tx *store.Tx) (model.LogEntry, error) { return entry, plan.Finish(ctx, tx, s.cfg.Now()) })
	if err != nil {
		plan.Abandon(ctx, s.cfg.Store)
		return history.Outcome{}, err
	}
	return plan.Outcome, nil
}

// Imports returns the imports of matches that are part of history, oldest first.
func (s *Service) Imports(ctx context.Context, actor Actor) ([]model.Import, error) {
	if err := actor.may(ToImport); err != nil {
		return nil, err
	}
	imports, err := s.cfg.Store.Imports(ctx)
	return slices.DeleteFunc(imports, func(one model.Import) bool { return one.State != model.ImportWhole }), err
}

// TakeBackImport takes an import's matches out of history. Totals and ratings are then due to be recomputed.
// After that the matches are deleted, and so are the unclaimed accounts that have no others.
func (s *Service) TakeBackImport(ctx context.Context, actor Actor, id int64) (taken model.Import, err error) {
	err = s.commit(ctx, actor, ToImport, func(tx *store.Tx) (e model.LogEntry, err error) {
		taken, err = tx.TakeBackImport(ctx, id, s.cfg.Now())
		return model.LogEntry{Event: model.EventImportTakenBack, Params: []string{strconv.FormatInt(id, 10), model.CountMatches(taken.Matches)}}, err
	})
	return taken, err
}
