package conformance

import (
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/player"
)

// linkCases are about the talk with the master.
func linkCases() []Case {
	putOff := lateAct("the master asks for the record again", annWins(), func(s *stage, ann, _ *player.Player) { s.finish(ann) })
	putOff.putOff = true
	return []Case{
		putOff,
		lateAct("the players are told the result", annWins(), func(s *stage, ann, bob *player.Player) {
			s.hear(ann, "rated duel")
			s.finish(ann)
			s.hear(ann, "new ratings")
			s.hear(bob, "new ratings")
		}),
		lateAct("the loser quits and the link is lost", annWins(), func(s *stage, ann, bob *player.Player) {
			s.quit(bob)
			s.cfg.cutLink()
			s.finish(ann)
		}),
	}
}

// commandCases test whether a mod's own commands are put down to whoever typed them.
func commandCases(commands Commands) (cases []Case) {
	if commands.Kick != "" {
		cases = append(cases, lateAct("the loser kicks by the mod's command", annWins(), func(s *stage, ann, bob *player.Player) {
			s.kickByCommand(bob, ann)
			s.finish(bob)
		}))
	}
	if commands.End != "" {
		// Before half time, an end that is put down to the server would leave the match unrated.
		cases = append(cases, Case{Name: "the loser ends the match by the mod's command", Mode: model.ModeInsta, Limit: halfOpen, Want: annWins(), play: func(s *stage) {
			_, bob := s.duel()
			s.started()
			command(bob, commands.End)
			s.must(bob.Until(s.soon(), "end the match by "+commands.End, func(v *player.View) bool { return v.Over }))
		}})
	}
	return cases
}
