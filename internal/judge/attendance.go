package judge

import "github.com/sauerworld/sauerworld/master/record"

// attendance measures how long a person or a side takes part, over any number of connections.
// They take part while one of those is in play, and one is alive or was so within deadGrace.
type attendance struct {
	playing, alive int // connections
	// lastAlive is when someone last was alive, or first entered. To go and come back earns no new grace.
	lastAlive record.Millis
	entered   bool

	active, upTo record.Millis
}

// advance counts the time up to now, and returns how much of it was active.
func (a *attendance) advance(now record.Millis) record.Millis {
	until := now
	if a.alive > 0 {
		a.lastAlive = now
	} else {
		until = min(now, a.lastAlive+deadGrace)
	}
	var active record.Millis
	if a.playing > 0 {
		active = max(0, until-a.upTo)
	}
	a.active, a.upTo = a.active+active, now
	return active
}

// count adds a connection in its present state, or takes it off if sign is -1. Call advance first.
func (a *attendance) count(c *connection, sign int) {
	if !c.playing {
		return
	}
	if !a.entered {
		a.entered, a.lastAlive = true, a.upTo
	}
	a.playing += sign
	if c.alive {
		a.alive += sign
	}
}

// away reports whether they take no part at the time last advanced to.
func (a *attendance) away() bool {
	return a.playing == 0 || a.alive == 0 && a.upTo > a.lastAlive+deadGrace
}
