// Package story tells how a match went, from its record: the score over time, who fragged whom,
// weapons, streaks and flags. It is pure, and decides nothing: results are package judge's.
//
// A story names nobody. Its players and sides are indexes in the [Cast], and its times are whole
// seconds on the game's clock. Its lists have limits, so that a hostile record makes no large page.
package story

import (
	"slices"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/master/record"
)

// None stands for no player or side.
const None = -1

// Limits of a story's lists.
const (
	MaxSides       = 32
	MaxPlayers     = 32
	MaxLeadChanges = 60
	MaxStreaks     = 5
	MaxFlags       = 100
	MaxPauses      = 20
)

// Cast says how a record's connections and teams appear on the scoreboard.
type Cast struct {
	// PlayerOf has for each connection its index in Players, or None.
	PlayerOf []int
	// Players and Sides are best first, since a story that is cut short keeps the first.
	Players []Role
	// Sides has each side's team name, which is empty outside team modes.
	Sides []string
}

// Fits reports whether playerOf, as in a [Cast], is that of a scoreboard with so many lines.
// It is not if someone has edited a stored match.
func Fits(playerOf []int, players int) bool {
	return len(playerOf) > 0 && slices.Max(playerOf) == players-1
}

// Role is one line of the scoreboard.
type Role struct {
	// Side is an index in [Cast.Sides], or None.
	Side    int
	Watcher bool
}

// Story is how one match went.
type Story struct {
	// Start is 0, unless the record began on a map that was already running.
	Start, End int
	Ending     record.Ending
	// Overtime is when the first overtime began, or 0.
	Overtime int

	Course
	// Players are those who played, side by side, and Weapons is by index in the cast.
	Players Some[Player]
	Weapons []model.Weapons
	// FirstKill is nil if nobody fragged an opponent.
	FirstKill *Kill
	// Streaks are the longest, longest first.
	Streaks []Streak
	Flags   Some[Flag]
	Pauses  Some[Pause]
	// Departures are those of players who left play after the first 30 seconds.
	Departures Some[model.Incident]
}

// Some is the beginning of a list.
type Some[T any] struct {
	Items []T
	// Total counts the whole list.
	Total int
}

// Cut reports whether the list has more than its Items.
func (s *Some[T]) Cut() bool { return s.Total > len(s.Items) }

// add counts an item, and reports whether there was room to keep it.
func (s *Some[T]) add(item T, most int) bool {
	if s.Total++; s.Total > most {
		return false
	}
	s.Items = append(s.Items, item)
	return true
}

// Pause is a stop of the game's clock.
type Pause struct {
	At int
	// By is a player, or else one of the constants of [record.Who].
	By int
	// Length is in real time.
	Length record.Millis
}

// teller follows a record's events.
type teller struct {
	*Story
	cast *Cast
	mode model.Mode
	now  record.Millis

	scores *scorer
	fights *fights
	flags  *flags

	// sideOfTeam is by index in the record's Teams, and conns by index in its Players.
	sideOfTeam []int
	conns      []connection
	limit      record.Millis
	// paused is set during a pause, and pause is that one if it is listed.
	paused bool
	pause  *Pause
}

type connection struct {
	playing bool
	side    int
}

// Tell returns the story of a final record that has passed its Check.
func Tell(rec *record.Record, cast *Cast) *Story {
	events := rec.Events
	for events[len(events)-1].Kind != record.End {
		events = events[:len(events)-1]
	}
	first, last := events[0].At, events[len(events)-1].At
	s := &Story{Start: seconds(first), End: seconds(last), Weapons: Weapons(rec, cast.PlayerOf, len(cast.Players))}
	t := &teller{
		Story: s, cast: cast, mode: model.Mode(rec.Mode), now: first, limit: rec.Limit,
		scores: newScorer(s, len(cast.Sides), model.Mode(rec.Mode).Teams()), fights: newFights(s, cast), conns: make([]connection, len(rec.Players)),
	}
	t.flags = newFlags(t)
	sideOf := make(map[string]int, len(cast.Sides))
	for side, team := range cast.Sides {
		sideOf[team] = side + 1
	}
	for _, team := range rec.Teams {
		t.sideOfTeam = append(t.sideOfTeam, sideOf[team]-1)
	}
	for i := range t.conns {
		t.conns[i].side = None
	}

	for i := range events {
		e := &events[i]
		if e.At > t.now {
			t.settle()
			t.now = e.At
		}
		t.follow(e)
	}
	t.settle()
	t.scores.finish(t.now)
	t.fights.finish()
	return s
}

