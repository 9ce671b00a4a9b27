package templates

import (
	"fmt"
	"strings"
	"time"

	"github.com/sauerworld/sauerworld/internal/bracket"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/tournament"
	"github.com/sauerworld/sauerworld/internal/view"
	"github.com/sauerworld/sauerworld/templates/format"
)

// ownEntrant returns the entrant that an account plays for, if it is in a pairing or may yet come to it, and else 0.
func ownEntrant(p view.Pairing, accountID int64) bracket.ID {
	if own := p.Event.EntrantOf(accountID); own != nil && (p.Side(own.ID) >= 0 || p.State == bracket.Waiting) {
		return own.ID
	}
	return 0
}

func pairingTitle(p view.Pairing) string {
	if !p.Known() {
		return p.Round.Name
	}
	return p.Event.NameOf(p.Sides[0]) + " v " + p.Event.NameOf(p.Sides[1])
}

// pairingOutcome words a pairing that is decided.
func pairingOutcome(p view.Pairing) string {
	switch {
	case p.State == bracket.Unneeded:
		return "Not needed: the grand final has given a winner."
	case p.State == bracket.Bye && p.Winner == 0:
		return "Nobody is left to play here."
	case p.State == bracket.Bye:
		return p.Event.NameOf(p.Winner) + " has no opponent, and goes on."
	case p.State == bracket.Ruled:
		return keepScoreWhole(p.Event.Result(p.Pairing)) + ", by the organiser’s word."
	case p.State == bracket.Played && p.BestOf() == 1 && p.Winner != 0:
		return p.Event.NameOf(p.Winner) + " beats " + p.Event.NameOf(p.Loser) + "."
	}
	return keepScoreWhole(p.Event.Result(p.Pairing)) + "."
}

func keepScoreWhole(text string) string { return strings.ReplaceAll(text, " : ", "\u00a0:\u00a0") }

func timeToStrike(p view.Pairing) string {
	switch left := p.TimeToStrike(); {
	case left <= time.Minute:
		return "under a minute"
	case left > 2*time.Hour:
		return format.Count(int(left.Hours())) + " hours"
	default:
		return format.Count(int(left.Minutes())) + " minutes"
	}
}

func deadline(t time.Time) string { return t.UTC().Format("15:04:05 UTC on 2 Jan") }

// startLine locks a server and starts a game on the first of the maps. A pool's names hold nothing that CubeScript would read.
func startLine(mode model.Mode, maps []string) string {
	line := fmt.Sprintf("/mastermode %d; mode %d; ", model.MasterLocked, mode)
	if len(maps) == 0 {
		return line + "showgui maps"
	}
	return line + "map " + maps[0]
}

// gamesOn says which games of a pairing are on a map.
func gamesOn(v bracket.Veto, name string) string {
	var numbers []string
	for i, other := range v.Maps {
		if other == name {
			numbers = append(numbers, format.Count(i+1))
		}
	}
	if len(v.Maps) == 1 {
		return "The pairing’s map"
	}
	return pick(len(numbers) == 1, "Game ", "Games ") + format.List(numbers)
}

func gameScore(p view.Pairing, g tournament.Game) string {
	if g.Same(p.Meeting) && g.Sides != p.Sides {
		return format.Score(g.Score[1], g.Score[0])
	}
	return format.Score(g.Score[0], g.Score[1])
}

// gameNote says who won a game, or why it does not count.
func gameNote(p view.Pairing, g tournament.Game) string {
	switch {
	case g.State == model.GameVoid:
		return "Void, so it does not count."
	case g.State == model.GameReplayed:
		return "Does not count: the event had moved on while it was void."
	case !g.Same(p.Meeting):
		return "Does not count: the pairing has other entrants now."
	case g.State == model.GameUpheld:
		return "Void, but it stands because later rounds were played on it."
	case g.Winner == 0:
		return pick(p.Round.Stage == bracket.GroupStage, "Drawn.", "Drawn, so the map is played again.")
	}
	return "Won by " + p.Event.NameOf(g.Winner) + "."
}

// neighbour is a pairing before or after another.
type neighbour struct {
	// Label goes before the name of its round.
	Label string
	*bracket.Pairing
}

func neighboursOf(p view.Pairing) (near []neighbour) {
	for side, from := range p.From {
		if from.Pairing != nil && isDrawn(from.Pairing) && !from.Pairing.State.Decided() && (side == 0 || from.Pairing != p.From[0].Pairing) {
			near = append(near, neighbour{"Waits for: ", from.Pairing})
		}
	}
	winner, loser := drawnFrom(p.WinnerTo), drawnFrom(p.LoserTo)
	if winner != nil && winner == loser && isReplay(winner.Round) {
		return append(near, neighbour{"If needed: ", winner})
	}
	if winner != nil {
		near = append(near, neighbour{"Next for the winner: ", winner})
	}
	if loser != nil && isDrawn(p.Pairing) {
		near = append(near, neighbour{"Next for the loser: ", loser})
	}
	return near
}

// drawnFrom passes over byes.
func drawnFrom(p *bracket.Pairing) *bracket.Pairing {
	for p != nil && !isDrawn(p) {
		p = p.WinnerTo
	}
	return p
}
