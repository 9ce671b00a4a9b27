package templates

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/sauerworld/sauerworld/internal/bracket"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/tournament"
	"github.com/sauerworld/sauerworld/internal/view"
	"github.com/sauerworld/sauerworld/templates/link"
)

// SignUpForm enters a player, or a new team, in an event.
func SignUpForm(e view.Event) Form {
	form := Form{Title: "Sign up for " + e.Title, Intro: eventSummary(e.Tournament), Button: "Sign up", Back: link.Event(e.ID)}
	if e.CheckIn > 0 && !e.CheckInOpen(e.At) {
		form.Intro += " Come back to check in, from " + utc(e.CheckInOpensAt()) + " on: whoever has not done so at the start is left out."
	}
	if e.OfTeams() {
		form.Intro += " You are the team’s captain, and invite its players next."
		form.Fields = []Field{TeamNameField("")}
	}
	return form
}

// EventShapes returns the formats that an organiser chooses from. [FormatName] tells them apart.
func EventShapes() []bracket.Rules {
	return []bracket.Rules{
		{Knockout: bracket.Single},
		{Knockout: bracket.Double},
		{Knockout: bracket.NoKnockout},
		{Knockout: bracket.Single, Groups: 1},
		{Knockout: bracket.Double, Groups: 1},
	}
}

// EventFields asks for an event's settings, or for the few that can change once it has started.
func EventFields(s tournament.Settings, started bool, now time.Time) []Field {
	title := Field{Name: "title", Label: "Title", Value: s.Title, Max: tournament.MaxTitle}
	rules := Field{
		Kind: LongField, Name: "rules", Label: "Rules", Value: s.Rules, Max: tournament.MaxRules, Optional: true,
		Hint: "Markdown. The page states the format and the veto by itself.",
	}
	if started {
		return []Field{title, rules}
	}
	rules.Section = "In your own words"
	return slices.Concat([]Field{
		title,
		choose("mode", "Mode", modeParam(s.Mode), eventModes()),
		choose("team-size", "Players on a side", strconv.Itoa(s.TeamSize), numbers(1, tournament.MaxTeamSize, 1)),
	}, timeFields(s, now), formatFields(s.Format), lengthFields(s.Format.BestOf), mapFields(s.Format), []Field{rules})
}

func timeFields(s tournament.Settings, now time.Time) []Field {
	value := func(t time.Time) string { return pick(t.IsZero(), "", t.UTC().Format(TimeLayout)) }
	checkIn := lengthOptions(s.CheckIn, 0, 15*time.Minute, 30*time.Minute, time.Hour, 2*time.Hour, 24*time.Hour)
	checkIn[0].Label = "No check-in"
	return []Field{
		{
			Section: "Time and entry", Kind: TimeField, Name: "time", Label: "Start, in UTC", Value: value(s.StartsAt), Short: true,
			Hint: "It is now " + now.UTC().Format("15:04") + " UTC. You press Start when all are there.",
		},
		{Kind: TimeField, Name: "sign-up", Label: "Sign-up ends, in UTC", Value: value(s.SignUpEndsAt), Hint: "Otherwise at the start.", Optional: true, Short: true},
		choose("check-in", "Check-in before the start", seconds(s.CheckIn), checkIn),
		{Kind: NumberField, Name: "capacity", Label: "Most entrants", Value: pick(s.Capacity == 0, "", strconv.Itoa(s.Capacity)), Optional: true, Short: true},
	}
}

func formatFields(f bracket.Rules) []Field {
	shape := Field{Section: "Format", Kind: ChoiceField, Name: "format", Label: "Format", Value: FormatName(f)}
	for _, rules := range EventShapes() {
		shape.Options = append(shape.Options, Option{FormatName(rules), capital(FormatName(rules))})
	}
	return []Field{
		shape,
		{Kind: NumberField, Name: "groups", Label: "Groups", Value: strconv.Itoa(cmp.Or(f.Groups, 2)), Hint: "If the format has them. Fewer if few enter.", Short: true},
		{Kind: NumberField, Name: "advance", Label: "Go on from each group", Value: strconv.Itoa(cmp.Or(f.Advance, 2)), Short: true},
		{Kind: CheckField, Name: "third-place", Label: "Play for third place", Value: pick(f.ThirdPlace, "yes", ""), Hint: "In single elimination.", Short: true},
		{
			Kind: CheckField, Name: "one-final", Label: "Only one grand final", Value: pick(f.OneFinal, "yes", ""), Short: true,
			Hint: "In double elimination, even if its loser had not lost before.",
		},
	}
}

func lengthFields(b bracket.BestOf) []Field {
	games := func(name, label string, value int, unset string) Field {
		options := append([]Option{{"0", unset}}, numbers(pick(unset == "1", 3, 1), bracket.MaxBestOf, 2)...)
		return choose(name+"-games", label, strconv.Itoa(value), options)
	}
	const same = "As the round before"
	fields := []Field{
		games("group", "Groups or round robin", b.Groups, "1"), games("round", "Early knockout rounds", b.Rounds, "1"),
		games("quarter-final", "Quarter-finals", b.QuarterFinals, same), games("semi-final", "Semi-finals", b.SemiFinals, same), games("final", "Final", b.Final, same),
	}
	fields[0].Section = "Best of how many games"
	return fields
}

func mapFields(f bracket.Rules) []Field {
	strikeTime := cmp.Or(f.StrikeTime, bracket.DefaultStrikeTime)
	return []Field{
		{
			Section: "Maps", Name: "maps", Label: "Map pool", Value: strings.Join(f.Pool, " "), Optional: true,
			Hint: "Names as the game knows them, with spaces or commas between. With none, any map counts.",
		},
		choose("strikes", "Strikes for each side", strconv.Itoa(f.Strikes), numbers(0, bracket.MaxStrikes, 1)),
		choose("strike-time", "Time for a strike", seconds(strikeTime),
			lengthOptions(strikeTime, 2*time.Minute, bracket.DefaultStrikeTime, 15*time.Minute, time.Hour, 24*time.Hour, tournament.MaxStrikeTime)),
	}
}

func choose(name, label, value string, options []Option) Field {
	return Field{Kind: ChoiceField, Name: name, Label: label, Value: value, Options: options, Short: true}
}

// eventModes offers the modes that an event can be played in.
func eventModes() (options []Option) {
	for m := range model.Mode(model.ModeCount) {
		if m != model.ModeCoopEdit {
			options = append(options, Option{modeParam(m), m.String()})
		}
	}
	return options
}

func numbers(first, last, step int) (options []Option) {
	for n := first; n <= last; n += step {
		options = append(options, Option{strconv.Itoa(n), strconv.Itoa(n)})
	}
	return options
}

func seconds(d time.Duration) string { return strconv.Itoa(int(d / time.Second)) }

// lengthOptions offers each of some lengths of time once, the shortest first.
func lengthOptions(lengths ...time.Duration) (options []Option) {
	slices.Sort(lengths)
	for _, d := range slices.Compact(lengths) {
		options = append(options, Option{seconds(d), model.Length(d)})
	}
	return options
}
