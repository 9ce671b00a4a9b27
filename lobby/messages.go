package lobby

import (
	"errors"

	"github.com/sauerworld/sauerworld/internal/cube"
	"github.com/sauerworld/sauerworld/internal/model"
)

// errUnknownMessage reports a number that is no message of the game's.
var errUnknownMessage = errors.New("unknown message")

// request is a message from a visitor that the lobby acts on.
type request struct {
	kind cube.Message
	// text is a nickname, a line of chat, a command, a challenge's answer or the reason for a kick.
	text string
	// number is the clock of a ping, the id of a challenge, or the client number to kick.
	number int
	// key is the one on offer, or the one that an answer is for.
	key offer
}

// offer names a key that a visitor says it holds. The domain may be a secret.
type offer struct {
	domain, name string
}

// ignored gives the fields, i for a number and s for a string, of what a
// spectator's game can send and the lobby has no use for. Messages have no
// lengths, so reading these is the only way to reach what follows them.
var ignored = map[cube.Message]string{
	cube.MsgCheckMaps: "", cube.MsgClearBans: "", cube.MsgDelBot: "", cube.MsgForceIntermission: "",
	cube.MsgGetMap: "", cube.MsgListDemos: "", cube.MsgRemip: "", cube.MsgStopDemo: "", cube.MsgSuicide: "",
	cube.MsgTaunt: "", cube.MsgTryDropFlag: "", cube.MsgTrySpawn: "",

	cube.MsgAddBot: "i", cube.MsgBotBalance: "i", cube.MsgBotLimit: "i", cube.MsgClearDemos: "i",
	cube.MsgClientPing: "i", cube.MsgEditMode: "i", cube.MsgFromAI: "i", cube.MsgGameSpeed: "i",
	cube.MsgGunSelect: "i", cube.MsgMasterMode: "i", cube.MsgNewMap: "i", cube.MsgPauseGame: "i",
	cube.MsgRecordDemo: "i", cube.MsgSound: "i", cube.MsgSwitchModel: "i",

	cube.MsgGetDemo: "ii", cube.MsgSpectator: "ii", cube.MsgSwitchTeam: "s", cube.MsgMapCRC: "si",
	cube.MsgMapVote: "si", cube.MsgSetTeam: "is", cube.MsgSetMaster: "iis",
}

// parse returns the requests in a packet. A message that only a playing or
// editing game sends ends the packet quietly. One that is cut short, or is none
// of the game's, is an error, as it is to the game's own server.
func parse(packet []byte) ([]request, error) {
	var requests []request
	for r := cube.NewReader(packet); r.Len() > 0; {
		req, wanted := request{kind: cube.Message(r.Int())}, true
		switch req.kind {
		case cube.MsgConnect:
			req.text = r.Text()
			r.SkipFields("is") // the player's model and the hash of a password
			req.key = offer{domain: r.Text(), name: r.Text()}
		case cube.MsgText, cube.MsgSayTeam, cube.MsgSwitchName, cube.MsgServCmd:
			req.text = r.Text()
		case cube.MsgPing:
			req.number = r.Int()
		case cube.MsgAuthTry:
			req.key = offer{domain: r.Text(), name: r.Text()}
		case cube.MsgAuthAns:
			req.key.domain, req.number, req.text = r.Text(), r.Int(), r.Text()
		case cube.MsgAuthKick: // The key that it offers is not tested: the staff have passed theirs.
			r.SkipFields("ss")
			fallthrough
		case cube.MsgKick:
			req.kind, req.number, req.text = cube.MsgKick, r.Int(), r.Text()
		case cube.MsgEditVar:
			wanted = false
			skipEditVar(r)
		default:
			wanted = false
			fields, known := ignored[req.kind]
			if req.kind < 0 || req.kind > cube.MsgServCmd {
				return nil, errUnknownMessage
			} else if !known {
				return requests, nil
			}
			r.SkipFields(fields)
		}
		if err := r.Err(); err != nil {
			return nil, err
		}
		if wanted {
			requests = append(requests, req)
		}
	}
	return requests, nil
}

// skipEditVar passes over a change to a map variable, as from /fog.
func skipEditVar(r *cube.Reader) {
	const intVar, floatVar, stringVar, floatSize = 0, 1, 2, 4
	varType := r.Int()
	r.Text()
	switch varType {
	case intVar:
		r.Int()
	case floatVar:
		r.Bytes(floatSize)
	case stringVar:
		r.Text()
	}
}

// The lobby's game. Coop edit is the one mode that needs no map and has no clock.
const (
	gameMode   = model.ModeCoopEdit
	masterMode = model.MasterLocked
)

func message(kind cube.Message) *cube.Writer { return new(cube.Writer).Message(kind) }

func servInfo(cn int, domain string) *cube.Writer {
	const passwordSalt, hasPassword = 0, 0
	return message(cube.MsgServInfo).Int(cn, cube.ProtocolVersion, passwordSalt, hasPassword).Text(description).Text(domain)
}

// welcome seats a visitor on an empty map.
func welcome(cn int) *cube.Writer {
	const noMap, wantsItems = "", 0
	return message(cube.MsgWelcome).
		Message(cube.MsgMapChange).Text(noMap).Int(int(gameMode), wantsItems).
		Message(cube.MsgSpectator).Int(cn, 1)
}

// appendSpectator introduces another visitor.
func appendSpectator(w *cube.Writer, cn int, nick string) *cube.Writer {
	const team, playerModel = "good", 0
	return w.Message(cube.MsgInitClient).Int(cn).Text(nick).Text(team).Int(playerModel).
		Message(cube.MsgSpectator).Int(cn, 1)
}

// appendAdmins locks the game and colours the staff's names on the scoreboard.
func appendAdmins(w *cube.Writer, admins []int) *cube.Writer {
	const adminPrivilege, end = 3, -1
	w.Message(cube.MsgCurrentMaster).Int(int(masterMode))
	for _, cn := range admins {
		w.Int(cn, adminPrivilege)
	}
	return w.Int(end)
}

// saidBy wraps a message with one string so that it comes from a visitor.
func saidBy(cn int, kind cube.Message, text string) *cube.Writer {
	inner := message(kind).Text(text).Bytes()
	return message(cube.MsgClient).Int(cn).Uint(len(inner)).Raw(inner)
}
