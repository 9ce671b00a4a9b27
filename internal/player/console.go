package player

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/sauerworld/sauerworld/internal/cube"
)

type console struct {
	lines  []string
	unread int
}

func (c *console) printf(format string, args ...any) {
	c.lines = append(c.lines, fmt.Sprintf(format, args...))
}

func (c *console) skip() { c.unread = len(c.lines) }

func (c *console) find(re *regexp.Regexp) (match []string) {
	for ; match == nil && c.unread < len(c.lines); c.unread++ {
		match = re.FindStringSubmatch(c.lines[c.unread])
	}
	return match
}

// Lines returns the console so far, without colours. Besides the server's own
// lines, it shows "join: NICK", "leave: NICK", "NICK: CHAT", "OLD is now known
// as NEW", "welcomed", "admins: [CN…]", "pong N" and "disconnected: REASON".
func (p *Player) Lines() []string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.console.lines)
}

// Expect waits for a line that matches, past the one that it matched last, and
// returns the submatches.
func (p *Player) Expect(ctx context.Context, re *regexp.Regexp) (match []string, err error) {
	err = p.Until(ctx, "see "+re.String(), func(*View) bool {
		match = p.console.find(re)
		return match != nil
	})
	return match, err
}

// Say chats.
func (p *Player) Say(text string) { p.Send(message(cube.MsgText).Text(text).Bytes()) }

// Command is the game's /servcmd.
func (p *Player) Command(words ...string) {
	p.Send(message(cube.MsgServCmd).Text(strings.Join(words, " ")).Bytes())
}
