package templates

import (
	"fmt"
	"time"

	"github.com/sauerworld/sauerworld/integrations"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/view"
	"github.com/sauerworld/sauerworld/templates/format"
	"github.com/sauerworld/sauerworld/templates/link"
)

func serversIn(group view.ServerGroup) string {
	return link.To(link.Servers).With("show", pick(group == view.AllServers, "", string(group))).String()
}

func serverMenu(current view.ServerGroup, list view.ServerList) []choice {
	var menu []choice
	for _, group := range view.ServerGroups() {
		menu = append(menu, choice{capital(string(group)) + " " + format.Count(list.Counts[group]), serversIn(group), group == current})
	}
	return menu
}

func serverSummary(s view.ServerProfile) string {
	summary := fmt.Sprintf("%s. %s stored.", capital(s.Server.State().Title()), matchCount(s.Matches))
	if b := s.Server.Live; b != nil && b.Clients > 0 && b.Map != "" && !s.Server.Lobby {
		summary = fmt.Sprintf("%s playing %s on %s. %s", occupancy(b), b.Mode, b.Map, summary)
	}
	return summary
}

func verdictTitle(s model.Server) string {
	if s.Lobby {
		return "The lobby"
	}
	return pick(s.Counts(), "Games here count", "Games here do not count")
}

// program says what a server runs, if that is known.
func program(s model.Server) string {
	switch mod := s.Mod(); mod {
	case model.ModUnknown:
		return ""
	case model.ModStock:
		return "It runs the stock server, or a mod that does not give its name."
	default:
		return "It runs " + mod.Title() + "."
	}
}

func integrationOf(mod model.Mod) (integrations.Server, bool) {
	return integrations.Find(pick(mod == model.ModStock, "vanilla", mod.String()))
}

// needsSetup reports whether the steps for its mod would get a server any further.
func needsSetup(s model.Server) bool {
	done := s.Reports() == model.ReportsRecords || s.Mod() == model.ModWaiter && s.Listed()
	return !done && !s.Lobby && !s.Banned && s.Tenure == model.AtAddress
}

// separator follows the item at i in a sentence that ends with a list of n.
func separator(i, n int) string { return [...]string{".", " and ", ", "}[min(n-1-i, 2)] }

// check is one step on a server's way to ranked matches.
type check struct {
	Label  string
	Done   bool
	Detail string
}

func checks(s model.Server) []check {
	seen := func(label string, at time.Time) check {
		return check{label, !at.IsZero(), pick(at.IsZero(), "never", format.DateTime(at))}
	}
	joined := seen("Registered", s.RegisteredAt)
	if s.AddedAt.After(s.RegisteredAt) {
		joined = seen("Added in the lobby", s.AddedAt)
	}
	sends := [...]string{
		model.ReportsNothing: "it has sent none", model.ReportsScores: "final scores only", model.ReportsRecords: "full records",
	}[s.Reports()]
	if !s.ReportAt.IsZero() {
		sends += ", last on " + format.DateTime(s.ReportAt)
	}
	return []check{
		joined,
		{"Answers on its info port", s.Online(), pick(s.SeenAt.IsZero(), "never", "last on "+format.DateTime(s.SeenAt))},
		{"Canary", s.Canary.Verdict == model.VerdictPassed, canaryFinding(s.Canary)},
		seen("Last login", s.AuthAt),
		{"Reports", s.Reports() != model.ReportsNothing, sends},
		{"Ranked", s.Ranked, pick(s.Counts(), "its matches count", pick(s.Ranked, "but that alone is not enough", "its matches do not count"))},
	}
}

func canaryFinding(c model.Canary) string {
	if c.Verdict == model.NoVerdict {
		return pick(c.Blocked(), "could not join: "+c.Obstacle, "has not joined yet")
	}
	return [...]string{
		model.VerdictNoAuth: "its key never reached us",
		model.VerdictPassed: "passed",
		model.VerdictUnsafe: "the server takes us for the official master",
	}[c.Verdict] + ", " + format.DateTime(c.VerdictAt)
}
