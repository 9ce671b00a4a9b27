package command

import (
	"context"
	"strconv"
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/ops"
)

func importCommands() []command {
	return []command{
		{
			name: "imports", who: ops.ToImport.Roles(), readOnly: true, run: (*call).imports,
			help: "lists the files of matches that have been imported",
		},
		{
			name: "unimport", usage: "NUMBER", who: ops.ToImport.Roles(), minArgs: 1, maxArgs: 1, recomputes: true, run: (*call).unimport,
			help: "takes an import back: deletes its matches, and the unclaimed accounts that have no others",
		},
	}
}

func (c *call) imports(ctx context.Context) error {
	imports, err := c.ops.Imports(ctx, c.actor)
	if err == nil && len(imports) == 0 {
		c.say("no matches have been imported")
	}
	for _, one := range imports {
		c.sayf("import %d: %s from %q, on %s", one.ID, model.CountMatches(one.Matches), one.File, one.At.Format(time.DateOnly))
	}
	return err
}

func (c *call) unimport(ctx context.Context) error {
	id, err := strconv.ParseInt(c.args[0], 10, 64)
	if err != nil {
		err = model.Errorf(model.NotFound, "an import is known by its number")
	} else {
		var taken model.Import
		if taken, err = c.ops.TakeBackImport(ctx, c.actor, id); err == nil {
			c.sayf("import %d is taken back, with its %s", id, model.CountMatches(taken.Matches))
		}
	}
	if model.CodeOf(err) == model.NotFound {
		c.advise("to list them, type " + c.line("imports"))
	}
	return err
}
