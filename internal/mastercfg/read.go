// Package mastercfg reads the accounts out of a stock master's master.cfg.
package mastercfg

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/sauerworld/sauerworld/auth"
	"github.com/sauerworld/sauerworld/internal/account"
	"github.com/sauerworld/sauerworld/internal/cubescript"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/secret"
)

const (
	// maxConfigSize is room for about three million accounts.
	maxConfigSize = 256 << 20
	// maxProblems is how many bad lines one error names.
	maxProblems = 10
)

// Config is what a stock master's master.cfg says about accounts.
type Config struct {
	// Notes tell of lines that were passed over but may have been meant to add accounts.
	Notes []string

	users []user
	// place is each user's index, by exact name.
	place map[string]int
}

type user struct {
	line int
	name model.Name
	// publicKey is in its one stored spelling.
	publicKey string
}

// Read finds the accounts that the stock master would have after running the script:
// a later adduser replaces an earlier one, and clearusers forgets all so far. Other commands are
// passed over. The error names the bad lines, and never repeats a key.
func Read(r io.Reader) (*Config, error) {
	decoded := transform.NewReader(r, unicode.BOMOverride(transform.Nop))
	script, err := io.ReadAll(io.LimitReader(decoded, maxConfigSize+1))
	if err != nil {
		return nil, err
	}
	if len(script) > maxConfigSize {
		return nil, model.Errorf(model.Invalid, "the file is over %d MiB: split it", maxConfigSize>>20)
	}

	cfg := &Config{place: map[string]int{}}
	var bad problems
	for s := cubescript.NewScanner(string(script)); ; {
		st, err := s.Next()
		if bad.add(st.Line, err); len(st.Words) == 0 {
			break
		}
		bad.add(st.Line, cfg.apply(st))
	}
	if bad.total == 0 && len(cfg.users) == 0 {
		return nil, model.Errorf(model.Invalid, "%s", strings.Join(append([]string{`found no line like adduser "NAME" "PUBKEY"`}, cfg.Notes...), "\n"))
	}
	if bad.total > 0 {
		return nil, bad.err()
	}
	return cfg, nil
}

func (cfg *Config) apply(st cubescript.Statement) error {
	verb, args := verbOf(st.Words[0]), st.Words[1:]
	switch {
	case verb == "adduser":
		return cfg.add(st.Line, args)
	case verb == "clearusers":
		if len(cfg.users) > 0 {
			cfg.note(st.Line, "clearusers drops the %s above it", model.Plural(len(cfg.users), "account"))
		}
		cfg.users, cfg.place = nil, map[string]int{}
	case verb == "exec":
		cfg.note(st.Line, "exec is not followed: if that file has accounts, import it too")
	case strings.HasPrefix(verb, "#"):
		// Not a comment to the game, but an unknown command, which comes to the same.
	case slices.ContainsFunc(st.Words, hidesAddUser):
		return errors.New("adduser is inside brackets, and scripts are not run: give it a line of its own")
	case slices.ContainsFunc(st.Words, isPublicKey):
		return errors.New(`this has a public key but is not adduser "NAME" "PUBKEY": correct it, or start it with //`)
	}
	return nil
}

// verbOf also takes a command as it is typed into the game's console.
func verbOf(w cubescript.Word) string { return strings.TrimPrefix(model.FoldName(w.Text), "/") }

func hidesAddUser(w cubescript.Word) bool {
	if !w.Nested {
		return false
	}
	for line := range strings.Lines(w.Text) {
		if code, _, _ := strings.Cut(line, "//"); strings.Contains(code, "adduser") {
			return true
		}
	}
	return false
}

// isPublicKey leaves out short keys, since half of all signed numbers are on the curve.
func isPublicKey(w cubescript.Word) bool {
	_, err := auth.ParsePublicKey(w.Text)
	return err == nil && secret.LooksRandom(w.Text)
}

func (cfg *Config) add(line int, args []cubescript.Word) error {
	switch {
	case len(args) < 2:
		return errors.New("adduser needs a name and a public key")
	case args[0].Computed || args[1].Computed:
		return errors.New("scripts are not run: put the name and the key in double quotes")
	case slices.ContainsFunc(args[2:], isPublicKey):
		return errors.New("adduser takes one name, without spaces, and then one public key")
	}
	name, err := account.ParseName(args[0].Text)
	if err != nil {
		return err
	}
	key, err := auth.ParsePublicKey(strings.TrimSpace(args[1].Text))
	if err != nil {
		return err
	}
	added := user{line: line, name: name, publicKey: key.Reveal()}
	i, repeated := cfg.place[name.Display]
	if !repeated {
		cfg.place[name.Display] = len(cfg.users)
		cfg.users = append(cfg.users, added)
		return nil
	}
	if earlier := cfg.users[i]; earlier.publicKey != added.publicKey {
		cfg.note(line, "this key of %s replaces that of line %d", name.Display, earlier.line)
	}
	cfg.users[i] = added
	return nil
}

func (cfg *Config) note(line int, format string, args ...any) {
	cfg.Notes = append(cfg.Notes, fmt.Sprintf("line %d: ", line)+fmt.Sprintf(format, args...))
}

// problems gathers bad lines, so that a file need not be mended one run at a time.
type problems struct {
	first []string
	total int
}

// add takes err, unless it is nil.
func (p *problems) add(line int, err error) {
	if err == nil {
		return
	}
	if p.total++; p.total <= maxProblems {
		p.first = append(p.first, fmt.Sprintf("line %d: %v", line, err))
	}
}

func (p *problems) err() error {
	if p.total == 0 {
		return nil
	}
	text := strings.Join(p.first, "\n")
	if p.total > maxProblems {
		text += fmt.Sprintf("\nand %d more", p.total-maxProblems)
	}
	return model.Errorf(model.Invalid, "%s", text)
}
