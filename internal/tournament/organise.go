package tournament

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/sauerworld/sauerworld/internal/bracket"
	"github.com/sauerworld/sauerworld/internal/model"
)

// Announce makes a new event, of which only the id is set, open for sign-up.
func (c *Change) Announce(organiserID int64, s Settings) (err error) {
	if c.Settings, err = s.Clean(); err != nil {
		return err
	}
	c.OrganiserID, c.State, c.CreatedAt = organiserID, model.TournamentOpen, c.now
	c.tell(model.EventTournamentMade, nil)
	return c.checkTime(c.now)
}

// Edit changes the settings. After the start that is only the title and the rules' text, since the bracket follows from the rest.
func (c *Change) Edit(s Settings) error {
	s, err := s.Clean()
	if err != nil {
		return err
	}
	var changed []string
	for _, field := range s.changedFrom(&c.Settings) {
		if err := c.mayEdit(field, &s); err != nil {
			return err
		}
		changed = append(changed, string(field))
	}
	if len(changed) == 0 {
		return invalid("nothing has been changed")
	}
	moved := !s.StartsAt.Equal(c.StartsAt)
	// To have been there today says nothing about next week.
	if c.Settings = s; moved && !c.CheckInOpen(c.now) {
		for i := range c.Entrants {
			c.Entrants[i].CheckedIn = false
		}
	}
	c.tell(model.EventTournamentEdited, nil, strings.Join(changed, ", "))
	return nil
}

// HideOldTitle keeps the notices that still wait with the event's former title from being sent.
func (c *Change) HideOldTitle() { c.hidden = append(c.hidden, model.MentionEvent(c.ID)) }

func (c *Change) mayEdit(field Field, s *Settings) error {
	tooLarge := func(e model.Entrant) bool { return len(e.Players) > s.TeamSize+MaxSubstitutes }
	switch {
	case field == FieldTitle, field == FieldRules:
		return nil
	case !c.StartedAt.IsZero():
		return &FieldError{field, conflict("the %s cannot change after the start: only the title and the rules can", field)}
	case field == FieldTime:
		return s.checkTime(c.now)
	case field == FieldTeamSize && len(c.Entrants) > 0 && s.OfTeams() != c.OfTeams():
		return &FieldError{field, conflict("an event that has been entered cannot change between players and teams: make a new one")}
	case field == FieldTeamSize && slices.ContainsFunc(c.Entrants, tooLarge):
		return &FieldError{field, conflict("a team already has more players than that size allows")}
	case s.Room() < c.countIn():
		return &FieldError{FieldCapacity, conflict("%d have already entered, and those settings take only %d", c.countIn(), s.Room())}
	}
	return nil
}

// HandOver gives the event to another organiser.
func (c *Change) HandOver(to model.Account) error {
	if c.OrganiserID == to.ID {
		return conflict("%s is already the organiser of %s", to.Name, c.Title)
	}
	c.OrganiserID = to.ID
	c.tell(model.EventTournamentHandedOn, nil).TargetID = to.ID
	return nil
}

// Cancel ends an event without a winner. All that it has stays, so [Change.Restore] can undo that.
func (c *Change) Cancel(reason string) error {
	if err := c.needState(model.TournamentOpen, model.TournamentRunning); err != nil {
		return err
	}
	c.State, c.EndedAt = model.TournamentCancelled, c.now
	c.tell(model.EventTournamentCancelled, nil, reason)
	return nil
}

// Restore undoes [Change.Cancel]. A veto that it cut short begins again, since its time ran on.
func (c *Change) Restore() error {
	if c.State != model.TournamentCancelled {
		return conflict("%s is not cancelled", c.Title)
	}
	c.State = model.TournamentOpen
	if c.Bracket != nil {
		c.State = model.TournamentRunning
		for _, p := range c.Bracket.Pairings {
			if p.State == bracket.Ready && len(p.Games) == 0 && p.ReadyAt.Before(c.now) && !p.Veto(c.EndedAt).Done() {
				c.restart(p.Key, c.now)
			}
		}
	}
	c.EndedAt = time.Time{}
	c.tell(model.EventTournamentRestored, nil)
	return nil
}

