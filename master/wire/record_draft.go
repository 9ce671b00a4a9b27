package wire

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/sauerworld/sauerworld/internal/cube"
	"github.com/sauerworld/sauerworld/master/record"
)

// firstEvents is room for a duel's events, so that most records allocate them once.
const firstEvents = 512

// Mistakes in a line. None repeats the line, which may hold a ticket.
var (
	errBadNumber = errors.New("a number is missing, or is not a whole number of 32 bits")
	errNoWord    = errors.New("a word is missing")
	errNoPlayer  = errors.New("no player line has that number")
	errBadNew    = errors.New("each player needs a number of its own, from 0 to 65535")
	errBadKind   = fmt.Errorf("a player is %s or %s", humanWord, botWord)
	errBadEnding = errors.New("a match ends by time, score, map, forced, empty or stop")
)

// draft is a record that is being read.
type draft struct {
	*record.Record
	index map[int]record.Who // by the number on the wire
	teams map[string]uint8   // by the word on the wire
	w     words              // the rest of the current line
	err   error              // its first mistake
}

func (d *draft) add(verb Verb, w words) error {
	d.w = w
	switch hasGame := d.Map != ""; {
	case verb == Record:
	case hasGame == (verb == GameLine):
		return errNoGame
	case verb == Event:
		d.addEvent()
	case verb == GameLine:
		d.Mode, d.Map = d.number(), decodeName(d.word(), record.MaxMap)
		d.Limit, d.Length = record.Millis(d.number()), record.Millis(d.number())
	case verb == Player:
		d.addPlayer()
	case verb == Weapon:
		d.addWeapon()
	}
	return d.err
}

func (d *draft) addPlayer() {
	number := d.number()
	p := record.Player{Number: uint16(number), Nick: decodeName(d.word(), record.MaxNick)}
	kind := d.word()
	p.Bot, p.Same = kind == botWord, d.who()
	for _, n := range [...]*int{&p.Frags, &p.Deaths, &p.Flags, &p.Teamkills, &p.Damage, &p.ShotDamage} {
		*n = d.number()
	}
	if !d.Final && d.w.more() {
		if client, ok := d.w.number(); ok {
			p.Client = record.ClientNumber(client)
		}
	}
	switch _, taken := d.index[number]; {
	case taken, number < 0, number > math.MaxUint16:
		d.fail(errBadNew)
	case kind != botWord && kind != humanWord:
		d.fail(errBadKind)
	case len(d.Players) == record.MaxPlayers:
		d.fail(errManyPlayers)
	case d.index == nil:
		d.index = map[int]record.Who{number: 0}
	default:
		d.index[number] = record.Who(len(d.Players))
	}
	d.Players = append(d.Players, p)
}

// addWeapon skips a weapon that a mod has added.
func (d *draft) addWeapon() {
	who, weapon := d.player(), d.number()
	s := record.WeaponScore{Shots: int32(d.number()), Damage: int32(d.number()), ShotDamage: int32(d.number())}
	if d.err == nil && weapon >= 0 && weapon < record.Weapons {
		d.Players[who].Weapons[weapon] = s
	}
}

func (d *draft) addEvent() {
	e := record.Event{At: record.Millis(d.number())}
	var known bool
	if e.Kind, known = parseKind(d.word()); !known {
		return
	}
	has := e.Kind.Fields()
	if has&record.HasPlayer != 0 {
		e.Player = d.player()
	}
	if has&record.HasBy != 0 {
		e.By = d.who()
	}
	if has&record.HasTeam != 0 {
		e.Team = d.team()
	}
	if has&record.HasWeapon != 0 {
		e.Weapon = record.NoWeapon
		if weapon := d.number(); weapon >= 0 && weapon < record.Weapons {
			e.Weapon = record.Weapon(weapon)
		}
	}
	switch {
	case e.Kind == record.Login:
		if first := d.login(e.Player); !first {
			return
		}
	case e.Kind == record.End:
		e.Value = int32(d.ending())
	case has&record.HasValue != 0:
		e.Value = int32(d.number())
	}
	if d.Events == nil && d.Final {
		d.Events = make([]record.Event, 0, firstEvents)
	}
	d.Events = append(d.Events, e)
}

var kindOf = func() map[string]record.Kind {
	kinds := map[string]record.Kind{}
	for kind := range record.Kind(record.Kinds) {
		kinds[kind.String()] = kind
	}
	return kinds
}()

func parseKind(word string) (record.Kind, bool) {
	// Nearly all events are of these two kinds.
	switch word {
	case "death":
		return record.Death, true
	case "spawn":
		return record.Spawn, true
	}
	kind, known := kindOf[word]
	return kind, known
}

// login reads a ticket and a name, and reports whether they are the connection's first.
func (d *draft) login(who record.Who) bool {
	ticket, name := d.word(), d.word()
	if d.err != nil || d.Players[who].Ticket != "" {
		return false
	}
	d.Players[who].Ticket, d.Players[who].Name = strings.Clone(ticket), strings.Clone(name)
	return true
}

func (d *draft) ending() record.Ending {
	word := d.word()
	for ending := range record.Ending(record.Endings) {
		if word == ending.String() {
			return ending
		}
	}
	d.fail(errBadEnding)
	return 0
}

func (d *draft) team() uint8 {
	word := d.word()
	if team, seen := d.teams[word]; seen {
		return team
	}
	name := decodeName(word, record.MaxTeam)
	team := slices.Index(d.Teams, name)
	if team < 0 {
		team, d.Teams = len(d.Teams), append(d.Teams, name)
	}
	if d.teams == nil {
		d.teams = map[string]uint8{}
	}
	if d.teams[strings.Clone(word)] = uint8(team); len(d.teams) > record.MaxTeams {
		d.fail(errManyTeams)
	}
	return uint8(team)
}

// who reads a player's number, or one of whoWords.
func (d *draft) who() record.Who {
	if d.w != "" && d.w[0]-'0' > 9 {
		at := slices.Index(whoWords[:], d.word())
		if at < 0 {
			d.fail(errNoPlayer)
		}
		return record.Nobody - record.Who(at)
	}
	return d.player()
}

func (d *draft) player() record.Who {
	number := d.number()
	if number >= 0 && number < len(d.Players) && int(d.Players[number].Number) == number {
		return record.Who(number)
	}
	who, known := d.index[number]
	if !known {
		d.fail(errNoPlayer)
	}
	return who
}

func (d *draft) number() int {
	n, ok := d.w.number()
	if !ok {
		d.fail(errBadNumber)
	}
	return n
}

func (d *draft) word() string {
	word := d.w.next()
	if word == "" {
		d.fail(errNoWord)
	}
	return word
}

func (d *draft) fail(err error) {
	if d.err == nil {
		d.err = err
	}
}

func decodeName(word string, most int) string { return cleanName(cube.Decode([]byte(word)), most) }
