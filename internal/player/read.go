package player

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/sauerworld/sauerworld/internal/cube"
	"github.com/sauerworld/sauerworld/internal/model"
)

// ignored has the fields, i for a number and s for a text, of the messages that
// change nothing in a View. They must be read to find the next one.
var ignored = map[cube.Message]string{
	cube.MsgSound: "i", cube.MsgTaunt: "", cube.MsgGunSelect: "i", cube.MsgClientPing: "i",
	cube.MsgSayTeam: "is", cube.MsgAnnounce: "i", cube.MsgServCmd: "s",
	cube.MsgShotFX: "iiiiiiiii", cube.MsgExplodeFX: "iii", cube.MsgHitPush: "iiiiii",
	cube.MsgItemSpawn: "i", cube.MsgItemAcc: "ii", cube.MsgInvisFlag: "ii",
	cube.MsgBaseInfo: "issii", cube.MsgBaseScore: "isi", cube.MsgBaseRegen: "iiiii", cube.MsgRepAmmo: "ii",
}

// endsPacket lists the messages that change nothing in a View and that a server
// puts last in their packet, so that they need not be read.
var endsPacket = []cube.Message{
	cube.MsgBases, cube.MsgInitTokens, cube.MsgTakeToken, cube.MsgExpireTokens,
	cube.MsgDropTokens, cube.MsgDepositTokens, cube.MsgStealTokens,
}

// list calls read with the first number of each item, up to the closing -1.
func list(r *cube.Reader, read func(first int)) {
	for first := r.Int(); first >= 0 && r.Err() == nil; first = r.Int() {
		read(first)
	}
}

func (p *Player) blame(err error) { p.fault = cmp.Or(p.fault, err) }

// read acts on messages from the server, or on those that it relays from speaker.
func (p *Player) read(r *cube.Reader, speaker *Client) {
	for r.Len() > 0 {
		kind := cube.Message(r.Int())
		fields, isIgnored := ignored[kind]
		switch {
		case isIgnored:
			r.SkipFields(fields)
		case slices.Contains(endsPacket, kind):
			return
		case speaker != nil && p.readRelayed(kind, r, speaker):
		case p.readSession(kind, r), p.readClients(kind, r), p.readMatch(kind, r), p.readFight(kind, r), p.readFlags(kind, r):
		default:
			p.blame(fmt.Errorf("the server sent message %d", kind))
			return
		}
	}
	p.blame(r.Err())
}

// Each of the following reads one message, or returns false if it is not of its kinds.

func (p *Player) readRelayed(kind cube.Message, r *cube.Reader, speaker *Client) bool {
	switch kind {
	case cube.MsgText:
		p.console.printf("%s: %s", speaker.Nick, r.Text())
	case cube.MsgSwitchName:
		old := speaker.Nick
		speaker.Nick = r.Text()
		p.console.printf("%s is now known as %s", old, speaker.Nick)
	case cube.MsgSwitchModel:
		speaker.model = r.Int()
	case cube.MsgSpawn:
		speaker.life, _ = readLife(r)
		speaker.Alive = true
	default:
		return false
	}
	return true
}

func (p *Player) readSession(kind cube.Message, r *cube.Reader) bool {
	switch kind {
	case cube.MsgServInfo:
		p.greeted(r.Greeting())
	case cube.MsgWelcome:
		p.view.Welcomed = true
		p.console.printf("welcomed")
	case cube.MsgPong:
		p.console.printf("pong %d", r.Int())
	case cube.MsgServMsg:
		p.console.printf("%s", cube.StripColours(r.Text()))
	case cube.MsgReqAuth:
		if domain := r.Text(); !p.cfg.NoAutoAuth {
			p.offer(domain)
		}
	case cube.MsgAuthChal:
		p.challenged(r.Text(), r.Int(), r.Text())
	case cube.MsgClient:
		speaker := cmp.Or(p.view.Clients[r.Int()], new(Client)) // its last words can arrive after it has left
		p.read(cube.NewReader(r.Bytes(r.Uint())), speaker)
	default:
		return false
	}
	return true
}

