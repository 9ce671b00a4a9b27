// Package bot puts a scripted player to work in a test: it leaves when the test
// ends, and what goes wrong fails the test.
package bot

import (
	"context"
	"net/netip"
	"regexp"
	"strings"
	"testing"

	"github.com/sauerworld/sauerworld/internal/player"
	"github.com/sauerworld/sauerworld/internal/testenv"
)

type (
	// Key is a key as the game's authkey command stores it.
	Key = player.Key
	// Config describes a visitor.
	Config = player.Config
)

// Bot is one client. Its own methods belong on the goroutine of its test.
type Bot struct {
	*player.Player
	tb testing.TB
}

// Dial starts to connect a visitor.
func Dial(tb testing.TB, server netip.AddrPort, cfg Config) *Bot {
	tb.Helper()
	p, err := player.Dial(server, cfg)
	if err != nil {
		testenv.Missing(tb, "cannot use the loopback address %v: %v", cfg.From, err)
	}
	tb.Cleanup(func() {
		p.Close()
		if err := p.Fault(); err != nil {
			tb.Error(err)
		}
	})
	return &Bot{p, tb}
}

// Join is [Dial], and waits until the visitor is in.
func Join(tb testing.TB, server netip.AddrPort, cfg Config) *Bot {
	tb.Helper()
	b := Dial(tb, server, cfg)
	b.Expect("^welcomed$")
	return b
}

// Must runs an act of the player that has to succeed soon.
func (b *Bot) Must(act func(context.Context) error) {
	b.tb.Helper()
	ctx, cancel := context.WithTimeout(b.tb.Context(), testenv.Patience)
	defer cancel()
	if err := act(ctx); err != nil {
		b.tb.Fatalf("%v, with this on its console:\n%s", err, strings.Join(b.Lines(), "\n"))
	}
}

// Reconnect is the game's /reconnect.
func (b *Bot) Reconnect() {
	b.tb.Helper()
	b.Must(b.Player.Reconnect)
	b.Expect("^welcomed$")
}

// Leave disconnects.
func (b *Bot) Leave() {
	b.tb.Helper()
	b.Must(b.Player.Leave)
	b.Expect("^disconnected: ")
}

// ClientNum returns the number that the server gave the visitor.
func (b *Bot) ClientNum() int { return b.Self().Num }

// Expect waits for a line that matches the regular expression, past the one
// that it matched last, and returns the submatches.
func (b *Bot) Expect(pattern string) (match []string) {
	b.tb.Helper()
	b.Must(func(ctx context.Context) (err error) {
		match, err = b.Player.Expect(ctx, regexp.MustCompile(pattern))
		return err
	})
	return match
}
