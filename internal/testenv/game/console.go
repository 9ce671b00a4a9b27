// Package game runs the real Cube 2: Sauerbraten for tests: the client under
// Xvfb, the stock server, the server with our patch, and the game's own master.
//
// Every program talks to 127.0.0.1 only and ends with its test. A test that
// needs a missing program is skipped, or fails where CI is set.
package game

import (
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/sauerworld/sauerworld/internal/testenv"
)

// Console is a running game program, read line by line. Its methods fail the
// test that started it, so they belong on that test's goroutine.
type Console struct {
	*testenv.Process

	tb     testing.TB
	label  string
	lines  []string
	parsed int // bytes of output that are in lines
	unread int // index of the first line that Expect has not passed
}

func start(tb testing.TB, label string, cmd *exec.Cmd) *Console {
	tb.Helper()
	c := &Console{Process: testenv.Start(unlogged{tb}, cmd), tb: tb, label: label}
	tb.Cleanup(func() {
		if lines := c.Lines(); tb.Failed() && len(lines) > 0 {
			tb.Logf("console of %s:\n%s", label, strings.Join(lines[max(0, len(lines)-shownLines):], "\n"))
		}
	})
	return c
}

// shownLines is how much of each console a failed test logs.
const shownLines = 40

// unlogged keeps the raw output, which is mostly noise, out of a failed test's log.
type unlogged struct{ testing.TB }

func (unlogged) Logf(string, ...any) {}

// Lines returns the console so far, as UTF-8 without colour codes, leaving out
// the harness's own traffic and complaints about missing artwork.
func (c *Console) Lines() []string {
	return slices.DeleteFunc(slices.Clone(c.output()), noise.MatchString)
}

var noise = regexp.MustCompile(`^(` + replyMark + `|_XSERV|init: |Using home|Adding package|Renderer: |Driver: |could not read "data|libpng |could not load (texture|model)|failed to load sample)`)

func (c *Console) output() []string {
	for line := range strings.Lines(c.Output()[c.parsed:]) {
		if text, whole := strings.CutSuffix(line, "\n"); whole {
			c.lines = append(c.lines, text)
			c.parsed += len(line)
		}
	}
	return c.lines
}

// Saw reports whether any console line so far matches the regular expression.
func (c *Console) Saw(pattern string) bool {
	return slices.ContainsFunc(c.Lines(), regexp.MustCompile(pattern).MatchString)
}

// Expect waits for a console line that matches the regular expression and
// returns its submatches. It looks only past the line that the previous call
// matched, so a series of calls checks the order too.
func (c *Console) Expect(pattern string) []string {
	c.tb.Helper()
	match, index := c.await(regexp.MustCompile(pattern), c.unread)
	c.unread = index + 1
	return match
}

// Skip makes the next Expect ignore everything printed so far.
func (c *Console) Skip() { c.unread = len(c.output()) }

func (c *Console) await(pattern *regexp.Regexp, from int) (match []string, index int) {
	c.tb.Helper()
	index = from
	c.poll("print "+pattern.String(), func() bool {
		for lines := c.output(); index < len(lines); index++ {
			if match = pattern.FindStringSubmatch(lines[index]); match != nil {
				return true
			}
		}
		return false
	})
	return match, index
}

// poll fails the test unless done turns true while the program lives.
func (c *Console) poll(goal string, done func() bool) {
	c.tb.Helper()
	testenv.Eventually(c.tb, c.label+" to "+goal, func() bool {
		running, ok := c.Running(), done()
		if !ok && !running {
			c.tb.Fatalf("%s ended and did not %s", c.label, goal)
		}
		return ok
	})
}

// writeFile makes the file appear whole, since the game may be polling for it.
func writeFile(tb testing.TB, path, text string) {
	tb.Helper()
	if err := os.WriteFile(path+".part", []byte(text), 0o600); err != nil {
		tb.Fatal(err)
	}
	if err := os.Rename(path+".part", path); err != nil {
		tb.Fatal(err)
	}
}

// Quote returns text as a CubeScript string literal.
func Quote(text string) string {
	return `"` + scriptEscapes.Replace(text) + `"`
}

var scriptEscapes = strings.NewReplacer(`^`, `^^`, `"`, `^"`, "\n", `^n`, "\t", `^t`, "\f", `^f`)
