package portal

import (
	"cmp"
	"context"
	"fmt"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/ops"
	"github.com/sauerworld/sauerworld/templates"
	"github.com/sauerworld/sauerworld/templates/link"
)

func (p *Portal) leaderRoutes() []guarded {
	const clan = link.Clans + "/:tag"
	return []guarded{
		{path: clan + link.Manage, right: ops.ToLeadClans, page: p.manageClanPage},
		{path: clan + link.Invite, right: ops.ToLeadClans, page: p.manageClanPage, submit: p.invite},
		{path: clan + link.Uninvite, right: ops.ToLeadClans, page: p.manageClanPage, submit: p.uninvite},
		{path: clan + link.Dismiss, right: ops.ToLeadClans, page: p.manageClanPage, submit: p.dismiss},
		{path: clan + link.EditClan, right: ops.ToLeadClans, page: p.editClanPage, submit: p.editClan},
		{path: clan + link.Retag, right: ops.ToLeadClans, page: p.retagPage, submit: p.retag},
		{path: clan + link.HandOver, right: ops.ToGiveUpClans, page: p.handOverPage, submit: p.handOver},
		{path: clan + link.Disband, right: ops.ToGiveUpClans, page: p.disbandPage, submit: p.disband},
	}
}

// ledClan returns the clan in the path, and fails the request unless the visitor leads it.
func (p *Portal) ledClan(r *request) ops.LedClan {
	return ask(r, func(ctx context.Context, tag string) (ops.LedClan, error) { return p.ops.LedClan(ctx, r.actor, tag) }, r.name("tag"))
}

// lead runs a leader's operation on the clan in the path and one field of the form.
func (r *request) lead(operation func(context.Context, ops.Actor, string, string) error, field string) {
	if tag := r.name("tag"); r.err == nil {
		r.err = blame(field, operation(r.ctx, r.actor, tag, r.field(field)))
	}
}

func (r *request) managePath() string { return link.Clan(r.name("tag")) + link.Manage }

func (p *Portal) manageClanPage(r *request) error {
	return r.render(templates.ManageClan(r.frame(), p.ledClan(r)))
}

func (p *Portal) invite(r *request) error {
	r.lead(p.ops.Invite, "name")
	return r.done(r.managePath(), r.field("name")+" is invited, and can answer on their account’s page.")
}

func (p *Portal) uninvite(r *request) error {
	r.lead(p.ops.WithdrawInvitation, "name")
	return r.done(r.managePath(), "The invitation is withdrawn.")
}

func (p *Portal) dismiss(r *request) error {
	clan, name := p.ledClan(r), r.field("name")
	if !r.confirmed() {
		return r.askFirst(templates.Question{
			Title: "Remove " + name + " from " + clan.Tag + "?", Button: "Remove", Back: r.managePath(),
			Text: "The matches that they played for the clan stay its own. The public log records this.",
		})
	}
	r.lead(p.ops.Dismiss, "name")
	return r.done(r.managePath(), name+" is no longer in the clan.")
}

func (p *Portal) editClanPage(r *request) error {
	clan := p.ledClan(r)
	return r.form(templates.Form{Title: "Edit " + clan.Tag, Button: "Save", Back: r.managePath(), Fields: []templates.Field{
		titleField(clan.Title),
		{Kind: templates.LongField, Name: "about", Label: "Text", Value: clan.About, Hint: "Plain text for the clan’s page.", Max: model.MaxClanAbout, Optional: true},
		{Name: "link", Label: "Link", Value: clan.Link, Hint: "Your site or chat, starting with https://.", Max: model.MaxClanLink, Optional: true},
	}})
}

func (p *Portal) editClan(r *request) error {
	clan := p.ledClan(r)
	title, badTitle := ops.ParseClanTitle(r.field("title"))
	about, badAbout := ops.ParseClanAbout(r.field("about"))
	address, badLink := ops.ParseClanLink(r.field("link"))
	texts := model.ClanTexts{Title: title, About: about, Link: address}
	if r.err = cmp.Or(r.err, blame("title", badTitle), blame("about", badAbout), blame("link", badLink)); r.err == nil && texts != clan.Texts() {
		r.err = p.ops.EditClan(r.ctx, r.actor, clan.Tag, texts)
	}
	return r.done(link.Clan(clan.Tag), "The clan’s page is saved.")
}

func (p *Portal) retagPage(r *request) error {
	clan := p.ledClan(r)
	return r.form(templates.Form{
		Title: "Change the tag of " + clan.Tag, Button: "Change it", Back: r.managePath(), Fields: []templates.Field{tagField("New tag", clan.Tag)},
		Intro: fmt.Sprintf("Old links lead to the new tag, and the old one is kept for you for %d days. You can take %d new tags in that time.", ops.RenameDays, ops.Renames),
	})
}

func (p *Portal) retag(r *request) error {
	r.lead(p.ops.RetagClan, "tag")
	return r.done(link.Clan(r.field("tag"))+link.Manage, "The clan’s tag is now "+r.field("tag")+".")
}

func (p *Portal) handOverPage(r *request) error {
	clan := p.ledClan(r)
	heir := templates.Field{Kind: templates.ChoiceField, Name: "name", Label: "New leader"}
	for _, m := range clan.Members {
		if m.ID != clan.LeaderID && !m.Banned {
			heir.Options = append(heir.Options, templates.Option{Value: m.Name, Label: m.Name})
		}
	}
	if r.err == nil && heir.Options == nil {
		return model.Errorf(model.Conflict, "clan %s has no other member to lead it: invite one first", clan.Tag)
	}
	return r.form(templates.Form{
		Title: "Hand over " + clan.Tag, Button: "Hand it over", Danger: true, Back: r.managePath(), Fields: []templates.Field{heir},
		Intro: "The present leader stays a member. Only the new one, or an admin, can hand it back.",
	})
}

func (p *Portal) handOver(r *request) error {
	r.lead(p.ops.HandOver, "name")
	return r.done(link.Clan(r.name("tag")), r.field("name")+" now leads the clan.")
}

func (p *Portal) disbandPage(r *request) error {
	clan := p.ledClan(r)
	return r.form(templates.Form{
		Title: "Disband " + clan.Tag, Button: "Disband it", Danger: true, Back: r.managePath(),
		Intro:  "Every member leaves. A clan that has played keeps its page and its tag, for the sake of its matches. Any other is deleted.",
		Fields: []templates.Field{{Name: "tag", Label: "The clan’s tag", Hint: "Type " + clan.Tag + " to show that you mean it."}},
	})
}

func (p *Portal) disband(r *request) error {
	clan := p.ledClan(r)
	if r.err == nil && model.FoldName(r.field("tag")) != model.FoldName(clan.Tag) {
		return blame("tag", model.Errorf(model.Invalid, "that is not the clan's tag"))
	}
	if r.err == nil {
		r.err = p.ops.Disband(r.ctx, r.actor, clan.Tag)
	}
	return r.done(link.Clans, "Clan "+clan.Tag+" is disbanded.")
}
