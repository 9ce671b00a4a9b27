package auth

import (
	"sync"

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

// A stock is secrets with their points, made ahead so that they share a field inversion.
type stock struct {
	secrets [p192.Batch]p192.Scalar
	points  [p192.Batch]p192.Point
	left    int
}

var stocks = sync.Pool{New: func() any { return new(stock) }}

// NewChallenge makes a challenge for the holder of key.
func NewChallenge(key PublicKey) Challenge {
	s := stocks.Get().(*stock)
	defer stocks.Put(s)
	if s.left == 0 {
		for i := range s.secrets {
			s.secrets[i] = p192.RandomScalar()
		}
		p192.BaseMult(s.points[:], s.secrets[:])
		s.left = len(s.secrets)
	}
	s.left--
	c := Challenge{key: key, secret: s.secrets[s.left], point: s.points[s.left]}
	s.secrets[s.left] = p192.Scalar{}
	return c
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
func (c *Challenge) Verify(answer string) bool { return c.verify(answer, c.key.point.MultX) }

func (c *Challenge) verify(answer string, timesKey func(p192.Scalar) p192.Fraction) bool {
	key, secret := c.key, c.secret
	c.key, c.secret = PublicKey{}, p192.Scalar{}
	x, ok := parseAnswer(answer)
	return ok && !key.IsZero() && timesKey(secret).Equal(x)
}
