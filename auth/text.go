package auth

import (
	"encoding/hex"
	"errors"
	"strings"

	"github.com/sauerworld/sauerworld/auth/internal/p192"
)

// Reasons for refusing a key or a challenge. Each is a sentence for the person
// who typed it, and none repeats the text, which may be a secret.
var (
	ErrEmpty      = errors.New("the key is empty")
	ErrPrivateKey = errors.New("this looks like a private key: a public key starts with + or -")
	ErrMalformed  = errors.New("a public key is + or - followed by up to 48 hexadecimal digits")
	ErrOffCurve   = errors.New("this is not a key that the game could have made: check it for typing mistakes")

	ErrBadPrivateKey = errors.New("a private key is up to 48 hexadecimal digits, with no sign, and is not zero")
	ErrBadChallenge  = errors.New("the challenge is not a point on the curve")
)

const maxDigits = 2 * len(p192.Number{})

// parseNumber reads 1 to 48 hexadecimal digits of either case.
func parseNumber(text string) (p192.Number, bool) {
	var n p192.Number
	if text == "" || len(text) > maxDigits {
		return n, false
	}
	var digits [maxDigits]byte
	padding := maxDigits - len(text)
	for i := range padding {
		digits[i] = '0'
	}
	copy(digits[padding:], text)
	_, err := hex.Decode(n[:], digits[:])
	return n, err == nil
}

// parseAnswer is parseNumber with any number of leading zeros.
func parseAnswer(text string) (p192.Number, bool) {
	for len(text) > maxDigits && strings.HasPrefix(text, "0") {
		text = text[1:]
	}
	return parseNumber(text)
}

// appendNumber spells n as the game does: in groups of four digits, without
// leading groups of zeros. Zero keeps one group, where the game prints nothing.
func appendNumber(dst []byte, n p192.Number) []byte {
	rest := n[:]
	for len(rest) > 2 && rest[0]|rest[1] == 0 {
		rest = rest[2:]
	}
	return hex.AppendEncode(dst, rest)
}

// parsePoint reads + for an even y or - for an odd one, and then x.
func parsePoint(text string) (p192.Point, error) {
	if text == "" {
		return p192.Point{}, ErrEmpty
	}
	if _, ok := parseNumber(text); ok {
		return p192.Point{}, ErrPrivateKey
	}
	x, ok := parseNumber(text[1:])
	if !ok || text[0] != '+' && text[0] != '-' {
		return p192.Point{}, ErrMalformed
	}
	point, ok := p192.Decompress(x, text[0] == '-')
	if !ok {
		return p192.Point{}, ErrOffCurve
	}
	return point, nil
}

func appendPoint(dst []byte, p p192.Point) []byte {
	x, odd := p.Compress()
	if odd {
		return appendNumber(append(dst, '-'), x)
	}
	return appendNumber(append(dst, '+'), x)
}
