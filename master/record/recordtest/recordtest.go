// Package recordtest writes records as a game server would, for tests,
// benchmarks and simulations.
package recordtest

import (
	"slices"
	"strconv"
	"time"

	"github.com/sauerworld/sauerworld/master/record"
)

// The game's numbers for some modes.
const (
	FFA       = 0
	Insta     = 3
	InstaTeam = 4
	Effic     = 5
	Capture   = 9
	InstaCTF  = 12
)

// Limit is the time limit of a new match.
const Limit = 10 * record.Minute

const rifleDamage = 100

// Builder is a match in progress. Each call happens at the time last given to [Builder.At].
type Builder struct {
	r          record.Record
	now, limit record.Millis
	waited     record.Millis
	team       []string // by player
	teamScore  map[string]int
}

// New begins a match on an open server, with nobody there.
func New(mode int, mapName string) *Builder {
	return &Builder{
		r:     record.Record{ID: record.NewID(), Mode: mode, Map: mapName, Limit: Limit},
		limit: Limit, teamScore: map[string]int{},
	}
}

// At moves the game's clock forward to the given time.
func (b *Builder) At(t time.Duration) *Builder {
	b.now = max(b.now, record.Millis(t.Milliseconds()))
	return b
}

// Now returns the game's clock.
func (b *Builder) Now() time.Duration { return b.now.Duration() }

// Add adds any event.
func (b *Builder) Add(e record.Event) *Builder {
	e.At = b.now
	b.r.Events = append(b.r.Events, e)
	return b
}

// Watcher connects someone who does not play yet, and logs them in unless account is 0.
func (b *Builder) Watcher(nick string, account int64) record.Who {
	who := record.Who(len(b.r.Players))
	b.r.Players = append(b.r.Players, record.Player{Number: uint16(who), Nick: nick, Same: record.Nobody})
	b.team = append(b.team, "")
	b.Add(record.Event{Kind: record.Join, Player: who})
	if account != 0 {
		b.Login(who, account)
	}
	return who
}

// Player is [Builder.Watcher] for someone whom the server lets play at once, on team unless that is empty.
func (b *Builder) Player(nick string, account int64, team string) record.Who {
	return b.enter(b.Watcher(nick, account), record.Server, team)
}

// Bot adds a bot.
func (b *Builder) Bot(by record.Who, team string) record.Who {
	who := b.Watcher("bot", 0)
	b.r.Players[who].Bot = true
	return b.enter(who, by, team)
}

func (b *Builder) enter(who, by record.Who, team string) record.Who {
	if team != "" {
		b.Team(who, record.Server, team)
	}
	b.Play(who, by)
	return who
}

// Login logs a connection in. Its name is its nickname, and its ticket is made up.
func (b *Builder) Login(who record.Who, account int64) *Builder {
	p := &b.r.Players[who]
	p.Account, p.Name, p.Ticket = account, p.Nick, "ticket"+strconv.FormatInt(account, 10)
	return b.Add(record.Event{Kind: record.Login, Player: who})
}

// Same marks a connection as having an earlier one's address and nickname.
func (b *Builder) Same(who, earlier record.Who) *Builder {
	b.r.Players[who].Same = earlier
	return b
}

// Team puts a player on a team.
func (b *Builder) Team(who, by record.Who, team string) *Builder {
	b.team[who] = team
	return b.Add(record.Event{Kind: record.SetTeam, Player: who, By: by, Team: b.teamIndex(team)})
}

func (b *Builder) teamIndex(team string) uint8 {
	if !slices.Contains(b.r.Teams, team) {
		b.r.Teams = append(b.r.Teams, team)
	}
	return uint8(slices.Index(b.r.Teams, team))
}

// Play lets a watcher play, and spawns them.
func (b *Builder) Play(who, by record.Who) *Builder {
	return b.Add(record.Event{Kind: record.Play, Player: who, By: by}).Spawn(who)
}

// Spawn brings a player to life.
func (b *Builder) Spawn(who record.Who) *Builder {
	return b.Add(record.Event{Kind: record.Spawn, Player: who})
}

// Spectate makes a living player a watcher, which costs them a frag and a death as in the game.
func (b *Builder) Spectate(who, by record.Who) *Builder {
	return b.Kill(who, who).Add(record.Event{Kind: record.Spectate, Player: who, By: by})
}

// Leave disconnects a player.
func (b *Builder) Leave(who, by record.Who) *Builder {
	return b.Add(record.Event{Kind: record.Leave, Player: who, By: by})
}

// Master gives a player master.
func (b *Builder) Master(who, by record.Who) *Builder {
	return b.Add(record.Event{Kind: record.Privilege, Player: who, By: by, Value: 1})
}

