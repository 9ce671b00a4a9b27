package e2e

import (
	"slices"

	"github.com/sauerworld/sauerworld/portal/api"
	"github.com/sauerworld/sauerworld/templates/link"
)

// wantStory requires a match's story to agree with its scoreboard, and every frag to be by one of some weapons.
func (v *listedServer) wantStory(match playedMatch, weapons ...string) {
	v.t.Helper()
	var m api.Match
	v.node.GetJSON(link.API+link.Match(int64(match.ID)), &m)
	if m.Story == nil || len(m.Story.Sides) != 2 || m.Story.FirstKill == nil {
		v.t.Fatalf("want the story of a fight between two sides, got %+v", m.Story)
	}
	v.wantFinalScores(m)

	flags := make([]int, len(m.Players))
	for _, flag := range m.Story.Flags {
		flags[*flag.Player] += flag.Count
	}
	for i, told := range m.Story.Players {
		p := m.Players[told.Player]
		var kills, damage, shotDamage int
		for _, w := range m.Story.Weapons[told.Player] {
			kills, damage, shotDamage = kills+int(w.Kills), damage+int(w.Damage), shotDamage+int(w.ShotDamage)
			// What the server's weapon lines leave unexplained would be "other".
			if !slices.Contains(weapons, w.Name) || w.Shots < w.Kills {
				v.t.Errorf("%s has %+v, and fired only %q", p.Name, w, weapons)
			}
		}
		suicides := told.Fragged[i]
		if kills-suicides != p.Frags || damage != *p.Damage || shotDamage != *p.ShotDamage || kills > 0 && damage == 0 || flags[told.Player] != p.Flags {
			v.t.Errorf("%s has %d frags, %d flags and damage %d of %d, but the story has %d kills, %d suicides, %d flags and damage %d of %d",
				p.Name, p.Frags, p.Flags, *p.Damage, *p.ShotDamage, kills, suicides, flags[told.Player], damage, shotDamage)
		}
	}
}

func (v *listedServer) wantFinalScores(m api.Match) {
	v.t.Helper()
	for i, side := range m.Story.Sides {
		var final int
		switch {
		case side.Player != nil:
			final = m.Players[*side.Player].Frags
		case m.Teams[i].Outright:
			continue
		default:
			final = m.Teams[i].Score
		}
		if end := side.Scores[len(side.Scores)-1]; end != [2]int{m.Story.End, final} {
			v.t.Errorf("side %d finished with %d after %d s, and its line is %v", i, final, m.Story.End, side.Scores)
		}
	}
}
