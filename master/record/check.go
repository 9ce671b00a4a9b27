package record

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Check returns why r is beyond a limit or contradicts itself, in words for the
// author of the server. In a record that passes, every index is in range.
// Whether the mode exists is not checked.
func (r *Record) Check() error {
	if err := r.checkHead(); err != nil {
		return err
	}
	for i := range r.Players {
		if err := r.checkPlayer(Who(i)); err != nil {
			return fmt.Errorf("player %d: %w", r.Players[i].Number, err)
		}
	}
	c := checker{Record: r, seen: make([]seen, len(r.Players))}
	for i := range r.Events {
		e := &r.Events[i]
		if err := c.check(e); err != nil {
			return fmt.Errorf("event %s at %d: %w", e.Kind, e.At, err)
		}
	}
	return c.checkTotals()
}

func (r *Record) checkHead() error {
	switch {
	case r.ID == ID{}:
		return ErrBadID
	case len(r.Players) > MaxPlayers, len(r.Events) > MaxEvents, len(r.Teams) > MaxTeams:
		return fmt.Errorf("a record has at most %d players, %d teams and %d events", MaxPlayers, MaxTeams, MaxEvents)
	case r.Age < 0, !within(r.Length, 0, MaxTime), !within(r.Limit, 0, MaxTime):
		return errors.New("the age, length or time limit is out of range")
	case r.Mode < 0:
		return errors.New("the mode is negative")
	case !isText(r.Map, MaxMap):
		return fmt.Errorf("a map name has 1 to %d printable characters", MaxMap)
	}
	for i, team := range r.Teams {
		if !isText(team, MaxTeam) || slices.Contains(r.Teams[:i], team) {
			return fmt.Errorf("a team has a name of its own, of 1 to %d printable characters", MaxTeam)
		}
	}
	return nil
}

func (r *Record) checkPlayer(who Who) error {
	p := &r.Players[who]
	switch {
	case !isText(p.Nick, MaxNick):
		return fmt.Errorf("a nickname has 1 to %d printable characters", MaxNick)
	case len(p.Ticket) > MaxTicket, len(p.Name) > MaxTicket:
		return fmt.Errorf("a ticket or an account's name has at most %d bytes", MaxTicket)
	case !within(p.Same, Nobody, who-1):
		return errors.New("it can only be the same as an earlier player")
	case p.Account < 0:
		return errors.New("the account is negative")
	case p.Bot && (p.Account != 0 || p.Ticket != ""):
		return errors.New("a bot cannot log in")
	case !p.inRange():
		return errors.New("a score is out of range")
	}
	return nil
}

func (p *Player) inRange() bool {
	for _, w := range p.Weapons {
		if !within(w.Shots, 0, MaxCount) || !within(w.Damage, 0, MaxDamage) || !within(w.ShotDamage, 0, MaxDamage) {
			return false
		}
	}
	return within(p.Frags, -MaxCount, MaxCount) && within(p.Deaths, 0, MaxCount) && within(p.Flags, 0, MaxCount) &&
		within(p.Teamkills, 0, MaxCount) && within(p.Damage, 0, MaxDamage) && within(p.ShotDamage, 0, MaxDamage)
}

// checker follows a record's events.
type checker struct {
	*Record
	seen  []seen
	now   Millis
	ended bool
}

// seen is what the events so far say of one player.
type seen struct {
	joined, left  bool
	frags, deaths int
}

func (c *checker) check(e *Event) error {
	if err := c.checkFields(e); err != nil {
		return err
	}
	c.now = e.At
	switch afterwards := e.Kind == Rematch || e.Kind == Interrupted; {
	case afterwards && c.ended:
		return nil
	case afterwards:
		return errors.New("it comes before the end")
	case c.ended:
		return errors.New("it comes after the end")
	}
	c.ended = e.Kind == End
	if kinds[e.Kind].fields&HasPlayer == 0 {
		return nil
	}
	return c.follow(e)
}

func (c *checker) checkFields(e *Event) error {
	if e.Kind >= Kinds {
		return errors.New("there is no such kind")
	}
	kind, last := &kinds[e.Kind], Who(len(c.Players)-1)
	switch has := kind.fields; {
	case !within(e.At, c.now, MaxTime):
		return errors.New("its time is before that of the event above, or out of range")
	case has&HasPlayer != 0 && !within(e.Player, 0, last), has&HasBy != 0 && (!within(e.By, Timeout, last) || e.By == Nobody):
		return errors.New("there is no such player")
	case (e.Kind == Death || e.Kind == Rematch) && !e.By.IsPlayer():
		return errors.New("only a player can frag")
	case has&HasTeam != 0 && int(e.Team) >= len(c.Teams):
		return errors.New("there is no such team")
	case e.Weapon < NoWeapon, !within(e.Value, kind.low, kind.high):
		return errors.New("a number is out of range")
	}
	return nil
}

// follow takes in an event that happens to a player.
func (c *checker) follow(e *Event) error {
	p := &c.seen[e.Player]
	switch {
	case e.Kind == Join && p.joined:
		return errors.New("the player has joined before")
	case e.Kind != Join && !p.joined:
		return errors.New("the player has not joined")
	case p.left && (e.Kind == Play || e.Kind == Spawn || e.Kind == Login || e.Kind == Leave):
		// The game drops a leaver's flag and privilege after the fact, so those may follow.
		return errors.New("the player has left")
	}
	p.joined = true
	p.left = p.left || e.Kind == Leave
	if e.Kind == Death {
		p.deaths++
		c.seen[e.By].frags += int(e.Value)
	}
	return nil
}

func (c *checker) checkTotals() error {
	switch {
	case c.Final && !c.ended:
		return errors.New("a final record needs an end event")
	case !c.Final && c.ended:
		return errors.New("a record with an end event is final")
	}
	for i, seen := range c.seen {
		switch p := &c.Players[i]; {
		case !seen.joined:
			return fmt.Errorf("player %d never joins", p.Number)
		case c.Final && (p.Frags != seen.frags || p.Deaths != seen.deaths):
			return fmt.Errorf("player %d has %d frags and %d deaths, but the events give %d and %d",
				p.Number, p.Frags, p.Deaths, seen.frags, seen.deaths)
		}
	}
	return nil
}

func within[N ~int | ~int16 | ~int32](n, low, high N) bool { return n >= low && n <= high }

func isText(text string, most int) bool {
	return text != "" && utf8.ValidString(text) && utf8.RuneCountInString(text) <= most && !strings.ContainsFunc(text, unicode.IsControl)
}