// Set adds an event that has an actor and perhaps a value, such as [record.Lock] or [record.Pause].
func (b *Builder) Set(kind record.Kind, by record.Who, value int) *Builder {
	if kind == record.Limit {
		b.limit = record.Millis(value)
	}
	return b.Add(record.Event{Kind: kind, By: by, Value: int32(value)})
}

// Lock locks the server.
func (b *Builder) Lock() *Builder { return b.Set(record.Lock, record.Server, record.Locked) }

// Wait lets real time pass with the game's clock stopped.
func (b *Builder) Wait(d time.Duration) *Builder {
	b.waited += record.Millis(d.Milliseconds())
	return b.Add(record.Event{Kind: record.Wait, Value: int32(d.Milliseconds())})
}

// Kill has one player frag another with the second of two rifle shots, or die by
// their own hand. The victim stays dead.
func (b *Builder) Kill(by, victim record.Who) *Builder {
	e, p := record.Event{Kind: record.Death, Player: victim, By: by, Weapon: record.Rifle, Value: -1}, &b.r.Players[by]
	rifle := &p.Weapons[record.Rifle]
	switch {
	case by == victim:
		e.Weapon = record.NoWeapon
	case b.team[by] != "" && b.team[by] == b.team[victim]:
		p.Teamkills++
	default:
		e.Value = 1
		rifle.Damage += rifleDamage
	}
	if by != victim {
		rifle.Shots += 2
		rifle.ShotDamage += 2 * rifleDamage
	}
	p.Frags, p.Damage, p.ShotDamage = p.Frags+int(e.Value), int(rifle.Damage), int(rifle.ShotDamage)
	b.r.Players[victim].Deaths++
	b.Add(e)
	if team := b.team[by]; team != "" && b.r.Mode < Capture {
		b.Score(team, b.teamScore[team]+int(e.Value))
	}
	return b
}

// Frag is [Builder.Kill] n times, with the victim spawning at once. Each takes 10 ms.
func (b *Builder) Frag(by, victim record.Who, n int) *Builder {
	for range n {
		b.Kill(by, victim).Spawn(victim).now += 10
	}
	return b
}

// Flag has a player take a flag and score it.
func (b *Builder) Flag(who record.Who) *Builder {
	b.r.Players[who].Flags++
	b.Add(record.Event{Kind: record.TakeFlag, Player: who}).Add(record.Event{Kind: record.ScoreFlag, Player: who, Value: 1})
	return b.Score(b.team[who], b.teamScore[b.team[who]]+1)
}

// Score sets a team's counter.
func (b *Builder) Score(team string, total int) *Builder {
	b.teamScore[team] = total
	return b.Add(record.Event{Kind: record.TeamScore, Team: b.teamIndex(team), Value: int32(total)})
}

// End ends the match now. Only the events of a restart may follow.
func (b *Builder) End(by record.Who, how record.Ending) *Builder {
	b.r.Final = true
	return b.Set(record.End, by, int(how))
}

// Rematch notes that two players fragged each other in the next match.
func (b *Builder) Rematch(one, other record.Who) *Builder {
	b.Add(record.Event{Kind: record.Rematch, Player: one, By: other})
	return b.Add(record.Event{Kind: record.Rematch, Player: other, By: one})
}

// Finish lets the time run out, unless the match has ended, and returns the final record.
func (b *Builder) Finish() *record.Record {
	if !b.r.Final {
		b.At(b.limit.Duration()).End(record.Server, record.TimeUp)
	}
	return b.Record()
}

// Record returns a copy of the record so far, or of the final one after [Builder.End].
func (b *Builder) Record() *record.Record {
	r := b.r
	r.Length = b.now + b.waited
	r.Players, r.Teams, r.Events = slices.Clone(r.Players), slices.Clone(r.Teams), slices.Clone(r.Events)
	return &r
}

// Duellist is one side of a [Duel].
type Duellist struct {
	Nick    string
	Account int64
	// Ticket replaces the made-up one, unless it is empty.
	Ticket string
	Frags  int
}

// Duel returns a locked duel that is played to its end, with the frags spread over its time.
func Duel(mode int, mapName string, one, other Duellist) *record.Record {
	b := New(mode, mapName).Lock()
	sides := [...]Duellist{one, other}
	for _, d := range sides {
		who := b.Watcher(d.Nick, d.Account)
		if d.Ticket != "" {
			if d.Account == 0 {
				b.Login(who, 0)
			}
			b.r.Players[who].Ticket = d.Ticket
		}
		b.Play(who, record.Server)
	}
	total := one.Frags + other.Frags
	step := Limit.Duration() / time.Duration(total+1)
	for i := range total {
		by := record.Who(1)
		if (i+1)*one.Frags/total > i*one.Frags/total {
			by = 0
		}
		at := step * time.Duration(i+1)
		b.At(at).Kill(by, 1-by).At(at + min(step/2, time.Second)).Spawn(1 - by)
	}
	return b.Finish()
}
