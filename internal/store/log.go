package store

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
)

// logColumns are the columns that a writer fills, in the order of [logValues].
const logColumns = "id, logged_at, kind, event, actor_id, actor, target_id, target, clan_id, clan, server_id, match_id, tournament_id, params"

func logValues(e model.LogEntry) []any {
	return []any{
		e.ID, e.At.Unix(), string(e.Kind), string(e.Event), e.ActorID, e.Actor, e.TargetID, e.Target, e.ClanID, e.Clan,
		e.ServerID, e.MatchID, e.TournamentID, encodeParams(e.Params),
	}
}

// encodeParams returns a JSON array, or "" for none. It leaves <, > and & as they are, so that SQL can search for them.
func encodeParams(params []string) string {
	if len(params) == 0 {
		return ""
	}
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(params) // Strings always encode, and a Builder takes every write.
	return strings.TrimSuffix(text.String(), "\n")
}

// decodeParams takes text that is no JSON array for one parameter, so that an edit in SQL cannot break a page.
func decodeParams(text string) (params []string) {
	if text != "" && json.Unmarshal([]byte(text), &params) != nil {
		return []string{text}
	}
	return params
}

// Log appends entries to the public log, to commit with the change that they tell of.
func (tx *Tx) Log(ctx context.Context, entries ...model.LogEntry) error {
	firstID, err := tx.newIDs(ctx, "log_entries", len(entries))
	if err != nil {
		return err
	}
	rows := tx.bulkInsert(ctx, "log_entries", logColumns, "")
	for i, e := range entries {
		if e.ID, e.Kind = firstID+int64(i), e.Event.Kind(); e.Kind == "" {
			return errors.Join(fmt.Errorf("the log has no event %q", e.Event), rows.close())
		}
		if e.At.IsZero() {
			e.At = time.Now()
		}
		e.Actor, e.Target, e.Clan = unlessID(e.Actor, e.ActorID), unlessID(e.Target, e.TargetID), unlessID(e.Clan, e.ClanID)
		rows.add(logValues(e)...)
	}
	return rows.close()
}

func unlessID(name string, id int64) string {
	if id != 0 {
		return ""
	}
	return name
}

// selectLog reads log entries e, and then today's names of the actor, the target, the clan and the event.
var selectLog = "SELECT e." + strings.ReplaceAll(logColumns, ", ", ", e.") + `,
	COALESCE(a.name, ''), COALESCE(t.name, ''), COALESCE(c.tag, ''), COALESCE(v.title, ''), COALESCE(v.team_size, 0) > 1 FROM log_entries e
	LEFT JOIN accounts a ON a.id = e.actor_id LEFT JOIN accounts t ON t.id = e.target_id LEFT JOIN clans c ON c.id = e.clan_id
	LEFT JOIN tournaments v ON v.id = e.tournament_id`

// logEntries returns those of the entries that exist, newest first, with today's names and without what is hidden.
func (q Queries) logEntries(ctx context.Context, ids []int64) ([]model.LogEntry, error) {
	entries, err := q.UnhiddenLogEntries(ctx, ids...)
	if err != nil {
		return nil, err
	}
	return entries, q.hideIn(ctx, entries)
}

// UnhiddenLogEntries returns those of the entries that exist, newest first, with what is hidden. They are for the staff alone.
func (q Queries) UnhiddenLogEntries(ctx context.Context, ids ...int64) ([]model.LogEntry, error) {
	var (
		e                           model.LogEntry
		at                          int64
		params, actor, target, clan string
	)
	entries := make([]model.LogEntry, 0, len(ids))
	err := q.each(ctx,
		selectLog+" WHERE e.id"+in(ids)+" ORDER BY e.id DESC",
		[]any{
			&e.ID, &at, &e.Kind, &e.Event, &e.ActorID, &e.Actor, &e.TargetID, &e.Target, &e.ClanID, &e.Clan,
			&e.ServerID, &e.MatchID, &e.TournamentID, &params, &actor, &target, &clan, &e.Tournament, &e.OfTeams,
		},
		func() error {
			e.At, e.Params = time.Unix(at, 0).UTC(), decodeParams(params)
			e.ActorID, e.Actor = currentName(e.ActorID, e.Actor, actor)
			e.TargetID, e.Target = currentName(e.TargetID, e.Target, target)
			e.ClanID, e.Clan = currentName(e.ClanID, e.Clan, clan)
			entries = append(entries, e)
			return nil
		})
	return entries, err
}

