package account

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/store"
)

// role is a set of the kinds of asker.
type role uint8

const (
	guest    role = 1 << iota // a visitor who has proved no account
	player                    // a visitor who has passed an everyday key
	admin                     // a visitor who has passed an admin key
	operator                  // whoever has the shell, and so the database

	players  = player | admin
	visitors = guest | players
	admins   = admin | operator
)

// command is a row of the command table.
type command struct {
	name, usage string
	help        string
	who         role
	// minArgs and maxArgs are checked before run is called.
	minArgs, maxArgs int
	// secret keeps every argument but the first out of the log, whatever it looks like.
	secret bool
	// recomputes marks a command that changes which matches count.
	recomputes bool
	run        func(*call, context.Context) error
}

// call is one run of a command.
type call struct {
	*Service
	// session is nil for the operator.
	session *Session
	say     func(line string)

	command command
	args    []string
	who     Identity
	// advice follows a refusal. It may hold secrets, so unlike the refusal it is not logged.
	advice []string
	// logged is set once the call has made its own log entry.
	logged bool
}

func (c *call) run(ctx context.Context, words []string) error {
	if len(words) == 0 {
		words = []string{"help"}
	}
	var err error
	if c.command, err = c.lookUp(words[0]); err != nil {
		return err
	}
	c.args = words[1:]
	if c.session != nil {
		// Power is judged by the database as it is now, not as it was at the last poll.
		if c.command.who&guest == 0 {
			if err := c.cfg.Directory.Refresh(ctx); err != nil {
				return err
			}
		}
		c.who = c.session.Identity()
	}
	if err := c.checkRole(); err != nil {
		return err
	}
	if len(c.args) < c.command.minArgs {
		return invalid("%s is missing an argument", c.command.name)
	}
	if len(c.args) > c.command.maxArgs {
		return invalid("%s was given too many arguments", c.command.name)
	}
	return c.command.run(c, ctx)
}

func (c *call) lookUp(name string) (command, error) {
	cmd, ok := commandNamed(name)
	if !ok {
		c.advise("for the list, type " + c.line("help"))
		return command{}, model.Errorf(model.NotFound, "there is no command %s", name)
	}
	return cmd, nil
}

func (c *call) role() role {
	switch {
	case c.session == nil:
		return operator
	case c.who.Admin:
		return admin
	case c.who.AccountID != 0:
		return player
	}
	return guest
}

func (c *call) checkRole() error {
	switch cmd := c.command; {
	case cmd.who&c.role() != 0:
		return nil
	case c.session == nil:
		c.advise("connect to the lobby, and type /servcmd " + cmd.synopsis())
		return forbidden("%s works only in the lobby", cmd.name)
	case cmd.who == operator:
		c.advise("on the host, type sauerworld admin " + cmd.synopsis())
		return forbidden("%s works only from the host's shell", cmd.name)
	case cmd.who&player == 0:
		c.advise("if you are one, offer your admin key with /dauth and your private domain; otherwise ask an admin")
		return forbidden("%s is for admins, and the everyday key does not make you one", cmd.name)
	default:
		c.advise("type " + c.lines.Test() + " to use your key, or " + c.line("whoami") + " to see how to get one")
		return forbidden("%s needs an account", cmd.name)
	}
}

func (cmd command) synopsis() string { return strings.TrimSpace(cmd.name + " " + cmd.usage) }

// arg returns an argument, or "" for one that was left out.
func (c *call) arg(i int) string {
	if i >= len(c.args) {
		return ""
	}
	return c.args[i]
}

// line returns a command as this asker would type it.
func (c *call) line(verb string, args ...string) string {
	prefix, quoted := "/servcmd ", word
	if c.session == nil {
		prefix, quoted = "sauerworld admin ", shellWord
	}
	words := []string{prefix + verb}
	for _, arg := range args {
		words = append(words, quoted(arg))
	}
	return strings.Join(words, " ")
}

func (c *call) sayf(format string, args ...any) { c.say(fmt.Sprintf(format, args...)) }

func (c *call) sayAll(lines ...string) {
	for _, line := range lines {
		c.say(line)
	}
}

// advise sets what to type next, should the call be refused.
func (c *call) advise(lines ...string) { c.advice = lines }

// refusal returns why the call failed, fit for the log, and then what to type next.
func (c *call) refusal(err error) []string {
	reason := public(model.MessageOf(err), maxTextLen)
	switch code := model.CodeOf(err); {
	case code == model.Internal || code == model.Unavailable || code == model.Limited:
		return []string{reason, "wait a little, then type the same again"}
	case len(c.advice) > 0:
		return append([]string{reason}, c.advice...)
	}
	return []string{reason, "usage: " + c.line(c.command.synopsis())}
}

// asLogged returns the words of the call as the public may see them.
func (c *call) asLogged(words []string) string {
	if c.command.secret && len(words) > 2 {
		words = []string{words[0], words[1], hidden}
	}
	return public(strings.Join(words, " "), maxTextLen)
}

// commit makes a change and logs the entry that it returns, both or neither.
// As with store.Write, change may run more than once.
func (c *call) commit(ctx context.Context, change func(*store.Tx) (model.LogEntry, error)) error {
	actor := model.LogEntry{Actor: operatorName}
	if c.session != nil {
		actor = c.session.entry("", "")
	}
	err := c.journal.write(ctx, func(tx *store.Tx) error {
		e, err := change(tx)
		if err != nil {
			return err
		}
		if e.At = c.now(); e.Actor == "" {
			e.Actor, e.ActorID = actor.Actor, actor.ActorID
		}
		return tx.Log(ctx, e)
	})
	if err != nil {
		return err
	}
	c.logged = true
	if c.session != nil {
		// The change is made whether or not this works, and the directory's next poll would catch up.
		_ = c.cfg.Directory.Refresh(ctx)
	}
	return nil
}

// operatorName stands for the shell in the log. It has a space, so no account can share it.
const operatorName = "The operator"

// about returns a log entry that speaks of an account.
func about(a model.Account, kind model.LogKind, format string, args ...any) model.LogEntry {
	return model.LogEntry{Kind: kind, Text: fmt.Sprintf(format, args...), Target: a.Name, TargetID: a.ID}
}

func invalid(format string, args ...any) error { return model.Errorf(model.Invalid, format, args...) }

func conflict(format string, args ...any) error { return model.Errorf(model.Conflict, format, args...) }

func forbidden(format string, args ...any) error {
	return model.Errorf(model.Forbidden, format, args...)
}

func limited(what string, wait time.Duration) error {
	return model.Errorf(model.Limited, "too many %s from your address: the next is allowed in %s", what, count(int(wait/time.Minute)+1, "minute"))
}

// exists tells a look-up that found something from one that did not, and both from one that failed.
func exists(err error) (bool, error) {
	if model.CodeOf(err) == model.NotFound {
		return false, nil
	}
	return err == nil, err
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}
