package ops

import (
	"context"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/sauerworld/sauerworld/internal/limit"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/secret"
	"github.com/sauerworld/sauerworld/internal/store"
)

// Limits on players' reports.
const (
	// MaxAboutLen is in characters.
	MaxAboutLen = 64

	maxOwnComplaints = 10
	maxComplaints    = 1000
)

// complaintRate holds for each address outside Config.Trust.
var complaintRate = limit.Per(5, time.Hour)

// Complain sends the staff a report about a player, a nickname, a match or anything else, and returns its number.
// The log says only that there is one, so that nobody can take revenge.
func (s *Service) Complain(ctx context.Context, actor Actor, about, text string) (id int64, err error) {
	err = s.commit(ctx, actor, ToUseAccount, func(tx *store.Tx) (e model.LogEntry, err error) {
		c := model.Complaint{At: s.cfg.Now(), ReporterID: actor.AccountID, About: secret.Public(about, MaxAboutLen)}
		if c.Text, err = cleanNote(text); err != nil {
			return e, err
		}
		if c.About == "" || c.Text == "" {
			return e, model.Errorf(model.Invalid, "a report says whom or what it is about, and what happened")
		}
		if err := s.checkRoomForComplaint(ctx, tx.Queries, actor); err != nil {
			return e, err
		}
		accused, err := tx.AccountByName(ctx, c.About)
		if _, err := model.Exists(err); err != nil {
			return e, err
		}
		c.AboutID = accused.ID
		id, err = tx.AddComplaint(ctx, c)
		return model.LogEntry{Event: model.EventComplained, Actor: model.ActorUnnamed, Params: []string{strconv.FormatInt(id, 10)}}, err
	})
	if err == nil {
		s.complaints.Allow(actor.Addr, s.cfg.Now())
	}
	return id, err
}

func (s *Service) checkRoomForComplaint(ctx context.Context, q store.Queries, actor Actor) error {
	switch all, own, err := q.CountComplaints(ctx, actor.AccountID); {
	case err != nil:
		return err
	case own >= maxOwnComplaints:
		return model.Errorf(model.Limited, "%d of your reports are waiting: send more when the staff have read those", own)
	case all >= maxComplaints:
		return model.Errorf(model.Limited, "the staff have too many reports waiting: try again later")
	}
	return s.checkRate(s.complaints, actor, "reports")
}

// cleanNote returns text for the staff as one line. Like the log, it keeps no key, code or address.
func cleanNote(text string) (string, error) {
	text = strings.Join(strings.Fields(text), " ")
	if n := utf8.RuneCountInString(text); n > model.MaxNoteLen {
		return "", model.Errorf(model.Invalid, "that has %d characters: cut it to %d", n, model.MaxNoteLen)
	}
	return strings.TrimSpace(secret.Redact(text)), nil
}

// CloseComplaint deletes a report that has been dealt with.
func (s *Service) CloseComplaint(ctx context.Context, actor Actor, id int64) error {
	return s.commit(ctx, actor, ToModerate, func(tx *store.Tx) (e model.LogEntry, err error) {
		c, err := tx.Complaint(ctx, id)
		if err != nil {
			return e, err
		}
		if err := actor.outranks(ctx, tx.Queries, c.AboutID); err != nil {
			return e, err
		}
		return model.LogEntry{Event: model.EventComplaintClosed, Params: []string{strconv.FormatInt(id, 10)}}, tx.DeleteComplaint(ctx, id)
	})
}

// Waiting returns what waits for an actor. A moderator sees no report about the staff, and no request for a rank.
func (s *Service) Waiting(ctx context.Context, actor Actor) (w model.Waiting, err error) {
	q := s.cfg.Store.Queries
	if err := actor.confirm(ctx, q, ToModerate); err != nil {
		return w, err
	}
	complaints, err := q.Complaints(ctx)
	if err != nil {
		return w, err
	}
	for _, c := range complaints {
		switch err := actor.outranks(ctx, q, c.AboutID); {
		case err == nil:
			w.Complaints = append(w.Complaints, c)
		case model.CodeOf(err) != model.Forbidden:
			return w, err
		}
	}
	if actor.May(ToChooseWhatCounts) {
		if w.RankRequests, err = q.RankRequests(ctx); err != nil {
			return w, err
		}
	}
	figures, err := q.Figures(ctx)
	w.Rebuilding, w.Rebuilt, w.Matches = figures.Outdated(), figures.Progress, figures.LastMatch
	return w, err
}
