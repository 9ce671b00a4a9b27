package portal

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/sauerworld/sauerworld/internal/command"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/ops"
	"github.com/sauerworld/sauerworld/internal/secret"
	"github.com/sauerworld/sauerworld/templates"
	"github.com/sauerworld/sauerworld/templates/link"
)

// consoleRoutes has a page for each command that the staff have in the shell.
func (p *Portal) consoleRoutes() []guarded {
	routes := []guarded{{path: link.Console, right: ops.ToModerate, page: p.consolePage}}
	for _, form := range command.Forms() {
		c := consoleCommand{form, command.Console{Ops: p.ops, Domain: p.cfg.Domain}}
		route := guarded{path: link.Command(form.Name).Path, right: form.Right, page: c.page, submit: c.submit}
		if form.ReadOnly && len(form.Inputs) == 0 {
			route.page, route.submit = c.submit, nil
		}
		routes = append(routes, route)
	}
	return routes
}

func (p *Portal) consolePage(r *request) error {
	page := templates.ConsolePage{Visitors: ask(r, p.ops.Visitors, r.actor), Admin: r.actor.May(ops.ToAdminister)}
	page.Waiting = ask(r, p.ops.Waiting, r.actor)
	if page.Admin {
		page.ClanRequests = ask(r, p.ops.ClanRequests, r.actor)
	}
	for _, form := range command.Forms() {
		if r.actor.May(form.Right) {
			page.Commands = append(page.Commands, templates.ConsoleCommand{Name: form.Name, Help: form.Help})
		}
	}
	slices.SortFunc(page.Commands, func(a, b templates.ConsoleCommand) int { return strings.Compare(a.Name, b.Name) })
	return r.render(templates.Console(r.frame(), page))
}

type consoleCommand struct {
	command.Form
	console command.Console
}

// page fills in the inputs that the address has, so that other pages can link to a command on their subject.
func (c consoleCommand) page(r *request) error {
	form := templates.Form{Title: "Console: " + c.Name, Intro: templates.Sentence(c.Help), Button: "Run " + c.Name, Back: link.Console, Danger: c.Final}
	for _, input := range c.Inputs {
		field := fieldOf(input)
		field.Value = r.field(input.Name)
		form.Fields = append(form.Fields, field)
	}
	return r.form(form)
}

func fieldOf(input command.Input) templates.Field {
	field := templates.CommandField(input.Name)
	if field.Optional = input.Optional; input.Name == "reason" {
		field.Max = ops.MaxTextLen
	}
	return field
}

func checkField(field templates.Field, value string) error {
	switch n := utf8.RuneCountInString(value); {
	case n == 0 && !field.Optional:
		return model.Errorf(model.Invalid, "fill in “%s”", field.Label)
	case field.Max > 0 && n > field.Max:
		return model.Errorf(model.Invalid, "that has %d characters: cut it to %d", n, field.Max)
	}
	return nil
}

func (c consoleCommand) submit(r *request) error {
	values := make([]string, len(c.Inputs))
	for i, input := range c.Inputs {
		values[i] = r.field(input.Name)
		if err := checkField(fieldOf(input), values[i]); err != nil {
			return blame(input.Name, err)
		}
	}
	if c.Final && !r.confirmed() {
		return r.askFirst(templates.Question{
			Title: "Run " + strings.Join(slices.Concat([]string{c.Name}, values), " ") + "?",
			Text:  templates.Sentence(c.Help) + " This cannot be undone.", Button: "Run " + c.Name, Back: link.Console,
		})
	}
	lines, err := c.console.Run(r.ctx, r.actor, c.Form, values)
	switch {
	case err != nil:
		return err
	case c.ReadOnly || slices.ContainsFunc(lines, secret.HoldsCode):
		return r.render(templates.CommandOutput(r.frame(), c.Name, lines, !c.ReadOnly))
	}
	// A line may start with a name, which must keep its case.
	return r.done(link.Console, "Done: "+strings.Join(lines, "; ")+".")
}
