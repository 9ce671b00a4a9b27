package referee

import (
	"context"
	"fmt"
	"time"

	"github.com/sauerworld/sauerworld/internal/bracket"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/store"
	"github.com/sauerworld/sauerworld/internal/tournament"
)

// Opening returns the lines that tell a match's players, at its start, whether it is their event game.
// It has none unless they have a pairing to play. url turns a path of the portal into an address.
func (r *Referee) Opening(ctx context.Context, m *model.JudgedMatch, url func(path string) string) (lines []string, err error) {
	err = r.store.Read(ctx, func(q store.Queries) error {
		events, err := r.running(ctx, q)
		switch c, found := callAmong(events, m); {
		case !found:
		case c.objection != nil:
			lines = c.objectionLines(url)
		default:
			lines = []string{
				"event game: " + title(c.event.Tournament, c.pairing) + ", " + gameOfPairing(c.pairing),
				"whoever quits or interferes loses it. A restart before half time is a warm-up only if both sides play on.",
			}
		}
		return err
	})
	return lines, err
}

// Result returns the lines that tell a stored match's players what it has decided and what comes next, or why it does not count.
func (r *Referee) Result(ctx context.Context, m *model.JudgedMatch, url func(path string) string) (lines []string, err error) {
	if !m.Repeat && r.notice(m.ID).Load() != m.ID {
		return nil, nil
	}
	err = r.store.Read(ctx, func(q store.Queries) error {
		games, err := q.TournamentGames(ctx, m.ID)
		if err != nil {
			return err
		}
		if len(games) > 0 {
			t, err := q.Tournament(ctx, games[0].TournamentID)
			if err == nil {
				lines = outlook{t, m.ReceivedAt, url}.after(t.Bracket.Pairing(t.Game(m.ID).Key))
			}
			return err
		}
		events, err := r.running(ctx, q)
		if c, found := callAmong(events, m); found && c.objection != nil && !m.Repeat {
			lines = c.objectionLines(url)
		}
		return err
	})
	return lines, err
}

func (c call) objectionLines(url func(string) string) []string {
	lines := []string{"not counted for " + title(c.event.Tournament, c.pairing) + ": " + c.objection.text}
	if c.objection.seePage {
		lines = append(lines, "map veto: "+url(c.event.PairingPath(c.pairing.Key)))
	}
	return lines
}

func title(t *tournament.Tournament, p *bracket.Pairing) string { return t.Title + ", " + p.Round.Name }

func gameOfPairing(p *bracket.Pairing) string {
	if p.BestOf() == 1 {
		return "one game decides"
	}
	return fmt.Sprintf("game %d of a best of %d", len(p.Games)+1, p.BestOf())
}

// outlook words what lies ahead in an event.
type outlook struct {
	*tournament.Tournament
	now time.Time
	url func(path string) string
}

// after says how a pairing stands after a game, and what its two entrants do next.
func (o outlook) after(p *bracket.Pairing) []string {
	head := title(o.Tournament, p) + ": "
	if !p.State.Decided() {
		score := fmt.Sprintf("%s %d : %d %s", o.NameOf(p.Sides[0]), p.Wins[0], p.Wins[1], o.NameOf(p.Sides[1]))
		return []string{head + score + ". Play the next game" + o.where(p)}
	}
	lines := []string{head + o.Result(p)}
	first := max(0, p.Side(p.Winner))
	one, other := o.Bracket.Entrant(p.Sides[first]), o.Bracket.Entrant(p.Sides[1-first])
	if one == nil || other == nil {
		return nil // the game has been set aside since
	}
	if lines = append(lines, o.next(one)); one.Next == nil || one.Next != other.Next {
		lines = append(lines, o.next(other))
	}
	return lines
}

// next says what an entrant does now.
func (o outlook) next(e *bracket.Entrant) string {
	name, p := o.NameOf(e.ID), e.Next
	switch {
	case e.ID == o.WinnerID:
		return name + " wins " + o.Title + ": " + o.url(o.Path())
	case e.Place != 0:
		return fmt.Sprintf("%s finishes in place %d", name, e.Place)
	case p == nil && e.Out:
		return name + " is out"
	case p == nil:
		return name + " waits for the other games: " + o.url(o.Path())
	case p.State == bracket.Waiting:
		return fmt.Sprintf("next for %s: %s, once the opponent is known: %s", name, p.Round.Name, o.url(o.PairingPath(p.Key)))
	}
	return fmt.Sprintf("next for %s: %s against %s%s", name, p.Round.Name, o.NameOf(p.Opponent(e.ID)), o.where(p))
}

// where ends a sentence about a pairing that is ready.
func (o outlook) where(p *bracket.Pairing) string {
	switch veto := p.Veto(o.now); {
	case !veto.Done():
		return ". Map veto: " + o.url(o.PairingPath(p.Key))
	case len(veto.Left) == 0:
		return " on any map"
	default:
		return " on " + veto.Left[0]
	}
}
