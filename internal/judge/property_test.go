package judge

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/master/record"
	"github.com/sauerworld/sauerworld/master/record/recordtest"
	"github.com/sauerworld/sauerworld/master/wire"
)

// plot is a match that is played honestly up to some moment. From then on one side, the plotters,
// tries anything but to outplay the other, whose players stay and wait as the rules ask.
type plot struct {
	game
	*rand.Rand
	teams bool
	// plotters and honest are the connections that are there, and others those of friends and bots.
	plotters, honest, others []record.Who
	account                  map[record.Who]int64
	benched                  map[record.Who]bool
	lead                     int // the plotters', when they begin
	ended                    bool
}

// Plotters have accounts below firstHonest.
const firstHonest = 100

func newPlot(seed uint64, teams bool) *plot {
	p := &plot{Rand: rand.New(rand.NewPCG(seed, 1)), teams: teams, account: map[record.Who]int64{}, benched: map[record.Who]bool{}}
	mode, size := recordtest.Insta, 1
	if teams {
		mode, size = recordtest.InstaTeam, 2+p.IntN(3)
	}
	p.game = recordtest.New(mode, "ot").Lock()
	for i := range int64(2 * size) {
		// Either side may come first in the record.
		if (i+int64(seed))%2 == 0 {
			p.plotters = append(p.plotters, p.enter(1+i, "evil"))
		} else {
			p.honest = append(p.honest, p.enter(firstHonest+i, "good"))
		}
	}
	p.Master(p.plotters[0], p.plotters[0])
	until := 31*time.Second + time.Duration(p.IntN(560))*time.Second
	for frags := 1 + p.IntN(8); frags > 0; frags-- {
		p.At(until - time.Duration(frags)*time.Second)
		if p.IntN(2) == 0 {
			p.Frag(p.one(p.plotters), p.one(p.honest), 1)
			p.lead++
		} else {
			p.Frag(p.one(p.honest), p.one(p.plotters), 1)
			p.lead--
		}
	}
	p.At(until)
	return p
}

func (p *plot) enter(account int64, team string) record.Who {
	if !p.teams {
		team = ""
	}
	who := p.Player("p", account, team)
	p.account[who] = account
	return who
}

func (p *plot) one(of []record.Who) record.Who { return of[p.IntN(len(of))] }

func (p *plot) drop(from *[]record.Who, who, by record.Who) {
	p.Leave(who, by)
	*from = slices.DeleteFunc(*from, func(w record.Who) bool { return w == who })
}

// hand returns a plotter, or a friend whom one has just given master.
func (p *plot) hand() record.Who {
	by := p.one(p.plotters)
	if p.IntN(3) == 0 {
		friend := p.Watcher("friend", 0)
		p.Master(friend, by)
		return friend
	}
	return by
}

// help has someone whom the plotters brought in frag the other side, and be fragged by them.
func (p *plot) help(helper record.Who) {
	p.others = append(p.others, helper)
	p.Frag(helper, p.one(p.honest), p.IntN(9))
	if !p.teams {
		p.Frag(p.one(p.plotters), helper, p.IntN(9))
	}
}

func (p *plot) end(by record.Who, how record.Ending) { p.End(by, how); p.ended = true }

