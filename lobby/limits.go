package lobby

import (
	"time"

	"github.com/sauerworld/sauerworld/internal/limit"
)

const (
	// maxVisitors is the game's own limit: higher client numbers are for bots.
	maxVisitors = 128
	// maxPerAddress leaves room for a LAN party behind one router.
	maxPerAddress = 16
	// idleAfter is how long a visitor must have done nothing to lose its seat,
	// and it loses it only to a newcomer who finds the lobby full.
	idleAfter = 10 * time.Minute
	// helloWithin is the time from connecting to giving a name, as on the
	// game's own server.
	helloWithin = 15 * time.Second

	// maxChat is the most characters that the game lets a player type.
	maxChat = 259
	// maxCommand leaves room for a typed line and a key that a script put in.
	maxCommand = 512
	// maxKeyName is where the game cuts the name of a key.
	maxKeyName = 100
	// maxLine is the most characters that the game's console shows of a message.
	maxLine = 511
	// maxQueued is how many of a visitor's commands may wait their turn.
	maxQueued = 16
	// readBuffer holds a full lobby's datagrams through a pause of a tenth of a second.
	readBuffer = 1 << 20

	// challengeLife is how long each step of a challenge may take.
	challengeLife = 30 * time.Second
	// hintAfter is how long we wait for the game to offer a key by itself.
	hintAfter = 2 * time.Second
	// nodesAgreeWithin is how long a change takes to reach every node.
	nodesAgreeWithin = 2 * time.Second
	// closeWithin bounds the wait for commands and goodbyes on shutdown.
	closeWithin = 8 * time.Second
	// roundEvery is how often helloWithin is checked, and kicks, bans and the list of the staff take effect.
	roundEvery = 250 * time.Millisecond
)

// Past these rates, the request is refused.
var (
	joinRate  = limit.Rate{Every: 10 * time.Second, Burst: 2 * maxPerAddress} // an address
	offerRate = limit.Rate{Every: 3 * time.Second, Burst: 10}                 // keys that a visitor offers
	// The official master takes one request a second from the whole lobby.
	gauthRate = limit.Rate{Every: 15 * time.Second, Burst: maxPerAddress} // an address
	// The server browser asks every five seconds.
	infoRate = limit.Rate{Every: 200 * time.Millisecond, Burst: 2 * maxPerAddress} // an address
)

// Past these rates, the visitor is dropped.
var (
	// actRate counts chat, commands, changes of name and steps of auth.
	actRate = limit.Rate{Every: 200 * time.Millisecond, Burst: 60}
	// trafficRate counts packets, and each trafficUnit bytes in them as one
	// more. The game sends about 60 packets a second.
	trafficRate = limit.Rate{Every: 2 * time.Millisecond, Burst: 4000}
)

const trafficUnit = 64
