package app

import (
	"context"
	"fmt"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/sauerworld/sauerworld/internal/command"
	"github.com/sauerworld/sauerworld/internal/limit"
)

type adminCmd struct {
	database

	Domain string      `default:"sauerworld" help:"The auth domain, as given to serve, for the lines that are printed."`
	Trust  limit.Trust `default:"127.0.0.1/32" placeholder:"CIDR" help:"The private networks that addserver takes. Repeats (default: ${default})."`

	Words adminWords `arg:"" optional:"" name:"command" help:"One of the commands above, with its arguments."`
}

// adminWords takes words that start with one dash for arguments, as half of all public keys and some clan tags do.
type adminWords []string

// Decode is called by kong, and reads up to the next long flag.
func (a *adminWords) Decode(ctx *kong.DecodeContext) error {
	for token := ctx.Scan.Peek(); !token.IsEOL(); token = ctx.Scan.Peek() {
		if token.Type == kong.UntypedToken && strings.HasPrefix(token.String(), "--") {
			break
		}
		*a = append(*a, ctx.Scan.Pop().String())
	}
	return nil
}

// Help is called by kong, which keeps indented lines as they are.
func (*adminCmd) Help() string { return "Commands:\n\n  " + strings.Join(command.ShellHelp(), "\n  ") }

// Run runs one command. A serving node sees its effect through the database.
func (c *adminCmd) Run(ctx context.Context, con *console) error {
	shell := command.Shell{Domain: c.Domain}
	say := func(line string) { fmt.Fprintln(con.out, line) }
	if len(c.Words) == 0 || !command.NeedsDatabase(c.Words[0]) {
		_, err := shell.Run(ctx, c.Words, say)
		return err
	}
	return c.with(ctx, con, func(s *services) error {
		if revision, err := s.store.CurrentRevision(ctx); err == nil && revision == 0 {
			con.log.Warn("this database is new: if serve uses another, give that one as --db")
		}
		shell.Ops = s.operatorOps(con, c.Trust)
		stale, err := shell.Run(ctx, c.Words, say)
		if err != nil || !stale {
			return err
		}
		progress := con.progress()
		if err := s.stats.Settle(ctx, func(done, total int64) { progress("recomputing matches", done, total) }); err != nil {
			return fmt.Errorf("the change is stored, and serve will finish recomputing: %w", err)
		}
		say("totals and ratings are up to date")
		return nil
	})
}
