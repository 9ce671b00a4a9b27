package ops

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/store"
	"github.com/sauerworld/sauerworld/templates/link"
)

// The limits of challenges. They carry no text, and these keep them from being a nuisance in any other way.
const (
	// ChallengeDays is how far ahead a war can be.
	ChallengeDays = 60
	MinWarSize    = 2
	MaxWarSize    = 8
	// MaxOpenChallenges is the most of a clan's own that wait for an answer, and again the most of others' to it.
	MaxOpenChallenges = 5
	// RefusalDays is how long a clan must leave another alone that has declined its challenge, or not answered it.
	RefusalDays = 7
	// challengesADay is how often one clan can challenge the same other, which leaves room to mend a slip.
	challengesADay = 3
)

var challengePace = pace{model.EventChallenged, 10, 1, "challenges"}

// challengeTime is how a challenge's date reads in the log and in notices.
const challengeTime = "2 Jan 2006 at 15:04 UTC"

// CheckWarTime refuses a time for which no challenge can be made.
func (s *Service) CheckWarTime(at time.Time) error {
	switch now := s.cfg.Now(); {
	case at.IsZero():
		return model.Errorf(model.Invalid, "a challenge needs a day and a time")
	case !at.After(now):
		return model.Errorf(model.Invalid, "that time has passed: it is now %s", now.UTC().Format(challengeTime))
	case at.After(now.Add(days(ChallengeDays))):
		return model.Errorf(model.Invalid, "a war is at most %d days ahead", ChallengeDays)
	}
	return nil
}

// Challenge has a clan offer another a war at a time, with size players on each side.
func (s *Service) Challenge(ctx context.Context, actor Actor, tag, rivalTag string, at time.Time, size int) error {
	return s.changeClan(ctx, actor, ToLeadClans, tag, func(tx *store.Tx, clan model.Clan) (e model.LogEntry, err error) {
		rival, err := tx.ClanByTag(ctx, rivalTag)
		switch {
		case err != nil:
			return e, err
		case rival.ID == clan.ID:
			return e, model.Errorf(model.Invalid, "a clan cannot challenge itself")
		case clan.Disbanded() || rival.Disbanded():
			return e, model.Errorf(model.Conflict, "a disbanded clan plays no wars")
		case size < MinWarSize || size > MaxWarSize:
			return e, model.Errorf(model.Invalid, "a side has %d to %d players", MinWarSize, MaxWarSize)
		}
		if err := s.CheckWarTime(at); err != nil {
			return e, err
		}
		c := model.Challenge{
			ClanID: clan.ID, RivalID: rival.ID, Clan: clan.Tag, Rival: rival.Tag, At: at.UTC(), Size: size, State: model.ChallengeOpen, ChangedAt: s.cfg.Now(),
		}
		if err := s.checkChallenge(ctx, tx.Queries, c); err != nil {
			return e, err
		}
		if err := s.checkLeadersPace(ctx, tx.Queries, actor, challengePace); err != nil {
			return e, err
		}
		_, err = tx.AddChallenge(ctx, c)
		return challengeEntry(model.EventChallenged, c, clan.ID), err
	})
}

// challengersOf returns the tags of the clans whose challenges a clan has yet to answer.
func (s *Service) challengersOf(ctx context.Context, q store.Queries, clanID int64) (tags []string, err error) {
	now := s.cfg.Now()
	all, err := q.Challenges(ctx, clanID, now)
	for _, c := range all {
		if c.RivalID == clanID && c.Waits(now) {
			tags = append(tags, c.Clan)
		}
	}
	return tags, err
}

func challengeEntry(event model.LogEvent, c model.Challenge, clanID int64) model.LogEntry {
	_, other := c.Against(clanID)
	return model.LogEntry{Event: event, Params: []string{other, c.At.Format(challengeTime)}}
}

// checkChallenge refuses a new challenge that clashes with earlier ones, or would be one too many.
func (s *Service) checkChallenge(ctx context.Context, q store.Queries, c model.Challenge) error {
	now := s.cfg.Now()
	own, err := q.Challenges(ctx, c.ClanID, now.Add(-days(RefusalDays)))
	if err != nil {
		return err
	}
	theirs, err := q.Challenges(ctx, c.RivalID, now)
	if err != nil {
		return err
	}
	calledOff := 0
	for _, earlier := range own {
		if rival, _ := earlier.Against(c.ClanID); rival != c.RivalID {
			continue
		}
		if err := checkAfter(earlier, c, now); err != nil {
			return err
		}
		if earlier.State == model.ChallengeCalledOff && earlier.ClanID == c.ClanID && now.Sub(earlier.ChangedAt) < days(1) {
			calledOff++
		}
	}
	open := func(all []model.Challenge, counts func(model.Challenge) bool) int {
		return len(slices.DeleteFunc(all, func(c model.Challenge) bool { return !c.Waits(now) || !counts(c) }))
	}
	switch {
	case calledOff >= challengesADay:
		return model.Errorf(model.Limited, "%d challenges to %s have been called off within a day: try again tomorrow", calledOff, c.Rival)
	case open(own, func(o model.Challenge) bool { return o.ClanID == c.ClanID }) >= MaxOpenChallenges:
		return model.Errorf(model.Conflict, "a clan has at most %d challenges that wait for an answer: call one off first", MaxOpenChallenges)
	case open(theirs, func(o model.Challenge) bool { return o.RivalID == c.RivalID }) >= MaxOpenChallenges:
		return model.Errorf(model.Conflict, "clan %s has %d challenges to answer already", c.Rival, MaxOpenChallenges)
	}
	return nil
}

