package templates

import (
	"fmt"
	"slices"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/view"
	"github.com/sauerworld/sauerworld/templates/link"
)

const historyAnchor = "#matches"

// A matchFilter is one parameter of a list of matches, as forms offer it and as chips name it.
type matchFilter struct {
	name, label string
	// options is what a menu offers. A filter without any is typed, into an input of the type input.
	options []choice
	input   string
	// chip words a value, or the text of an option, as a format.
	chip string
}

// matchFilters is in the order of the form.
var matchFilters = []matchFilter{
	{name: "player", label: "Player", chip: "player %s"},
	{name: "player2", label: "Second player", chip: "player %s"},
	{name: "sides", label: "The two were", chip: "as %s", options: optionsOf(
		[]view.Sides{view.OppositeSides, view.SameSide}, "opponents", "teammates")},
	{name: "clan", label: "Clan", chip: "clan %s"},
	{name: "clan2", label: "Other clan", chip: "clan %s"},
	{name: "kind", label: "Kind", chip: "%s", options: optionsOf(view.MatchKinds(), "duels", "team games", "free-for-alls")},
	{name: "mode", label: "Mode", chip: "mode %s", options: modeOptions(model.AnyMode)},
	{name: "ladder", label: "Ladder", chip: "%s ladder", options: ladderOptions(model.NoLadder)},
	{name: "map", label: "Map", chip: "map %s"},
	{name: "result", label: "Result", chip: "%s", options: optionsOf([]model.Result{model.Win, model.Draw, model.Loss}, "won", "drawn", "lost")},
	{name: "rated", label: "Rating", chip: "%s", options: optionsOf([]view.YesNo{view.Yes, view.No}, "rated", "not rated")},
	{name: "server", label: "Server number", chip: "server %s", input: "number"},
	{name: "from", label: "From (UTC)", chip: "from %s", input: "date"},
	{name: "to", label: "To (UTC)", chip: "to %s", input: "date"},
	{name: "source", label: "Source", chip: "%s", options: optionsOf(view.Sources(), "fully recorded", "final scores only", "imported")},
	{name: "counted", label: "In the totals", chip: "%s", options: optionsOf(view.CountedOptions(), "counted", "not counted", "counted or not")},
	{name: "void", label: "Voided", chip: "%s", options: optionsOf([]view.YesNo{view.Yes, view.No}, "void", "not void")},
}

func optionsOf[T fmt.Stringer](values []T, texts ...string) []choice {
	options := make([]choice, len(values))
	for i, value := range values {
		options[i] = choice{Text: texts[i], Value: value.String()}
	}
	return options
}

// blank is the text of the option that sets no filter. For counted, that depends on the other filters.
func (m matchFilter) blank() string { return pick(m.name == "counted", "default", "any") }

// words says what a value of the filter selects.
func (m matchFilter) words(value string) string {
	if at := slices.IndexFunc(m.options, func(o choice) bool { return o.Value == value }); at >= 0 {
		value = m.options[at].Text
	}
	return fmt.Sprintf(m.chip, value)
}

// activeFilters describes the parameters in here that narrow a list, each with the link that removes it.
func activeFilters(here link.Address, matches []view.Match, anchor string) (active []choice) {
	for _, filter := range matchFilters {
		value := here.Get(filter.name)
		if value == "" {
			continue
		}
		if filter.name == "server" && len(matches) > 0 {
			value = serverOf(matches[0])
		}
		active = append(active, choice{Text: filter.words(value), Value: here.Without(filter.name).String() + anchor})
	}
	return active
}

// DescribeFilters names the filters in here, for the title of the feed of the matches that they found.
func DescribeFilters(here link.Address, matches []view.Match) (texts []string) {
	for _, filter := range activeFilters(here, matches, "") {
		texts = append(texts, filter.Text)
	}
	return texts
}

// filteredAs narrows the selection by all the filters that a page has.
func (s selection) filteredAs(here link.Address) selection {
	for _, filter := range matchFilters {
		if value := here.Get(filter.name); value != "" {
			s = s.with(filter.name, value)
		}
	}
	return s
}

// slipsIn returns the frame with only the slips in one field, or with only the others, for a page with two forms.
func (f Frame) slipsIn(field string, in bool) Frame {
	f.Slips = slices.DeleteFunc(slices.Clone(f.Slips), func(s Slip) bool { return (s.Field == field) != in })
	return f
}
