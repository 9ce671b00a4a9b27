package account

import "strings"

// Lines builds the lines that a player pastes into the game's console.
// Whatever they are given stays one word of CubeScript, and is never run or looked up.
type Lines struct {
	// Domain is the auth domain that the key belongs to.
	Domain string
}

// AuthKey returns the line that stores a key. The key is put in as it is:
// hex digits, or an expression such as GenAuthKey's.
func (l Lines) AuthKey(name, key string) string {
	return "/authkey " + quote(name) + " " + key + " " + word(l.Domain) + "; saveauthkeys"
}

// GenAuthKey returns the expression that makes a private key from a secret text.
func GenAuthKey(secret string) string { return "(genauthkey " + quote(secret) + ")" }

// Register returns the line that registers the stored key. The claim code may be empty.
func (l Lines) Register(name, code string) string { return l.offerKey("register", name, code) }

// NewKey returns the line that makes the stored key an account's new one.
func (l Lines) NewKey(name, code string) string { return l.offerKey("newkey", name, code) }

// Test returns the line that offers the stored key to a server.
func (l Lines) Test() string { return "/dauth " + word(l.Domain) }

// freshKey returns the line that makes and stores a new key. The secret is ours,
// because the game's rndstr is seeded by the clock and can be guessed.
func (l Lines) freshKey(name string) string {
	return l.AuthKey(name, GenAuthKey(randomGroups(seedGroups)))
}

func (l Lines) offerKey(verb, name, code string) string {
	line := "/servcmd " + verb + " " + word(name) + " (getpubkey " + quote(l.Domain) + ")"
	if code != "" {
		line += " " + word(code)
	}
	return line
}

var escapes = strings.NewReplacer(`^`, `^^`, `"`, `^"`, "\n", "^n", "\t", "^t", "\f", "^f", "\r", "")

func quote(text string) string { return `"` + escapes.Replace(text) + `"` }

// word quotes text unless it is plain enough to need none, which saves typing.
func word(text string) string {
	if isPlain(text) {
		return text
	}
	return quote(text)
}

// shellWord is word for a POSIX shell.
func shellWord(text string) string {
	if isPlain(text) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

// isPlain reports whether text means itself both to CubeScript and to a shell.
func isPlain(text string) bool {
	return text != "" && !strings.ContainsFunc(text, func(r rune) bool { return !isAlphanumeric(r) && !strings.ContainsRune("-_.", r) })
}
