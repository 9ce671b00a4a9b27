package templates

import (
	"fmt"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/view"
	"github.com/sauerworld/sauerworld/templates/format"
	"github.com/sauerworld/sauerworld/templates/link"
)

func versusSummary(v view.Versus) string {
	a, b, score := v.A.Account.Name, v.B.Account.Name, v.Duels
	if score.Losses > score.Wins {
		a, b, score.Wins, score.Losses = b, a, score.Losses, score.Wins
	}
	duels := format.Plural(v.DuelsA.Matches, "duel", "duels")
	switch {
	case v.DuelsA.Matches == 0:
		return fmt.Sprintf("%s and %s have yet to meet in a duel.", a, b)
	case score.Wins == score.Losses:
		return fmt.Sprintf("%s and %s are level at %s after %s.", a, b, format.Score(score.Wins, score.Losses), duels)
	}
	return fmt.Sprintf("%s leads %s %s after %s.", a, b, format.Score(score.Wins, score.Losses), duels)
}

// versusLadder returns the ladder asked for, or else the one on which the two
// have met most, or else the one that both have played most. It is the same
// whichever of them is named first.
func versusLadder(v view.Versus, q ChartQuery) model.Ladder {
	if q.Ladder != model.NoLadder {
		return q.Ladder
	}
	var (
		best              model.Ladder
		mostMet, mostBoth int64 = -1, -1
	)
	for _, l := range v.Ladders {
		a, _ := cardOf(v.A.Ladders, l.Ladder)
		b, _ := cardOf(v.B.Ladders, l.Ladder)
		if met, both := l.Record.Games(), min(a.Games(), b.Games()); met > mostMet || met == mostMet && both > mostBoth {
			best, mostMet, mostBoth = l.Ladder, met, both
		}
	}
	return best
}

func versusMenu(here link.Address, v view.Versus, current model.Ladder) []choice {
	var menu []choice
	for _, l := range v.Ladders {
		menu = append(menu, chartChoice(here, l.Ladder, current))
	}
	return menu
}

func ratingOn(cards []view.RatingHistory, ladder model.Ladder) string {
	card, ok := cardOf(cards, ladder)
	if !ok {
		return "no rating yet"
	}
	return format.Rating(card.Rating) + " ±" + format.Rating(card.Deviation)
}

// meetings selects the matches that both were in, from the first's point of view.
func meetings(v view.Versus) selection {
	return matchesOfPlayer(v.A.Account.Name).with("player2", v.B.Account.Name)
}

func duelsOf(v view.Versus) selection { return party{name: v.A.Account.Name}.against(v.B.Account.Name) }

func teamGamesOf(v view.Versus, sides view.Sides) selection {
	return meetings(v).with("kind", view.TeamGame.String()).with("sides", sides.String())
}

// swapped returns the same view of a head to head, from the other player's side.
func swapped(here link.Address, v view.Versus) string {
	return here.Without(link.Cursor).At(link.Versus(v.B.Account.Name, v.A.Account.Name)).String()
}

// versusMapsShown is the number of maps that a head to head shows before the rest are unfolded.
const versusMapsShown = 10

// comparison is one measure of two players.
type comparison struct{ Label, A, B string }

func compare(a, b model.Totals) []comparison {
	row := func(label string, of func(model.Totals) string) comparison { return comparison{label, of(a), of(b)} }
	return []comparison{
		row("Won", func(t model.Totals) string { return ratio(t.WinRate()) }),
		row("Frags a match", func(t model.Totals) string { return perMatch(t.Frags, t, 1) }),
		row("Deaths a match", func(t model.Totals) string { return perMatch(t.Deaths, t, 1) }),
		row("Damage a match", func(t model.Totals) string { return perMatch(t.Damage, t, 0) }),
		row("K/D", kd),
		row("Accuracy", func(t model.Totals) string { return ratio(t.Accuracy()) }),
	}
}
