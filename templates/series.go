package templates

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/view"
	"github.com/sauerworld/sauerworld/templates/format"
	"github.com/sauerworld/sauerworld/templates/link"
)

var seriesGapText = format.Plural(int(view.SeriesGap.Minutes()), "minute", "minutes")

var warRule = "A war is the clan matches between two clans that each end within " + seriesGapText + " of the one before."

// SeriesHeadline gives the score of a series in a few words, as in "[FR] beats LK 2 : 1".
func SeriesHeadline(s view.Series) string {
	first, second := seriesSideName(s.Sides[0]), seriesSideName(s.Sides[1])
	score := format.Score(s.Sides[0].Wins, s.Sides[1].Wins)
	if s.Sides[0].Wins == s.Sides[1].Wins {
		return fmt.Sprintf("%s and %s %s %s", first, second, pick(s.Over(), "draw", "are level at"), score)
	}
	return fmt.Sprintf("%s %s %s %s", first, pick(s.Over(), "beats", "leads"), second, score)
}

// SeriesGameLines gives each game of a series in a line, with the scores in the order of its headline.
func SeriesGameLines(s view.Series) []string {
	lines := make([]string, len(s.Games))
	for i, g := range s.Games {
		lines[i] = capital(Setting(g.Match)) + ", " + scoreLineOf(g.Opponents[0], g.Opponents[1])
		if g.Opponents[0].Forfeited() || g.Opponents[1].Forfeited() {
			lines[i] += ", forfeited by " + forfeiter(s, g)
		}
	}
	return lines
}

func forfeiter(s view.Series, g view.SeriesGame) string {
	return seriesSideName(s.Sides[pick(g.Opponents[0].Forfeited(), 0, 1)])
}

// seriesSideName names a team after its best player.
func seriesSideName(side view.SeriesSide) string {
	switch {
	case side.ClanTag != "" || len(side.Players) == 0:
		return cmp.Or(side.ClanTag, "a deleted clan")
	case len(side.Players) > 1:
		return side.Players[0].Line.Name + "’s team"
	}
	return side.Players[0].Line.Name
}

// SeriesKind says what a series is, to start a sentence with.
func SeriesKind(s view.Series) string {
	return [...]string{view.DuelSeries: "Series of duels", view.TeamSeries: "Series of team games", view.War: "Clan war"}[s.Kind]
}

func seriesLength(s view.Series) string {
	text := format.Plural(len(s.Games), "game", "games")
	if draws := s.Record().Draws; draws > 0 {
		text += ", " + format.Count(draws) + " drawn"
	}
	return text
}

func hasFlags(s view.Series) bool { return s.Sides[0].Totals.Flags+s.Sides[1].Totals.Flags > 0 }

func warResult(outcome view.WarOutcome) model.Result {
	return map[view.WarOutcome]model.Result{view.WarWon: model.Win, view.WarDrawn: model.Draw, view.WarLost: model.Loss}[outcome]
}

func warMaps(w view.WarRow) string {
	const named = 5
	text := strings.Join(w.Maps[:min(len(w.Maps), named)], ", ")
	if rest := len(w.Maps) - named; rest > 0 {
		text += " and " + format.Count(rest) + " more"
	}
	return text
}

// warMenu has the record of a list of wars, each figure a link to exactly those wars.
func warMenu(list link.Address, record view.WarRecord, current view.WarOutcome, onList bool) (menu []choice) {
	names := map[view.WarOutcome]string{view.AnyOutcome: "in all", view.WarWon: "won", view.WarDrawn: "drawn", view.WarLost: "lost", view.WarOpen: "under way"}
	for _, outcome := range append([]view.WarOutcome{view.AnyOutcome}, view.WarOutcomes()...) {
		if count := record.Of(outcome); count > 0 || outcome != view.WarOpen || outcome == current {
			menu = append(menu, choice{
				Text: format.Count(count) + " " + names[outcome], Value: list.With("result", string(outcome)).String(), Current: onList && outcome == current,
			})
		}
	}
	return menu
}

// ChallengeTerms says when a war is to be played, and by how many.
func ChallengeTerms(c model.Challenge) string {
	return fmt.Sprintf("%[1]s UTC, %[2]dv%[2]d", c.At.Format("Mon 2 Jan 2006, 15:04"), c.Size)
}

func challengeState(f Frame, c view.Challenge) string {
	switch {
	case c.State == model.ChallengeOpen:
		return "waits for " + c.Rival
	case c.Stands(f.Now):
		return "agreed"
	}
	return "not played"
}

// answerForm is a button that answers a challenge for a clan.
func answerForm(tag string, c model.Challenge, label string, state model.ChallengeState) Form {
	return Form{
		Action: link.Clan(tag) + link.AnswerChallenge, Button: label, Quiet: state != model.ChallengeAccepted,
		Fields: []Field{hidden("challenge", format.ID(c.ID)), hidden("answer", string(state))},
	}
}
