package command

import (
	"context"
	"errors"
	"strings"

	"github.com/sauerworld/sauerworld/internal/cubescript"
	"github.com/sauerworld/sauerworld/internal/ops"
	"github.com/sauerworld/sauerworld/internal/presence"
)

// Shell runs commands for the operator.
type Shell struct {
	// Ops may be nil for a verb that needs no database: see [NeedsDatabase].
	Ops *ops.Service
	// Domain is the auth domain of everyday keys, for the lines that are printed.
	Domain string
}

// Run runs a command, and reports whether it may have left totals and ratings to be recomputed.
func (s Shell) Run(ctx context.Context, words []string, say func(line string)) (stale bool, err error) {
	c := &call{place: inShell, ops: s.Ops, actor: ops.TheOperator(), lines: cubescript.Lines{Domain: s.Domain}, say: say, room: new(presence.Room)}
	if err = c.read(words); err == nil {
		err = c.run(ctx)
	}
	switch {
	case err == nil:
		return c.command.recomputes || c.recomputes, nil
	case isFault(err):
		return false, err
	}
	return false, errors.New(strings.Join(c.refusal(err), "\n"))
}

// NeedsDatabase reports whether [Shell.Run] uses Ops for that verb. Help and a mistyped verb should make no database.
func NeedsDatabase(verb string) bool {
	cmd, ok := commandNamed(verb)
	return ok && cmd.who&ops.Operator != 0 && cmd.name != "help"
}

// ShellHelp returns the usage and the meaning of each command that the operator has.
func ShellHelp() []string {
	var lines []string
	for _, cmd := range commands() {
		if cmd.who&ops.Operator != 0 {
			lines = append(lines, cmd.synopsis(), "    "+cmd.help)
		}
	}
	return lines
}

// shellArgument quotes text for a POSIX shell, unless it needs no quotes.
func shellArgument(text string) string {
	if cubescript.IsPlain(text) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
