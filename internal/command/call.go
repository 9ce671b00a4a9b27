// Package command is the console's way to the operations of package ops. One table says what can be
// typed, and [Lobby] and [Shell] run it. A command reads its arguments, calls an operation and words
// the outcome. It holds no rules.
package command

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/sauerworld/sauerworld/internal/cubescript"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/ops"
	"github.com/sauerworld/sauerworld/internal/presence"
	"github.com/sauerworld/sauerworld/internal/secret"
)

// place is where a command is typed.
type place uint8

const (
	inLobby place = iota
	inShell
	inConsole
)

// call is one run of a command.
type call struct {
	place place
	ops   *ops.Service
	actor ops.Actor
	lines cubescript.Lines
	say   func(line string)
	// room is empty outside the lobby.
	room *presence.Room
	// lobby and session are nil outside the lobby, where no command uses them.
	lobby   *Lobby
	session *presence.Session

	command command
	args    []string
	// advice follows a refusal. It may hold secrets, so unlike the refusal it is not logged.
	advice []string
	// recomputes is set by a command that only sometimes leaves totals and ratings to be recomputed.
	recomputes bool
}

func (c *call) inShell() bool { return c.place == inShell }

// read finds the command that words name. No words mean help.
func (c *call) read(words []string) (err error) {
	if len(words) == 0 {
		words = []string{"help"}
	}
	c.command, err = c.lookUp(words[0])
	c.args = words[1:]
	return err
}

func (c *call) run(ctx context.Context) error {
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

// checkRole explains what the operation itself would only refuse.
func (c *call) checkRole() error {
	refuse := func(why, advice string) error {
		c.advise(advice)
		return model.Errorf(model.Forbidden, "%s %s", c.command.name, why)
	}
	switch cmd := c.command; {
	case cmd.notInLobby && c.place == inLobby:
		return refuse("does not work in the lobby", "the staff have it in the portal's console: to sign in, type "+c.line("login"))
	case cmd.who&c.actor.Role != 0:
		return nil
	case c.inShell():
		return refuse("works only in the lobby", "connect to the lobby, and type /servcmd "+cmd.synopsis())
	case cmd.who == ops.Operator:
		return refuse("works only from the host's shell", "on the host, type sauerworld admin "+cmd.synopsis())
	case c.actor.Role&ops.Appointed != 0:
		return refuse("is for "+cmd.offices()+", and you are "+c.actor.Office().Title(), "ask an admin")
	case cmd.who&ops.Player == 0:
		return refuse("is for "+cmd.offices()+", and the everyday key does not make you one",
			"if you are one, offer your admin key with /dauth and your private domain; otherwise ask an admin")
	default:
		return refuse("needs an account", "type "+c.lines.Test()+" to use your key, or "+c.line("whoami")+" to see how to get one")
	}
}

// offices names those of the appointed who have the command.
func (cmd command) offices() string {
	switch {
	case cmd.who&ops.Moderator != 0:
		return "admins and moderators"
	case cmd.who&ops.Organiser != 0:
		return "admins and organisers"
	}
	return "admins"
}

// arg returns an argument, or "" for one that was left out.
func (c *call) arg(i int) string {
	if i >= len(c.args) {
		return ""
	}
	return c.args[i]
}

// rest returns the arguments from one on, as one text.
func (c *call) rest(i int) string { return strings.Join(c.args[min(i, len(c.args)):], " ") }

// line returns a command as this actor would type it.
func (c *call) line(verb string, args ...string) string {
	if c.place == inConsole {
		return "“" + verb + "”"
	}
	prefix, quoted := "/servcmd ", cubescript.Argument
	if c.inShell() {
		prefix, quoted = "sauerworld admin ", shellArgument
	}
	words := []string{prefix + verb}
	for _, arg := range args {
		words = append(words, quoted(arg))
	}
	return strings.Join(words, " ")
}

func (c *call) sayf(format string, args ...any) { c.say(fmt.Sprintf(format, args...)) }

func (c *call) sayAll(lines ...string) { each(c.say, lines...) }

func each(say func(line string), lines ...string) {
	for _, line := range lines {
		say(line)
	}
}

// advise sets what to type next, should the call be refused.
func (c *call) advise(lines ...string) { c.advice = lines }

// refused returns the reason of an operation's refusal and the account that it is about, or zero values.
func refused(err error) (reason ops.Reason, name string) {
	if refusal, ok := errors.AsType[*ops.RefusalError](err); ok {
		return refusal.Reason, refusal.Name
	}
	return 0, ""
}

// adviseOn is advise, if err is a refusal for that reason. It returns err.
func (c *call) adviseOn(err error, reason ops.Reason, lines ...string) error {
	if got, _ := refused(err); got == reason {
		c.advise(lines...)
	}
	return err
}

// refusal returns why the call failed, fit for the log, and then what to type next.
func (c *call) refusal(err error) []string {
	reason := secret.Public(model.MessageOf(err), ops.MaxTextLen)
	switch {
	case isFault(err) || model.CodeOf(err) == model.Limited:
		return []string{reason, "wait a little, then type the same again"}
	case len(c.advice) > 0:
		return append([]string{reason}, c.advice...)
	}
	return []string{reason, "usage: " + c.line(c.command.synopsis())}
}

// isFault reports whether err is the fault of the program or the database, and not of what was typed.
func isFault(err error) bool {
	code := model.CodeOf(err)
	return code == model.Internal || code == model.Unavailable
}

func invalid(format string, args ...any) error { return model.Errorf(model.Invalid, format, args...) }

// steps returns the lines that make a key and register it. The claim code may be empty.
func steps(lines cubescript.Lines, name, code string) []string {
	return []string{lines.FreshKey(name), lines.Register(name, code)}
}
