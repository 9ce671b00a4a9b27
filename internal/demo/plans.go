package demo

import (
	"cmp"
	"slices"
	"time"

	"github.com/sauerworld/sauerworld/master/record"
)

// A plan is something that is to happen beside the play.
type plan struct {
	at time.Duration
	do func()
}

// after plans something for a while from now, if the game will still be on.
func (b *bout) after(while time.Duration, do func()) {
	if at := b.Now() + while; at < gameLength-respawn {
		b.plans = append(b.plans, plan{at, do})
		slices.SortStableFunc(b.plans, func(p, q plan) int { return cmp.Compare(p.at, q.at) })
	}
}

// maybe plans something, with some chance, for any time after the first minutes.
func (b *bout) maybe(chance float64, do func()) {
	if b.chance(chance) {
		b.after(b.about(4*time.Minute)+2*time.Minute, do)
	}
}

func (b *bout) planEvents() {
	if b.table.locked {
		b.Master(b.fighters[0].conn, record.Server)
		b.maybe(0.15, b.pause)
		b.maybe(0.2, func() { b.Watcher(pick(b.League, guestNicks...), 0) })
	}
	if len(b.fighters) == 2 {
		b.maybe(0.05, b.duelGoesWrong)
		return
	}
	b.maybe(0.05, b.loseConnection)
	b.maybe(0.15, b.someoneGoes)
	if !b.table.Mode.Teams() {
		b.maybe(0.6, b.someoneGoes)
	}
}

func (b *bout) pause() {
	master := b.fighters[0]
	if slices.Contains(b.playing, master) {
		b.Set(record.Pause, master.conn, 0).Wait(b.about(50*time.Second)).Set(record.Resume, master.conn, 0)
	}
}

// duelGoesWrong has a connection fail, or the one who is behind give up or, if they have master, kick the other.
func (b *bout) duelGoesWrong() {
	ahead, behind := b.fighters[0], b.fighters[1]
	if b.lead() < 0 {
		ahead, behind = behind, ahead
	}
	goes, stays := behind, ahead
	switch {
	case b.chance(0.35):
		b.loseConnection()
		return
	case b.table.locked && behind == b.fighters[0] && b.chance(0.5):
		goes, stays = ahead, behind
	}
	b.leave(goes, behind.conn)
	b.At(b.Now() + b.about(5*time.Second))
	b.end(stays.conn, record.MapChange)
}

func (b *bout) loseConnection() {
	if f := b.anyone(); f.who != bot {
		b.leave(f, record.Timeout)
		b.after(b.about(20*time.Second), func() { b.Same(b.enter(f.seat).conn, f.conn) })
	}
}

// someoneGoes has a player quit or, on a public server, be thrown out. Often another takes their place.
func (b *bout) someoneGoes() {
	f := b.anyone()
	switch {
	case f.who == bot:
		return
	case !b.table.locked && b.chance(0.1):
		b.leave(f, record.Operator)
	default:
		b.leave(f, f.conn)
	}
	if b.chance(0.6) {
		who := b.seat(b.table, len(b.players))
		substitute := seat{who: who, nick: b.nickOf(who), side: f.side, form: b.form(who)}
		b.after(b.about(20*time.Second), func() { b.enter(substitute) })
	}
}
