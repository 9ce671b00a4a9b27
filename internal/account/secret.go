package account

import (
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/hex"
	"regexp"
	"strings"
)

// Every secret that we make is groups of four hex digits. Players copy them from the game's
// console by eye, so they hold no look-alikes, and Redact knows them by their shape alone.
const (
	codeGroups = 5 // 80 bits: claim codes, recovery codes and admin domains
	seedGroups = 6 // 96 bits, the strength of the game's curve: what a key is made from
)

var codeShape = regexp.MustCompile(`(?i)([0-9a-f]{4}-){4}[0-9a-f]{4}`)

func newCode() string { return randomGroups(codeGroups) }

func randomGroups(n int) string {
	random := make([]byte, 2*n)
	rand.Read(random)
	return group(hex.EncodeToString(random))
}

func group(digits string) string {
	var groups []string
	for ; digits != ""; digits = digits[4:] {
		groups = append(groups, digits[:4])
	}
	return strings.Join(groups, "-")
}

// codeTypos undoes the ways in which a code is copied wrongly yet unmistakably.
var codeTypos = strings.NewReplacer("-", "", " ", "", "o", "0", "l", "1", "i", "1")

// ParseCode returns a claim or recovery code in its usual spelling, whatever its case and dashes.
// The error is model.Invalid and does not repeat the text.
func ParseCode(text string) (string, error) {
	digits := codeTypos.Replace(strings.ToLower(text))
	if _, err := hex.DecodeString(digits); err != nil || len(digits) != 4*codeGroups {
		return "", invalid("a code is %d groups of 4 characters, each 0-9 or a-f, joined by dashes", codeGroups)
	}
	return group(digits), nil
}

// hashSecret is how codes and admin domains are stored. They are random and
// too long to search for, so unlike passwords they need no salt or slow hash.
func hashSecret(secret string) string {
	sum := sha256.Sum256([]byte(secret))
	return hex.EncodeToString(sum[:])
}

func matchesHash(secret, hash string) bool {
	return subtle.ConstantTimeCompare([]byte(hashSecret(secret)), []byte(hash)) == 1
}
