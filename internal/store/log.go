package store

import (
	"context"
	"slices"
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
)

type logRow struct {
	ID       int64 `gorm:"autoIncrement:false"`
	LoggedAt int64
	Kind     string
	Actor    string
	ActorID  int64
	Body     string
	Target   string
	TargetID int64
	Clan     string
	ClanID   int64
}

func (r logRow) entry() model.LogEntry {
	return model.LogEntry{
		ID: r.ID, At: time.Unix(r.LoggedAt, 0).UTC(), Kind: model.LogKind(r.Kind), Actor: r.Actor, ActorID: r.ActorID,
		Text: r.Body, Target: r.Target, TargetID: r.TargetID, Clan: r.Clan, ClanID: r.ClanID,
	}
}

// Log appends entries to the public log, to commit with the change that they tell of.
// Nothing edits or removes an entry.
func (tx *Tx) Log(ctx context.Context, entries ...model.LogEntry) error {
	id, err := tx.newIDs(ctx, "log_entries", len(entries))
	if err != nil {
		return err
	}
	for batch := range slices.Chunk(entries, accountBatch) {
		rows := make([]logRow, len(batch))
		for i, e := range batch {
			if e.At.IsZero() {
				e.At = time.Now()
			}
			rows[i] = logRow{
				ID: id, LoggedAt: e.At.Unix(), Kind: string(e.Kind), Actor: e.Actor, ActorID: e.ActorID,
				Body: e.Text, Target: e.Target, TargetID: e.TargetID, Clan: e.Clan, ClanID: e.ClanID,
			}
			id++
		}
		if err := tx.db(ctx).Table("log_entries").Create(rows).Error; err != nil {
			return failed(err)
		}
	}
	return nil
}

// LogEntry returns one entry of the public log, or NotFound.
func (q Queries) LogEntry(ctx context.Context, id int64) (model.LogEntry, error) {
	var row logRow
	err := q.db(ctx).Table("log_entries").Where("id = ?", id).Take(&row).Error
	return row.entry(), found(err, "there is no log entry %d", id)
}

// LogPage returns a page of the public log, newest first. A bad cursor is Invalid.
func (q Queries) LogPage(ctx context.Context, f model.LogFilter) (model.Page[model.LogEntry], error) {
	before, err := f.Number()
	if err != nil {
		return model.Page[model.LogEntry]{}, err
	}
	var ids []int64
	for _, walk := range logWalks(f) {
		more, err := q.walkLog(ctx, walk, before, f.Size()+1)
		if err != nil {
			return model.Page[model.LogEntry]{}, err
		}
		ids = append(ids, more...)
	}
	var rows []logRow
	if err := q.db(ctx).Table("log_entries").Where("id IN ?", ids).Order("id DESC").Find(&rows).Error; err != nil {
		return model.Page[model.LogEntry]{}, failed(err)
	}
	entries := make([]model.LogEntry, len(rows))
	for i, row := range rows {
		entries[i] = row.entry()
	}
	return model.PageByID(f.Paging, entries, func(e model.LogEntry) int64 { return e.ID }), nil
}

// logWalk is a pass down one index, or down the table, for the rows that equal like in its non-zero fields.
type logWalk struct {
	index string
	like  logRow
}

// logWalks plans a filter. An account takes two walks, since no index gives "actor or target" in order of id.
func logWalks(f model.LogFilter) []logWalk {
	like := logRow{Kind: string(f.Kind), ClanID: f.ClanID}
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
	case f.Kind != "":
		return []logWalk{{"log_kind", like}}
	}
	return []logWalk{{}}
}

// walkLog asks for ids alone, since MySQL would otherwise fetch the row of each entry that it passes over.
func (q Queries) walkLog(ctx context.Context, walk logWalk, before int64, limit int) ([]int64, error) {
	db := q.db(ctx).Table("log_entries")
	if walk.index != "" {
		db = db.Table("log_entries" + q.dialect.useIndex(walk.index)).Where(&walk.like)
	}
	if before != 0 {
		db = db.Where("id < ?", before)
	}
	var ids []int64
	err := db.Order("id DESC").Limit(limit).Pluck("id", &ids).Error
	return ids, failed(err)
}
