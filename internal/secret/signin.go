package secret

import (
	"crypto/rand"
	"regexp"
	"strings"

	"github.com/sauerworld/sauerworld/internal/model"
)

// A sign-in code is read in the game and typed in a browser, so it is short: two groups of five, or 45 bits.
// That is enough only because it lasts minutes and guesses are limited. No two of its characters
// look alike, and it has no vowels, so that it spells no word and Redact can know it by its shape.
const (
	signInAlphabet = "0123456789CDFHJKMNPRTVWX"
	signInGroup    = 5
)

var (
	signInShape = regexp.MustCompile(`(?i)\b[` + signInAlphabet + `]{5}[- ]?[` + signInAlphabet + `]{5}\b`)
	signInTypos = strings.NewReplacer("-", "", "O", "0", "Q", "0", "I", "1", "L", "1", "Z", "2", "S", "5", "G", "6", "B", "8", "U", "V")
)

// NewSignInCode returns a new code for the portal's sign-in page.
func NewSignInCode() string {
	for {
		var code []byte
		for len(code) < 2*signInGroup {
			// Each character of rand.Text is one of 32, and those that fall outside the alphabet are passed over.
			if i := strings.IndexByte("ABCDEFGHIJKLMNOPQRSTUVWXYZ234567", rand.Text()[0]); i < len(signInAlphabet) {
				code = append(code, signInAlphabet[i])
			}
		}
		if text := string(code); hasLetter(text) {
			return text[:signInGroup] + "-" + text[signInGroup:]
		}
	}
}

// hasLetter tells a sign-in code from a number.
func hasLetter(text string) bool { return strings.Trim(text, "0123456789- ") != "" }

// ParseSignInCode returns a sign-in code in its usual spelling, whatever its case, spaces and look-alike letters.
// The error is model.Invalid and does not repeat the text.
func ParseSignInCode(text string) (string, error) {
	code := signInTypos.Replace(strings.ToUpper(strings.Join(strings.Fields(text), "")))
	if len(code) != 2*signInGroup || strings.Trim(code, signInAlphabet) != "" {
		return "", model.Errorf(model.Invalid, "a sign-in code is two groups of %d digits and consonants: compare yours with the game's console", signInGroup)
	}
	return code[:signInGroup] + "-" + code[signInGroup:], nil
}