func (p *Player) readClients(kind cube.Message, r *cube.Reader) bool {
	switch v := &p.view; kind {
	case cube.MsgInitClient:
		c := v.client(r.Int())
		c.Nick, c.Team, _ = r.Text(), r.Text(), r.Int()
		p.console.printf("join: %s", c.Nick)
	case cube.MsgInitAI:
		c := v.client(r.Int())
		r.SkipFields("iiii")
		c.Nick, c.Team = r.Text(), r.Text()
	case cube.MsgClientDisconnect:
		num := r.Int()
		p.console.printf("leave: %s", v.line(num).Nick)
		delete(v.Clients, num)
	case cube.MsgSpectator:
		c := v.client(r.Int())
		c.Spectator, c.Alive = r.Int() != 0, false
	case cube.MsgSetTeam:
		c := v.client(r.Int())
		c.Team, _ = r.Text(), r.Int()
	case cube.MsgCurrentMaster:
		p.readMasters(r)
	case cube.MsgResume:
		const alive, spectator = 0, 5
		list(r, func(num int) {
			c, state := v.client(num), r.Int()
			c.Frags, c.Flags, c.Deaths, _ = r.Int(), r.Int(), r.Int(), r.Int()
			if life, _ := readLife(r); num != v.ClientNum {
				c.life, c.Alive, c.Spectator = life, state == alive, state == spectator
			}
		})
	default:
		return false
	}
	return true
}

func (p *Player) readMasters(r *cube.Reader) {
	p.view.MasterMode = model.MasterMode(r.Int())
	for _, c := range p.view.Clients {
		c.Master = false
	}
	var masters []int
	list(r, func(num int) {
		p.view.client(num).Master = r.Int() > 0
		masters = append(masters, num)
	})
	p.console.printf("admins: %v", masters)
}

func (p *Player) readMatch(kind cube.Message, r *cube.Reader) bool {
	switch v := &p.view; kind {
	case cube.MsgMapChange:
		p.mapChanged(r.Text(), model.Mode(r.Int()))
		r.Int()
	case cube.MsgTimeUp:
		left := time.Duration(r.Int()) * time.Second
		v.clock.end, v.Over = v.Elapsed()+left, left == 0
	case cube.MsgMasterMode:
		v.MasterMode = model.MasterMode(r.Int())
	case cube.MsgPauseGame:
		v.readClock()
		v.Paused, _ = r.Int() != 0, r.Int()
	case cube.MsgGameSpeed:
		v.readClock()
		v.Speed, _ = r.Int(), r.Int()
	case cube.MsgItemList:
		list(r, func(int) { r.Int() })
	case cube.MsgTeamInfo:
		for r.Text() != "" {
			r.Int()
		}
	default:
		return false
	}
	return true
}

func (p *Player) hasMap() bool {
	return p.view.Map != "" && strings.HasPrefix(p.view.Map, p.cfg.MapPrefix)
}

func (p *Player) mapChanged(name string, mode model.Mode) {
	v := &p.view
	v.Map, v.Mode, v.Over, v.clock = name, mode, false, clock{read: time.Now()}
	v.Maps++
	for _, c := range v.Clients {
		c.Frags, c.Deaths, c.Flags, c.Alive = 0, 0, 0, false
	}
	if p.hasMap() {
		const checksum = 1 // any will do, if all players agree
		p.reply(message(cube.MsgMapCRC).Text(name).Int(checksum))
	}
	p.placeFlags()
}

func (p *Player) readFight(kind cube.Message, r *cube.Reader) bool {
	switch v := &p.view; kind {
	case cube.MsgSpawnState:
		num := r.Int()
		if life, ammo := readLife(r); num == v.ClientNum { // and not a bot that we are asked to steer
			v.ammo, v.Self().life, v.Self().Alive = ammo, life, true
			p.reloaded = time.Time{}
			p.reply(message(cube.MsgSpawn).Int(life, int(Fist)))
		}
	case cube.MsgForceDeath:
		v.client(r.Int()).Alive = false
	case cube.MsgDamage:
		v.client(r.Int()).hits++
		r.SkipFields("iiii")
	case cube.MsgDied:
		victim, killer := v.client(r.Int()), v.client(r.Int())
		killer.Frags, _ = r.Int(), r.Int()
		victim.Alive = false
		victim.Deaths++
	default:
		return false
	}
	return true
}

// readLife reads what a client has spawned with.
func readLife(r *cube.Reader) (life int, ammo [gunCount]int) {
	life = r.Int()
	r.SkipFields("iiiii")
	for gun := Shotgun; gun <= Pistol; gun++ {
		ammo[gun] = r.Int()
	}
	return life, ammo
}
