package templates

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/templates/format"
)

// livePlayersShown is the most players on a server's card.
const livePlayersShown = 6

func timeLeft(s model.Server) string {
	switch b := s.Live; {
	case b == nil || b.Clients == 0 || s.Lobby || b.Mode == model.ModeCoopEdit || b.Map == "":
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
// In a [Frame.Shared], now is zero.
func readingAge(at, now time.Time) string {
	read := "Read at " + at.UTC().Format(time.TimeOnly) + " UTC"
	if now.IsZero() {
		return read
	}
	return fmt.Sprintf("%s, %s before this page", read, max(now.Sub(at), 0).Truncate(time.Second))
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

// leadingTeams returns the best teams first, but the top two in an order that a change of lead leaves alone.
func leadingTeams(b *model.Scoreboard) []model.Team {
	teams := slices.SortedStableFunc(slices.Values(b.Teams), func(p, q model.Team) int { return cmp.Compare(q.Score, p.Score) })
	slices.SortFunc(teams[:min(len(teams), 2)], func(p, q model.Team) int { return cmp.Compare(q.Name, p.Name) }) // good before evil
	return teams
}

// liveColumn is one of the two columns on a server's card.
type liveColumn struct {
	Team    *model.Team // nil outside team modes
	Players []model.BoardPlayer
}

// liveColumns sets the two leading teams side by side, or else the leading players.
func liveColumns(b *model.Scoreboard) (columns [2]liveColumn) {
	const rows = livePlayersShown / len(columns)
	teams := leadingTeams(b)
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

// leader names the team of a column, or else its first player's account.
func (c liveColumn) leader() string {
	switch {
	case c.Team != nil:
		return c.Team.Name
	case len(c.Players) > 0:
		return c.Players[0].Login.Name
	default:
		return ""
	}
}

// notOnCard says who plays without a place in the columns, or "" if nobody does.
func notOnCard(b *model.Scoreboard, columns [2]liveColumn) string {
	more := -len(columns[0].Players) - len(columns[1].Players)
	for _, p := range b.Players {
		more += pick(p.Spectator, 0, 1)
	}
	return pick(more > 0, format.Plural(more, "more player", "more players"), "")
}

// liveKey tells a line from the others while the page is brought up to date.
func liveKey(p model.BoardPlayer) string { return fmt.Sprint(p.Client, " ", p.Nick) }

func hasRatings(b *model.Scoreboard) bool {
	return slices.ContainsFunc(b.Players, func(p model.BoardPlayer) bool { return p.Login.Rating != 0 })
}

func liveRating(p model.BoardPlayer) string {
	if p.Login.Rating == 0 {
		return format.Dash
	}
	return format.Rating(p.Login.Rating) + pick(p.Login.Provisional, "?", "")
}

func ratingTitle(b *model.Scoreboard, p model.BoardPlayer) string {
	return capital(pick(p.Login.Provisional, "provisional ", "") + b.Outlook.Ladder.Title() + " rating")
}

func liveNote(b *model.Scoreboard) string {
	const linked = "Linked players are logged in, and other nicknames are unproven."
	switch {
	case len(b.Players) == 0:
		return ""
	case b.Outlook == nil:
		return "Nicknames are unproven."
	case hasRatings(b):
		return linked + " Ratings are those of the " + b.Outlook.Ladder.Title() + " ladder, and a ? marks a provisional one."
	default:
		return linked
	}
}
