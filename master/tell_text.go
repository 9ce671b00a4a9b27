package master

import (
	"fmt"
	"strings"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/master/wire"
)

// A telling puts a match into lines for its players.
type telling struct {
	*model.JudgedMatch
	name func(player int) string
}

// opening says whether the match is rated, and if not what to do about it.
func (t telling) opening(domain string) []string {
	if reason := t.Effect.Unrated; reason != model.Rated {
		lines := []string{strings.TrimSpace("unrated: " + reason.Sentence() + " " + reason.Advice(domain))}
		if reason != model.UnratedGuests {
			return lines
		}
		var guests []string
		for i, p := range t.Verdict.Players {
			if p.Guest {
				guests = append(guests, t.name(i))
			}
		}
		return append(lines, wrap("not logged in: ", guests)...)
	}
	sides := t.Sides()
	return []string{fmt.Sprintf("rated %s: %s against %s", t.kind(), t.strength(sides[0]), t.strength(sides[1]))}
}

// strength names a side and its rating, which for a team is the mean of its players'.
func (t telling) strength(side []int) string {
	sum, name := 0, ""
	for _, i := range side {
		if forecast := t.Effect.Players.Of(t.Players[i].AccountID); forecast != nil {
			sum += int(forecast.Before)
		}
		if name = t.name(i); t.Verdict.Players[i].Team > 0 {
			name = t.Teams[t.Verdict.Players[i].Team-1].Name
		}
	}
	return fmt.Sprintf("%s %d", name, (sum+len(side)/2)/max(len(side), 1))
}

// result gives each rated player's old and new rating, or why there are none, and then the match's address.
func (t telling) result(url string) (lines []string) {
	for _, incident := range t.Verdict.Incidents {
		if incident.Decisive {
			lines = append(lines, incident.Sentence(t.name))
		}
	}
	if reason := t.Effect.Unrated; reason == model.UnratedPending {
		return append(lines, reason.Sentence(), "match: "+url)
	} else if reason != model.Rated {
		return append(lines, "unrated: "+reason.Sentence(), "match: "+url)
	}
	var changes []string
	for _, side := range t.Sides() {
		for _, i := range side {
			if f := t.Effect.Players.Of(t.Players[i].AccountID); f != nil {
				changes = append(changes, fmt.Sprintf("%s %d -> %d (%+d)", t.name(i), f.Before, f.After, f.After-f.Before))
			}
		}
	}
	return append(append(lines, wrap("new ratings: ", changes)...), "match: "+url)
}

func (t telling) kind() string {
	switch {
	case t.Verdict.ClanMatch:
		return "clan match"
	case t.Mode.Teams():
		return "team game"
	default:
		return "duel"
	}
}

// wrap lists items after head, on as many lines as the game needs.
func wrap(head string, items []string) (lines []string) {
	for _, item := range items {
		if last := len(lines) - 1; last >= 0 && len(lines[last])+len(", ")+len(item) <= wire.MaxTell {
			lines[last] += ", " + item
		} else {
			lines = append(lines, head+item)
		}
	}
	return lines
}