// settle takes stock after all events of one instant, so that two who frag each other at once change no lead.
func (t *teller) settle() {
	t.scores.settle(t.now)
	t.flags.settle()
}

func (t *teller) follow(e *record.Event) {
	switch e.Kind {
	case record.SetTeam:
		t.conns[e.Player].side = t.sideOfTeam[e.Team]
	case record.Play:
		t.conns[e.Player].playing = true
	case record.Leave, record.Spectate:
		t.depart(e)
	case record.Death:
		t.death(e)
	case record.TeamScore:
		t.scores.set(t.sideOfTeam[e.Team], int(e.Value), t.now)
	case record.TakeFlag, record.DropFlag, record.ReturnFlag, record.ScoreFlag:
		t.flags.follow(e)
	case record.Pause, record.Resume, record.Wait:
		t.followPause(e)
	case record.Limit:
		// The game adds time to a tie when the clock reaches the limit.
		if e.By == record.Server && t.limit > 0 && e.At >= t.limit && record.Millis(e.Value) > e.At && t.Overtime == 0 {
			t.Overtime = seconds(t.limit)
		}
		t.limit = record.Millis(e.Value)
	case record.End:
		t.Ending = record.Ending(e.Value)
	default:
	}
}

func (t *teller) death(e *record.Event) {
	by := t.who(e.By)
	if by != None && !t.mode.Teams() {
		t.scores.add(t.cast.Players[by].Side, int(e.Value), t.now)
	}
	t.fights.death(e, by, t.who(e.Player))
	t.flags.death(e)
}

func (t *teller) depart(e *record.Event) {
	c, player := &t.conns[e.Player], t.who(e.Player)
	played := c.playing
	if c.playing = false; !played || player == None {
		return
	}
	t.fights.endStreak(player, None, seconds(e.At))
	if e.At < record.Start {
		return
	}
	kind := model.IncidentKicked
	switch own := e.By == e.Player; {
	case e.Kind == record.Spectate && own:
		kind = model.IncidentSpectated
	case e.Kind == record.Spectate:
		kind = model.IncidentBenched
	case own:
		kind = model.IncidentLeft
	case e.By == record.Timeout:
		kind = model.IncidentTimedOut
	}
	t.Departures.add(model.Incident{Kind: kind, At: seconds(e.At), By: t.who(e.By), To: player}, model.MaxIncidents)
}

func (t *teller) followPause(e *record.Event) {
	switch {
	case e.Kind == record.Resume:
		t.paused, t.pause = false, nil
	case e.Kind == record.Wait && t.pause != nil:
		t.pause.Length = min(t.pause.Length+record.Millis(e.Value), record.MaxTime)
	case e.Kind == record.Pause && !t.paused:
		if t.paused = true; t.Pauses.add(Pause{At: seconds(e.At), By: t.who(e.By)}, MaxPauses) {
			t.pause = &t.Pauses.Items[len(t.Pauses.Items)-1]
		}
	}
}

// who returns a connection's player, or None. Those who act without being in the record keep their numbers.
func (t *teller) who(w record.Who) int {
	if !w.IsPlayer() {
		return int(w)
	}
	return t.cast.PlayerOf[w]
}

func seconds(m record.Millis) int { return int(m / record.Second) }
