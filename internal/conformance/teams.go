package conformance

import (
	"strconv"
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/player"
	"github.com/sauerworld/sauerworld/master/record"
)

const (
	instaTeam model.Mode = 4
	instaCTF  model.Mode = 12
)

type foursome struct{ ann, bob, cat, dan *player.Player }

// lineUp begins a locked game of two against two.
func (s *stage) lineUp() foursome {
	f := foursome{s.join(Ann), s.join(Bob), s.join(Cat), s.join(Dan)}
	s.begin(f.bob)
	s.enlist("good", f.ann, f.cat)
	s.enlist("evil", f.bob, f.dan)
	return f
}

// teams is lineUp, and has good take the lead by frags.
func (s *stage) teams() foursome {
	f := s.lineUp()
	s.frag(f.bob, f.ann, 1)
	s.frag(f.ann, f.bob, 5) // more than changing teams can have cost
	return f
}

func (s *stage) enlist(team string, players ...*player.Player) {
	for _, p := range players {
		s.must(p.JoinTeam(s.soon(), team))
	}
}

func goodWins() Outcome {
	return Outcome{Results: map[Role]model.Result{Ann: model.Win, Cat: model.Win, Bob: model.Loss, Dan: model.Loss}}
}

func teamAct(name string, want Outcome, act func(s *stage, f foursome)) Case {
	return Case{Name: name, Mode: instaTeam, Limit: short, Want: want, play: func(s *stage) {
		f := s.teams()
		s.late()
		act(s, f)
	}}
}

func teamCases() []Case {
	substituted := goodWins()
	substituted.Results[Fay] = model.Loss
	return []Case{
		teamAct("a loser joins the winners near the end", goodWins(), func(s *stage, f foursome) {
			s.at(s.limit - 2*s.margin())
			s.switchTeam(f.dan, "good")
			s.finish(f.ann)
		}),
		teamAct("a loser joins the winners just after the end", goodWins(), func(s *stage, f foursome) {
			s.finish(f.dan)
			s.switchTeam(f.dan, "good")
		}),
		teamAct("a loser moves a winner", goodWins(), func(s *stage, f foursome) {
			s.move(f.bob, f.cat, "evil")
			s.finish(f.ann)
		}),
		teamAct("one loser quits", goodWins(), func(s *stage, f foursome) {
			s.quit(f.dan)
			s.finish(f.ann)
		}),
		teamAct("all losers quit", goodWins(), func(s *stage, f foursome) {
			s.quit(f.dan)
			s.quit(f.bob)
			s.finish(f.ann)
		}),
		teamAct("a winner reconnects", goodWins(), func(s *stage, f foursome) {
			s.quit(f.cat)
			s.must(f.cat.Reconnect(s.soon()))
			s.putBack(f.cat)
			s.finish(f.ann)
		}),
		{Name: "a substitute fills a leaver's place", Mode: instaTeam, Limit: halfOpen, Want: substituted, play: func(s *stage) {
			f := s.teams()
			s.started()
			s.must(f.dan.Leave(s.ctx))
			fay := s.join(Fay)
			s.enlist("evil", fay)
			s.must(f.bob.SetSpectator(s.ctx, num(fay), false))
			s.finish(f.ann)
		}},
		teamAct("a loser floods the record", goodWins(), func(s *stage, f foursome) {
			f.dan.StayDead(true) // each death would leave a team with a score, and the game has room for few
			for i := range record.MaxTeams {
				if f.dan.JoinTeam(s.within(5*time.Second, errNoAnswer), strconv.Itoa(i)) != nil {
					s.finish(f.ann) // a mod may stop the flood itself
					return
				}
			}
		}),
		{Name: "one watcher on each team", Mode: instaTeam, Limit: short, Want: goodWins(), play: func(s *stage) {
			f := s.teams()
			s.enlist("good", s.join(Eve))
			s.enlist("evil", s.join(Fay))
			s.finish(f.ann)
		}},
		{Name: "a player has no score at all", Mode: instaTeam, Limit: short, Want: goodWins().with(map[Role]Score{Cat: {}}), play: func(s *stage) {
			ann, bob, cat, dan := s.join(Ann), s.join(Bob), s.join(Cat), s.join(Dan)
			s.begin(bob)
			ours, theirs := "good", "evil"
			if cat.Self().Team != ours {
				ours, theirs = theirs, ours
			}
			s.enlist(ours, ann)
			s.enlist(theirs, bob, dan)
			s.frag(ann, bob, 4)
			s.finish(ann)
		}},
		{Name: "ten flags end the match", Mode: instaCTF, Limit: short, Want: goodWins(), play: func(s *stage) {
			f := s.lineUp()
			s.must(f.cat.TakeFlag(s.soon()))
			s.frag(f.bob, f.cat, 1)
			s.sync()
			s.must(f.dan.TouchOwnFlag(s.soon()))
			s.late()
			for range 10 {
				s.must(f.ann.TakeFlag(s.soon()))
				s.must(f.ann.TouchOwnFlag(s.soon()))
				s.note("scoreflag ann 1")
			}
			s.facts = append(s.facts, "takeflag cat", "dropflag cat", "returnflag dan", "score good 10")
			s.ends(f.ann, "server score")
		}},
	}
}
