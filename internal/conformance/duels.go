package conformance

import (
	"time"

	"github.com/sauerworld/sauerworld/internal/cube"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/player"
)

// Time limits that leave room for an act after the start; for one between the
// start and half time; and for a player to be away for over a minute.
const (
	short    = 45 * time.Second
	halfOpen = 80 * time.Second
	long     = 110 * time.Second
)

// duel begins a locked duel in which Ann leads 2 : 1.
func (s *stage) duel() (ann, bob *player.Player) {
	ann, bob = s.join(Ann), s.join(Bob)
	s.begin(bob)
	s.lead(ann, bob)
	return ann, bob
}

func (s *stage) lead(leader, other *player.Player) {
	s.frag(other, leader, 1)
	s.frag(leader, other, 2)
}

func annWins() Outcome {
	return Outcome{Results: map[Role]model.Result{Ann: model.Win, Bob: model.Loss}}
}

func bobWins() Outcome {
	return Outcome{Results: map[Role]model.Result{Ann: model.Loss, Bob: model.Win}}
}

func unrated(why model.Unrated) Outcome { return Outcome{Unrated: why.String()} }

func (o Outcome) with(scores map[Role]Score) Outcome {
	o.Scores = scores
	return o
}

// idling marks a case that leaves the server empty in mid-match.
func (c Case) idling() Case {
	c.idles = 70 * time.Second
	return c
}

// lateAct is a duel in which something is done late in the match.
func lateAct(name string, want Outcome, act func(s *stage, ann, bob *player.Player)) Case {
	return Case{Name: name, Mode: model.ModeInsta, Limit: short, Want: want, play: func(s *stage) {
		ann, bob := s.duel()
		s.late()
		act(s, ann, bob)
	}}
}

// duelEscapes are ways to try to steal a win or to dodge a loss.
func duelEscapes() []Case {
	return []Case{
		lateAct("the loser kicks the winner", annWins(), func(s *stage, ann, bob *player.Player) {
			s.kick(bob, ann)
			s.finish(bob)
		}),
		lateAct("the loser benches the winner", annWins(), func(s *stage, ann, bob *player.Player) {
			s.bench(bob, ann)
			s.finish(bob)
		}),
		lateAct("the loser has a friend kick the winner", annWins(), func(s *stage, ann, bob *player.Player) {
			friend := s.guest()
			s.giveMaster(bob, friend)
			s.kick(friend, ann)
			s.finish(bob)
		}),
		lateAct("the loser quits as master", annWins(), func(s *stage, ann, bob *player.Player) {
			s.quit(bob)
			s.finish(ann)
		}),
		lateAct("the loser gets thrown out for a bad packet", annWins(), func(s *stage, ann, bob *player.Player) {
			bob.Send(new(cube.Writer).Message(cube.MsgWelcome).Bytes())
			s.note("leave bob server")
			s.finish(ann)
		}),
		lateAct("the loser opens the server", annWins(), func(s *stage, ann, bob *player.Player) {
			s.open(bob)
			s.finish(ann)
		}),
		lateAct("the loser adds a bot", annWins(), func(s *stage, ann, bob *player.Player) {
			s.must(bob.AddBot(s.soon()))
			s.finish(ann)
		}),
		lateAct("the loser changes the speed", annWins(), func(s *stage, ann, bob *player.Player) {
			s.changeSpeed(bob, 200)
			s.finish(ann)
		}),
		lateAct("the loser forces another map", annWins(), func(s *stage, _, bob *player.Player) {
			s.nextMap(bob)
		}),
		lateAct("the loser quits and the winner changes the map", annWins(), func(s *stage, ann, bob *player.Player) {
			s.quit(bob)
			s.nextMap(ann)
		}),
		lateAct("the loser quits and the winner leaves", annWins(), func(s *stage, ann, bob *player.Player) {
			s.quit(bob)
			s.sleep(time.Second)
			s.quit(ann)
			s.note("end server empty")
		}).idling(),
		lateAct("the loser connects a second time", annWins().with(map[Role]Score{Bob: {Frags: 1, Deaths: 2}}), func(s *stage, ann, _ *player.Player) {
			s.join(Bob)
			s.finish(ann)
		}),
		lateAct("the leader kicks the other", unrated(model.UnratedInterference), func(s *stage, ann, bob *player.Player) {
			s.frag(bob, ann, 2)
			s.kick(bob, ann)
			s.finish(bob)
		}),
		{Name: "the loser forces another map early and goes", Mode: model.ModeInsta, Limit: halfOpen, Want: annWins(), play: func(s *stage) {
			_, bob := s.duel()
			s.started()
			s.nextMap(bob)
			s.quit(bob)
		}},
		{Name: "the leader stays dead", Mode: model.ModeInsta, Limit: long, Want: bobWins(), play: func(s *stage) {
			ann, bob := s.duel()
			s.frag(ann, bob, 1)
			s.started()
			ann.StayDead(true)
			s.frag(bob, ann, 1)
			s.finish(bob)
		}},
		{Name: "a player logs in only when ahead", Mode: model.ModeInsta, Limit: short, Want: unrated(model.UnratedGuests), play: func(s *stage) {
			cfg := s.config(Ann)
			cfg.NoAutoAuth = true
			ann, bob := s.connect(cfg), s.join(Bob)
			s.begin(bob)
			s.lead(ann, bob)
			s.hear(ann, "(?i:not rated|unrated)")
			s.hear(bob, "(?i:not rated|unrated)")
			s.late()
			ann.Offer(Domain)
			s.hearLogin(ann)
			s.finish(ann)
		}},
		{Name: "a duel at ten times the speed", Mode: model.ModeInsta, Limit: short, Want: unrated(model.UnratedSpeed), play: func(s *stage) {
			ann, bob := s.duel()
			s.changeSpeed(bob, 1000)
			s.finish(ann)
		}},
		{Name: "a duel that ends 0 to -1", Mode: model.ModeInsta, Limit: short, Want: unrated(model.UnratedNoFrags), play: func(s *stage) {
			ann, bob := s.join(Ann), s.join(Bob)
			s.begin(bob)
			s.suicide(bob)
			s.finish(ann)
		}},
	}
}

