package store

import (
	"context"

	"github.com/sauerworld/sauerworld/internal/model"
)

// fewMatches is the most for which looking up their players' decisions is quicker than reading all decisions.
const fewMatches = 100

// ApplyDecisions makes judged matches follow merges and bans for cheating.
func (q Queries) ApplyDecisions(ctx context.Context, matches []model.JudgedMatch) error {
	query := "SELECT account_id, merged_into, cheated FROM account_decisions"
	if len(matches) <= fewMatches {
		var ids []int64
		for i := range matches {
			for j := range matches[i].Players {
				ids = append(ids, matches[i].Players[j].AccountID)
			}
		}
		query += " WHERE account_id" + in(ids)
	}
	var (
		id        int64
		decision  model.Decision
		decisions = model.Decisions{}
	)
	err := q.each(ctx, query, []any{&id, &decision.MergedInto, &decision.Cheated}, func() error {
		decisions[id] = decision
		return nil
	})
	for i := range matches {
		decisions.Apply(&matches[i])
	}
	return err
}

// withMerged returns an account's id, and those of the accounts that are merged into it.
func (q Queries) withMerged(ctx context.Context, accountID int64) (ids []int64, err error) {
	err = q.db(ctx).Table("account_decisions").Where("merged_into = ?", accountID).Pluck("account_id", &ids).Error
	return append(ids, accountID), failed(err)
}

// storedIDs returns the values that stand for an id in a column of matches or their players.
func (q Queries) storedIDs(ctx context.Context, column string, id int64) ([]int64, error) {
	if column != "account_id" {
		return []int64{id}, nil
	}
	return q.withMerged(ctx, id)
}

// SetCheated takes the matches that an account played out of all figures, or puts them back.
func (tx *Tx) SetCheated(ctx context.Context, accountID int64, cheated bool) error {
	if err := tx.addDecision(ctx, accountID); err != nil {
		return err
	}
	if err := tx.exec(ctx, "UPDATE account_decisions SET cheated = ? WHERE account_id = ? OR merged_into = ?", cheated, accountID, accountID); err != nil {
		return err
	}
	return tx.rebuildFor(ctx, accountID)
}

// mergeMatches gives the matches of one account, and of all that are merged into it, to another.
func (tx *Tx) mergeMatches(ctx context.Context, from, into int64) error {
	if err := tx.rebuildFor(ctx, from); err != nil {
		return err
	}
	if err := tx.addDecision(ctx, from); err != nil {
		return err
	}
	return tx.exec(ctx, "UPDATE account_decisions SET merged_into = ? WHERE account_id = ? OR merged_into = ?", into, from, from)
}

func (tx *Tx) addDecision(ctx context.Context, accountID int64) error {
	return tx.exec(ctx, tx.dialect.insertOnce()+"account_decisions (account_id, merged_into, cheated) VALUES (?, 0, 0)", accountID)
}

// rebuildFor asks for a rebuild if an account has any match.
func (tx *Tx) rebuildFor(ctx context.Context, accountID int64) error {
	ids, err := tx.withMerged(ctx, accountID)
	if err != nil {
		return err
	}
	match, err := tx.number(ctx, "SELECT match_id FROM match_players WHERE account_id"+in(ids)+" LIMIT 1")
	if err != nil || match == 0 {
		return err
	}
	return tx.RequestRebuild(ctx)
}
