package portal

import (
	"strconv"

	"github.com/a-h/templ"

	"github.com/sauerworld/sauerworld/internal/league"
	"github.com/sauerworld/sauerworld/internal/pickup"
	"github.com/sauerworld/sauerworld/portal/api"
	"github.com/sauerworld/sauerworld/templates"
	"github.com/sauerworld/sauerworld/templates/link"
)

func (p *Portal) wishes(r *request) (board pickup.Board) {
	if r.err == nil {
		board, r.err = p.league.Play(r.ctx)
	}
	return board
}

func (p *Portal) playPage(r *request) error {
	return r.renderLive(templates.Play(r.frame(), p.wishes(r), r.actor.AccountID))
}

func (p *Portal) playJSON(r *request) error { return sendJSON(r, api.NewPlay(p.wishes(r), r.site())) }

// playLive is asked without cookies, so its address names the account. A wish is public.
func (p *Portal) playLive(r *request) error {
	accountID, _ := strconv.ParseInt(r.c.Params("id"), 10, 64) // Any other text is a guest.
	source := liveSource{link.PlayLive(accountID), recheckEvery, func() (league.LiveVersion, error) { return p.league.PlayVersion(r.ctx) }}
	return p.sendLive(r, source, func(f templates.Frame) templ.Component { return templates.PlayLive(f, p.wishes(r), accountID) })
}

func (p *Portal) askForDuel(r *request) error {
	ladder, err := pickup.ParseLadder(r.field("ladder"))
	if err != nil {
		return err
	}
	r.err = p.ops.Duels(p.league).Ask(r.ctx, r.actor, ladder, false)
	return r.done(link.Play, "You have asked for an "+ladder.Title()+". Keep this page in view, or wait in the lobby.")
}

func (p *Portal) withdrawDuel(r *request) error {
	r.err = p.ops.Duels(p.league).Withdraw(r.ctx, r.actor)
	return r.done(link.Play, "You are not waiting for a duel.")
}
