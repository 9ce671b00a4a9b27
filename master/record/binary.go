package record

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"
)

// format is the first byte of the stored form. Records are kept for ever, so a
// change takes a new number, and every earlier one must stay readable. A new
// kind of event is no change.
//
// After it come the id's 16 bytes, and then only varints and texts, each text
// after its length:
//
//	final, length, mode, map, limit
//	players: nick, bot, same, account, the six scores, a bit for each weapon used, those weapons' three scores
//	teams:   name
//	events:  kind, the time since the event before, the kind's fields
const format = 1

// ErrDamaged means that bytes are not those of [Record.MarshalBinary].
var ErrDamaged = errors.New("the stored record is damaged")

// MarshalBinary returns the stored form of r, which must pass [Record.Check].
// It leaves out Age, and each player's Number, Ticket and Name. It never fails.
func (r *Record) MarshalBinary() ([]byte, error) {
	const usualEvent, usualPlayer = 6, 64 // bytes
	return r.AppendBinary(make([]byte, 0, usualEvent*len(r.Events)+usualPlayer*(len(r.Players)+1)))
}

// AppendBinary appends what [Record.MarshalBinary] returns.
func (r *Record) AppendBinary(b []byte) ([]byte, error) {
	b = append(append(b, format), r.ID[:]...)
	b = put(put(putBool(b, r.Final), r.Length), r.Mode)
	b = put(putText(b, r.Map), r.Limit)
	b = put(b, len(r.Players))
	for i := range r.Players {
		b = r.Players[i].append(b)
	}
	b = put(b, len(r.Teams))
	for _, team := range r.Teams {
		b = putText(b, team)
	}
	b = put(b, len(r.Events))
	var before Millis
	for i := range r.Events {
		b, before = r.Events[i].append(b, before), r.Events[i].At
	}
	return b, nil
}

func (p *Player) append(b []byte) []byte {
	b = put(put(putBool(putText(b, p.Nick), p.Bot), p.Same), p.Account)
	for _, n := range p.counters() {
		b = put(b, *n)
	}
	used := 0
	for i, w := range p.Weapons {
		if w != (WeaponScore{}) {
			used |= 1 << i
		}
	}
	b = put(b, used)
	for _, w := range p.Weapons {
		if w != (WeaponScore{}) {
			b = put(put(put(b, w.Shots), w.Damage), w.ShotDamage)
		}
	}
	return b
}

func (s *Score) counters() [6]*int {
	return [...]*int{&s.Frags, &s.Deaths, &s.Flags, &s.Teamkills, &s.Damage, &s.ShotDamage}
}

func (e *Event) append(b []byte, before Millis) []byte {
	b = put(put(b, e.Kind), e.At-before)
	has := e.Kind.Fields()
	if has&HasPlayer != 0 {
		b = put(b, e.Player)
	}
	if has&HasBy != 0 {
		b = put(b, e.By)
	}
	if has&HasTeam != 0 {
		b = put(b, e.Team)
	}
	if has&HasWeapon != 0 {
		b = put(b, e.Weapon)
	}
	if has&HasValue != 0 {
		b = put(b, e.Value)
	}
	return b
}

type integer interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint8
}

func put[N integer](b []byte, n N) []byte { return binary.AppendVarint(b, int64(n)) }

func putText(b []byte, text string) []byte { return append(put(b, len(text)), text...) }

func putBool(b []byte, yes bool) []byte {
	if yes {
		return put(b, 1)
	}
	return put(b, 0)
}

// UnmarshalBinary reads the stored form, and numbers the players by their index.
// What it returns passes [Record.Check]. Its errors wrap [ErrDamaged].
func (r *Record) UnmarshalBinary(data []byte) error {
	var got Record
	if len(data) <= len(got.ID) || data[0] != format {
		return fmt.Errorf("%w, or of a later release", ErrDamaged)
	}
	d := &decoder{rest: data[1+copy(got.ID[:], data[1:]):]}
	got.Final, got.Length, got.Mode = get[int](d) != 0, get[Millis](d), get[int](d)
	got.Map, got.Limit = d.text(), get[Millis](d)
	got.Players = list[Player](d, MaxPlayers)
	for i := range got.Players {
		d.player(&got.Players[i], i)
	}
	got.Teams = list[string](d, MaxTeams)
	for i := range got.Teams {
		got.Teams[i] = d.text()
	}
	got.Events = list[Event](d, MaxEvents)
	var before Millis
	for i := range got.Events {
		d.event(&got.Events[i], before)
		before = got.Events[i].At
	}
	if d.failed || len(d.rest) > 0 {
		return ErrDamaged
	}
	if err := got.Check(); err != nil {
		return fmt.Errorf("%w: %w", ErrDamaged, err)
	}
	*r = got
	return nil
}

// decoder yields zeros once it has failed.
type decoder struct {
	rest   []byte
	failed bool
}

func (d *decoder) fail() { d.rest, d.failed = nil, true }

func get[N integer](d *decoder) N {
	n, size := binary.Varint(d.rest)
	if size <= 0 || int64(N(n)) != n {
		d.fail()
		return 0
	}
	d.rest = d.rest[size:]
	return N(n)
}

// count reads how many things follow. Each takes a byte at least.
func (d *decoder) count(most int) int {
	n := get[int](d)
	if n < 0 || n > min(most, len(d.rest)) {
		d.fail()
		return 0
	}
	return n
}

// list reads a count and makes a slice of that length, which is nil for 0.
func list[T any](d *decoder, most int) []T {
	n := d.count(most)
	return slices.Grow([]T(nil), n)[:n]
}

func (d *decoder) text() string {
	n := d.count(math.MaxInt)
	text := string(d.rest[:n])
	d.rest = d.rest[n:]
	return text
}

func (d *decoder) player(p *Player, index int) {
	p.Number, p.Nick, p.Bot = uint16(index), d.text(), get[int](d) != 0
	p.Same, p.Account = get[Who](d), get[int64](d)
	for _, n := range p.counters() {
		*n = get[int](d)
	}
	used := get[int](d)
	for i := range p.Weapons {
		if used&(1<<i) != 0 {
			p.Weapons[i] = WeaponScore{get[int32](d), get[int32](d), get[int32](d)}
		}
	}
}

func (d *decoder) event(e *Event, before Millis) {
	e.Kind, e.At = get[Kind](d), before+get[Millis](d)
	has := e.Kind.Fields()
	if has&HasPlayer != 0 {
		e.Player = get[Who](d)
	}
	if has&HasBy != 0 {
		e.By = get[Who](d)
	}
	if has&HasTeam != 0 {
		e.Team = get[uint8](d)
	}
	if has&HasWeapon != 0 {
		e.Weapon = get[Weapon](d)
	}
	if has&HasValue != 0 {
		e.Value = get[int32](d)
	}
}
