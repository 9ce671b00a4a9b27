package e2e

import (
	"fmt"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/testenv/game"
)

const (
	arenaPassword = "referee"
	instaCTF      = model.Mode(12)
)

// together runs subtests all at once. They mostly wait for the game's clock,
// so t.Parallel's limit of one for each core would only add up their minutes.
func together(t *testing.T, tests map[string]func(*testing.T)) {
	t.Helper()
	var running sync.WaitGroup
	for name, test := range tests {
		running.Go(func() { t.Run(name, test) })
	}
	running.Wait()
}

// arena is a real server on which real clients play in the tiny test map.
type arena struct {
	*game.Server
	t        *testing.T
	packages string
	referee  *player // the first to join
}

type player struct {
	*game.Client
	t    *testing.T
	name string // of the account, or else the nickname
}

// shown is the summary that the game prints for its player at intermission.
type shown struct{ Frags, Flags, Deaths int }

func startArena(t *testing.T, mode model.Mode, cfg game.ServerConfig) *arena {
	t.Helper()
	cfg.Packages = game.Arena(t)
	cfg.Script += "\nadminpass " + arenaPassword + "\n" + game.ArenaScript(mode)
	return &arena{Server: game.StartServer(t, cfg), t: t, packages: cfg.Packages}
}

// player starts a client, which has no key and has not joined yet.
func (a *arena) player(nick string) *player {
	a.t.Helper()
	return &player{game.StartClient(a.t, game.ClientConfig{Name: nick, Packages: a.packages}), a.t, nick}
}

func (a *arena) join(p *player) {
	a.t.Helper()
	p.Connect(a.Addr)
	if a.referee == nil {
		a.referee = p
	}
}

// lock makes the first player an admin, and newcomers spectators, as for a duel.
func (a *arena) lock() {
	a.t.Helper()
	a.referee.Do("setmaster " + arenaPassword + "; mastermode 2")
	a.referee.Until("= (getmastermode) 2")
}

// field takes a spectator into the game, on good if the mode has teams.
// Having watched, the client knows where the others stand and spawns opposite.
func (a *arena) field(p *player) {
	a.t.Helper()
	cn := p.Eval("getclientnum")
	// With items about, a client shuns its own last place too.
	p.Do("goto " + a.referee.Eval("getclientnum"))
	a.referee.Do("spectator 0 " + cn)
	p.Until("! (isspectator " + cn + ")")
	a.referee.Do("setteam " + cn + " good")
	p.Until("|| (! (m_teammode (getmode))) (=s (getteam) good)")
	p.respawn()
}

// respawn returns once the player is alive, which the game tells scripts only
// by closing the scoreboard.
func (p *player) respawn() {
	p.t.Helper()
	p.Until("do [respawn; ! $scoreboard]")
}

// hurry runs the clock at the game's top speed: ten minutes take one.
func (a *arena) hurry() {
	a.t.Helper()
	a.referee.Do("gamespeed 1000")
}

// frag shoots at the opposite spawn until that has scored.
func (p *player) frag() {
	p.t.Helper()
	p.Do("setweapon PI; setweapon RI")
	p.holdUntil("attack", fmt.Sprintf("> (getfrags) %d", p.Int("getfrags")))
}

// suicide costs a frag and adds a death.
func (p *player) suicide() {
	p.t.Helper()
	deaths := p.Int("getdeaths")
	p.Do("suicide")
	p.Until(fmt.Sprintf("> (getdeaths) %d", deaths))
}

func (p *player) holdUntil(action, condition string) {
	p.t.Helper()
	defer p.Hold(action)()
	p.Until(condition)
}

// runFlags ends a ctf game by scoring ten times for evil.
func (p *player) runFlags() {
	p.t.Helper()
	defer p.Hold("backward")()
	p.Expect("^your team captured 10 flags")
}

// summary waits for the intermission.
func (p *player) summary() shown {
	p.t.Helper()
	// A hurried game lasts a minute, which would use up all the patience of Expect.
	for end := time.Now().Add(time.Minute); !p.Saw("^game has ended") && time.Now().Before(end); {
		time.Sleep(200 * time.Millisecond)
	}
	numbers := p.Expect(`^player frags: (-?\d+),(?: \w+: (\d+),)? deaths: (\d+)`)
	number := func(i int) int {
		n, _ := strconv.Atoi(numbers[i]) // modes without flags print none
		return n
	}
	return shown{Frags: number(1), Flags: number(2), Deaths: number(3)}
}
