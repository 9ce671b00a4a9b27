package store

import (
	"context"
	"fmt"

	"github.com/sauerworld/sauerworld/internal/model"
)

// AddComplaint stores a report to the staff, and returns its id.
func (tx *Tx) AddComplaint(ctx context.Context, c model.Complaint) (int64, error) {
	id, err := tx.newIDs(ctx, "complaints", 1)
	if err != nil {
		return 0, err
	}
	return id, tx.exec(ctx, "INSERT INTO complaints (id, made_at, reporter_id, about_id, about, body) VALUES (?, ?, ?, ?, ?, ?)",
		id, c.At.Unix(), c.ReporterID, c.AboutID, unlessID(c.About, c.AboutID), c.Text)
}

// CountComplaints returns how many reports are open, and how many of them an account has sent.
func (q Queries) CountComplaints(ctx context.Context, reporterID int64) (all, own int, err error) {
	query := fmt.Sprintf("SELECT COUNT(*), COUNT(CASE WHEN reporter_id = %d THEN 1 END) FROM complaints", reporterID)
	err = q.each(ctx, query, []any{&all, &own}, func() error { return nil })
	return all, own, err
}

// Complaints returns the open reports, oldest first.
func (q Queries) Complaints(ctx context.Context) ([]model.Complaint, error) {
	return q.complaints(ctx, "")
}

// Complaint returns one open report, or NotFound.
func (q Queries) Complaint(ctx context.Context, id int64) (model.Complaint, error) {
	found, err := q.complaints(ctx, fmt.Sprint(" WHERE c.id = ", id))
	switch {
	case err != nil:
		return model.Complaint{}, err
	case len(found) == 0:
		return model.Complaint{}, model.Errorf(model.NotFound, "there is no open report %d", id)
	}
	return found[0], nil
}

func (q Queries) complaints(ctx context.Context, where string) (found []model.Complaint, err error) {
	var c model.Complaint
	var at int64
	query := `SELECT c.id, c.made_at, c.reporter_id, COALESCE(r.name, ''), COALESCE(a.id, 0), COALESCE(a.name, c.about), c.body
		FROM complaints c LEFT JOIN accounts r ON r.id = c.reporter_id LEFT JOIN accounts a ON a.id = c.about_id` + where + " ORDER BY c.id"
	err = q.each(ctx, query, []any{&c.ID, &at, &c.ReporterID, &c.Reporter, &c.AboutID, &c.About, &c.Text}, func() error {
		c.At = model.UnixTime(at)
		found = append(found, c)
		return nil
	})
	return found, err
}

// DeleteComplaint closes a report, of which nothing is kept.
func (tx *Tx) DeleteComplaint(ctx context.Context, id int64) error {
	return tx.exec(ctx, "DELETE FROM complaints WHERE id = ?", id)
}
