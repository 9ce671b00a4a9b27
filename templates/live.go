package templates

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/view"
	"github.com/sauerworld/sauerworld/templates/format"
)

// livePlayersShown is the most players on a server's card.
const livePlayersShown = 6

func timeLeft(s model.Server) string {
	switch b := s.Live; {
	case b == nil || b.Clients == 0 || s.Lobby || b.Mode == model.ModeCoopEdit:
		return format.Dash
	case b.Paused:
		return "paused"
	case b.SecondsLeft <= 0:
		return "ended"
	default:
		return format.Clock(time.Duration(b.SecondsLeft) * time.Second)
	}
}

func occupancy(b *model.Scoreboard) string {
	if b == nil {
		return format.Dash
	}
	return fmt.Sprintf("%d/%d", b.Clients, b.MaxClients)
}

// readingAge says how old a scoreboard was when the page was made, which stays true in a cache.
func readingAge(at, now time.Time) string {
	age := max(now.Sub(at), 0).Truncate(time.Second)
	return fmt.Sprintf("Read at %s UTC, %s before this page", at.UTC().Format(time.TimeOnly), age)
}

// ranking orders a scoreboard as the game does: by flags, then frags, and spectators last.
func ranking(b *model.Scoreboard) []model.BoardPlayer {
	return slices.SortedStableFunc(slices.Values(b.Players), func(p, q model.BoardPlayer) int {
		return cmp.Or(
			cmp.Compare(pick(p.Spectator, 1, 0), pick(q.Spectator, 1, 0)),
			cmp.Compare(q.Flags, p.Flags),
			cmp.Compare(q.Frags, p.Frags),
		)
	})
}

// liveColumn is one of the two columns on a server's card.
type liveColumn struct {
	Team    *model.Team // nil outside team modes
	Players []model.BoardPlayer
}

// liveColumns sets the two leading teams side by side, or else the leading players.
func liveColumns(b *model.Scoreboard) (columns [2]liveColumn) {
	const rows = livePlayersShown / len(columns)
	teams := slices.SortedStableFunc(slices.Values(b.Teams), func(p, q model.Team) int { return cmp.Compare(q.Score, p.Score) })
	teams = teams[:pick(b.Mode.Teams(), min(len(teams), len(columns)), 0)]
	for i := range teams {
		columns[i].Team = &teams[i]
	}
	byFrags := func(p, q model.BoardPlayer) int { return cmp.Compare(q.Frags, p.Frags) }
	playing := slices.DeleteFunc(slices.SortedStableFunc(slices.Values(b.Players), byFrags), func(p model.BoardPlayer) bool { return p.Spectator })
	for i, p := range playing {
		at := i % len(columns)
		if len(teams) > 0 {
			at = slices.IndexFunc(teams, func(t model.Team) bool { return t.Name == p.Team })
		}
		if at >= 0 && len(columns[at].Players) < rows {
			columns[at].Players = append(columns[at].Players, p)
		}
	}
	return columns
}

func serverSummary(s view.ServerProfile) string {
	summary := fmt.Sprintf("%s. %s stored.", capital(s.Server.State().Title()), matchCount(s.Matches))
	if b := s.Server.Live; b != nil && b.Clients > 0 {
		summary = fmt.Sprintf("%s playing %s on %s. %s", occupancy(b), b.Mode, cmp.Or(b.Map, "a new map"), summary)
	}
	return summary
}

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
	return []check{
		joined,
		{"Answers on its info port", s.Online(), "last " + seen("", s.SeenAt).Detail},
		{"Canary", s.Canary.Verdict == model.VerdictPassed, canaryFinding(s.Canary)},
		seen("Last login", s.AuthAt),
		seen("Last report", s.ReportAt),
		{"Ranked", s.Ranked, pick(s.Ranked, "its matches count", "its matches do not count")},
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
