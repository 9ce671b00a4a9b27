package command

import (
	"context"
	"slices"
	"strings"

	"github.com/sauerworld/sauerworld/internal/cubescript"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/ops"
	"github.com/sauerworld/sauerworld/internal/presence"
)

// Console runs commands for the staff on the portal.
type Console struct {
	Ops *ops.Service
	// Domain is the auth domain of everyday keys, for the lines that are shown.
	Domain string
}

// Form is a command as the console offers it.
type Form struct {
	Name, Help string
	// Right is what it takes to see the form. The operation checks its own.
	Right  ops.Right
	Inputs []Input
	// Final is set if the command cannot be undone.
	Final bool
	// ReadOnly is set if it changes nothing.
	ReadOnly bool
}

// Input is one argument of a command.
type Input struct {
	// Name is the word that stands for it in the command's usage, in lower case.
	Name     string
	Optional bool
}

// Forms returns a form for each command that both the shell and an admin have, so a new one needs no work on the portal.
func Forms() []Form {
	var forms []Form
	for _, cmd := range commands() {
		if cmd.who&ops.Operator == 0 || cmd.who&ops.Admin == 0 || cmd.notInConsole {
			continue
		}
		form := Form{Name: cmd.name, Help: cmd.help, Right: ops.ToAdminister, Final: cmd.final, ReadOnly: cmd.readOnly}
		if cmd.who&ops.Moderator != 0 {
			form.Right = ops.ToModerate
		}
		for word := range strings.FieldsSeq(cmd.usage) {
			if word != "[CN]" { // only the lobby can hand a visitor a code
				form.Inputs = append(form.Inputs, Input{Name: strings.ToLower(strings.Trim(word, "[]")), Optional: word[0] == '['})
			}
		}
		forms = append(forms, form)
	}
	return forms
}

// Run runs a form's command with a value for each of its inputs, and returns what the command says. That may hold secrets.
func (con Console) Run(ctx context.Context, actor ops.Actor, form Form, values []string) (lines []string, err error) {
	if !actor.May(form.Right) {
		return nil, model.Errorf(model.Forbidden, "you may not do that")
	}
	for len(values) > 0 && values[len(values)-1] == "" {
		values = values[:len(values)-1]
	}
	c := &call{
		place: inConsole, ops: con.Ops, actor: actor, lines: cubescript.Lines{Domain: con.Domain}, room: new(presence.Room),
		say: func(line string) { lines = append(lines, line) },
	}
	if err = c.read(slices.Concat([]string{form.Name}, values)); err == nil {
		err = c.run(ctx)
	}
	return lines, err
}
