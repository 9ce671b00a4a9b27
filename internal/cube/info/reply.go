// Package info speaks both sides of a game server's info port: the plain reply
// that the server browser reads, and the extended replies with players and teams.
//
// A [Client] asks, and [Replies] answers. Every reply begins with a copy of its
// request, which is how a Client tells answers from strays and forgeries.
package info

import (
	"cmp"
	"net/netip"

	"github.com/sauerworld/sauerworld/internal/cube"
	"github.com/sauerworld/sauerworld/internal/model"
)

// MaxRequest is the size past which the game ignores a request.
const MaxRequest = 32

// The numbers of the extended protocol.
const (
	extended   = 0 // a request's first number; any other asks for the plain reply
	extUptime  = 0
	extPlayers = 1
	extTeams   = 2

	allPlayers = -1
	extAck     = -1
	extVersion = 105
	extOK      = 0
	extError   = 1
	noBases    = -1

	playerNumbers = -10
	playerRecord  = -11

	normalSpeed    = 100
	firstBot       = 128 // bots' client numbers start here
	stateSpectator = 5
	addressBytes   = 3 // of a player's address, at the end of a record
)

// Port returns the address of the info port that goes with a game port.
func Port(game netip.AddrPort) netip.AddrPort {
	return netip.AddrPortFrom(game.Addr(), game.Port()+1)
}

// PlainReply returns the datagram that a server showing board sends for a
// request of the server browser, or nil for any other request. It is only as
// much longer than the request as the map and description are long.
func PlainReply(request []byte, board *model.Scoreboard) []byte {
	if len(request) == 0 || len(request) > MaxRequest || cube.NewReader(request).Int() == extended {
		return nil
	}
	attributes := []int{cube.ProtocolVersion, int(board.Mode), board.SecondsLeft, board.MaxClients, int(board.MasterMode)}
	if board.Paused || board.Speed != 0 {
		attributes = append(attributes, oneIf(board.Paused), cmp.Or(board.Speed, normalSpeed))
	}
	return new(cube.Writer).Raw(request).Int(board.Clients, len(attributes)).Int(attributes...).
		Text(board.Map).Text(board.Description).Bytes()
}

// Replies returns the datagrams that a server showing board sends for a plain
// request, or for one for the uptime, all players or the teams. Others get none.
//
// The player replies can be a hundred times the size of the request, so a port
// that is open to forged senders should use [PlainReply] alone.
func Replies(request []byte, board *model.Scoreboard) [][]byte {
	if reply := PlainReply(request, board); reply != nil {
		return [][]byte{reply}
	}
	r := cube.NewReader(request)
	if len(request) > MaxRequest || r.Int() != extended {
		return nil
	}
	start := func() *cube.Writer { return new(cube.Writer).Raw(request).Int(extAck, extVersion) }
	switch kind := r.Int(); {
	case kind == extUptime:
		return [][]byte{start().Int(0).Bytes()}
	case kind == extPlayers && r.Int() == allPlayers:
		return playerReplies(start, board.Players)
	case kind == extTeams:
		return [][]byte{teamsReply(start(), board)}
	default:
		return nil
	}
}

func playerReplies(start func() *cube.Writer, players []model.BoardPlayer) [][]byte {
	numbers := start().Int(extOK, playerNumbers)
	replies := make([][]byte, 1, 1+len(players))
	person, bot := 0, firstBot
	for _, p := range players {
		next := &person
		if p.Bot {
			next = &bot
		}
		const ping, health, armour, gun = 0, 100, 0, 0
		state := 0
		if p.Spectator {
			state = stateSpectator
		}
		numbers.Int(*next)
		replies = append(replies, start().Int(extOK, playerRecord, *next, ping).Text(p.Nick).Text(p.Team).
			Int(p.Frags, p.Flags, p.Deaths, p.Teamkills, p.Accuracy, health, armour, gun, oneIf(p.Master), state).
			Raw(make([]byte, addressBytes)).Bytes())
		*next++
	}
	replies[0] = numbers.Bytes()
	return replies
}

func oneIf(yes bool) int {
	if yes {
		return 1
	}
	return 0
}

func teamsReply(w *cube.Writer, board *model.Scoreboard) []byte {
	if !board.Mode.Teams() {
		return w.Int(extError, int(board.Mode), board.SecondsLeft).Bytes()
	}
	w.Int(extOK, int(board.Mode), board.SecondsLeft)
	for _, team := range board.Teams {
		w.Text(team.Name).Int(team.Score, noBases)
	}
	return w.Bytes()
}
