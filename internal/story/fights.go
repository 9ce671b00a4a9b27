package story

import (
	"cmp"
	"slices"

	"github.com/sauerworld/sauerworld/master/record"
)

// MinStreak is the fewest kills that are listed as a streak.
const MinStreak = 3

// Player is one player's part in the fighting.
type Player struct {
	// Who is the index in the cast.
	Who int
	// Fragged has how often they fragged each of [Story.Players], teammates included. Their own entry counts suicides.
	Fragged []int
	// Victim is the opponent among [Story.Players] whom they fragged most, and Nemesis the one who fragged them most.
	Victim, Nemesis Rival
	BestStreak      int
	FlagWork
}

// Rival is an index in the cast, or None, and a number of frags.
type Rival struct{ Who, Frags int }

// Kill is the frag of an opponent.
type Kill struct{ At, By, Victim int }

// Streak is kills without dying or leaving play.
type Streak struct {
	Who, Kills int
	// From is the time of the first kill, and To that of the streak's end.
	From, To int
	// EndedBy is the killer, who is Who in a suicide. It is None for a player who left, or who was Unbroken at the end.
	EndedBy  int
	Unbroken bool
}

// fights follows deaths.
type fights struct {
	*Story
	cast *Cast
	// place has for each of the cast their index in the story's Players, or None.
	place   []int
	running []Streak
}

func newFights(s *Story, cast *Cast) *fights {
	f := &fights{Story: s, cast: cast, place: slices.Repeat([]int{None}, len(cast.Players)), running: make([]Streak, len(cast.Players))}
	for who, role := range cast.Players {
		if !role.Watcher {
			s.Players.add(Player{Who: who}, MaxPlayers)
		}
	}
	players := s.Players.Items
	sideOrder := func(p Player) uint { return uint(cast.Players[p.Who].Side) } // None comes last
	slices.SortStableFunc(players, func(a, b Player) int { return cmp.Compare(sideOrder(a), sideOrder(b)) })
	for i := range players {
		players[i].Fragged, f.place[players[i].Who] = make([]int, len(players)), i
	}
	return f
}

// player returns one of the cast, or nil if they are not listed.
func (f *fights) player(who int) *Player {
	if who == None || f.place[who] == None {
		return nil
	}
	return &f.Players.Items[f.place[who]]
}

// isKill reports whether a death is an opponent's, given the players of its two connections.
func isKill(e *record.Event, by, victim int) bool { return e.Value > 0 && by != None && by != victim }

func (f *fights) death(e *record.Event, by, victim int) {
	at := seconds(e.At)
	if killer := f.player(by); killer != nil && f.player(victim) != nil {
		killer.Fragged[f.place[victim]]++
	}
	if isKill(e, by, victim) {
		streak := &f.running[by]
		if streak.Kills++; streak.Kills == 1 {
			streak.Who, streak.From = by, at
		}
		if f.FirstKill == nil && victim != None {
			f.FirstKill = &Kill{at, by, victim}
		}
	}
	if victim != None {
		f.endStreak(victim, by, at)
	}
}

func (f *fights) endStreak(who, by, at int) {
	streak := f.running[who]
	f.running[who], streak.EndedBy, streak.To = Streak{}, by, at
	if p := f.player(who); p != nil {
		p.BestStreak = max(p.BestStreak, streak.Kills)
	}
	place := len(f.Streaks)
	for place > 0 && f.Streaks[place-1].Kills < streak.Kills {
		place--
	}
	if streak.Kills >= MinStreak && place < MaxStreaks {
		f.Streaks = slices.Insert(f.Streaks[:min(len(f.Streaks), MaxStreaks-1)], place, streak)
	}
}

func (f *fights) finish() {
	for who := range f.running {
		f.running[who].Unbroken = true
		f.endStreak(who, None, f.End)
	}
	players := f.Players.Items
	for i := range players {
		p := &players[i]
		p.Victim.Who, p.Nemesis.Who = None, None
		for j, other := range players {
			if side := f.cast.Players[p.Who].Side; i == j || side != None && side == f.cast.Players[other.Who].Side {
				continue
			}
			p.Victim.offer(other.Who, p.Fragged[j])
			p.Nemesis.offer(other.Who, other.Fragged[i])
		}
	}
}

func (r *Rival) offer(who, frags int) {
	if frags > r.Frags {
		*r = Rival{who, frags}
	}
}
