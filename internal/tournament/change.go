package tournament

import (
	"time"

	"github.com/sauerworld/sauerworld/internal/bracket"
	"github.com/sauerworld/sauerworld/internal/model"
)

// Change is one change to an event. Its methods apply the rules, and [Change.Finish] works out what follows.
// After an error the event may be half changed, and must be thrown away.
type Change struct {
	*Tournament

	now time.Time
	// before, stateBefore and winnerBefore are as the change found them.
	before       *bracket.Bracket
	stateBefore  model.TournamentState
	winnerBefore int64
	log          []model.LogEntry
	hidden       []model.Mention
}

// News is what a change has to tell.
type News struct {
	// Log is in order. An entry without an actor is the deed of whoever asked for the change.
	Log     []model.LogEntry
	Notices []model.Notice
	// Hidden is what earlier notices may no longer mention.
	Hidden []model.Mention
}

// Begin starts a change at a time.
func (t *Tournament) Begin(now time.Time) *Change {
	return &Change{Tournament: t, now: now.UTC().Truncate(time.Second), before: t.Bracket, stateBefore: t.State, winnerBefore: t.WinnerID}
}

// Finish brings the seeds, the bracket, the state and the places in line with the facts.
func (c *Change) Finish() (News, error) {
	if err := c.Build(); err != nil {
		return News{}, err
	}
	// What happens to a player after the last game does not change an event.
	if c.State != model.TournamentCancelled && (c.Bracket == nil || !c.Bracket.Finished) {
		c.dropUnavailable()
		c.restartReopened()
		if err := c.follow(); err != nil {
			return News{}, err
		}
	}
	if c.Bracket == nil {
		c.seed()
	}
	c.settleOutcome()
	return News{Log: c.log, Notices: c.notices(), Hidden: c.hidden}, nil
}

// follow lets later rounds follow the changed facts, or returns the Conflict that says why they cannot.
func (c *Change) follow() error {
	if err := c.Build(); err != nil || c.before == nil || c.Bracket == nil {
		return err
	}
	return c.before.CheckChange(c.Bracket, c.NameOf)
}

// restartReopened gives a new veto to each pairing that had been a walkover, whose time for strikes would be long over.
func (c *Change) restartReopened() {
	if c.before == nil || c.Bracket == nil {
		return
	}
	for _, p := range c.Bracket.Pairings {
		was := c.before.Pairing(p.Key)
		if p.State != bracket.Ready || len(p.Games) > 0 || was.State == bracket.Ready && was.Same(p.Meeting) || !p.ReadyAt.Before(c.now) {
			continue
		}
		// A pairing whose game is taken away keeps its maps.
		if len(was.Games) == 0 || !was.Same(p.Meeting) {
			c.restart(p.Key, c.now)
		}
	}
}

func (c *Change) settleOutcome() {
	if c.State == model.TournamentOpen || c.State == model.TournamentCancelled {
		return
	}
	c.State, c.EndedAt, c.WinnerID = model.TournamentRunning, time.Time{}, 0
	if c.Bracket.Finished {
		c.State, c.EndedAt, c.WinnerID = model.TournamentFinished, c.Bracket.FinishedAt, c.Bracket.Winner
	}
	for i := range c.Entrants {
		if standing := c.Bracket.Entrant(c.Entrants[i].ID); standing != nil {
			c.Entrants[i].Place = standing.Place
		}
	}
	switch {
	case c.newOutcome() && c.WinnerID != 0:
		c.byItself(c.tell(model.EventTournamentWon, c.Entrant(c.WinnerID)))
	case c.newOutcome():
		c.byItself(c.tell(model.EventTournamentUnwon, nil))
	case c.stateBefore == model.TournamentFinished && c.State == model.TournamentRunning:
		c.byItself(c.tell(model.EventTournamentResumed, nil))
	}
}

// newOutcome reports whether the change has ended the event, or given it another winner.
func (c *Change) newOutcome() bool {
	return c.State == model.TournamentFinished && (c.stateBefore != model.TournamentFinished || c.WinnerID != c.winnerBefore)
}

// tell adds a log entry, whose target is the entrant's captain if there is an entrant. The entry can be altered until the next is added.
func (c *Change) tell(event model.LogEvent, about *model.Entrant, params ...string) *model.LogEntry {
	e := model.LogEntry{At: c.now, Event: event, TournamentID: c.ID, Params: params}
	if about != nil {
		e.TargetID = about.Captain().AccountID
	}
	c.log = append(c.log, e)
	return &c.log[len(c.log)-1]
}

// byItself marks an entry as what the rules did, whoever set them off.
func (*Change) byItself(e *model.LogEntry) { e.Actor = model.ActorMaster }

// entrant returns the entrant with that id, or NotFound.
func (c *Change) entrant(id int64) (*model.Entrant, error) {
	if e := c.Entrant(id); e != nil {
		return e, nil
	}
	return nil, model.Errorf(model.NotFound, "%s has no such entrant", c.Title)
}

// entrantIn returns an entrant who takes part in an event that is in one of the states.
func (c *Change) entrantIn(id int64, states ...model.TournamentState) (*model.Entrant, error) {
	if err := c.needState(states...); err != nil {
		return nil, err
	}
	e, err := c.entrant(id)
	if err == nil && e.Status != model.EntrantIn {
		err = conflict("%s is out of %s (%s)", e.Name(), c.Title, e.Status)
	}
	return e, err
}
