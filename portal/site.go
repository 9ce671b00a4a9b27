package portal

import (
	"github.com/a-h/templ"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/ops"
	"github.com/sauerworld/sauerworld/internal/sitetext"
	"github.com/sauerworld/sauerworld/templates"
	"github.com/sauerworld/sauerworld/templates/link"
)

func (p *Portal) siteRoutes() []guarded {
	return []guarded{{path: link.SiteSettings, right: ops.ToEditSite, page: p.editSitePage, submit: p.editSite}}
}

// hostsPage answers with a page that shows nothing but what the frame holds.
func hostsPage(page func(templates.Frame) templ.Component) handler {
	return func(r *request) error { return r.render(page(r.frame())) }
}

func (p *Portal) editSitePage(r *request) error {
	form := templates.Form{Title: "The site’s own pages", Intro: "All of this is public, and each change goes into the log.", Button: "Save", Back: link.Console}
	texts := p.cfg.Site.Site().Texts
	for _, f := range sitetext.Fields() {
		field := templates.Field{Name: string(f.Text), Label: f.Label, Hint: f.Hint, Value: texts[f.Text], Max: f.MaxLen, Optional: true}
		if f.Form == sitetext.Markdown {
			field.Kind = templates.LongField
		}
		form.Fields = append(form.Fields, field)
	}
	return r.form(form)
}

func (p *Portal) editSite(r *request) error {
	edits, typed := map[model.SiteText]string{}, r.typed()
	for _, f := range sitetext.Fields() {
		name := string(f.Text)
		if _, err := f.Parse(typed.Get(name)); err != nil {
			return blame(name, err)
		}
		if typed.Has(name) {
			edits[f.Text] = typed.Get(name)
		}
	}
	if _, err := p.ops.EditSite(r.ctx, r.actor, edits); err != nil {
		return err
	}
	_ = p.cfg.Site.Refresh(r.ctx) // The change is made either way, and the next poll would show it.
	return r.done(link.SiteSettings, "Saved.")
}
