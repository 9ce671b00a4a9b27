package command

import (
	"context"
	"log/slog"
	"strings"

	"github.com/sauerworld/sauerworld/internal/account"
	"github.com/sauerworld/sauerworld/internal/cubescript"
	"github.com/sauerworld/sauerworld/internal/league"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/ops"
	"github.com/sauerworld/sauerworld/internal/presence"
	"github.com/sauerworld/sauerworld/internal/secret"
	"github.com/sauerworld/sauerworld/internal/sitetext"
	"github.com/sauerworld/sauerworld/internal/store"
)

// LobbyConfig is what a [Lobby] needs.
type LobbyConfig struct {
	Ops       *ops.Service
	Room      *presence.Room
	Directory *account.Directory
	Store     *store.Store
	Stats     Stats
	League    *league.League
	Site      *sitetext.Mirror
	// PortalURL, unless it is nil, returns where players find the portal, or "".
	PortalURL func() string
	// PublicHost is the name by which players reach this machine, or empty.
	PublicHost string
	// Domain is the auth domain of everyday keys.
	Domain string
	Logger *slog.Logger
}

// Lobby runs commands for visitors. It is safe for concurrent use.
type Lobby struct {
	cfg   LobbyConfig
	lines cubescript.Lines
	news  duelNews
}

// NewLobby returns the lobby's adapter.
func NewLobby(cfg LobbyConfig) *Lobby {
	return &Lobby{cfg: cfg, lines: cubescript.Lines{Domain: cfg.Domain}}
}

// Run runs the text of a /servcmd, tells the visitor the outcome and logs it.
// It may wait for the database or for [presence.Visitor.Prove].
func (l *Lobby) Run(ctx context.Context, session *presence.Session, line string) {
	if !session.AllowCommand() {
		return
	}
	words := strings.Fields(line)
	c := &call{ops: l.cfg.Ops, lines: l.lines, say: session.Tell, room: l.cfg.Room, lobby: l, session: session}
	err := l.run(ctx, c, words)
	if c.command.secret && len(words) > 2 {
		words = []string{words[0], words[1], secret.Hidden}
	}
	if c.command.private {
		words = words[:1]
	}
	typed := secret.Public(strings.Join(words, " "), ops.MaxTextLen)
	switch {
	case err == nil && c.command.readOnly:
		session.Log(model.EventCommandRan, typed)
	case err == nil:
	case c.command.private && !isFault(err):
		c.sayAll(c.refusal(err)...)
	case ctx.Err() != nil:
		session.Log(model.EventCommandAbandoned, typed)
	default:
		if isFault(err) {
			l.cfg.Logger.Error("a lobby command failed", "command", typed, "error", err)
		}
		refusal := c.refusal(err)
		session.Log(model.EventCommandRefused, typed, refusal[0])
		c.sayAll(l.withWhomToAsk(refusal)...)
	}
}

func (l *Lobby) run(ctx context.Context, c *call, words []string) error {
	if err := c.read(words); err != nil {
		return err
	}
	// The visitor's role is judged by the database as it is now, not as it was at the last poll.
	if c.command.who&ops.Guest == 0 {
		if err := l.cfg.Directory.Refresh(ctx); err != nil {
			return err
		}
	}
	c.actor = c.session.Actor()
	return c.run(ctx)
}

// Greeting returns what to tell a visitor who has offered no key. One whose nickname is an account's may have been
// imported from another master, with a key that their game has filed under that master's domain.
func (l *Lobby) Greeting(nick string) []string {
	if _, taken := l.cfg.Directory.Lookup(nick); !taken {
		return l.HowToRegister(nick)
	}
	return []string{
		"your nickname is an account here. If it is yours, from another master:",
		l.HowToFileKey(),
		"to register another name, type /servcmd whoami",
	}
}

// HowToFileKey says how to use a key that the game keeps under another domain. No command of the game can copy one.
func (l *Lobby) HowToFileKey() string {
	return `copy your key's line in auth.cfg, make the copy's last word "` + l.cfg.Domain + `", and restart the game`
}

// HowToRegister returns what to tell a visitor who has no key.
func (l *Lobby) HowToRegister(nick string) []string {
	name := nick
	_, taken := l.cfg.Directory.Lookup(nick)
	if _, err := account.ParseName(nick); err != nil || taken || nick == "unnamed" || strings.Contains(nick, secret.Hidden) {
		name = "YOURNAME"
	}
	intro := "to register, get your name by /auth (gauth) or from an admin, then type:"
	if l.cfg.Ops.Registration() == ops.Open {
		intro = "to register, type these two lines:"
	}
	return append([]string{intro}, l.Steps(name)...)
}

// Steps returns the lines that make a key and register it, for a name that takes no claim code.
func (l *Lobby) Steps(name string) []string { return steps(l.lines, name, "") }