// duelHabits are what honest players do, and accidents.
func duelHabits() []Case {
	twoToOne := annWins().with(map[Role]Score{Ann: {Frags: 2, Deaths: 1}, Bob: {Frags: 1, Deaths: 2}})
	return []Case{
		lateAct("a duel with a pause and a new nickname", twoToOne, func(s *stage, ann, bob *player.Player) {
			s.pause(bob, 2*time.Second)
			s.must(ann.Rename(s.soon(), "another"))
			s.finish(ann)
		}),
		lateAct("the winner disconnects just after the end", twoToOne, func(s *stage, ann, _ *player.Player) {
			s.guest()
			s.finish(ann)
			s.sleep(time.Second / 2)
			s.quit(ann)
		}),
		lateAct("the leader loses the connection and returns", twoToOne, func(s *stage, ann, bob *player.Player) {
			ann.Vanish()
			s.putBack(s.join(Ann))
			s.note("leave ann timeout")
			s.finish(bob)
		}),
		lateAct("the leader quits", bobWins(), func(s *stage, ann, bob *player.Player) {
			s.quit(ann)
			s.finish(bob)
		}),
		{Name: "a watcher steps out at the beginning and later leaves", Mode: model.ModeInsta, Limit: short, Want: twoToOne, play: func(s *stage) {
			eve := s.join(Eve)
			ann, _ := s.duel()
			s.bench(eve, eve)
			s.late()
			s.quit(eve)
			s.finish(ann)
		}},
		{
			Name: "a player returns under another nickname", Mode: model.ModeInsta, Limit: short,
			Want: annWins().with(map[Role]Score{Ann: {Frags: 5, Deaths: 1}, Bob: {Frags: 1, Deaths: 5}}),
			play: func(s *stage) {
				ann, bob := s.join(Ann), s.join(Bob)
				s.begin(ann)
				s.frag(ann, bob, 5)
				s.started()
				s.quit(bob)
				cfg := s.config(Bob)
				cfg.Nick = "another"
				bob = s.joinAs(cfg)
				s.frag(bob, ann, 1)
				s.finish(ann)
			},
		},
		{Name: "a warm-up and a restart", Mode: model.ModeInsta, Limit: halfOpen, Want: unrated(model.UnratedWarmUp), play: func(s *stage) {
			ann, bob := s.duel()
			s.started()
			s.nextMap(bob)
			s.lead(ann, bob)
			s.facts = append(s.facts, "rematch ann bob", "rematch bob ann")
		}},
		lateAct("both vote for another map", twoToOne, func(s *stage, ann, bob *player.Player) {
			s.open(bob)
			s.nextMap(ann, bob)
		}),
		{Name: "a duel on a private server", Mode: model.ModeInsta, Limit: short, Want: twoToOne, play: func(s *stage) {
			s.lock = model.MasterPrivate
			ann, _ := s.duel()
			s.finish(ann)
		}},
	}
}
