package conformance

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/sauerworld/sauerworld/internal/player"
	"github.com/sauerworld/sauerworld/master/record"
)

const (
	// start is when it is settled who plays.
	start = time.Duration(record.Start) * time.Millisecond

	// A script waits at fastSpeed, so that a server can keep its usual time limit.
	// No case uses that speed for an act, and [withoutFastForward] hides it from the judge.
	fastSpeed = 999
	// Only a wait of worthSkipping is sped up, and it ends at normal speed for runOut.
	worthSkipping = 25 * time.Second
	runOut        = 12 * time.Second
)

// withoutFastForward returns the record that the match would have had if the players had waited.
func withoutFastForward(rec *record.Record) *record.Record {
	plain, fast := *rec, false
	plain.Events = slices.DeleteFunc(slices.Clone(rec.Events), func(e record.Event) bool {
		if e.Kind != record.Speed {
			return false
		}
		wasFast := fast
		fast = e.Value == fastSpeed
		return fast || wasFast && e.Value == record.NormalSpeed
	})
	return &plain
}

// margin keeps an act clear of a moment that matters, on a busy machine too.
func (s *stage) margin() time.Duration { return max(4*time.Second, s.limit/30) }

func (s *stage) sleep(d time.Duration) {
	select {
	case <-time.After(d):
	case <-s.ctx.Done():
		s.must(fmt.Errorf("wait for the game's clock: %w", context.Cause(s.ctx)))
	}
}

// present returns the players who are still connected.
func (s *stage) present() []*player.Player {
	return slices.DeleteFunc(slices.Clone(s.players), func(p *player.Player) (gone bool) {
		p.Look(func(v *player.View) { gone = v.Gone })
		return gone
	})
}

// look calls see with the view of whoever has been there longest.
func (s *stage) look(see func(*player.View)) {
	present := s.present()
	if len(present) == 0 {
		s.must(errors.New("the server has dropped all players"))
	}
	present[0].Look(see)
}

// master returns a player who holds master, and has one claim it if there is none.
func (s *stage) master() *player.Player {
	present := s.present()
	if at := slices.IndexFunc(present, func(p *player.Player) bool { return p.Self().Master }); at >= 0 {
		return present[at]
	}
	s.takeMaster(present[0])
	return present[0]
}

// playOn ends a pause of the server's own, as in a managed game that a player has left.
func (s *stage) playOn() {
	s.sync()
	var paused bool
	if s.look(func(v *player.View) { paused = v.Paused }); paused {
		s.setPause(s.master(), false)
		s.sync()
	}
}

func (s *stage) setPause(p *player.Player, paused bool) {
	s.mustOr(p.Pause(s.soon(), paused), "A master must be able to pause: set restrictpausegame 0.")
}

func (s *stage) setSpeed(p *player.Player, percent int) {
	s.mustOr(p.SetSpeed(s.soon(), percent), "A master must be able to change the speed: set restrictgamespeed 0.")
	s.sync()
}

// until returns the game time that is left until the clock shows a time.
func (s *stage) until(clock time.Duration) (d time.Duration) {
	s.look(func(v *player.View) { d = v.Left() - (s.limit - clock) })
	return d
}

// at waits until the game's clock shows a time.
func (s *stage) at(clock time.Duration) {
	s.playOn()
	if s.until(clock) > worthSkipping {
		master := s.master()
		s.setSpeed(master, fastSpeed)
		s.sleep((s.until(clock) - runOut) * record.NormalSpeed / fastSpeed)
		s.setSpeed(master, record.NormalSpeed)
	}
	s.sleep(s.until(clock))
}

// started waits until just after the start, and late until after half time too.
func (s *stage) started() { s.at(start + 4*time.Second) }
func (s *stage) late()    { s.at(max(start, s.limit/2) + s.margin()) }

// finish waits for time to run out.
func (s *stage) finish(p *player.Player) {
	s.playOn()
	var slow bool
	s.look(func(v *player.View) { slow = v.Speed < fastSpeed && !v.Over })
	if slow && s.until(s.limit) > worthSkipping {
		s.setSpeed(s.master(), fastSpeed)
	}
	s.ends(p, "server time")
}

// ends waits for the intermission, which the record must put down to the given doer and cause.
func (s *stage) ends(p *player.Player, how string) {
	ctx := s.within(s.until(s.limit)+patience, errors.New("its time is up, so set overtime 0"))
	s.must(p.Until(ctx, "see the match end", func(v *player.View) bool { return v.Over }))
	s.note("end %s", how)
	s.over = true
}
