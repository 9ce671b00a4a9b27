package info

import (
	"slices"

	"github.com/sauerworld/sauerworld/internal/cube"
	"github.com/sauerworld/sauerworld/internal/model"
)

// What we keep of a reply. The game's own limits are lower or equal, so only a forger meets these.
const (
	maxDescription = 100
	maxNick        = 15
	maxTeamName    = 4
	maxPlayers     = 256 // 128 people and as many bots
	maxTeams       = 128
	maxAttributes  = 32
)

// The parsers take a reply without its copy of the request. They refuse one that
// is cut short, and ignore what mods append.

func parsePlain(reply []byte) (*model.Scoreboard, bool) {
	const mode, secondsLeft, maxClients, masterMode, paused, speed = 1, 2, 3, 4, 5, 6
	r := cube.NewReader(reply)
	clients, count := r.Int(), r.Int()
	if clients < 0 || clients > maxPlayers || count <= masterMode || count > maxAttributes {
		return nil, false
	}
	var attributes [maxAttributes]int
	for i := range count {
		attributes[i] = r.Int()
	}
	if attributes[speed] == normalSpeed {
		attributes[speed] = 0
	}
	mapName, description := r.Text(), []rune(r.Text())
	return &model.Scoreboard{
		Description: string(description[:min(len(description), maxDescription)]),
		Mode:        model.Mode(attributes[mode]),
		Map:         cube.FilterName(mapName, model.MaxMapName),
		SecondsLeft: max(0, attributes[secondsLeft]),
		Paused:      attributes[paused] != 0,
		Speed:       attributes[speed],
		MasterMode:  model.MasterMode(attributes[masterMode]),
		Clients:     clients,
		MaxClients:  attributes[maxClients],
	}, r.Err() == nil
}

// extendedBody returns a reader of what follows the head of an extended reply that reports no error.
func extendedBody(reply []byte) (*cube.Reader, bool) {
	r := cube.NewReader(reply)
	ack, version, status := r.Int(), r.Int(), r.Int()
	return r, ack == extAck && version >= extVersion && status == extOK && r.Err() == nil
}

func parseTeams(reply []byte) ([]model.Team, bool) {
	r, ok := extendedBody(reply)
	if !ok {
		return nil, false
	}
	r.Int() // the mode and the clock, which the plain reply has too
	r.Int()
	var teams []model.Team
	for r.Len() > 0 {
		if len(teams) == maxTeams {
			return nil, false
		}
		teams = append(teams, model.Team{Name: cube.FilterName(r.Text(), maxTeamName), Score: r.Int()})
		for bases := r.Int(); bases > 0 && r.Err() == nil; bases-- {
			r.Int()
		}
	}
	return teams, r.Err() == nil
}

// A roster gathers the answer to one request for players: a datagram with their
// client numbers and one for each of them, in any order.
type roster struct {
	numbers    []int
	hasNumbers bool
	records    map[int]model.BoardPlayer
}

func (ro *roster) add(reply []byte) {
	r, ok := extendedBody(reply)
	if !ok {
		return
	}
	switch r.Int() {
	case playerNumbers:
		var numbers []int
		for r.Len() > 0 {
			numbers = append(numbers, r.Int())
		}
		slices.Sort(numbers)
		if numbers = slices.Compact(numbers); r.Err() == nil && len(numbers) <= maxPlayers {
			ro.numbers, ro.hasNumbers = numbers, true
		}
	case playerRecord:
		number, player := readPlayer(r)
		if ro.records == nil {
			ro.records = make(map[int]model.BoardPlayer)
		}
		if r.Err() == nil && len(ro.records) < maxPlayers {
			ro.records[number] = player
		}
	}
}

func readPlayer(r *cube.Reader) (number int, p model.BoardPlayer) {
	number = r.Int()
	p.Client = number
	r.Int() // ping
	p.Nick, p.Team = cube.FilterName(r.Text(), maxNick), cube.FilterName(r.Text(), maxTeamName)
	p.Frags, p.Flags, p.Deaths, p.Teamkills, p.Accuracy = r.Int(), r.Int(), r.Int(), r.Int(), r.Int()
	for range 3 {
		r.Int() // health, armour and gun
	}
	p.Master = r.Int() > 0
	p.Spectator, p.Bot = r.Int() == stateSpectator, number >= firstBot
	r.Bytes(addressBytes) // It goes no further than this.
	return number, p
}

// players returns the players in order of client number, once all have come.
func (ro *roster) players() (players []model.BoardPlayer, complete bool) {
	if !ro.hasNumbers || len(ro.records) < len(ro.numbers) {
		return nil, false
	}
	for _, number := range ro.numbers {
		p, ok := ro.records[number]
		if !ok {
			return nil, false
		}
		players = append(players, p)
	}
	return players, true
}
