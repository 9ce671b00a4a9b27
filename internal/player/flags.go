package player

import (
	"context"
	"strings"

	"github.com/sauerworld/sauerworld/internal/cube"
)

// The flags of ctf, by their numbers.
const goodFlag, evilFlag = 0, 1

// placeFlags tells the server where the flags of a ctf map are, as the game
// does. The server listens to the first player that does.
func (p *Player) placeFlags() {
	p.view.flags = nil
	if strings.HasSuffix(p.view.Mode.String(), "ctf") {
		const good, evil, apart = 1, 2, 4096
		p.view.flags = []flag{goodFlag: {carrier: -1}, evilFlag: {carrier: -1}}
		p.reply(message(cube.MsgInitFlags).Int(len(p.view.flags), good, 0, 0, 0, evil, apart, 0, 0))
	}
}

func (p *Player) readFlags(kind cube.Message, r *cube.Reader) bool {
	switch v := &p.view; kind {
	case cube.MsgInitFlags:
		p.readAllFlags(r)
	case cube.MsgTakeFlag:
		carrier := r.Int()
		v.moveFlag(r.Int(), r.Int(), carrier)
	case cube.MsgReturnFlag:
		r.Int()
		v.moveFlag(r.Int(), r.Int(), -1)
	case cube.MsgDropFlag:
		r.Int()
		v.moveFlag(r.Int(), r.Int(), -1)
		r.SkipFields("iii")
	case cube.MsgResetFlag:
		v.moveFlag(r.Int(), r.Int(), -1)
		r.SkipFields("iii")
	case cube.MsgScoreFlag:
		scorer := v.client(r.Int())
		v.moveFlag(r.Int(), r.Int(), -1) // the one carried
		v.moveFlag(r.Int(), r.Int(), -1) // the one touched
		r.SkipFields("iii")
		scorer.Flags = r.Int()
	default:
		return false
	}
	return true
}

func (p *Player) readAllFlags(r *cube.Reader) {
	r.SkipFields("ii")
	for i, count := 0, r.Int(); i < count && r.Err() == nil; i++ {
		version, _, carrier, _ := r.Int(), r.Int(), r.Int(), r.Int()
		p.view.moveFlag(i, version, carrier)
		if carrier < 0 && r.Int() != 0 {
			r.SkipFields("iii") // where it was dropped
		}
		if strings.HasSuffix(p.view.Mode.String(), "hold") && r.Int() >= 0 {
			r.Int() // how long a team has held it
		}
	}
}

// TakeFlag picks up the other team's flag in ctf.
func (p *Player) TakeFlag(ctx context.Context) error {
	_, theirs := p.sides()
	return p.touch(ctx, theirs, "take the flag")
}

// TouchOwnFlag returns the team's flag if it was dropped, and otherwise scores
// with the one that the player carries.
func (p *Player) TouchOwnFlag(ctx context.Context) error {
	ours, _ := p.sides()
	return p.touch(ctx, ours, "touch its own flag")
}

func (p *Player) sides() (ours, theirs int) {
	if p.Self().Team == "good" {
		return goodFlag, evilFlag
	}
	return evilFlag, goodFlag
}

func (p *Player) touch(ctx context.Context, index int, goal string) error {
	var version int
	err := p.Until(ctx, goal, func(v *View) bool {
		if !alive(v) || index >= len(v.flags) {
			return false
		}
		version = v.flags[index].version
		return v.flags[index].carrier < 0
	})
	if err != nil {
		return err
	}
	return p.act(ctx, message(cube.MsgTakeFlag).Int(index, version), goal, func(v *View) bool {
		return index < len(v.flags) && v.flags[index].version != version
	})
}
