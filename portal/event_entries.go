package portal

import (
	"cmp"
	"context"
	"strconv"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/ops"
	"github.com/sauerworld/sauerworld/internal/view"
	"github.com/sauerworld/sauerworld/templates"
	"github.com/sauerworld/sauerworld/templates/link"
)

// do runs an operation unless the request has failed already. A field, if one is named, is to blame for its refusal.
func (r *request) do(field string, operation func() error) {
	if r.err == nil {
		r.err = blame(field, operation())
	}
}

// numberField reads a field that holds a whole number from 0 up. If it may be empty, that is 0.
func (r *request) numberField(name string, optional bool) int {
	typed := r.field(name)
	n, err := strconv.ParseUint(typed, 10, 31)
	if err != nil && (typed != "" || !optional) {
		r.err = cmp.Or(r.err, blame(name, model.Errorf(model.Invalid, "that must be a whole number, such as 2")))
	}
	return int(n)
}

// entry reads the event and the entrant in the path.
func (r *request) entry() (eventID, entrantID int64) {
	return r.id("event"), int64(r.pathNumber("entrant"))
}

// forEntrant is the handler of a form that runs an operation on the entrant in the path.
func forEntrant(operation func(context.Context, ops.Actor, int64, int64) error, notice string) handler {
	return forEntrantWith(func(ctx context.Context, actor ops.Actor, id, entrantID int64, _ string) error {
		return operation(ctx, actor, id, entrantID)
	}, "", notice)
}

// forEntrantWith is [forEntrant] for an operation that also takes a field of the form.
func forEntrantWith(operation func(context.Context, ops.Actor, int64, int64, string) error, field, notice string) handler {
	return func(r *request) error {
		id, entrantID := r.entry()
		r.do(field, func() error { return operation(r.ctx, r.actor, id, entrantID, r.field(field)) })
		return r.done(link.Entry(id, entrantID), notice)
	}
}

func (p *Portal) signUpPage(r *request) error {
	return p.withEvent(r, func(e view.Event) error {
		switch own := e.EntrantOf(r.actor.AccountID); {
		case !isReading(r.c):
		case own != nil && own.Seed != 0:
			return r.redirect(link.Entry(e.ID, own.ID))
		case !e.SignUpOpen(e.At):
			return r.done(link.Event(e.ID), "Sign-up has ended.")
		}
		return r.form(templates.SignUpForm(e))
	})
}

func (p *Portal) signUp(r *request) error {
	return p.withEvent(r, func(e view.Event) error {
		entrantID, err := p.ops.Tournaments().Enter(r.ctx, r.actor, e.ID, r.field("team"))
		if r.err = blame("team", err); e.OfTeams() {
			return r.done(link.Entry(e.ID, entrantID), "Your team has entered. Now invite its players.")
		}
		return r.done(link.Event(e.ID), "You have entered.")
	})
}

// nextGame leads to the pairing that the visitor plays next, or else to the event.
func (p *Portal) nextGame(r *request) error {
	return p.withEvent(r, func(e view.Event) error {
		if own := e.EntrantOf(r.actor.AccountID); own != nil && e.Next(own.ID) != nil {
			return r.redirect(link.Pairing(e.ID, e.Next(own.ID).Key))
		}
		return r.done(link.Event(e.ID), "You have nothing to play now.")
	})
}

// withEntrant answers with what respond makes of the event and the entrant in the path.
func (p *Portal) withEntrant(r *request, respond func(view.Event, *model.Entrant) error) error {
	return p.withEvent(r, func(e view.Event) error {
		_, id := r.entry()
		if entrant := e.Entrant(id); entrant != nil {
			return respond(e, entrant)
		}
		return model.Errorf(model.NotFound, "%s has no such entrant", e.Title)
	})
}

func (p *Portal) entryPage(r *request) error {
	return p.withEntrant(r, func(e view.Event, entrant *model.Entrant) error {
		return r.render(templates.Entry(r.frame(), e, entrant, r.actor))
	})
}

func (p *Portal) answerTeam(r *request) error {
	id, entrantID := r.entry()
	answer := r.field("answer")
	if answer != "accept" && answer != "decline" {
		return model.Errorf(model.Invalid, "accept the invitation, or decline it")
	}
	r.do("", func() error { return p.ops.Tournaments().Answer(r.ctx, r.actor, id, entrantID, answer == "accept") })
	if answer == "accept" {
		return r.done(link.Entry(id, entrantID), "You are in the team.")
	}
	return r.done(link.Event(id), "You have declined.")
}

func (p *Portal) dropFromTeam(r *request) error {
	id, entrantID := r.entry()
	accountID := int64(r.numberField("account", false))
	r.do("", func() error { return p.ops.Tournaments().Drop(r.ctx, r.actor, id, entrantID, accountID) })
	if accountID == r.actor.AccountID {
		return r.done(link.Event(id), "You have left the team.")
	}
	return r.done(link.Entry(id, entrantID), "They are off the team’s list.")
}

func (p *Portal) withdrawEntrant(r *request) error {
	return p.withEntrant(r, func(e view.Event, entrant *model.Entrant) error {
		if !r.confirmed() {
			return r.askFirst(templates.Question{
				Title: "Withdraw " + entrant.Name() + " from " + e.Title + "?", Text: templates.WithdrawalNote(e), Button: "Withdraw", Back: link.Entry(e.ID, entrant.ID),
			})
		}
		r.err = p.ops.Tournaments().Withdraw(r.ctx, r.actor, e.ID, entrant.ID)
		return r.done(link.Event(e.ID), entrant.Name()+" has withdrawn.")
	})
}

func (p *Portal) strike(r *request) error {
	q := r.pairingQuery()
	r.do("", func() error { return p.ops.Tournaments().Strike(r.ctx, r.actor, q.EventID, q.Key, r.field("map")) })
	return r.done(link.Pairing(q.EventID, q.Key), "The map is struck.")
}
