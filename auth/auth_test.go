package auth

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"strings"
	"testing"

	"github.com/sauerworld/sauerworld/auth/internal/p192"
)

// vectors were confirmed against the game; the file says how.
type vectors struct {
	Valid       []struct{ Note, Private, Public, Secret, Challenge, Answer string }
	Invalid     []struct{ Public, Why string }
	Comparisons []struct {
		Expected, Given string
		Equal           bool
	}
}

func readVectors(tb testing.TB) vectors {
	tb.Helper()
	var v vectors
	if err := json.Unmarshal(must(os.ReadFile("testdata/vectors.json")), &v); err != nil {
		tb.Fatal(err)
	}
	if len(v.Valid) == 0 || len(v.Invalid) == 0 || len(v.Comparisons) == 0 {
		tb.Fatal("a section of the vectors is empty")
	}
	return v
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func challengeWith(public, secret string) *Challenge {
	private := must(ParsePrivateKey(secret))
	return &Challenge{key: must(ParsePublicKey(public)), secret: private.scalar, point: private.Public().point}
}

func TestValidVectors(t *testing.T) {
	for _, v := range readVectors(t).Valid {
		t.Run(v.Note, func(t *testing.T) {
			private := must(ParsePrivateKey(v.Private))
			if got := private.Public().Reveal(); got != v.Public {
				t.Errorf("public key = %s, want %s", got, v.Public)
			}
			if must(ParsePublicKey(strings.ToUpper(v.Public))) != private.Public() {
				t.Error("the parsed public key differs from the computed one")
			}
			if must(ParsePrivateKey(private.Reveal())) != private {
				t.Error("the private key does not survive being spelled out")
			}
			if got := must(private.Answer(v.Challenge)); got != v.Answer {
				t.Errorf("answer = %s, want %s", got, v.Answer)
			}
			c := challengeWith(v.Public, v.Secret)
			if c.Text() != v.Challenge {
				t.Errorf("challenge = %s, want %s", c.Text(), v.Challenge)
			}
			if !c.Verify(v.Answer) {
				t.Error("the right answer was refused")
			}
		})
	}
}

func TestInvalidVectors(t *testing.T) {
	for _, v := range readVectors(t).Invalid {
		want := ErrMalformed
		switch {
		case v.Why == "empty":
			want = ErrEmpty
		case strings.HasPrefix(v.Why, "no sign"):
			want = ErrPrivateKey
		case strings.HasPrefix(v.Why, "x "):
			want = ErrOffCurve
		}
		if key, err := ParsePublicKey(v.Public); !errors.Is(err, want) || !key.IsZero() {
			t.Errorf("%s: got %v, want %v", v.Why, err, want)
		}
		if _, err := GenerateKey().Answer(v.Public); !errors.Is(err, ErrBadChallenge) {
			t.Errorf("%s: as a challenge, got %v", v.Why, err)
		}
	}
}

func TestComparisonVectors(t *testing.T) {
	all := readVectors(t)
	for _, v := range all.Comparisons {
		var c *Challenge
		for _, row := range all.Valid {
			if row.Answer == v.Expected {
				c = challengeWith(row.Public, row.Secret)
			}
		}
		if c == nil {
			t.Fatalf("no vector has the answer %s", v.Expected)
		}
		if got := c.Verify(v.Given); got != v.Equal {
			t.Errorf("Verify(%q) = %v", v.Given, got)
		}
	}
}

func TestBadPrivateKeys(t *testing.T) {
	const order = "ffffffffffffffffffffffff99def836146bc9b1b4d22831"
	for _, text := range []string{"", "0", order, "+12", "12 ", "1g", "1" + order} {
		if _, err := ParsePrivateKey(text); !errors.Is(err, ErrBadPrivateKey) {
			t.Errorf("ParsePrivateKey(%q): %v", text, err)
		}
	}
}

func TestChallengeTakesOneAnswer(t *testing.T) {
	key := GenerateKey()
	for _, rightFirst := range []bool{true, false} {
		c := NewChallenge(key.Public())
		right := must(key.Answer(c.Text()))
		first := must(GenerateKey().Answer(c.Text()))
		if rightFirst {
			first = "00000000" + right
		}
		if c.Verify(first) != rightFirst || c.Verify(right) {
			t.Errorf("wrong verdicts with rightFirst = %v", rightFirst)
		}
	}
}

func TestNobodyPassesWithoutAKey(t *testing.T) {
	for _, answer := range []string{"", "0", "1"} {
		forNoKey, zero := NewChallenge(PublicKey{}), Challenge{}
		if forNoKey.Verify(answer) || zero.Verify(answer) {
			t.Errorf("%q passed", answer)
		}
	}
}

func TestEachChallengeIsFreshAndOnlyItsHolderPasses(t *testing.T) {
	holders := []PrivateKey{GenerateKey(), GenerateKey(), GenerateKey()}
	keys := make([]PublicKey, 2*p192.Batch+1)
	for i := range keys {
		keys[i] = holders[i%len(holders)].Public()
	}
	seen := map[string]bool{}
	var verifier Verifier
	for i, key := range keys {
		c, other := NewChallenge(key), NewChallenge(key)
		seen[c.Text()] = true
		answer := must(holders[i%len(holders)].Answer(c.Text()))
		if !verifier.Verify(&c, answer) || verifier.Verify(&c, answer) {
			t.Errorf("challenge %d must take its holder's answer once", i)
		}
		if verifier.Verify(&other, must(holders[(i+1)%len(holders)].Answer(other.Text()))) {
			t.Errorf("challenge %d took another's answer", i)
		}
	}
	if len(seen) != len(keys) {
		t.Errorf("%d different challenges for %d keys", len(seen), len(keys))
	}
}

func TestSecretsDoNotPrint(t *testing.T) {
	printed := func(key PrivateKey) string {
		var out bytes.Buffer
		public, c := key.Public(), NewChallenge(key.Public())
		for _, v := range []any{key, &key, public, &public, c, &c, struct{ Key PublicKey }{public}} {
			for _, verb := range []string{"%v", "%+v", "%#v", "%s", "%d", "%x"} {
				fmt.Fprintf(&out, verb, v)
			}
			fmt.Fprint(&out, slog.AnyValue(v).Resolve(), string(must(json.Marshal(v))))
		}
		return out.String()
	}
	if a, b := printed(GenerateKey()), printed(GenerateKey()); a != b {
		t.Errorf("what is printed depends on the key:\n%s\n%s", a, b)
	}
}

func FuzzKeys(f *testing.F) {
	all := readVectors(f)
	for _, v := range all.Valid {
		f.Add(v.Public)
		f.Add(v.Private)
	}
	for _, v := range all.Invalid {
		f.Add(v.Public)
	}
	holder := must(ParsePrivateKey(all.Valid[0].Private))
	f.Fuzz(func(t *testing.T, text string) {
		if key, err := ParsePublicKey(text); err == nil {
			if must(ParsePublicKey(key.Reveal())) != key {
				t.Error("the key does not survive being spelled out")
			}
			// The exchange is symmetric, so any point can play the key's part.
			if !challengeWith(text, holder.Reveal()).Verify(must(holder.Answer(text))) {
				t.Error("the two sides disagree")
			}
		}
		c := NewChallenge(holder.Public())
		if c.Verify(text) {
			t.Error("a guess passed")
		}
		if key, err := ParsePrivateKey(text); err == nil {
			c := NewChallenge(key.Public())
			if !c.Verify(must(key.Answer(c.Text()))) {
				t.Error("the key fails its own challenge")
			}
		}
	})
}

func TestAVerifierRemembersABoundedNumberOfKeys(t *testing.T) {
	var verifier Verifier
	for range maxRegulars + 10 {
		verifier.keep(NewChallenge(PublicKey{}).point, nil)
	}
	if len(verifier.regulars) != maxRegulars {
		t.Errorf("it holds %d", len(verifier.regulars))
	}
}

// BenchmarkLogin is the server's share of a login. A wrong answer costs as much as the right one.
func BenchmarkLogin(b *testing.B) {
	key, answer := GenerateKey().Public(), GenerateKey().Reveal()
	for name, table := range map[string]*p192.Table{"newcomer": nil, "regular": new(key.point.Table())} {
		b.Run(name, func(b *testing.B) {
			var verifier Verifier
			verifier.keep(key.point, table)
			for b.Loop() {
				verifier.Verify(new(NewChallenge(key)), answer)
			}
		})
	}
}

func BenchmarkParsePublicKey(b *testing.B) {
	text := GenerateKey().Public().Reveal()
	for b.Loop() {
		must(ParsePublicKey(text))
	}
}
