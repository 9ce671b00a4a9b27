package auth

import (
	"slices"

	"github.com/sauerworld/sauerworld/auth/internal/p192"
)

// Challenge is one question to the holder of a key, with a secret of its own.
// It takes one answer. No answer passes the zero Challenge.
type Challenge struct {
	hidden
	key    PublicKey // zero once answered
	secret p192.Scalar
	point  p192.Point // secret·G
}

// NewChallenge makes a challenge for the holder of key.
func NewChallenge(key PublicKey) Challenge {
	var one [1]Challenge
	return AppendChallenges(one[:0], key)[0]
}

// AppendChallenges appends a challenge for each key to dst. Making several at
// once is cheaper, as they share a field inversion.
func AppendChallenges(dst []Challenge, keys ...PublicKey) []Challenge {
	return appendChallenges(dst, keys, p192.RandomScalar)
}

func appendChallenges(dst []Challenge, keys []PublicKey, draw func() p192.Scalar) []Challenge {
	var secrets [p192.Batch]p192.Scalar
	var points [p192.Batch]p192.Point
	for batch := range slices.Chunk(keys, p192.Batch) {
		for i := range batch {
			secrets[i] = draw()
		}
		p192.BaseMult(points[:], secrets[:len(batch)])
		for i, key := range batch {
			dst = append(dst, Challenge{key: key, secret: secrets[i], point: points[i]})
		}
	}
	return dst
}

// Text returns the challenge as it is sent to the player.
func (c *Challenge) Text() string {
	var buf [1 + maxDigits]byte
	return string(c.Append(buf[:0]))
}

// Append appends [Challenge.Text] to dst.
func (c *Challenge) Append(dst []byte) []byte { return appendPoint(dst, c.point) }

// Verify reports whether answer is right. Answers are numbers: case and leading
// zeros do not matter. Right or wrong, it uses the challenge up, and later calls
// return false.
//
// Most of a login's work is done here, so an unanswered challenge costs little.
func (c *Challenge) Verify(answer string) bool {
	key, secret := c.key, c.secret
	c.key, c.secret = PublicKey{}, p192.Scalar{}
	x, ok := parseAnswer(answer)
	return ok && !key.IsZero() && key.point.MultX(secret).Equal(x)
}
