// Package mastercfg reads accounts as communities keep them: in a stock master's master.cfg, in a game
// server's script, or in waiter's users.json.
package mastercfg

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/sauerworld/sauerworld/auth"
	"github.com/sauerworld/sauerworld/internal/account"
	"github.com/sauerworld/sauerworld/internal/badlines"
	"github.com/sauerworld/sauerworld/internal/cubescript"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/secret"
)

// maxConfigSize is room for about three million accounts.
const maxConfigSize = 256 << 20

// Config is what a file says about accounts.
type Config struct {
	// Notes tell of what was passed over, but may have been meant to take effect.
	Notes []string

	users []user
	// place is each user's index.
	place map[userKey]int
	bad   badlines.List
	// bans and privileges count the lines that have one.
	bans, privileges lineCount
}

// userKey is what a game server tells its users apart by. A master has no domains.
// A domain can be a secret, so no message shows one.
type userKey struct{ name, domain string }

type user struct {
	line int
	name model.Name
	// publicKey is in its one stored spelling.
	publicKey string
}

type lineCount struct{ first, total int }

func (c *lineCount) add(line int) { c.first, c.total = cmp.Or(c.first, line), c.total+1 }

// Read finds the accounts that a master or a game server would have after reading the file: a later
// adduser replaces an earlier one, and clearusers forgets all so far. Other commands are passed over.
// Bad lines are no error yet, so that [Config.Changes] can name them together with those that clash.
func Read(r io.Reader) (*Config, error) {
	decoded := transform.NewReader(r, unicode.BOMOverride(transform.Nop))
	text, err := io.ReadAll(io.LimitReader(decoded, maxConfigSize+1))
	if err != nil {
		return nil, err
	}
	if len(text) > maxConfigSize {
		return nil, model.Errorf(model.Invalid, "the file is over %d MiB: split it", maxConfigSize>>20)
	}

	cfg := &Config{place: map[userKey]int{}}
	if startOfJSON.Match(text) {
		cfg.readJSON(text)
	} else {
		cfg.readScript(string(text))
	}
	if c := cfg.privileges; c.total > 0 {
		cfg.note(c.first, "privileges are not imported (%s): sauerworld admin promote NAME makes an admin", model.Plural(c.total, "line"))
	}
	if c := cfg.bans; c.total > 0 {
		cfg.note(c.first, "bans of addresses are not imported (%s): keep them on your game servers, or in a firewall", model.Plural(c.total, "line"))
	}
	if cfg.bad.Len() == 0 && len(cfg.users) == 0 {
		const nothing = `found no line like adduser "NAME" "PUBKEY", no user as waiter lists them, and no header of matches`
		return nil, model.Errorf(model.Invalid, "%s", strings.Join(append([]string{nothing}, cfg.Notes...), "\n"))
	}
	return cfg, nil
}

func (cfg *Config) readScript(script string) {
	for s := cubescript.NewScanner(script); ; {
		st, err := s.Next()
		if cfg.bad.Add(st.Line, err); len(st.Words) == 0 {
			return
		}
		cfg.bad.Add(st.Line, cfg.apply(st))
	}
}

func (cfg *Config) apply(st cubescript.Statement) error {
	verb, args := verbOf(st.Words[0]), st.Words[1:]
	switch {
	case verb == "adduser":
		return cfg.addUser(st.Line, args)
	case verb == "clearusers":
		if len(cfg.users) > 0 {
			cfg.note(st.Line, "clearusers drops the %s above it", model.Plural(len(cfg.users), "account"))
		}
		cfg.users, cfg.place = nil, map[userKey]int{}
	case verb == "ban", verb == "gban", verb == "servban", verb == "ipban":
		cfg.bans.add(st.Line)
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

// addUser takes a master's NAME PUBKEY, or a game server's NAME DOMAIN PUBKEY [PRIVILEGE].
func (cfg *Config) addUser(line int, args []cubescript.Word) error {
	if len(args) < 2 {
		return errors.New("adduser needs a name and a public key")
	}
	name, key, rest := args[0], args[1], args[2:]
	var domain string
	if hasDomain(args) {
		domain, key, rest = args[1].Text, args[2], args[3:]
		// The game gives master to a user without a privilege, and none for a word that starts with n.
		if len(rest) == 0 || !strings.HasPrefix(model.FoldName(rest[0].Text), "n") {
			cfg.privileges.add(line)
		}
	}
	switch {
	case name.Computed || key.Computed:
		return errors.New("scripts are not run: put the name and the key in double quotes")
	case slices.ContainsFunc(rest, isPublicKey):
		return errors.New("adduser takes one name, without spaces, perhaps a domain, and then one public key")
	}
	return cfg.add(line, userKey{name.Text, domain}, key.Text)
}

// hasDomain tells the two forms of adduser apart, also when the key is mistyped.
func hasDomain(args []cubescript.Word) bool {
	if len(args) < 3 || isPublicKey(args[1]) || strings.HasPrefix(args[2].Text, "#") {
		return false
	}
	return isPublicKey(args[2]) || !secret.LooksRandom(args[1].Text)
}

func (cfg *Config) add(line int, who userKey, publicKey string) error {
	name, err := account.ParseName(who.name)
	if err != nil {
		return err
	}
	key, err := auth.ParsePublicKey(strings.TrimSpace(publicKey))
	if err != nil {
		return err
	}
	added := user{line: line, name: name, publicKey: key.Reveal()}
	i, repeated := cfg.place[who]
	if !repeated {
		cfg.place[who] = len(cfg.users)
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