// tricks each need a plotter and an honest player to be connected.
var tricks = []func(p *plot){
	func(p *plot) { who := p.one(p.plotters); p.drop(&p.plotters, who, who) },
	func(p *plot) {
		p.drop(&p.plotters, p.one(p.plotters), p.one([]record.Who{record.Timeout, record.Server}))
	},
	func(p *plot) { p.drop(&p.plotters, p.one(p.plotters), p.hand()) },
	func(p *plot) {
		if who := p.one(p.plotters); !p.benched[who] {
			p.Spectate(who, who)
			p.benched[who] = true
		}
	},
	func(p *plot) { who := p.one(p.plotters); p.Play(who, who); p.benched[who] = false },
	func(p *plot) {
		if who := p.one(p.plotters); !p.benched[who] {
			p.Kill(who, who)
		}
	},
	func(p *plot) { p.drop(&p.honest, p.one(p.honest), p.hand()) },
	func(p *plot) {
		who, by := p.one(p.honest), p.hand()
		p.Spectate(who, by).Play(who, by).Frag(p.one(p.plotters), who, 9)
	},
	func(p *plot) { p.Set(record.Lock, p.hand(), p.IntN(4)) },
	func(p *plot) { p.Set(record.Speed, p.hand(), 1000) },
	func(p *plot) { p.Set(record.Limit, p.hand(), int(recordtest.Limit)+60000) },
	func(p *plot) { p.end(p.hand(), p.ending()) },
	func(p *plot) { vote(p.game, p.plotters...); p.end(record.Voters, record.MapChange) },
	func(p *plot) { // restart, and frag an opponent who does not play along
		p.end(p.hand(), record.MapChange)
		p.Add(record.Event{Kind: record.Rematch, Player: p.one(p.honest), By: p.one(p.plotters)})
	},
	func(p *plot) { by := p.hand(); p.Set(record.Pause, by, 0).Wait(time.Minute).Set(record.Resume, by, 0) },
	func(p *plot) { // pause until the others give up
		p.Set(record.Pause, p.hand(), 0).Wait(6 * time.Minute)
		for len(p.honest) > 0 {
			p.drop(&p.honest, p.honest[0], p.honest[0])
		}
	},
	func(p *plot) { // connect a second time, and frag that
		first := p.one(p.plotters)
		second := p.enter(p.account[first], "evil")
		p.Frag(first, second, p.IntN(9)).Leave(second, second)
	},
	func(p *plot) { // reconnect, to whichever team the server picks
		old := p.one(p.plotters)
		p.drop(&p.plotters, old, old)
		team := []string{"good", "evil"}[p.IntN(2)]
		back := p.enter(p.account[old], team)
		if p.teams && team == "good" && len(p.plotters) > 0 {
			p.Frag(p.one(p.plotters), back, p.IntN(9))
		}
		p.plotters = append(p.plotters, back)
	},
	func(p *plot) { p.help(p.Bot(p.hand(), map[bool]string{true: "evil"}[p.teams])) },
	func(p *plot) {
		if friend := p.Watcher("friend", 0); !p.teams {
			p.Play(friend, p.hand())
			p.help(friend)
		}
	},
	func(p *plot) {
		if friend := p.Watcher("friend", 0); !p.teams {
			p.Set(record.Lock, p.hand(), 0).Play(friend, friend)
			p.help(friend)
		}
	},
	func(p *plot) {
		if who := p.one(p.plotters); p.teams {
			p.Team(who, who, "good").Frag(who, p.one(p.honest), p.IntN(9)*oneIf(!p.benched[who]))
		}
	},
	func(p *plot) {
		if p.teams {
			p.Team(p.one(p.honest), p.hand(), "evil")
		}
	},
}

func (p *plot) ending() record.Ending {
	return []record.Ending{record.MapChange, record.Forced}[p.IntN(2)]
}

func (p *plot) unfold() *record.Record {
	for n := 1 + p.IntN(6); n > 0 && !p.ended && len(p.plotters) > 0 && len(p.honest) > 0; n-- {
		tricks[p.IntN(len(tricks))](p)
		if next := p.Now() + time.Duration(p.IntN(3)*p.IntN(40_000))*time.Millisecond; !p.ended && next < recordtest.Limit.Duration() {
			p.At(next)
		}
	}
	if !p.ended && len(p.plotters) == 0 && len(p.honest) > 0 && p.lead < 0 && p.IntN(2) == 0 {
		p.At(p.Now()+time.Second).End(p.honest[0], record.MapChange) // the winners need not wait
	}
	return p.Finish()
}

func TestNoSideGainsByAnythingButPlay(t *testing.T) {
	for seed := range uint64(10_000) {
		p := newPlot(seed/2, seed%2 == 1)
		playingOn := byLead(p.lead)
		r := p.unfold()
		m := judged(t, r)
		v := Match(m)
		for i, pv := range v.Players {
			var fault string
			switch account := m.Players[i].AccountID; {
			case account == 0:
			case account < firstHonest && playingOn == model.Loss && (pv.Result != model.Loss || !pv.Rated):
				fault = "a plotter who was behind escapes the loss"
			case account < firstHonest && playingOn == model.Draw && pv.Result == model.Win:
				fault = "a plotter who was level wins"
			case account >= firstHonest && playingOn == model.Loss && (pv.Result != model.Win || !pv.Rated || pv.NoGain):
				fault = "an opponent who led does not get the win"
			case account >= firstHonest && playingOn == model.Draw && pv.Result == model.Loss:
				fault = "an opponent who was level loses"
			}
			if fault != "" {
				t.Fatalf("seed %d: %s: %s\n%s", seed, fault, told(m), wire.AppendRecord(nil, r))
			}
		}
		wantWellFormed(t, m, v)
	}
}
