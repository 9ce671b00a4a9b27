package secret

import (
	"net/netip"
	"regexp"
	"strings"
	"unicode"

	"github.com/sauerworld/sauerworld/internal/cube"
)

// Hidden stands in for whatever Redact takes out.
const Hidden = "[hidden]"

// secretDigits is how many hex digits make a word a possible secret: a code has 20, a key about 48.
const secretDigits = 12

var (
	// keyCommand matches a console line that was typed as chat. Its arguments need have no known shape.
	keyCommand = regexp.MustCompile(`(?i)((?:genauthkey|/(?:add)?authkey|/dauth|^\s*(?:add)?authkey|^\s*dauth)\b)\s*\S.*`)
	spacedCode = regexp.MustCompile(`(?i)\b[0-9a-f]{4}(?:[ ._,:/-]+[0-9a-f]{4}){2,}\b`)
	longWord   = regexp.MustCompile(`[0-9A-Za-z+-]{12,}`)
	ipv4       = regexp.MustCompile(`\d{1,3}(?:\.\d{1,3}){3,}`)
	maybeIPv6  = regexp.MustCompile(`[0-9A-Fa-f]*:[0-9A-Fa-f]*:[0-9A-Fa-f:]*`)
)

// Redact returns a visitor's text as it may be shown to others and logged: on one line, without
// colour codes, and with anything shaped like a key, code, admin domain or IP address hidden.
// It goes by shape, not by look-up, so it also hides secrets that are mistyped or were never ours.
func Redact(text string) string {
	text = strings.Map(printable, cube.StripColours(text))
	text = keyCommand.ReplaceAllString(text, "$1 "+Hidden)
	text = hideIf(text, longWord, LooksRandom)
	text = hideIf(text, signInShape, hasLetter)
	text = spacedCode.ReplaceAllLiteralString(text, Hidden)
	text = ipv4.ReplaceAllLiteralString(text, Hidden)
	return hideIf(text, maybeIPv6, isIPv6)
}

// Public is Redact, cut to a length. Cutting comes second, since a secret that is cut short may not be recognised.
func Public(text string, maxLen int) string {
	text = strings.TrimSpace(Redact(text))
	if runes := []rune(text); len(runes) > maxLen {
		return string(runes[:maxLen-3]) + "..."
	}
	return text
}

func printable(r rune) rune {
	switch {
	case unicode.IsSpace(r):
		return ' '
	case unicode.IsPrint(r):
		return r
	}
	return -1
}

func hideIf(text string, candidates *regexp.Regexp, secret func(string) bool) string {
	return candidates.ReplaceAllStringFunc(text, func(word string) string {
		if secret(word) {
			return Hidden
		}
		return word
	})
}

// LooksRandom reports whether a word has enough hex digits to be a secret. To spare long words of
// prose, it must also have a decimal digit, or no letter past f.
func LooksRandom(word string) bool {
	var decimal, hex, other int
	for _, r := range strings.ToLower(word) {
		switch {
		case '0' <= r && r <= '9':
			decimal++
		case 'a' <= r && r <= 'f':
			hex++
		case r != '-' && r != '+':
			other++
		}
	}
	return decimal+hex >= secretDigits && (decimal > 0 || other == 0)
}

func isIPv6(word string) bool {
	// A colon on either side is punctuation, as in "my ip:2001:db8::1: try it".
	for _, text := range []string{word, strings.TrimPrefix(word, ":"), strings.Trim(word, ":")} {
		if _, err := netip.ParseAddr(text); err == nil {
			return strings.Trim(word, ":") != ""
		}
	}
	return false
}
