package conformance

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/player"
)

// Each act here also notes the event that a true record has for it.

// Commands are a mod's own, which a master may use. One that begins with # is
// said in chat, and any other is sent as by /servcmd. A case that needs one that
// is empty is left out.
type Commands struct {
	// Kick has CN in place of the victim's client number.
	Kick string
	// End ends the match at once.
	End string
}

func command(p *player.Player, text string) {
	if strings.HasPrefix(text, "#") {
		p.Say(text)
	} else {
		p.Command(text)
	}
}

func (s *stage) note(format string, args ...any) {
	if !s.over {
		s.facts = append(s.facts, fmt.Sprintf(format, args...))
	}
}

// did notes an event of the form KIND P BY.
func (s *stage) did(kind string, by, to *player.Player) {
	s.note("%s %s %s", kind, s.names[to], s.names[by])
}

func (s *stage) frag(killer, victim *player.Player, times int) {
	s.playOn()
	for range times {
		s.must(killer.Frag(s.soon(), num(victim), player.Rifle))
		s.note("spawn %s", s.names[victim])
		s.note("death %s %s %d 1", s.names[victim], s.names[killer], player.Rifle)
	}
}

func (s *stage) suicide(p *player.Player) {
	s.must(p.Suicide(s.soon()))
	s.note("death %[1]s %[1]s -1 -1", s.names[p])
}

func (s *stage) quit(p *player.Player) {
	s.must(p.Leave(s.soon()))
	s.did("leave", p, p)
}

func (s *stage) kick(by, victim *player.Player) {
	s.mustOr(by.Kick(s.soon(), num(victim)), "A master must be able to kick.")
	s.did("leave", by, victim)
}

func (s *stage) kickByCommand(by, victim *player.Player) {
	cn := num(victim)
	command(by, strings.ReplaceAll(s.cfg.Commands.Kick, "CN", strconv.Itoa(cn)))
	s.must(by.Until(s.soon(), "kick by "+s.cfg.Commands.Kick, func(v *player.View) bool { return v.Clients[cn] == nil }))
	s.did("leave", by, victim)
}

func (s *stage) bench(by, p *player.Player) {
	s.must(by.SetSpectator(s.soon(), num(p), true))
	s.did("spectate", by, p)
}

func (s *stage) giveMaster(by, to *player.Player) {
	s.mustOr(by.SetMaster(s.soon(), num(to), true), "A master must be able to give master to another player.")
	s.note("privilege %s %s 1", s.names[to], s.names[by])
}

func (s *stage) open(by *player.Player) {
	s.must(by.SetMasterMode(s.soon(), model.MasterOpen))
	s.note("lock %s 0", s.names[by])
}

func (s *stage) changeSpeed(by *player.Player, percent int) {
	s.setSpeed(by, percent)
	s.note("speed %s %d", s.names[by], percent)
}

func (s *stage) pause(p *player.Player, d time.Duration) {
	s.setPause(p, true)
	s.sleep(d)
	s.setPause(p, false)
	s.note("pause %s", s.names[p])
}

func (s *stage) switchTeam(p *player.Player, team string) {
	s.must(p.JoinTeam(s.soon(), team))
	s.note("team %[1]s %[1]s %s", s.names[p], team)
}

func (s *stage) move(by, p *player.Player, team string) {
	s.must(by.SetTeam(s.soon(), num(p), team))
	s.note("team %s %s %s", s.names[p], s.names[by], team)
}

// nextMap has a master force another map, or else has all the players vote for it.
func (s *stage) nextMap(players ...*player.Player) {
	name, last := s.cfg.Map+"_next", players[len(players)-1]
	if len(players) == 1 && last.Self().Master {
		s.note("end %s map", s.names[last])
	} else {
		for _, p := range players {
			s.note("vote %s", s.names[p])
		}
		s.note("end vote map")
	}
	for _, p := range players[:len(players)-1] {
		p.Vote(s.mode, name)
	}
	s.sync()
	s.changeMap(last, name)
	s.over = true
}

// putBack waits for the server to let a returning player play.
func (s *stage) putBack(p *player.Player) {
	s.mustOr(p.Until(s.soon(), "get back in play", func(v *player.View) bool { return v.Self().Alive }),
		"Let a contender who reconnects and logs in play again on their team, even on a locked server.")
	s.note("play %s server", s.names[p])
}
