package store

import (
	"context"
	"fmt"
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/tournament"
)

// followInTournaments makes a change that cannot be refused to each event whose id a query gives.
func (tx *Tx) followInTournaments(ctx context.Context, query string, now time.Time, change func(*tournament.Change)) error {
	var ids []int64
	if err := tx.db(ctx).Raw(query).Scan(&ids).Error; err != nil {
		return failed(err)
	}
	for _, id := range ids {
		if _, err := tx.ChangeTournament(ctx, id, now, ByTheMaster, func(c *tournament.Change) error { change(c); return nil }); err != nil {
			return err
		}
	}
	return nil
}

func tournamentsOf(accountID int64) string {
	return fmt.Sprint("SELECT DISTINCT tournament_id FROM tournament_players WHERE account_id = ", accountID)
}

func tournamentsWith(matchID int64) string {
	return fmt.Sprint("SELECT tournament_id FROM tournament_games WHERE match_id = ", matchID)
}

// FollowHiding has the event of a match, if it has one, hide the match's map or show it again.
func (tx *Tx) FollowHiding(ctx context.Context, matchID int64, now time.Time) error {
	name, err := tx.PublicMap(ctx, matchID)
	if err != nil {
		return err
	}
	return tx.followInTournaments(ctx, tournamentsWith(matchID), now, func(c *tournament.Change) { c.ShowMapAs(matchID, name) })
}

// PublicMap returns the name of a match's map, or [model.HiddenText].
func (q Queries) PublicMap(ctx context.Context, matchID int64) (name string, err error) {
	if hidden, err := q.hidings(ctx, "kind = ? AND subject_id = ?", string(model.HiddenMatch), matchID); err != nil || len(hidden) > 0 {
		return model.HiddenText, err
	}
	err = q.db(ctx).Raw("SELECT name FROM maps WHERE id = (SELECT map_id FROM matches WHERE id = ?)", matchID).Scan(&name).Error
	return name, failed(err)
}

// FollowVoid has the event of a match, if it has one, follow the match's being voided or counted again.
func (tx *Tx) FollowVoid(ctx context.Context, matchID int64, void bool, now time.Time) error {
	return tx.followInTournaments(ctx, tournamentsWith(matchID), now, func(c *tournament.Change) {
		if void {
			c.Void(matchID)
		} else {
			c.Unvoid(matchID)
		}
	})
}

// FollowAccount has an account's events follow a ban, the end of one, or a new name.
func (tx *Tx) FollowAccount(ctx context.Context, accountID int64, now time.Time) error {
	if err := tx.exec(ctx, "UPDATE tournaments SET revision = ? WHERE id IN ("+tournamentsOf(accountID)+")", tx.revision); err != nil {
		return err
	}
	unfinished := "SELECT id FROM tournaments WHERE state" + inStates(model.TournamentOpen, model.TournamentRunning) + " AND id IN (" + tournamentsOf(accountID) + ")"
	return tx.followInTournaments(ctx, unfinished, now, func(c *tournament.Change) { c.Readmit(accountID) })
}

// mergeInTournaments gives one account's part in events to another.
func (tx *Tx) mergeInTournaments(ctx context.Context, from, into int64, now time.Time) error {
	accounts, err := tx.AccountsByID(ctx, []int64{into})
	if err != nil {
		return err
	}
	if err := tx.exec(ctx, "UPDATE tournaments SET organiser_id = ?, revision = ? WHERE organiser_id = ?", into, tx.revision, from); err != nil {
		return err
	}
	return tx.followInTournaments(ctx, tournamentsOf(from), now, func(c *tournament.Change) { c.Merge(from, accounts[into]) })
}

// eraseFromTournaments takes an account's words out of the texts of all events, and then the account out of its own.
func (tx *Tx) eraseFromTournaments(ctx context.Context, e model.Erasure) error {
	var (
		id           int64
		title, rules string
		statements   = []sqlStatement{statement("UPDATE tournaments SET organiser_id = 0, revision = ? WHERE organiser_id = ?", tx.revision, e.AccountID)}
	)
	err := tx.each(ctx, "SELECT id, title, rules FROM tournaments", []any{&id, &title, &rules}, func() error {
		if e.Text(title) != title || e.Text(rules) != rules {
			statements = append(statements, statement("UPDATE tournaments SET title = ?, rules = ?, revision = ? WHERE id = ?",
				clip(e.Text(title), tournament.MaxTitle), clip(e.Text(rules), tournament.MaxRules), tx.revision, id))
		}
		if e.Text(title) != title {
			statements = append(statements, withdrawal(model.MentionEvent(id)))
		}
		return nil
	})
	if err != nil {
		return err
	}
	if err := tx.execAll(ctx, statements...); err != nil {
		return err
	}
	err = tx.changeTeams(ctx, "team", func(name string) (any, bool) { return clip(e.Text(name), tournament.MaxTeamName), e.Text(name) != name })
	if err != nil {
		return err
	}
	return tx.followInTournaments(ctx, tournamentsOf(e.AccountID), e.At, func(c *tournament.Change) { c.Erase(e.AccountID) })
}

// HideTeamsNamedAfter hides the name of each team that has an account's name in it.
func (tx *Tx) HideTeamsNamedAfter(ctx context.Context, name string) error {
	hidden := model.HiddenNames{}.With(name)
	return tx.changeTeams(ctx, "team_hidden", func(team string) (any, bool) { return true, hidden.Mask(team) != team })
}

// changeTeams sets a column of each team, in any event, for whose name pick gives a value.
func (tx *Tx) changeTeams(ctx context.Context, column string, pick func(name string) (value any, ok bool)) error {
	var (
		id, entrantID int64
		name          string
		statements    []sqlStatement
	)
	err := tx.each(ctx, "SELECT tournament_id, entrant_id, team FROM tournament_entrants WHERE team != ''", []any{&id, &entrantID, &name}, func() error {
		if value, ok := pick(name); ok {
			statements = append(statements,
				statement("UPDATE tournament_entrants SET "+column+" = ? WHERE tournament_id = ? AND entrant_id = ?", value, id, entrantID),
				withdrawal(model.MentionEntrant(id, entrantID)),
				statement("UPDATE tournaments SET revision = ? WHERE id = ?", tx.revision, id))
		}
		return nil
	})
	if err != nil {
		return err
	}
	return tx.execAll(ctx, statements...)
}
