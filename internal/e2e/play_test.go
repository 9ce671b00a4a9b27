package e2e

import (
	"fmt"
	"strconv"
	"sync"
	"testing"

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
	referee  *gamer // the first to join
}

// gamer is a real client.
type gamer struct {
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

// gamer starts a client, which has no key and has not joined yet.
func (a *arena) gamer(nick string) *gamer {
	a.t.Helper()
	return &gamer{game.StartClient(a.t, game.ClientConfig{Name: nick, Packages: a.packages}), a.t, nick}
}

func (a *arena) join(p *gamer) {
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
func (a *arena) field(p *gamer) {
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
func (p *gamer) respawn() {
	p.t.Helper()
	p.Until("do [respawn; ! $scoreboard]")
}

// frag shoots at the opposite spawn until that has scored.
func (p *gamer) frag() {
	p.t.Helper()
	p.Do("setweapon PI; setweapon RI")
	p.holdUntil("attack", fmt.Sprintf("> (getfrags) %d", p.Int("getfrags")))
}

// suicide costs a frag and adds a death.
func (p *gamer) suicide() {
	p.t.Helper()
	deaths := p.Int("getdeaths")
	p.Do("suicide")
	p.Until(fmt.Sprintf("> (getdeaths) %d", deaths))
}

func (p *gamer) holdUntil(action, condition string) {
	p.t.Helper()
	defer p.Hold(action)()
	p.Until(condition)
}

// pastTheStart waits until it is settled who plays, 30 seconds into the ten minutes.
func (p *gamer) pastTheStart() {
	p.t.Helper()
	p.Until("< (timeremaining) 569")
}

// runFlags ends a ctf game by scoring ten times for evil.
func (p *gamer) runFlags() {
	p.t.Helper()
	p.pastTheStart()
	defer p.Hold("backward")()
	p.Expect("^your team captured 10 flags")
}

// summary waits for the intermission.
func (p *gamer) summary() shown {
	p.t.Helper()
	numbers := p.Expect(`^player frags: (-?\d+),(?: \w+: (\d+),)? deaths: (\d+)`)
	number := func(i int) int {
		n, _ := strconv.Atoi(numbers[i]) // modes without flags print none
		return n
	}
	return shown{Frags: number(1), Flags: number(2), Deaths: number(3)}
}
