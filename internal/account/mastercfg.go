package account

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/sauerworld/sauerworld/auth"
	"github.com/sauerworld/sauerworld/internal/model"
)

const (
	// maxConfigSize is room for about three million accounts.
	maxConfigSize = 256 << 20
	// maxProblems is how many bad lines one error names.
	maxProblems = 10
)

// MasterConfig is what a stock master's master.cfg says about accounts.
type MasterConfig struct {
	// Notes tell of lines that were passed over but may have been meant to add accounts.
	Notes []string

	users []configUser
	// place is each user's index, by exact name.
	place map[string]int
}

type configUser struct {
	line int
	name model.Name
	// publicKey is in its one stored spelling.
	publicKey string
}

// ReadMasterConfig finds the accounts that the stock master would have after running the script:
// a later adduser replaces an earlier one, and clearusers forgets all so far. Other commands are
// passed over. The error names the bad lines, and never repeats a key.
func ReadMasterConfig(r io.Reader) (*MasterConfig, error) {
	decoded := transform.NewReader(r, unicode.BOMOverride(transform.Nop))
	script, err := io.ReadAll(io.LimitReader(decoded, maxConfigSize+1))
	if err != nil {
		return nil, err
	}
	if len(script) > maxConfigSize {
		return nil, invalid("the file is over %d MiB: split it", maxConfigSize>>20)
	}

	cfg := &MasterConfig{place: map[string]int{}}
	var bad problems
	for s := newScanner(string(script)); ; {
		st, err := s.next()
		if bad.add(st.line, err); len(st.words) == 0 {
			break
		}
		bad.add(st.line, cfg.apply(st))
	}
	if bad.total == 0 && len(cfg.users) == 0 {
		return nil, invalid("%s", strings.Join(append([]string{`found no line like adduser "NAME" "PUBKEY"`}, cfg.Notes...), "\n"))
	}
	if bad.total > 0 {
		return nil, bad.err()
	}
	return cfg, nil
}

func (cfg *MasterConfig) apply(st statement) error {
	verb, args := verbOf(st.words[0]), st.words[1:]
	switch {
	case verb == "adduser":
		return cfg.add(st.line, args)
	case verb == "clearusers":
		if len(cfg.users) > 0 {
			cfg.note(st.line, "clearusers drops the %s above it", count(len(cfg.users), "account"))
		}
		cfg.users, cfg.place = nil, map[string]int{}
	case verb == "exec":
		cfg.note(st.line, "exec is not followed: if that file has accounts, import it too")
	case strings.HasPrefix(verb, "#"):
		// Not a comment to the game, but an unknown command, which comes to the same.
	case slices.ContainsFunc(st.words, hidesAddUser):
		return errors.New("adduser is inside brackets, and scripts are not run: give it a line of its own")
	case slices.ContainsFunc(st.words, isPublicKey):
		return errors.New(`this has a public key but is not adduser "NAME" "PUBKEY": correct it, or start it with //`)
	}
	return nil
}

// verbOf also takes a command as it is typed into the game's console.
func verbOf(w scriptWord) string { return strings.TrimPrefix(model.FoldName(w.text), "/") }

func hidesAddUser(w scriptWord) bool {
	if !w.nested {
		return false
	}
	for line := range strings.Lines(w.text) {
		if code, _, _ := strings.Cut(line, "//"); strings.Contains(code, "adduser") {
			return true
		}
	}
	return false
}

// isPublicKey leaves out short keys, since half of all signed numbers are on the curve.
func isPublicKey(w scriptWord) bool {
	_, err := auth.ParsePublicKey(w.text)
	return err == nil && looksRandom(w.text)
}

func (cfg *MasterConfig) add(line int, args []scriptWord) error {
	switch {
	case len(args) < 2:
		return errors.New("adduser needs a name and a public key")
	case args[0].computed || args[1].computed:
		return errors.New("scripts are not run: put the name and the key in double quotes")
	case slices.ContainsFunc(args[2:], isPublicKey):
		return errors.New("adduser takes one name, without spaces, and then one public key")
	}
	name, err := ParseName(args[0].text)
	if err != nil {
		return err
	}
	key, err := auth.ParsePublicKey(strings.TrimSpace(args[1].text))
	if err != nil {
		return err
	}
	user := configUser{line: line, name: name, publicKey: key.Reveal()}
	i, repeated := cfg.place[name.Display]
	if !repeated {
		cfg.place[name.Display] = len(cfg.users)
		cfg.users = append(cfg.users, user)
		return nil
	}
	if earlier := cfg.users[i]; earlier.publicKey != user.publicKey {
		cfg.note(line, "this key of %s replaces that of line %d", name.Display, earlier.line)
	}
	cfg.users[i] = user
	return nil
}

func (cfg *MasterConfig) note(line int, format string, args ...any) {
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
	return invalid("%s", text)
}
