package player

import (
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
)

// firstBot is the lowest client number that a bot can have.
const firstBot = 128

// View is the game as one connection has been told it.
type View struct {
	// Welcomed and Gone say that the connection has been let in, and has ended.
	Welcomed, Gone bool
	// ClientNum is the player's own.
	ClientNum int
	// Clients are by number, and include the player.
	Clients map[int]*Client

	Mode       model.Mode
	Map        string
	MasterMode model.MasterMode
	Paused     bool
	// Speed is in per cent.
	Speed int
	// Maps counts the maps that the connection has been sent to.
	Maps int
	// Over is true during the intermission.
	Over bool

	flags []flag
	ammo  [gunCount]int
	clock clock
}

// Client is one line of the scoreboard.
type Client struct {
	Num                  int
	Nick, Team           string
	Frags, Deaths, Flags int
	Alive, Spectator     bool
	Master               bool

	life  int // the server ignores a hit that names an earlier one
	hits  int // how often it has been damaged
	model int // spaghettimod sets a player's own, and waits to hear it in the answer to a new greeting
}

// Bot reports whether the game's own AI plays this client.
func (c Client) Bot() bool { return c.Num >= firstBot }

type flag struct {
	version int // the server ignores a touch that names an earlier one
	carrier int // a client number, or -1
}

func newView() View { return View{Clients: make(map[int]*Client), Speed: 100} }

// Self returns the player's own line.
func (v *View) Self() *Client { return v.client(v.ClientNum) }

// Elapsed is the game time since the map began, or since the player joined if
// that was later.
func (v *View) Elapsed() time.Duration {
	if v.Paused || v.clock.read.IsZero() {
		return v.clock.elapsed
	}
	return v.clock.elapsed + time.Since(v.clock.read)*time.Duration(v.Speed)/100
}

// Left is the game time until the match ends, to within a second.
func (v *View) Left() time.Duration { return v.clock.end - v.Elapsed() }

type clock struct {
	read         time.Time // when elapsed was right
	elapsed, end time.Duration
}

// readClock must come before any change to the clock's pace.
func (v *View) readClock() { v.clock.elapsed, v.clock.read = v.Elapsed(), time.Now() }

// client returns a client's line, which it adds if the server has not named it yet.
func (v *View) client(num int) *Client {
	if v.Clients[num] == nil {
		v.Clients[num] = &Client{Num: num}
	}
	return v.Clients[num]
}

// line returns a client's line, or an empty one if it has left.
func (v *View) line(num int) Client {
	if c := v.Clients[num]; c != nil {
		return *c
	}
	return Client{}
}

// moveFlag ignores a flag that the server has not announced.
func (v *View) moveFlag(index, version, carrier int) {
	if index >= 0 && index < len(v.flags) {
		v.flags[index] = flag{version, carrier}
	}
}
