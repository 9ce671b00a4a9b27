package demo

import (
	"encoding/binary"
	"math"
	"slices"
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/master/record"
	"github.com/sauerworld/sauerworld/master/record/recordtest"
)

const (
	overtime = 2 * time.Minute
	// respawn is the longest that anyone stays dead.
	respawn = 1500 * time.Millisecond
)

// A bout plays a table's game frag by frag, and writes its record as a game server would.
type bout struct {
	*League
	*recordtest.Builder
	table *table

	// fighters has every connection that has played, and playing those that do now.
	fighters, playing []*fighter
	// plans is what is still to happen beside the play, soonest first.
	plans []plan
	limit time.Duration
	over  bool
	// tide is how far the run of play favours the first side. It turns as the game goes on, which makes for comebacks.
	tide func() float64

	scores   [2]int
	carriers [2]carrier
	guns     []record.Weapon
}

// fighter is one connection of someone at the table.
type fighter struct {
	seat
	conn record.Who
	record.Score
	hits [record.Weapons]int32
}

// record plays the game that a table is set for.
func (l *League) record(t *table) *record.Record {
	b := &bout{League: l, Builder: recordtest.New(int(t.Mode), t.Map), table: t, limit: gameLength, guns: gunsOf(t.Mode)}
	height, phase, turns := 0.6*l.random.Float64(), 2*math.Pi*l.random.Float64(), 3+6*l.random.Float64()
	b.tide = func() float64 { return height * math.Sin(phase+turns*float64(b.Now())/float64(gameLength)) }
	if t.locked {
		b.Lock()
	}
	for _, s := range t.seats {
		b.enter(s)
	}
	b.planEvents()
	b.play()

	rec := b.Finish()
	binary.BigEndian.PutUint64(rec.ID[:8], l.random.Uint64())
	binary.BigEndian.PutUint64(rec.ID[8:], l.random.Uint64()|1)
	for _, f := range b.fighters {
		f.fillIn(&rec.Players[f.conn])
	}
	return rec
}

// enter connects someone and lets them play.
func (b *bout) enter(s seat) *fighter {
	f, team := &fighter{seat: s}, ""
	if b.table.Mode.Teams() {
		team = teamNames[s.side]
	}
	if s.who == bot {
		f.conn = b.Bot(record.Server, team)
	} else {
		f.conn = b.Player(s.nick, b.accountOf(s.who), team)
	}
	b.fighters, b.playing = append(b.fighters, f), append(b.playing, f)
	return f
}

func (l *League) accountOf(who int) int64 {
	if who < 0 {
		return 0
	}
	return l.players[who].id
}

func (b *bout) leave(f *fighter, by record.Who) {
	b.dropFlag(f, nil)
	b.Leave(f.conn, by)
	b.playing = slices.DeleteFunc(b.playing, func(other *fighter) bool { return other == f })
}

func (b *bout) end(by record.Who, how record.Ending) {
	b.End(by, how)
	b.over = true
}

func (b *bout) play() {
	// A crowd frags about 25 times a head, and duellists who must find their weapons far less than those who spawn with them.
	frags := 25 * len(b.playing)
	if len(b.playing) == 2 {
		if frags = 60 + b.random.IntN(70); b.table.Mode == model.ModeFFA {
			frags /= 4
		}
	}
	gap := gameLength / time.Duration(frags)
	for b.At(2 * time.Second); !b.over; {
		next := b.Now() + b.about(gap*2/3)
		switch {
		case len(b.plans) > 0 && b.plans[0].at <= next:
			p := b.plans[0]
			b.plans = b.plans[1:]
			b.At(p.at)
			p.do()
		case next+respawn >= b.limit:
			b.timeUp()
		default:
			b.At(next)
			if b.playObjective(gap); !b.over {
				b.fight(min(gap/3, respawn))
			}
		}
	}
}

// about returns a time from a fifth of its mean to nearly twice it.
func (b *bout) about(mean time.Duration) time.Duration {
	return time.Duration(float64(mean) * (0.2 + 1.6*b.random.Float64()))
}

// timeUp ends the game, unless it is a tie on a server that plays those out.
func (b *bout) timeUp() {
	b.At(b.limit)
	if b.table.locked && b.lead() == 0 && b.limit < gameLength+2*overtime {
		b.limit += overtime
		b.Set(record.Limit, record.Server, int(b.limit.Milliseconds()))
		return
	}
	b.end(record.Server, record.TimeUp)
}

// lead returns how far the first team or duellist is ahead.
func (b *bout) lead() (lead int) {
	if b.table.Mode.Teams() {
		return b.scores[0] - b.scores[1]
	}
	for _, f := range b.fighters {
		lead += f.Frags * (1 - 2*f.side)
	}
	return lead
}

func (b *bout) anyone() *fighter { return b.playing[b.random.IntN(len(b.playing))] }

// fight has two players meet and one of them die, who is back after a while.
func (b *bout) fight(while time.Duration) {
	const tries = 8
	winner, loser := b.anyone(), b.anyone()
	for i := 0; winner.side == loser.side && !b.chance(0.015); i++ { // or else it is a suicide or a teamkill
		if loser = b.anyone(); i == tries {
			return
		}
	}
	if edge := 0.3*(winner.form-loser.form) + b.tide()*float64(min(loser.side, 1)-min(winner.side, 1)); b.chance(1 / (1 + math.Exp(edge))) {
		winner, loser = loser, winner
	}

	death := record.Event{Kind: record.Death, Player: loser.conn, By: winner.conn, Weapon: record.NoWeapon, Value: -1}
	switch {
	case winner == loser:
	case winner.side == loser.side:
		death.Weapon = b.gunOf(winner)
		winner.Teamkills++
	default:
		death.Weapon, death.Value = b.exchangeFire(winner, loser), 1
	}
	winner.Frags += int(death.Value)
	loser.Deaths++
	b.Add(death)
	if mode := b.table.Mode; mode.Teams() && mode < recordtest.Capture {
		b.score(winner.side, int(death.Value))
	}
	b.dropFlag(loser, winner)
	b.At(b.Now() + while).Spawn(loser.conn)
}

func (b *bout) score(side, points int) {
	b.scores[side] += points
	b.Score(teamNames[side], b.scores[side])
}
