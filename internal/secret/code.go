// Package secret makes, reads and hashes the codes that players are given, and keeps anything that
// looks like a secret out of public text.
package secret

import (
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/hex"
	"regexp"
	"strings"

	"github.com/sauerworld/sauerworld/internal/model"
)

// Every secret that we make is groups of four hex digits. Players copy them from the game's
// console by eye, so they hold no look-alikes, and Redact knows them by their shape alone.
const (
	codeGroups = 5 // 80 bits: claim codes, recovery codes and admin domains
	seedGroups = 6 // 96 bits, the strength of the game's curve: what a key is made from
)

var codeShape = regexp.MustCompile(`(?i)([0-9a-f]{4}-){4}[0-9a-f]{4}`)

// NewCode returns a new claim or recovery code.
func NewCode() string { return randomGroups(codeGroups) }

// NewSeed returns a text to make a key from.
func NewSeed() string { return randomGroups(seedGroups) }

// HoldsCode reports whether some part of text has the shape of a code.
func HoldsCode(text string) bool { return codeShape.MatchString(text) }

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

// codeTypos corrects the slips in copying a code that have only one meaning.
var codeTypos = strings.NewReplacer("-", "", " ", "", "o", "0", "l", "1", "i", "1")

// ParseCode returns a claim or recovery code in its usual spelling, whatever its case and dashes.
// The error is model.Invalid and does not repeat the text.
func ParseCode(text string) (string, error) {
	digits := codeTypos.Replace(strings.ToLower(text))
	if _, err := hex.DecodeString(digits); err != nil || len(digits) != 4*codeGroups {
		return "", model.Errorf(model.Invalid, "a code is %d groups of 4 characters, each 0-9 or a-f, joined by dashes", codeGroups)
	}
	return group(digits), nil
}

// Hash is how codes and admin domains are stored. They are random and
// too long to search for, so unlike passwords they need no salt or slow hash.
func Hash(secret string) string {
	sum := sha256.Sum256([]byte(secret))
	return hex.EncodeToString(sum[:])
}

// Matches reports, in constant time, whether hash is the [Hash] of secret.
func Matches(secret, hash string) bool {
	return subtle.ConstantTimeCompare([]byte(Hash(secret)), []byte(hash)) == 1
}
