package portal

import (
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/ops"
	"github.com/sauerworld/sauerworld/templates"
	"github.com/sauerworld/sauerworld/templates/format"
	"github.com/sauerworld/sauerworld/templates/link"
)

func (p *Portal) reportRoutes() []guarded {
	return []guarded{{path: link.Report, right: ops.ToUseAccount, page: p.reportPage, submit: p.report}}
}

func reportFields(about string) []templates.Field {
	return []templates.Field{
		{Name: "about", Label: "Who or what it is about", Hint: "A player, a nickname, or such as “match 12”.", Value: about, Max: ops.MaxAboutLen},
		{Kind: templates.LongField, Name: "text", Label: "What happened", Hint: "Say when and where.", Max: model.MaxNoteLen},
	}
}

func (p *Portal) reportPage(r *request) error {
	return r.form(templates.Form{
		Title: "Report to the staff", Button: "Send the report", Back: link.Home, Fields: reportFields(r.field("about")),
		Intro: "Only admins and moderators see what you write, and who wrote it. They delete it when they have dealt with it.",
	})
}

func (p *Portal) report(r *request) error {
	for _, field := range reportFields("") {
		if err := checkField(field, r.field(field.Name)); err != nil {
			return blame(field.Name, err)
		}
	}
	id, err := p.ops.Complain(r.ctx, r.actor, r.field("about"), r.field("text"))
	if err != nil {
		return err
	}
	return r.done(link.Home, "Thank you. The staff have your report, number "+format.ID(id)+".")
}
