package templates

import (
	"cmp"
	"strings"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/view"
	"github.com/sauerworld/sauerworld/templates/format"
	"github.com/sauerworld/sauerworld/templates/link"
)

func ladderLink(l model.Ladder) link.Address { return link.To(link.Leaderboard).With("by", l.String()) }

func ladderMenu(current model.Ladder) []choice {
	var menu []choice
	for _, l := range model.Ladders() {
		menu = append(menu, choice{capital(l.Title()), ladderLink(l).String(), l == current})
	}
	return menu
}

// metricLink leads to another totals board with the same mode and period.
func metricLink(here link.Address, m model.Metric) string {
	return here.Without("find", "list").With("by", string(m)).String()
}

func metricMenu(here link.Address, metrics []model.Metric, current model.Metric) []choice {
	var menu []choice
	for _, m := range metrics {
		menu = append(menu, choice{metricTitle(m), metricLink(here, m), m == current})
	}
	return menu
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
func boardColumns(by model.Metric) []model.Metric {
	return pick(by.Timed(), model.TimedMetrics[:], model.Metrics[:])
}

// boardMinimum says what it takes to be on a board.
func boardMinimum(q view.TotalsQuery, b view.TotalsBoard) string {
	switch {
	case q.By == model.ByFlagsPerMinute:
		return format.Plural(b.MinMinutes, "minute", "minutes") + " of recorded play with flags"
	case q.By.PerMinute():
		return format.Plural(b.MinMinutes, "minute", "minutes") + " of recorded play"
	case q.By.Timed():
		return "1 recorded match"
	}
	return matchCount(b.MinMatches)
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
		return "Glicko-2 ratings on the " + b.Ladder.Title() + " ladder."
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
