package wire

import (
	"cmp"
	"time"

	"github.com/sauerworld/sauerworld/internal/cube"
	"github.com/sauerworld/sauerworld/master/record"
)

// RecordVersion is the version of the record's lines that this package speaks.
const RecordVersion = 1

// Words in a record's lines.
const (
	finalWord = "final"
	soFarWord = "sofar"
	humanWord = "human"
	botWord   = "bot"
)

// whoWords are the words for [record.Nobody] and the constants below it.
var whoWords = [...]string{"-", "server", "operator", "vote", "timeout"}

// AppendRecord appends all the lines of r, which must pass [record.Record.Check].
// Its players need different numbers, and those who log in a ticket and a name.
func AppendRecord(dst []byte, r *record.Record) []byte {
	dst = appendWord(appendNumber(begin(dst, Record), RecordVersion), r.ID.String())
	dst = end(appendNumber(appendEither(dst, r.Final, finalWord, soFarWord), int64(r.Age/time.Second)))

	dst = appendName(appendNumber(begin(dst, GameLine), r.Mode), r.Map, record.MaxMap)
	dst = end(appendNumber(appendNumber(dst, r.Limit), r.Length))

	for i := range r.Players {
		dst = appendPlayer(dst, r, &r.Players[i])
	}
	for i := range r.Players {
		dst = appendWeapons(dst, &r.Players[i])
	}
	for i := range r.Events {
		dst = appendEvent(dst, r, &r.Events[i])
	}
	return end(begin(dst, EndRecord))
}

func appendPlayer(dst []byte, r *record.Record, p *record.Player) []byte {
	dst = appendName(appendNumber(begin(dst, Player), p.Number), p.Nick, record.MaxNick)
	dst = appendWho(appendEither(dst, p.Bot, botWord, humanWord), r, p.Same)
	for _, n := range [...]int{p.Frags, p.Deaths, p.Flags, p.Teamkills, p.Damage, p.ShotDamage} {
		dst = appendNumber(dst, n)
	}
	if !r.Final && p.Client != record.NoClient {
		dst = appendNumber(dst, p.Client.Number())
	}
	return end(dst)
}

func appendWeapons(dst []byte, p *record.Player) []byte {
	for weapon, s := range p.Weapons {
		if s != (record.WeaponScore{}) {
			dst = appendNumber(appendNumber(begin(dst, Weapon), p.Number), weapon)
			dst = end(appendNumber(appendNumber(appendNumber(dst, s.Shots), s.Damage), s.ShotDamage))
		}
	}
	return dst
}

func appendEvent(dst []byte, r *record.Record, e *record.Event) []byte {
	dst = appendWord(appendNumber(begin(dst, Event), e.At), e.Kind.String())
	has := e.Kind.Fields()
	if has&record.HasPlayer != 0 {
		dst = appendWho(dst, r, e.Player)
	}
	if has&record.HasBy != 0 {
		dst = appendWho(dst, r, e.By)
	}
	if has&record.HasTeam != 0 {
		dst = appendName(dst, r.Teams[e.Team], record.MaxTeam)
	}
	if has&record.HasWeapon != 0 {
		dst = appendNumber(dst, e.Weapon)
	}
	switch {
	case e.Kind == record.Login:
		dst = appendWord(appendWord(dst, r.Players[e.Player].Ticket), r.Players[e.Player].Name)
	case e.Kind == record.End:
		dst = appendWord(dst, record.Ending(e.Value).String())
	case has&record.HasValue != 0:
		dst = appendNumber(dst, e.Value)
	}
	return end(dst)
}

func appendWho(dst []byte, r *record.Record, who record.Who) []byte {
	if who.IsPlayer() {
		return appendNumber(dst, r.Players[who].Number)
	}
	return appendWord(dst, whoWords[record.Nobody-who])
}

func appendEither(dst []byte, first bool, yes, no string) []byte {
	if first {
		return appendWord(dst, yes)
	}
	return appendWord(dst, no)
}

// appendName appends a nickname, team or map as one word in the game's character set.
func appendName(dst []byte, name string, most int) []byte {
	return append(append(dst, ' '), cube.Encode(cleanName(name, most))...)
}

// cleanName makes any text a name that passes a record's check. Players choose
// these texts, so a bad one must not cost the record.
func cleanName(name string, most int) string { return cmp.Or(cube.FilterName(name, most), "?") }
