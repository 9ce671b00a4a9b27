package tournament

import (
	"fmt"
	"strings"
	"time"

	"github.com/sauerworld/sauerworld/internal/bracket"
	"github.com/sauerworld/sauerworld/internal/model"
)

// noticeData is what a program gets with each notice about an event.
type noticeData struct {
	Event    int64        `json:"event"`
	Title    string       `json:"title"`
	Mode     string       `json:"mode"`
	StartsAt time.Time    `json:"starts_at"`
	Pairing  bracket.Key  `json:"pairing,omitempty"`
	Round    string       `json:"round,omitempty"`
	Result   string       `json:"result,omitempty"`
	Sides    []noticeSide `json:"sides,omitempty"`
	Winner   string       `json:"winner,omitempty"`
}

type noticeSide struct {
	Name string `json:"name"`
	Wins int    `json:"wins"`
}

// notices returns what webhooks are told of the change.
func (c *Change) notices() (notices []model.Notice) {
	switch {
	case c.stateBefore == "":
		side := "duels"
		if c.OfTeams() {
			side = fmt.Sprintf("%d against %[1]d", c.TeamSize)
		}
		return []model.Notice{c.notice("event.announced", c.Title+" is open for sign-up",
			fmt.Sprintf("%s, %s. It starts at %s.", c.Mode, side, Time(c.StartsAt)))}
	case c.State == model.TournamentCancelled && c.stateBefore != model.TournamentCancelled:
		return []model.Notice{c.notice("event.cancelled", c.Title+" is cancelled")}
	case c.Bracket == nil || c.State == model.TournamentCancelled:
		return nil
	case c.before == nil:
		return []model.Notice{c.notice("event.started", c.Title+" has started", model.Plural(len(c.Bracket.Entrants), "entrant")+" take part.")}
	}
	for _, p := range c.Bracket.Pairings {
		was := c.before.Pairing(p.Key)
		told := was.State.Decided() && was.State != bracket.Unneeded && was.Same(p.Meeting) && was.Winner == p.Winner
		if p.Known() && p.State.Decided() && p.State != bracket.Unneeded && !told {
			notices = append(notices, c.pairingNotice(p))
		}
	}
	if c.newOutcome() {
		notices = append(notices, c.outcomeNotice())
	}
	return notices
}

func (c *Change) notice(kind, title string, lines ...string) model.Notice {
	return model.Notice{
		Topic: model.TopicEvents, Type: kind, At: c.now, Title: title, Lines: lines, Path: c.Path(), Data: c.data(),
		Mentions: []model.Mention{model.MentionEvent(c.ID)},
	}
}

func (c *Change) data() *noticeData {
	return &noticeData{Event: c.ID, Title: c.Title, Mode: c.Mode.String(), StartsAt: c.StartsAt}
}

func (c *Change) pairingNotice(p *bracket.Pairing) model.Notice {
	n, data := c.notice("event.pairing_decided", c.Result(p), c.Title+", "+p.Round.Name), c.data()
	data.Pairing, data.Round, data.Result = p.Key, p.Round.Name, p.State.String()
	for side, id := range p.Sides {
		data.Sides = append(data.Sides, noticeSide{c.NameOf(id), p.Wins[side]})
		n.Mentions = append(n.Mentions, c.mentionsOf(c.Entrant(id))...)
	}
	if p.Winner != 0 {
		data.Winner = c.NameOf(p.Winner)
	}
	n.Path, n.Data = c.PairingPath(p.Key), data
	return n
}

// Result words the outcome of a pairing that was decided between two entrants.
func (t *Tournament) Result(p *bracket.Pairing) string {
	first := max(0, p.Side(p.Winner))
	one, other := t.NameOf(p.Sides[first]), t.NameOf(p.Sides[1-first])
	switch {
	case p.State == bracket.Walkover && p.Winner == 0:
		return fmt.Sprintf("Neither %s nor %s came to play", one, other)
	case p.State == bracket.Walkover:
		return fmt.Sprintf("%s gets a walkover against %s", one, other)
	case p.Winner == 0:
		return fmt.Sprintf("%s draws with %s", one, other)
	}
	return fmt.Sprintf("%s beats %s %d : %d", one, other, p.Wins[first], p.Wins[1-first])
}

func (c *Change) outcomeNotice() model.Notice {
	winner := c.Entrant(c.WinnerID)
	if winner == nil {
		return c.notice("event.finished", c.Title+" has ended without a winner")
	}
	n, data := c.notice("event.finished", winner.Name()+" wins "+c.Title), c.data()
	data.Winner = winner.Name()
	n.Data, n.Mentions = data, append(n.Mentions, c.mentionsOf(winner)...)
	if c.OfTeams() {
		names := make([]string, len(winner.Players))
		for i, p := range winner.Players {
			names[i] = p.Name
		}
		n.Lines = []string{strings.Join(names, ", ")}
	}
	return n
}

func (c *Change) mentionsOf(e *model.Entrant) (all []model.Mention) {
	for _, p := range e.Players {
		all = append(all, model.MentionAccount(p.AccountID))
	}
	if c.OfTeams() {
		all = append(all, model.MentionEntrant(c.ID, e.ID))
	}
	return all
}
