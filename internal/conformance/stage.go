package conformance

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"regexp"
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/player"
	"github.com/sauerworld/sauerworld/master/record"
)

const (
	// start is when it is settled who plays.
	start = time.Duration(record.Start) * time.Millisecond
	// margin keeps an act clear of a moment that matters, on a busy machine too.
	margin = 3 * time.Second
)

// Config says where a case is played.
type Config struct {
	// Server must be on this machine, as each player comes from a loopback address of its own.
	Server netip.AddrPort
	// Domain is the one in the server's addstatsserver line.
	Domain string
	Keys   map[Role]player.Key
	// Map is a name for the match's map. The server must have no file for it.
	Map string
}

// Play acts out the case, and returns when all players have left. The match
// has then ended, or ends when the server has stood empty for long enough.
func (c Case) Play(ctx context.Context, cfg Config) (err error) {
	s := &stage{ctx: ctx, cfg: cfg, mode: c.Mode, needs: c.Limit}
	defer func() {
		for _, p := range s.players {
			p.Close()
		}
		switch v := recover().(type) {
		case nil:
		case failure:
			err = v.err
		default:
			panic(v)
		}
	}()
	c.play(s)
	return nil
}

// stage is what a script plays on. Its first failure unwinds to [Case.Play], so
// that a script reads as a list of acts.
type stage struct {
	ctx     context.Context
	cfg     Config
	mode    model.Mode
	needs   time.Duration
	players []*player.Player

	limit time.Duration
	began time.Time // moved on by the length of each pause
}

type failure struct{ err error }

func (s *stage) must(err error) {
	if err != nil {
		panic(failure{err})
	}
}

func num(p *player.Player) int { return p.Self().Num }

// config has the role's key, nickname and address.
func (s *stage) config(role Role) player.Config {
	return player.Config{
		Nick: "~" + string(role), From: netip.AddrFrom4([4]byte{127, 0, 1, role[0]}),
		Keys: map[string]player.Key{s.cfg.Domain: s.cfg.Keys[role]},
	}
}

func (s *stage) connect(cfg player.Config) *player.Player {
	p, err := player.Join(s.ctx, s.cfg.Server, cfg)
	s.must(err)
	s.players = append(s.players, p)
	return p
}

// join connects a role, and waits until it is logged in.
func (s *stage) join(role Role) *player.Player { return s.joinAs(s.config(role)) }

func (s *stage) joinAs(cfg player.Config) *player.Player {
	p := s.connect(cfg)
	s.hear(p, "authenticated as")
	return p
}

func (s *stage) guest() *player.Player {
	return s.connect(player.Config{Nick: "guest", From: netip.AddrFrom4([4]byte{127, 0, 2, 1})})
}

// hear waits for a line of the stats server.
func (s *stage) hear(p *player.Player, pattern string) {
	_, err := p.Expect(s.ctx, regexp.MustCompile("^"+regexp.QuoteMeta(s.cfg.Domain)+": .*"+pattern))
	s.must(err)
}

// begin has master lock the server and start the match.
func (s *stage) begin(master *player.Player) {
	s.must(master.SetMaster(s.ctx, num(master), true))
	s.must(master.SetMasterMode(s.ctx, model.MasterLocked))
	s.changeMap(master, s.cfg.Map)
	if s.limit < s.needs {
		s.must(fmt.Errorf("the server's time limit is %v, and this case needs %v", s.limit, s.needs))
	}
}

func (s *stage) changeMap(p *player.Player, name string) {
	s.must(p.ChangeMap(s.ctx, s.mode, name))
	s.began = time.Now()
	p.Look(func(v *player.View) { s.limit = (v.Elapsed() + v.Left()).Round(time.Second) })
	s.sync()
}

// sync lets all who are connected hear what has happened so far.
func (s *stage) sync() {
	for _, p := range s.players {
		if err := p.Sync(s.ctx); !errors.Is(err, player.ErrDisconnected) {
			s.must(err)
		}
	}
}

func (s *stage) nextMap(p *player.Player) { s.changeMap(p, s.cfg.Map+"_next") }

func (s *stage) frag(killer, victim *player.Player, times int) {
	for range times {
		s.must(killer.Frag(s.ctx, num(victim), player.Rifle))
	}
}

func (s *stage) sleep(d time.Duration) {
	select {
	case <-time.After(d):
	case <-s.ctx.Done():
		s.must(fmt.Errorf("wait for the game's clock: %w", context.Cause(s.ctx)))
	}
}

// at waits until the game's clock shows a time.
func (s *stage) at(clock time.Duration) { s.sleep(time.Until(s.began.Add(clock))) }

// started waits until just after the start, and late until after half time too.
func (s *stage) started() { s.at(start + margin) }
func (s *stage) late()    { s.at(max(start, s.limit/2) + margin) }

func (s *stage) pause(p *player.Player, d time.Duration) {
	s.must(p.Pause(s.ctx, true))
	s.sleep(d)
	s.must(p.Pause(s.ctx, false))
	s.began = s.began.Add(d)
}

// finish waits for the intermission.
func (s *stage) finish(p *player.Player) {
	s.must(p.Until(s.ctx, "see the match end", func(v *player.View) bool { return v.Over }))
}

// putBack waits for the server to let a returning player play.
func (s *stage) putBack(p *player.Player) {
	s.must(p.Until(s.ctx, "get back in play", func(v *player.View) bool { return v.Self().Alive }))
}
