package templates

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/sauerworld/sauerworld/internal/bracket"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/tournament"
	"github.com/sauerworld/sauerworld/internal/view"
	"github.com/sauerworld/sauerworld/templates/format"
)

// favouritesShown is how many entrants stand above the bracket with their chance of the title.
const favouritesShown = 4

// EventKind says what is played, as in "insta ctf, 3 v 3, double elimination".
func EventKind(s *tournament.Settings) string {
	sides := pick(s.OfTeams(), fmt.Sprintf(", %d v %[1]d, ", s.TeamSize), " duels, ")
	return capital(s.Mode.String()) + sides + FormatName(s.Format)
}

// FormatName names the shape of an event.
func FormatName(rules bracket.Rules) string {
	knockout := pick(rules.Knockout == bracket.Double, "double", "single") + " elimination"
	switch {
	case rules.Knockout == bracket.NoKnockout:
		return "round robin"
	case rules.Groups > 0:
		return "groups and " + knockout
	}
	return knockout
}

func eventSummary(t *tournament.Tournament) string {
	return EventKind(&t.Settings) + ", on " + utc(t.StartsAt) + "."
}

func utc(t time.Time) string { return format.DateTime(t) + " UTC" }

func entrantKind(e view.Event) string { return pick(e.OfTeams(), "Team", "Player") }

func entrantCount(t *tournament.Tournament, n int) string {
	return pick(t.OfTeams(), format.Plural(n, "team", "teams"), format.Plural(n, "player", "players"))
}

// eventPhase says how far an event is. It has this many entrants.
func eventPhase(t *tournament.Tournament, entrants int, now time.Time) string {
	switch {
	case t.State != model.TournamentOpen:
		return capital(string(t.State))
	case t.CheckInOpen(now):
		return "Check-in is open"
	case !t.SignUpOpen(now):
		return "Sign-up has ended"
	case entrants >= t.Room():
		return "Full"
	}
	return "Open for sign-up"
}

func ordinal(n int) string {
	suffix := "th"
	if last := n % 10; last >= 1 && last <= 3 && n%100/10 != 1 {
		suffix = [...]string{"st", "nd", "rd"}[last-1]
	}
	return format.Count(n) + suffix
}

// titleChance shows none as impossible while its entrant is in, and none as certain while another is.
func titleChance(e view.Event, id int64) string {
	chance, known := e.Chances[id]
	switch {
	case !known || e.Bracket.Entrant(id).Out:
		return format.Dash
	case chance < 0.005:
		return "<1%"
	case chance >= 0.995 && slices.ContainsFunc(e.Bracket.Entrants, func(o bracket.Entrant) bool { return o.ID != id && !o.Out }):
		return ">99%"
	}
	return format.Percent(chance)
}

// listed returns the entrants in the order of their table: by place once the event is over, and else those who are still in first.
func listed(e view.Event) []*model.Entrant {
	list := make([]*model.Entrant, len(e.Entrants))
	for i := range list {
		list[i] = &e.Entrants[i]
	}
	order := func(entrant *model.Entrant) int {
		if s := e.Standing(entrant.ID); e.Running() && s != nil && !s.Out {
			return 0
		}
		return cmp.Or(entrant.Place, bracket.MaxEntrants+1)
	}
	slices.SortStableFunc(list, func(a, b *model.Entrant) int { return order(a) - order(b) })
	return list
}

func favourites(e view.Event) []*model.Entrant {
	list := slices.DeleteFunc(listed(e), func(entrant *model.Entrant) bool { return e.Chances[entrant.ID] == 0 })
	slices.SortStableFunc(list, func(a, b *model.Entrant) int { return cmp.Compare(e.Chances[b.ID], e.Chances[a.ID]) })
	return list[:min(len(list), favouritesShown)]
}

// podium returns those who have a trophy, unless so many share a place that they would crowd it.
func podium(e view.Event) []*model.Entrant {
	list := listed(e)
	for last := 3; ; last-- {
		list = slices.DeleteFunc(list, func(entrant *model.Entrant) bool { return entrant.Place == 0 || entrant.Place > last })
		if len(list) <= favouritesShown {
			return list
		}
	}
}

func trophyName(place int) string { return [...]string{"Winner", "Runner-up", "Third place"}[place-1] }

// entrantState says in a word or two how an entrant stands who has no pairing to play.
func entrantState(e view.Event, entrant *model.Entrant) string {
	switch s := e.Standing(entrant.ID); {
	case entrant.Status == model.EntrantGone:
		return "left"
	case entrant.Status != model.EntrantIn:
		return string(entrant.Status)
	case e.State == model.TournamentOpen && (e.CheckInOpen(e.At) || entrant.Available() < e.TeamSize):
		return cmp.Or(e.Lacks(entrant), "checked in")
	case e.State == model.TournamentOpen:
		return pick(entrant.CheckedIn, "checked in", "entered")
	case s != nil && e.Running():
		return pick(s.Out, "out", "waiting")
	}
	return ""
}

// nextPairing returns what an entrant plays next, or nil.
func nextPairing(e view.Event, id int64) *bracket.Pairing {
	if !e.Running() {
		return nil
	}
	return e.Next(id)
}

// lengths says how many games the pairings of each round take.
func lengths(rules bracket.Rules) string {
	b := rules.BestOf
	if rules.Knockout == bracket.NoKnockout {
		return bestOf(max(b.Groups, 1))
	}
	games := max(b.Rounds, 1)
	parts := []string{bestOf(games)}
	if rules.Groups > 0 && max(b.Groups, 1) != games {
		parts = []string{bestOf(max(b.Groups, 1)) + " in the groups", bestOf(games) + " after them"}
	}
	for i, later := range []int{b.QuarterFinals, b.SemiFinals, b.Final} {
		if later != 0 && later != games {
			parts, games = append(parts, bestOf(later)+[...]string{" from the quarter-finals", " from the semi-finals", " in the final"}[i]), later
		}
	}
	return strings.Join(parts, ", ")
}

// formatNotes states the rules that the bracket does not show.
func formatNotes(e view.Event) (notes []string) {
	rules := e.Format
	if e.Bracket != nil {
		rules = e.Bracket.Rules
	}
	if rules.Knockout != bracket.NoKnockout && rules.Groups > 0 {
		notes = append(notes, fmt.Sprintf("The best %d of %s go on.", rules.Advance, pick(rules.Groups == 1, "the table", "each group")))
	}
	if rules.Knockout == bracket.NoKnockout || rules.Groups > 0 {
		notes = append(notes, bracket.TieBreaks)
	}
	if rules.Knockout == bracket.Double {
		notes = append(notes, rules.FinalRule())
	}
	switch {
	case len(rules.Pool) == 0:
		return append(notes, "Any map counts.")
	case rules.Strikes == 0:
		return append(notes, "Each pairing’s maps are drawn from the pool.")
	}
	return append(notes, fmt.Sprintf("Each pairing draws maps from the pool. The sides strike up to %d each, in turn and the lower seed first, with %s for a strike.",
		rules.Strikes, model.Length(cmp.Or(rules.StrikeTime, bracket.DefaultStrikeTime))))
}

func playerNames(players []model.EntrantPlayer) string {
	names := make([]string, len(players))
	for i, p := range players {
		names[i] = p.Name
	}
	return format.List(names)
}

// isNext reports whether a pairing is the one that both of its entrants play next.
func isNext(e view.Event, p *bracket.Pairing) bool {
	return p.State == bracket.Ready && nextPairing(e, p.Sides[0]) == p && nextPairing(e, p.Sides[1]) == p
}
