package account

import (
	"net/netip"
	"regexp"
	"strings"
	"unicode"

	"github.com/sauerworld/sauerworld/internal/cube"
)

// hidden stands in for whatever Redact takes out.
const hidden = "[hidden]"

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
	text = keyCommand.ReplaceAllString(text, "$1 "+hidden)
	text = hideIf(text, longWord, looksRandom)
	text = spacedCode.ReplaceAllLiteralString(text, hidden)
	text = ipv4.ReplaceAllLiteralString(text, hidden)
	return hideIf(text, maybeIPv6, isIPv6)
}

// public is Redact, cut to a length. Cutting comes second, or it could leave a secret too short to know.
func public(text string, maxLen int) string {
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
			return hidden
		}
		return word
	})
}

// looksRandom reports whether a word has a secret's share of hex digits.
// A decimal digit, or having nothing else, tells it from a long word of prose.
func looksRandom(word string) bool {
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