// Start leaves out the entrants who are not ready, and lays out the bracket for the others. The maps follow from draw, which is random.
func (c *Change) Start(draw uint64) error {
	if err := c.needState(model.TournamentOpen); err != nil {
		return err
	}
	entered := c.countIn()
	for i := range c.Entrants {
		e := &c.Entrants[i]
		if lacks := c.Lacks(e); e.Status == model.EntrantIn && lacks != "" {
			c.putOut(e, model.EntrantAbsent)
			c.byItself(c.tell(model.EventEntrantOut, e, lacks))
		}
		if e.Invited = nil; c.OfTeams() {
			e.ClanID = sharedClan(e.Players)
		}
	}
	ready := c.countIn()
	if ready < bracket.MinEntrants {
		return conflict("an event needs %d entrants who are complete and checked in: %s has %d, of %d who entered", bracket.MinEntrants, c.Title, ready, entered)
	}
	c.seed()
	c.State, c.StartedAt, c.Draw = model.TournamentRunning, c.now, draw
	c.tell(model.EventTournamentStarted, nil, model.Plural(ready, "entrant"))
	return c.Build()
}

func sharedClan(players []model.EntrantPlayer) int64 {
	if len(players) == 0 || slices.ContainsFunc(players, func(p model.EntrantPlayer) bool { return p.ClanID != players[0].ClanID }) {
		return 0
	}
	return players[0].ClanID
}

// Unstart goes back to sign-up, as long as no pairing has a game or a ruling.
func (c *Change) Unstart() error {
	if err := c.needState(model.TournamentRunning, model.TournamentFinished); err != nil {
		return err
	}
	if len(c.Rulings) > 0 || slices.ContainsFunc(c.Games, func(g Game) bool { return g.State.Counts() }) {
		return conflict("%s already has results, which must be taken back first", c.Title)
	}
	c.State, c.StartedAt, c.EndedAt, c.WinnerID = model.TournamentOpen, time.Time{}, time.Time{}, 0
	c.Games, c.Strikes, c.Restarts = nil, nil, nil
	for i := range c.Entrants {
		e := &c.Entrants[i]
		if e.Place, e.ClanID = 0, 0; e.Status == model.EntrantAbsent {
			putBack(e)
		}
	}
	c.tell(model.EventTournamentUnstarted, nil)
	return nil
}

// Rate sets the entrants' ratings from their players', which are by account. It does nothing after the start.
func (t *Tournament) Rate(ratings map[int64]float64) {
	if !t.StartedAt.IsZero() {
		return
	}
	for i := range t.Entrants {
		var sum, rated float64
		for _, p := range t.Entrants[i].Players {
			if rating, ok := ratings[p.AccountID]; ok {
				sum, rated = sum+rating, rated+1
			}
		}
		t.Entrants[i].Rating = int(math.Round(sum / max(rated, 1)))
	}
}

// seed orders and numbers the entrants who take part. Among equal ratings, the earlier entry is ahead.
// Once the organiser has moved a seed the order stays, and whoever comes later goes last.
func (c *Change) seed() {
	rank := func(e *model.Entrant) int {
		switch {
		case e.Status != model.EntrantIn:
			return math.MaxInt
		case c.HandSeeded:
			return cmp.Or(e.Seed, math.MaxInt-1)
		}
		return -e.Rating
	}
	slices.SortFunc(c.Entrants, func(a, b model.Entrant) int { return cmp.Or(cmp.Compare(rank(&a), rank(&b)), cmp.Compare(a.ID, b.ID)) })
	c.numberSeeds()
}

func (c *Change) numberSeeds() {
	for i := range c.Entrants {
		if c.Entrants[i].Seed = 0; c.Entrants[i].Status == model.EntrantIn {
			c.Entrants[i].Seed = i + 1
		}
	}
}

// MoveSeed gives an entrant a seed. Those between the old and the new one move by one.
func (c *Change) MoveSeed(entrantID int64, seed int) error {
	e, err := c.entrantIn(entrantID, model.TournamentOpen)
	switch {
	case err != nil:
		return err
	case seed < 1 || seed > c.countIn():
		return invalid("the seeds of %s are 1 to %d", c.Title, c.countIn())
	}
	moved := *e
	c.Entrants = slices.Insert(slices.DeleteFunc(c.Entrants, func(e model.Entrant) bool { return e.ID == entrantID }), seed-1, moved)
	c.HandSeeded = true
	c.numberSeeds()
	c.tell(model.EventSeedMoved, &moved, strconv.Itoa(seed))
	return nil
}

// SeedByRating undoes every [Change.MoveSeed].
func (c *Change) SeedByRating() error {
	if err := c.needState(model.TournamentOpen); err != nil {
		return err
	}
	if !c.HandSeeded {
		return conflict("%s is already seeded by rating", c.Title)
	}
	c.HandSeeded = false
	c.tell(model.EventSeededByRating, nil)
	return nil
}

func (t *Tournament) countIn() (n int) {
	for i := range t.Entrants {
		if t.Entrants[i].Status == model.EntrantIn {
			n++
		}
	}
	return n
}
