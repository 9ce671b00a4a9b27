package portal

import (
	"strconv"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/ops"
	"github.com/sauerworld/sauerworld/templates"
	"github.com/sauerworld/sauerworld/templates/format"
	"github.com/sauerworld/sauerworld/templates/link"
)

// serverOwnerRoutes all show one page, which has the forms for whatever the visitor can do next.
func (p *Portal) serverOwnerRoutes() []guarded {
	const manage = link.Servers + "/:id/manage"
	page := p.manageServerPage
	return []guarded{
		{path: manage, right: ops.ToUseAccount, page: page},
		{path: manage + "/code", right: ops.ToOwnAccount, page: page, submit: p.askOwnerCode},
		{path: manage + "/claim", right: ops.ToOwnAccount, page: page, submit: p.claimServer},
		{path: manage + "/rank", right: ops.ToUseAccount, page: page, submit: p.askForRank},
		{path: manage + "/key", right: ops.ToOwnAccount, page: page, submit: p.replaceServerKey},
		{path: manage + "/release", right: ops.ToOwnAccount, page: page, submit: p.releaseServer},
	}
}

func (p *Portal) manageServerPage(r *request) error {
	profile := ask(r, p.league.Server, r.id("server"))
	if r.err != nil {
		return r.err
	}
	standing, err := p.ops.ServerStanding(r.ctx, r.actor, profile.Server.ID)
	if err != nil {
		return err
	}
	return r.render(templates.ManageServer(r.frame(), profile.Server, standing))
}

// changeServer runs an operation on the address's server, and goes back to its owner's page.
func (r *request) changeServer(notice string, change func(id int64) error) error {
	id := r.id("server")
	if r.err == nil {
		r.err = change(id)
	}
	return r.done(link.ManageServer(id), notice)
}

func (p *Portal) askOwnerCode(r *request) error {
	return r.changeServer("The code will be in the server’s log in a moment.", func(id int64) error { return p.ops.AskOwnerCode(r.ctx, r.actor, id) })
}

func (p *Portal) claimServer(r *request) error {
	return r.changeServer("The server is yours.", func(id int64) error { return blame("code", p.ops.ClaimServer(r.ctx, r.actor, id, r.field("code"))) })
}

func (p *Portal) askForRank(r *request) error {
	return r.changeServer("The admins have your request.", func(id int64) error { return blame("note", p.ops.AskForRank(r.ctx, r.actor, id, r.field("note"))) })
}

func (p *Portal) replaceServerKey(r *request) error {
	newer, err := strconv.ParseInt(r.field("newer"), 10, 64)
	if err != nil {
		return blame("newer", model.Errorf(model.Invalid, "choose the server that has the new key"))
	}
	if !r.confirmed() {
		return r.askFirst(templates.Question{
			Title: "Replace the key?", Button: "Replace the key", Back: link.ManageServer(r.id("server")),
			Text: "This server takes the key, name and address of server " + format.ID(newer) + ", which retires. Its old key ends for good.",
		})
	}
	return r.changeServer("The server has its new key, and the old one no longer speaks for it.", func(id int64) error {
		return blame("newer", p.ops.ReplaceServerKey(r.ctx, r.actor, id, newer))
	})
}

func (p *Portal) releaseServer(r *request) error {
	return r.changeServer("The server has no owner now.", func(id int64) error { return p.ops.ReleaseServer(r.ctx, r.actor, id) })
}