// currentName returns today's name with its id. If the entry has a name of its own, or what had
// the id has been deleted, there is nothing to link to, and the id is 0.
func currentName(id int64, stored, today string) (int64, string) {
	if stored != "" || today == "" {
		return 0, stored
	}
	return id, today
}

// LogEntry returns one entry of the public log, or NotFound.
func (q Queries) LogEntry(ctx context.Context, id int64) (model.LogEntry, error) {
	entries, err := q.logEntries(ctx, []int64{id})
	if err != nil || len(entries) == 0 {
		return model.LogEntry{}, cmp.Or(err, model.Errorf(model.NotFound, "there is no log entry %d", id))
	}
	return entries[0], nil
}

// LogPage returns a page of the public log, newest first. A bad cursor is Invalid.
func (q Queries) LogPage(ctx context.Context, f model.LogFilter) (page model.Page[model.LogEntry], _ error) {
	before, err := f.Number()
	if err != nil {
		return page, err
	}
	// Only the newest of the walks' entries fit the page.
	ids, err := q.logIDs(ctx, f, "id < ?", cmp.Or(before, math.MaxInt64), "id DESC")
	if err != nil {
		return page, err
	}
	entries, err := q.logEntries(ctx, ids[max(0, len(ids)-f.Size()-1):])
	if err != nil {
		return page, err
	}
	page = model.PageByID(f.Paging, entries, func(e model.LogEntry) int64 { return e.ID })
	if before != 0 {
		ids, err = q.logIDs(ctx, f, "id >= ?", before, "id")
		page.SetPreviousByID(f.Paging, ids)
	}
	return page, err
}

// logIDs returns, rising, the ids that each of a filter's walks meets first on one side of a bound: a page of them and one more.
// It asks for ids alone, since MySQL would otherwise fetch the row of each entry that it passes over.
func (q Queries) logIDs(ctx context.Context, f model.LogFilter, side string, bound int64, order string) (ids []int64, _ error) {
	for _, walk := range logWalks(f) {
		db := q.db(ctx).Table("log_entries")
		if walk.index != "" {
			db = db.Table("log_entries" + q.dialect.useIndex(walk.index)).Where(&walk.like)
		}
		var found []int64
		if err := db.Where(side, bound).Order(order).Limit(f.Size()+1).Pluck("id", &found).Error; err != nil {
			return nil, failed(err)
		}
		ids = append(ids, found...)
	}
	slices.Sort(ids)
	return slices.Compact(ids), nil // An entry may be found by both walks.
}

// logWalk is a pass along one index, or along the table, for the rows that match like.
type logWalk struct {
	index string
	like  logPattern
}

// logPattern matches the rows that equal it in its non-zero fields.
type logPattern struct {
	Kind                                    string
	ActorID, TargetID, ClanID, TournamentID int64
}

// logWalks plans a filter. An account takes two walks, since no index gives "actor or target" in order of id.
func logWalks(f model.LogFilter) []logWalk {
	like := logPattern{Kind: string(f.Kind), ClanID: f.ClanID, TournamentID: f.TournamentID}
	switch {
	case f.AccountID != 0:
		asActor, asTarget := like, like
		asActor.ActorID, asTarget.TargetID = f.AccountID, f.AccountID
		if f.Kind != "" {
			return []logWalk{{"log_actor_kind", asActor}, {"log_target_kind", asTarget}}
		}
		return []logWalk{{"log_actor", asActor}, {"log_target", asTarget}}
	case f.ClanID != 0:
		return []logWalk{{"log_clan", like}}
	case f.TournamentID != 0:
		return []logWalk{{"log_tournament", like}}
	case f.Kind != "":
		return []logWalk{{"log_kind", like}}
	}
	return []logWalk{{}}
}
