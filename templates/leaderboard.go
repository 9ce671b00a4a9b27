package templates

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/view"
	"github.com/sauerworld/sauerworld/templates/format"
	"github.com/sauerworld/sauerworld/templates/link"
)

func ladderLink(l model.Ladder) link.Address { return link.To(link.Leaderboard).With("by", l.String()) }

// ladderMenu keeps a jump to a player, or to a clan, wherever it means the same.
func ladderMenu(f Frame, current model.Ladder) []choice {
	var menu []choice
	for _, l := range model.Ladders() {
		find := pick((l == model.ClanLadder) == (current == model.ClanLadder), f.typed("find"), "")
		menu = append(menu, choice{capital(l.Title()), ladderLink(l).With("find", find).String(), l == current})
	}
	return menu
}

// totalsHere is the address from which other totals boards keep the mode, the period and a jump to a player.
func totalsHere(f Frame) link.Address {
	return f.Here.Without("list").With("find", pick(f.Here.Get("by") == model.ClanLadder.String(), "", f.typed("find")))
}

func metricLink(f Frame, m model.Metric) string { return totalsHere(f).With("by", string(m)).String() }

// possibleIn leaves out the metrics on whose boards all would have 0, such as flags in instagib.
func possibleIn(mode model.Mode, metrics []model.Metric) []model.Metric {
	return slices.DeleteFunc(slices.Clone(metrics), func(m model.Metric) bool { return !m.PossibleIn(mode) })
}

func metricMenu(f Frame, metrics []model.Metric, q view.TotalsQuery) []choice {
	var menu []choice
	for _, m := range possibleIn(q.Mode, metrics) {
		menu = append(menu, choice{metricTitle(m), metricLink(f, m), m == q.By})
	}
	return menu
}

// boardModes offers the modes in which a board can have something to show.
func boardModes(q view.TotalsQuery) (options []choice) {
	for mode, option := range modeOptions(q.Mode) {
		if q.By.PossibleIn(model.Mode(mode)) {
			options = append(options, option)
		}
	}
	return options
}

func listMenu(b view.LadderBoard) []choice {
	return []choice{
		{"Ranked", ladderLink(b.Ladder).String(), !b.Unranked},
		{"Provisional and idle", ladderLink(b.Ladder).With("list", "unranked").String(), b.Unranked},
	}
}

const flagMinutesRule = "Flags per minute go by the time in modes with flags or skulls."

func metricName(m model.Metric) string {
	return pick(m == model.ByKD, "K/D", capital(strings.ReplaceAll(string(m), "_", " ")))
}

// metricTitle is short enough for a tab or a column.
func metricTitle(m model.Metric) string {
	return strings.Replace(metricName(m), " per minute", "/min", 1)
}

// boardColumns returns the metrics that a board shows beside the one that orders it.
func boardColumns(q view.TotalsQuery) []model.Metric {
	return possibleIn(q.Mode, pick(q.By.Timed(), model.TimedMetrics[:], model.Metrics[:]))
}

// boardMinimum says what it takes to be on a board.
func boardMinimum(by model.Metric, least view.Minimum) string {
	switch {
	case by.PerMinute():
		return format.Plural(least.Minutes, "minute", "minutes") + " of recorded play" + pick(by == model.ByFlagsPerMinute, " with flags", "")
	case by.Timed():
		return "1 recorded match"
	case by == model.ByAccuracy:
		return matchCount(least.Matches) + " and " + format.Count(least.ShotDamage) + " damage fired"
	case by == model.ByKD:
		return matchCount(least.Matches) + " and " + format.Count(least.Fights) + " frags or deaths"
	}
	return matchCount(least.Matches)
}

// boardRank is a row's rank, or 0 where that would make a leader of someone who has nothing.
func boardRank(by model.Metric, row view.TotalsRow) int {
	value, _ := by.Of(&row.Totals)
	if by.Timed() {
		value, _ = row.Timed.Value(by)
	}
	return pick(value == 0 && row.Rank == 1, 0, row.Rank)
}

// boardMatches selects the matches behind a row of a totals board.
func boardMatches(f Frame, q view.TotalsQuery, row view.TotalsRow) selection {
	return matchesOfPlayer(row.Account.Name).inMode(q.Mode).inPeriod(q.Period, f.Now)
}

func boardValue(m model.Metric, row view.TotalsRow, ordering bool) string {
	if m.Timed() {
		return timedValue(m, row.Timed, ordering)
	}
	return metricValue(m, row.Totals, ordering)
}

// timedValue is [metricValue] for one of [model.TimedMetrics].
func timedValue(m model.Metric, t model.Timed, ordering bool) string {
	switch value, known := t.Value(m); {
	case !known:
		return format.Dash
	case m == model.ByTimePlayed:
		return model.Span(int(value))
	default:
		return format.Decimal(value, pick(m == model.ByDamagePerMinute, 0, 2)+pick(ordering, 1, 0))
	}
}

// metricValue writes a total. The ratio that orders a board gets the extra digit that tells its rows apart.
func metricValue(m model.Metric, t model.Totals, ordering bool) string {
	switch value, known := m.Of(&t); {
	case m == model.ByKD:
		return format.Decimal(value, pick(ordering, 3, 2))
	case !m.Ratio():
		return format.Count(int64(value))
	case known && ordering:
		return format.Decimal(100*value, 1) + "%"
	default:
		return ratio(value, known)
	}
}

func rowName(row view.LadderRow) string { return cmp.Or(row.Account.Name, row.Clan.Tag) }

// isFound reports whether name is the one that the name box asked for.
func isFound(here link.Address, name string) bool {
	return model.FoldName(here.Get("find")) == model.FoldName(name)
}

func ladderSummary(b view.LadderBoard) string {
	if b.Unranked || len(b.Items) == 0 {
		return "Ratings on the " + b.Ladder.Title() + " ladder."
	}
	var leaders []string
	for _, row := range b.Items[:min(len(b.Items), 3)] {
		leaders = append(leaders, "#"+format.Count(row.Rank)+" "+rowName(row)+" ("+format.Rating(row.Rating)+")")
	}
	return format.List(leaders) + ", of " + format.Count(b.Total) + " ranked."
}

func totalsTitle(q view.TotalsQuery) string {
	text := pick(q.By.Ratio(), "Best ", "Most ") + pick(q.By == model.ByKD, "K/D", strings.ToLower(metricName(q.By)))
	if q.Mode != model.AnyMode {
		text += " in " + q.Mode.String()
	}
	return text + ", " + q.Period.Title()
}