// checkAfter refuses a challenge because of an earlier one between the same two clans.
func checkAfter(earlier, c model.Challenge, now time.Time) error {
	when := earlier.At.Format(challengeTime)
	refusedAt := earlier.ChangedAt
	switch earlier.State {
	case model.ChallengeCalledOff:
		return nil
	case model.ChallengeAccepted:
		if earlier.At.Sub(c.At).Abs() <= model.ChallengeEarly+model.ChallengeLate {
			return model.Errorf(model.Conflict, "the two clans have agreed on a war for %s already", when)
		}
		return nil
	case model.ChallengeOpen:
		if earlier.Stands(now) {
			return model.Errorf(model.Conflict, "the challenge of %s for %s still waits for an answer", earlier.Clan, when)
		}
		refusedAt = earlier.At
	case model.ChallengeDeclined:
	}
	if again := refusedAt.Add(days(RefusalDays)); earlier.ClanID == c.ClanID && now.Before(again) {
		return model.Errorf(model.Conflict, "clan %s did not accept your last challenge: it can challenge you, or you can ask again after %s", c.Rival, again.Format(challengeTime))
	}
	return nil
}

// AnswerChallenge has the challenged clan accept or decline, the challenger take its offer back, or either call off an agreed war.
// After its date none can, so a loser cannot deny a war that has been played.
func (s *Service) AnswerChallenge(ctx context.Context, actor Actor, tag string, id int64, answer model.ChallengeState) error {
	return s.changeClan(ctx, actor, ToLeadClans, tag, func(tx *store.Tx, clan model.Clan) (e model.LogEntry, err error) {
		now := s.cfg.Now()
		all, err := tx.Challenges(ctx, clan.ID, now)
		if err != nil {
			return e, err
		}
		at := slices.IndexFunc(all, func(c model.Challenge) bool { return c.ID == id && c.Stands(now) })
		if at < 0 {
			return e, model.Errorf(model.NotFound, "that challenge no longer stands")
		}
		c := all[at]
		event, err := answerEvent(c, clan.ID, answer)
		if err != nil {
			return e, err
		}
		if err := tx.SetChallengeState(ctx, id, answer, now); err != nil {
			return e, err
		}
		// Only what both clans have agreed on is news, so no leader can post in a channel alone.
		if answer == model.ChallengeAccepted || c.State == model.ChallengeAccepted {
			err = tx.Announce(ctx, challengeNotice(c, answer, now))
		}
		return challengeEntry(event, c, clan.ID), err
	})
}

func answerEvent(c model.Challenge, clanID int64, answer model.ChallengeState) (model.LogEvent, error) {
	switch asked := c.State == model.ChallengeOpen && c.RivalID == clanID; {
	case answer == model.ChallengeAccepted && asked:
		return model.EventChallengeAccepted, nil
	case answer == model.ChallengeDeclined && asked:
		return model.EventChallengeDeclined, nil
	case answer == model.ChallengeCalledOff && !asked:
		return model.EventChallengeCalledOff, nil
	case asked:
		return "", model.Errorf(model.Invalid, "accept the challenge, or decline it")
	case c.State == model.ChallengeOpen:
		return "", model.Errorf(model.Conflict, "only clan %s can answer that challenge", c.Rival)
	}
	return "", model.Errorf(model.Conflict, "that war is agreed already, and can only be called off")
}

func challengeNotice(c model.Challenge, state model.ChallengeState, now time.Time) model.Notice {
	n := model.Notice{
		Topic: model.TopicWars, Type: "war.agreed", At: now, Path: link.ClanWars(c.Clan).With("against", c.Rival).String(),
		Title: c.Clan + " and " + c.Rival + " have agreed on a war",
		Lines: []string{fmt.Sprintf("%dv%d on %s", c.Size, c.Size, c.At.Format(challengeTime))},
		Data:  map[string]any{"id": c.ID, "from": c.Clan, "to": c.Rival, "at": c.At, "size": c.Size},
	}
	if state == model.ChallengeCalledOff {
		n.Type, n.Title = "war.called_off", "The war of "+c.Clan+" and "+c.Rival+" is called off"
	}
	return n
}
