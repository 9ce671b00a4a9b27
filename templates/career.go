package templates

import (
	"fmt"
	"strings"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/rating"
	"github.com/sauerworld/sauerworld/internal/view"
	"github.com/sauerworld/sauerworld/templates/format"
	"github.com/sauerworld/sauerworld/templates/link"
)

// rankRule states what it takes to have a rank.
var rankRule = fmt.Sprintf(
	"A rank takes %d rated games against %d different opponents, a deviation of at most %d, and a game in the last %d days.",
	rating.MinGames, rating.MinOpponents, rating.MaxDeviation, rating.MaxIdleDays)

// ratingRule explains the numbers on a ladder.
var ratingRule = fmt.Sprintf(
	"Ratings start at %d and go by the score, not only by who won. A win never lowers one, and a loss never raises one. "+
		"The ± is the deviation: how unsure the rating is. It shrinks with play and grows with idle days. "+
		"At most %d games between the same opponents are rated in a day.", rating.StartValue, rating.DailyCap)

// needs lists what stands between someone and a rank.
func needs(m model.Missing) string {
	var parts []string
	if m.Games > 0 {
		parts = append(parts, format.Plural(m.Games, "more game", "more games"))
	}
	if m.Opponents > 0 {
		parts = append(parts, format.Plural(m.Opponents, "more opponent", "more opponents"))
	}
	if m.Unsettled {
		parts = append(parts, fmt.Sprintf("a deviation of %d or less", rating.MaxDeviation))
	}
	if m.Idle {
		parts = append(parts, "a recent game")
	}
	return format.List(parts)
}

func streak(n int64) string {
	switch {
	case n > 0:
		return format.Plural(n, "win", "wins")
	case n < 0:
		return format.Plural(-n, "loss", "losses")
	}
	return format.Dash
}

// careerSummary describes a player or a clan for link previews.
func careerSummary(c view.Career) string {
	if c.Totals.Matches == 0 {
		return "No counted matches yet."
	}
	var summary strings.Builder
	for _, card := range c.Ladders {
		rank := pick(card.Rank > 0, "#"+format.Count(card.Rank), "unranked")
		fmt.Fprintf(&summary, "%s %s (%s). ", capital(card.Ladder.Title()), format.Rating(card.Rating), rank)
	}
	fmt.Fprintf(&summary, "%s, %s won, K/D %s.", matchCount(c.Totals.Matches), format.Count(c.Totals.Wins), kd(c.Totals))
	return summary.String()
}

func (p party) page() string { return pick(p.isClan, link.Clan, link.Player)(p.name) }

// matches selects what the party's totals cover.
func (p party) matches() selection { return pick(p.isClan, matchesOfClan, matchesOfPlayer)(p.name) }

// meetings names the matches that the party's records against others cover.
func (p party) meetings() string { return pick(p.isClan, "clan matches", "duels, rated or not") }

// against selects the party's meetings with one opponent.
func (p party) against(opponent string) selection {
	if p.isClan {
		return p.matches().with("clan2", opponent)
	}
	return p.matches().with("player2", opponent).with("kind", view.Duel.String())
}

// CompareAnchor is where a profile has its head to head form.
const CompareAnchor = "#compare"
