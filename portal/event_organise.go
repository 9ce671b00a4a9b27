package portal

import (
	"context"
	"path"
	"strconv"
	"strings"

	"github.com/sauerworld/sauerworld/internal/bracket"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/ops"
	"github.com/sauerworld/sauerworld/internal/view"
	"github.com/sauerworld/sauerworld/templates"
	"github.com/sauerworld/sauerworld/templates/link"
)

// withOwnEvent is [Portal.withEvent] for the event's organiser.
func (p *Portal) withOwnEvent(r *request, respond func(view.Event) error) error {
	return p.withEvent(r, func(e view.Event) error {
		if !r.actor.Organises(e.Tournament) {
			return model.Errorf(model.Forbidden, "only the organiser of %s, or an admin, may do that", e.Title)
		}
		return respond(e)
	})
}

// forEvent is the handler of a button that runs an operation on the event in the path.
func forEvent(operation func(context.Context, ops.Actor, int64) error, notice string) handler {
	return func(r *request) error {
		id := r.id("event")
		r.do("", func() error { return operation(r.ctx, r.actor, id) })
		return r.done(link.Event(id)+link.Manage, notice)
	}
}

func (p *Portal) manageEventPage(r *request) error {
	return p.withOwnEvent(r, func(e view.Event) error {
		unplayed, err := p.league.UnplayedMaps(r.ctx, e.Format.Pool)
		if err != nil {
			return err
		}
		return r.render(templates.ManageEvent(r.frame(), e, unplayed))
	})
}

func (p *Portal) moveSeed(r *request) error {
	id, entrantID, seed := r.id("event"), r.numberField("entrant", false), r.numberField("seed", false)
	r.do("seed", func() error { return p.ops.Tournaments().MoveSeed(r.ctx, r.actor, id, int64(entrantID), seed) })
	return r.done(link.Event(id)+link.Manage, "The seed is moved.")
}

func (p *Portal) startEvent(r *request) error {
	return p.withOwnEvent(r, func(e view.Event) error {
		if !r.confirmed() && e.State == model.TournamentOpen {
			return r.askFirst(templates.Question{
				Title: "Start " + e.Title + "?", Button: "Start it", Back: link.Event(e.ID) + link.Manage,
				Text: templates.StartNote(e) + " Sign-up ends, the seeds are fixed, and the first pairings can begin.",
			})
		}
		r.err = p.ops.Tournaments().Start(r.ctx, r.actor, e.ID)
		return r.done(link.Event(e.ID), "The event has started.")
	})
}

func (p *Portal) cancelEventPage(r *request) error {
	return p.withOwnEvent(r, func(e view.Event) error {
		return r.form(templates.Form{
			Title: "Cancel " + e.Title, Intro: "It ends without a winner. Its entrants and results are kept, so you can restore it.",
			Button: "Cancel the event", Danger: true, Back: link.Event(e.ID) + link.Manage, Fields: []templates.Field{templates.PublicReason("Reason")},
		})
	})
}

func (p *Portal) cancelEvent(r *request) error {
	id := r.id("event")
	r.do("", func() error { return p.ops.Tournaments().Cancel(r.ctx, r.actor, id, r.field("reason")) })
	return r.done(link.Event(id), "The event is cancelled.")
}

func (p *Portal) handOverEventPage(r *request) error {
	return p.withOwnEvent(r, func(e view.Event) error {
		return r.form(templates.Form{
			Title: "Hand over " + e.Title, Intro: "Only the new organiser, or an admin, can hand it back.", Button: "Hand it over",
			Back: link.Event(e.ID) + link.Manage, Fields: []templates.Field{{Name: "name", Label: "New organiser", Hint: "The account of an organiser or an admin."}},
		})
	})
}

func (p *Portal) handOverEvent(r *request) error {
	id := r.id("event")
	r.do("name", func() error { return p.ops.Tournaments().HandOver(r.ctx, r.actor, id, r.field("name")) })
	return r.done(link.Event(id), "The event is handed over.")
}

func (p *Portal) managePairingPage(r *request) error {
	return p.withOwnEvent(r, func(view.Event) error {
		pairing := ask(r, p.league.Pairing, r.pairingQuery())
		return r.render(templates.ManagePairing(r.frame(), pairing))
	})
}

// correctPairing runs an operation on the pairing in the path, and leads back to the organiser's page of it.
func (r *request) correctPairing(field, notice string, operation func(id int64, key bracket.Key) error) error {
	q := r.pairingQuery()
	r.do(field, func() error { return operation(q.EventID, q.Key) })
	return r.done(link.Pairing(q.EventID, q.Key)+link.Manage, notice)
}

func (p *Portal) giveWalkover(r *request) error {
	if r.field("winner") == "" {
		return blame("winner", model.Errorf(model.Invalid, "choose who gets the walkover"))
	}
	winner := int64(r.numberField("winner", false))
	return r.correctPairing("winner", "The walkover is given.", func(id int64, key bracket.Key) error {
		return p.ops.Tournaments().Walkover(r.ctx, r.actor, id, key, winner)
	})
}

// correctResult names the sides as the form showed them, so that the result cannot pass to others.
func (p *Portal) correctResult(r *request) error {
	sides := [2]bracket.ID{int64(r.numberField("first", false)), int64(r.numberField("second", false))}
	wins := [2]int{r.numberField("first-wins", false), r.numberField("second-wins", false)}
	return r.correctPairing("first-wins", "The result is set.", func(id int64, key bracket.Key) error {
		return p.ops.Tournaments().Correct(r.ctx, r.actor, id, bracket.Meeting{Key: key, Sides: sides}, wins)
	})
}

func (p *Portal) undoRuling(r *request) error {
	return r.correctPairing("", "Your ruling is taken back.", func(id int64, key bracket.Key) error {
		return p.ops.Tournaments().UndoRuling(r.ctx, r.actor, id, key)
	})
}

func (p *Portal) restartVeto(r *request) error {
	at := r.timeField("time")
	return r.correctPairing("time", "The pairing begins again.", func(id int64, key bracket.Key) error {
		return p.ops.Tournaments().RestartVeto(r.ctx, r.actor, id, key, at)
	})
}

// matchField reads a match's number, which may be typed with a # or pasted as its page's address.
func (r *request) matchField() int64 {
	address, _, _ := strings.Cut(strings.TrimPrefix(r.field("match"), "#"), "#")
	id, err := strconv.ParseInt(path.Base(address), 10, 64)
	if err != nil && r.err == nil {
		r.err = blame("match", model.Errorf(model.Invalid, "give the number of a match, or the address of its page"))
	}
	return id
}

func (p *Portal) attachMatch(r *request) error {
	matchID := r.matchField()
	return r.correctPairing("match", "The match is attached.", func(id int64, key bracket.Key) error {
		return p.ops.Tournaments().Attach(r.ctx, r.actor, id, key, matchID)
	})
}

func (p *Portal) detachMatch(r *request) error {
	matchID := r.matchField()
	return r.correctPairing("", "The match is detached.", func(id int64, _ bracket.Key) error {
		return p.ops.Tournaments().Detach(r.ctx, r.actor, id, matchID)
	})
}
