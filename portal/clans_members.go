package portal

import (
	"github.com/sauerworld/sauerworld/internal/account"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/ops"
	"github.com/sauerworld/sauerworld/templates"
	"github.com/sauerworld/sauerworld/templates/link"
)

func (p *Portal) memberRoutes() []guarded {
	return []guarded{
		{path: link.FoundClan, right: ops.ToActInClans, page: p.foundClanPage, submit: p.foundClan},
		{path: link.WithdrawRequest, right: ops.ToActInClans, page: p.accountPage, submit: p.withdrawClanRequest},
		{path: link.AnswerInvitation, right: ops.ToActInClans, page: p.accountPage, submit: p.answerInvitation},
		{path: link.LeaveClan, right: ops.ToActInClans, page: p.leaveClanPage, submit: p.leaveClan},
	}
}

func tagField(label, value string) templates.Field {
	return templates.Field{Name: "tag", Label: label, Value: value, Hint: "Such as [SW] or |RB|, with no space.", Max: account.MaxTagLen}
}

func titleField(value string) templates.Field {
	return templates.Field{Name: "title", Label: "Title", Value: value, Hint: "The clan’s full name.", Max: model.MaxClanTitle, Optional: true}
}

func (p *Portal) foundClanPage(r *request) error {
	form := templates.Form{
		Title: "Found a clan", Intro: "An admin looks at your request, and you lead the clan once it is approved.", Button: "Ask for it",
		Back: link.Account, Fields: []templates.Field{tagField("Tag", ""), titleField("")},
	}
	if p.ops.Registration() == ops.Open {
		form.Intro, form.Button = "You will be its leader, and can invite others at once.", "Found it"
	}
	return r.form(form)
}

func (p *Portal) foundClan(r *request) error {
	tag, title := r.field("tag"), r.field("title")
	if _, err := ops.ParseClanTitle(title); err != nil {
		return blame("title", err)
	}
	founded, err := p.ops.FoundClan(r.ctx, r.actor, tag, title)
	if r.err = blame("tag", err); founded {
		return r.done(link.Clan(tag)+link.Manage, "You lead clan "+tag+".")
	}
	return r.done(link.Account, "Your request waits for an admin.")
}

func (p *Portal) withdrawClanRequest(r *request) error {
	r.err = p.ops.WithdrawClanRequest(r.ctx, r.actor)
	return r.done(link.Account, "Your request is withdrawn.")
}

func (p *Portal) answerInvitation(r *request) error {
	tag, accept := r.field("tag"), r.field("answer") == "accept"
	if !accept && r.field("answer") != "decline" {
		return model.Errorf(model.Invalid, "accept or decline the invitation")
	}
	if r.err = p.ops.AnswerInvitation(r.ctx, r.actor, tag, accept); accept {
		return r.done(link.Clan(tag), "You are now in clan "+tag+".")
	}
	return r.done(link.Account, "You have declined the invitation.")
}

func (p *Portal) leaveClanPage(r *request) error {
	return r.form(templates.Form{
		Title: "Leave your clan", Button: "Leave", Danger: true, Back: link.Account,
		Intro: "The matches that you played for it stay its own. To come back, you need a new invitation.",
	})
}

func (p *Portal) leaveClan(r *request) error {
	left := ask(r, p.ops.LeaveClan, r.actor)
	return r.done(link.Account, "You have left clan "+left.Tag+".")
}
