package judge

import (
	"cmp"
	"slices"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/master/record"
)

// usualFrags is about the median of both players' frags together in a tournament duel.
var usualFrags = map[model.Ladder]int{model.InstaDuel: 170, model.EfficDuel: 125, model.FFADuel: 55}

// finalMargin returns the margin of a match on a ladder by its final scores. They do not show when
// someone quit, so a duel's forfeit is scaled to the usual number of frags.
func finalMargin(m *model.Match, v *model.Verdict) model.Margin {
	winner, loser := winnerAndLoser(v)
	if winner == none || loser == none {
		return model.Margin{}
	}
	score := func(row int) int {
		if team := v.Players[row].Team; team != 0 {
			return m.Teams[team-1].Score
		}
		return m.Players[row].Frags
	}
	margin := model.Margin{Forfeit: v.Players[loser].Forfeit}
	margin.Winner.Score, margin.Loser.Score = score(winner), score(loser)
	if total := max(margin.Winner.Score, 0) + max(margin.Loser.Score, 0); margin.Forfeit && total > 0 {
		stretch(&margin, int64(total), int64(usualFrags[v.Ladder]))
	}
	addDamage(&margin, m, v)
	return margin
}

// margin returns that of a match on a ladder, by the scores when it was settled.
func (rp *replay) margin(m *model.Match, v *model.Verdict) model.Margin {
	d := rp.decision
	if d == nil || d.result == model.Draw {
		return model.Margin{}
	}
	loser := oneIf(d.result == model.Win)
	margin := model.Margin{Forfeit: d.forfeit}
	margin.Winner.Score, margin.Loser.Score = d.scores[1-loser], d.scores[loser]
	if d.forfeit {
		// Time in which the loser was away brought no frags, and must not water the score down.
		stretch(&margin, int64(record.Start+rp.sides[loser].active), int64(cmp.Or(rp.limit, usualLimit)))
	}
	addDamage(&margin, m, v)
	return margin
}

// stretch scales the scores of a part of a match up to the whole.
func stretch(margin *model.Margin, part, whole int64) {
	if part < whole {
		margin.Winner.Score = int(int64(margin.Winner.Score) * whole / part)
		margin.Loser.Score = int(int64(margin.Loser.Score) * whole / part)
	}
}

// addDamage adds the damage in a duel, unless some of it may have been dealt to others, or is not known.
func addDamage(margin *model.Margin, m *model.Match, v *model.Verdict) {
	if !v.Ladder.Duel() || slices.ContainsFunc(v.Players, func(p model.PlayerVerdict) bool { return !p.Watcher && !p.Rated }) {
		return
	}
	winner, loser := winnerAndLoser(v)
	known := func(row int) bool { return m.Players[row].Damage > 0 || m.Players[row].Frags <= 0 }
	if known(winner) && known(loser) {
		margin.Winner.Damage, margin.Loser.Damage = m.Players[winner].Damage, m.Players[loser].Damage
	}
}

// winnerAndLoser returns the row of a rated player who won and of one who lost. Either may be none.
func winnerAndLoser(v *model.Verdict) (winner, loser int) {
	first := func(result model.Result) int {
		return slices.IndexFunc(v.Players, func(p model.PlayerVerdict) bool { return p.Rated && p.Result == result })
	}
	return first(model.Win), first(model.Loss)
}

// missed returns [model.PlayerVerdict.Missed] for a player of a team, who entered so far into the
// match and played so much of it. To leave a match that is not won spares nobody any of it.
func missed(result model.Result, entered, played, length int64) uint8 {
	const most = 66 // whoever is rated answers for a third
	if result != model.Win {
		played = length - entered
	}
	return uint8(min(max(100*(length-played)/max(length, 1), 0), most))
}
