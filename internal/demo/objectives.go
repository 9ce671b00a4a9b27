package demo

import (
	"math"
	"time"

	"github.com/sauerworld/sauerworld/master/record"
	"github.com/sauerworld/sauerworld/master/record/recordtest"
)

// The scores that end a game.
const (
	flagLimit  = 10
	skullLimit = 50
)

// carrier is who has a side's flag, and when they will score if they live.
type carrier struct {
	*fighter
	scoresAt time.Duration
}

// playObjective lets a stretch of play count towards flags, skulls or bases.
func (b *bout) playObjective(stretch time.Duration) {
	mode := b.table.Mode
	if mode < recordtest.Capture {
		return
	}
	for side, c := range b.carriers {
		if c.fighter != nil && c.scoresAt <= b.Now() && !b.over {
			b.carriers[side] = carrier{}
			b.scoreFlags(c.fighter, 1, flagLimit)
		}
	}
	f := b.anyone()
	// comes reports whether something happens now that an even team manages once in so many seconds.
	comes := func(seconds float64) bool {
		return b.chance(2 * stretch.Seconds() / seconds * math.Exp(0.35*f.form+b.tide()*float64(1-2*f.side)))
	}
	switch things := mode.FlagName(); {
	case b.over:
	case things == "" && comes(5):
		b.score(f.side, 1)
	case things == "skulls" && comes(45):
		b.scoreFlags(f, 1+b.favourite(5), skullLimit)
	case things == "flags" && b.carriers[f.side].fighter == nil && comes(45):
		b.Add(record.Event{Kind: record.TakeFlag, Player: f.conn})
		b.carriers[f.side] = carrier{f, b.Now() + 12*time.Second + b.about(8*time.Second)}
	}
}

func (b *bout) scoreFlags(f *fighter, count, limit int) {
	f.Flags += count
	b.Add(record.Event{Kind: record.ScoreFlag, Player: f.conn, Value: int32(count)})
	if b.score(f.side, count); b.scores[f.side] >= limit {
		b.end(record.Server, record.ScoreLimit)
	}
}

// dropFlag takes the flag from someone who has it. Their killer, if there is one, mostly returns it.
func (b *bout) dropFlag(f, killer *fighter) {
	if !b.table.Mode.Teams() || b.carriers[f.side].fighter != f {
		return
	}
	b.carriers[f.side] = carrier{}
	b.Add(record.Event{Kind: record.DropFlag, Player: f.conn})
	if killer != nil && killer.side != f.side && b.table.Mode.RunsFlags() && b.chance(0.7) {
		b.Add(record.Event{Kind: record.ReturnFlag, Player: killer.conn})
	}
}
