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
)

// patience is how long a server has to answer one act.
const patience = 30 * time.Second

var errNoAnswer = fmt.Errorf("nothing came of it in %v", patience)

// Config says where a case is played.
type Config struct {
	// Server must be on this machine, as each player comes from a loopback address of its own.
	Server netip.AddrPort
	// Network is the B and C of those addresses, 127.B.C.D. A kick bans one for hours.
	Network [2]byte
	Keys    map[Role]player.Key
	// Map is a name for the match's map. The server must have no file for it.
	Map      string
	Commands Commands

	cutLink func()
}

// Play acts out the case, and returns when all players have left. The match
// has then ended, or ends when the server has stood empty for long enough.
func (c Case) Play(ctx context.Context, cfg Config) (facts Facts, err error) {
	ctx, cancel := context.WithCancel(ctx)
	s := &stage{ctx: ctx, cfg: cfg, mode: c.Mode, needs: c.Limit, lock: model.MasterLocked, names: map[*player.Player]string{}}
	defer func() {
		cancel()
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
	return s.facts, nil
}

// stage is what a script plays on. Its first failure unwinds to [Case.Play], so
// that a script reads as a list of acts.
type stage struct {
	ctx     context.Context
	cfg     Config
	mode    model.Mode
	needs   time.Duration
	lock    model.MasterMode // at the beginning
	players []*player.Player
	names   map[*player.Player]string // as in [Facts]

	limit time.Duration
	facts Facts
	over  bool // the match has ended, so what is done now is not in its record
}

type failure struct{ err error }

func (s *stage) must(err error) {
	if err != nil {
		panic(failure{err})
	}
}

// mustOr is must for an act whose failure has a likely cure.
func (s *stage) mustOr(err error, cure string) {
	if err != nil {
		s.must(fmt.Errorf("%w\n%s", err, cure))
	}
}

// soon returns the context for one act.
func (s *stage) soon() context.Context { return s.within(patience, errNoAnswer) }

func (s *stage) within(d time.Duration, late error) context.Context {
	ctx, cancel := context.WithTimeoutCause(s.ctx, d, late)
	context.AfterFunc(s.ctx, cancel)
	return ctx
}

func num(p *player.Player) int { return p.Self().Num }

func (s *stage) address(last byte) netip.Addr {
	return netip.AddrFrom4([4]byte{127, s.cfg.Network[0], s.cfg.Network[1], last})
}

// config has the role's key, nickname and address.
func (s *stage) config(role Role) player.Config {
	return player.Config{Nick: "~" + string(role), From: s.address(role[0]), Keys: map[string]player.Key{Domain: s.cfg.Keys[role]}}
}

func (s *stage) connect(cfg player.Config) *player.Player {
	cfg.MapPrefix = s.cfg.Map
	p, err := player.Join(s.soon(), s.cfg.Server, cfg)
	s.mustOr(err, "The server must be running, without a password, and have room for eight players.")
	s.players, s.names[p] = append(s.players, p), nameOf(cfg.Keys[Domain].Name, cfg.Nick)
	// Some mods welcome a client before they have let it in.
	s.must(p.Until(s.soon(), "get into the game", func(v *player.View) bool { return v.Maps > 0 }))
	return p
}

// join connects a role, and waits until it is logged in.
func (s *stage) join(role Role) *player.Player { return s.joinAs(s.config(role)) }

func (s *stage) joinAs(cfg player.Config) *player.Player {
	p := s.connect(cfg)
	s.hearLogin(p)
	return p
}

func (s *stage) guest() *player.Player {
	return s.connect(player.Config{Nick: "guest", From: s.address(1)})
}

func (s *stage) expect(p *player.Player, pattern, cure string) {
	_, err := p.Expect(s.soon(), regexp.MustCompile(pattern))
	s.mustOr(err, cure)
}

func (s *stage) hearLogin(p *player.Player) {
	s.expect(p, "authenticated as", `Ask each player for the key on joining (N_REQAUTH), pass the login on, and at succauth tell the player "authenticated as".`)
}

// hear waits for a line of the master.
func (s *stage) hear(p *player.Player, pattern string) {
	s.expect(p, pattern, "Send the record so far at 30 s and the final one at the end, and show the master's tell lines, also during intermission.")
}

// begin has master lock the server and start the match.
func (s *stage) begin(master *player.Player) {
	s.takeMaster(master)
	s.mustOr(master.SetMasterMode(s.soon(), s.lock), "A master must be able to lock the server and make it private: set publicserver 0.")
	s.changeMap(master, s.cfg.Map)
	if s.limit < s.needs {
		s.must(fmt.Errorf("the server's time limit is %v, and this case needs %v", s.limit, s.needs))
	}
	s.note("lock server %d", int(s.lock))
	s.note("privilege %s server 1", s.names[master])
	for _, p := range s.players {
		s.note("join %s", s.names[p])
	}
}

func (s *stage) takeMaster(p *player.Player) {
	s.mustOr(p.SetMaster(s.soon(), num(p), true), "Whoever asks first must get master: set publicserver 0, and keep other players away.")
}

func (s *stage) changeMap(p *player.Player, name string) {
	s.mustOr(p.ChangeMap(s.soon(), s.mode, name), "A master must be able to choose any map: set lockmaprotation 0.")
	s.sync()
	// A managed game waits for all to have loaded the map.
	s.must(p.Until(s.soon(), "see the match begin", func(v *player.View) bool { return !v.Paused }))
	s.sync()
	p.Look(func(v *player.View) { s.limit = (v.Elapsed() + v.Left()).Round(time.Second) })
}

// sync lets all who are connected hear what has happened so far.
func (s *stage) sync() {
	for _, p := range s.players {
		if err := p.Sync(s.soon()); !errors.Is(err, player.ErrDisconnected) {
			s.must(err)
		}
	}
}
