package cubescript

import (
	"regexp"
	"strings"

	"github.com/sauerworld/sauerworld/internal/secret"
)

// Lines builds the lines that a player pastes into the game's console.
// Whatever they are given stays one word of CubeScript, and is never run or looked up.
type Lines struct {
	// Domain is the auth domain that the key belongs to.
	Domain string
}

// AuthKey returns the line that stores a key. The key is put in as it is:
// hex digits, or an expression such as GenAuthKey's.
func (l Lines) AuthKey(name, key string) string {
	return "/authkey " + quote(name) + " " + key + " " + Argument(l.Domain) + "; saveauthkeys"
}

// GenAuthKey returns the expression that makes a private key from a secret text.
func GenAuthKey(seed string) string { return "(genauthkey " + quote(seed) + ")" }

// Register returns the line that registers the stored key. The claim code may be empty.
func (l Lines) Register(name, code string) string { return l.offerKey("register", name, code) }

// NewKey returns the line that makes the stored key an account's new one.
func (l Lines) NewKey(name, code string) string { return l.offerKey("newkey", name, code) }

// Test returns the line that offers the stored key to a server.
func (l Lines) Test() string { return "/dauth " + Argument(l.Domain) }

// FreshKey returns the line that makes and stores a new key. We supply the seed,
// because the game's rndstr is seeded by the clock and can be guessed.
func (l Lines) FreshKey(name string) string {
	return l.AuthKey(name, GenAuthKey(secret.NewSeed()))
}

func (l Lines) offerKey(verb, name, code string) string {
	line := "/servcmd " + verb + " " + Argument(name) + " (getpubkey " + quote(l.Domain) + ")"
	if code != "" {
		line += " " + Argument(code)
	}
	return line
}

var escapes = strings.NewReplacer(`^`, `^^`, `"`, `^"`, "\n", "^n", "\t", "^t", "\f", "^f", "\r", "")

func quote(text string) string { return `"` + escapes.Replace(text) + `"` }

// Argument quotes text unless it is plain enough to need none, which saves typing.
func Argument(text string) string {
	if IsPlain(text) {
		return text
	}
	return quote(text)
}

// IsPlain reports whether text needs no quotes, either in CubeScript or in a POSIX shell.
func IsPlain(text string) bool { return plain.MatchString(text) }

var plain = regexp.MustCompile(`^[-\w.]+$`)
