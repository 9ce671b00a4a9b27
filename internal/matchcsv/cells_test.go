package matchcsv

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func TestGuardedTextIsNoFormulaAndReadsBack(t *testing.T) {
	for text, want := range map[string]string{"=1+1": "'=1+1", "-x-": "'-x-", "'@a": "''@a", "a;+b": "a;'+b", "'ann": "'ann", "a=b": "a=b"} {
		if got := guard(text); got != want {
			t.Errorf("%s is guarded as %s, want %s", text, got, want)
		}
	}
	const alphabet = `=+-@'"; a`
	random := rand.New(rand.NewPCG(1, 1))
	for range 5000 {
		text := make([]byte, random.IntN(7))
		for i := range text {
			text[i] = alphabet[random.IntN(len(alphabet))]
		}
		cell := guard(string(text))
		if back := unguard(cell); back != string(text) {
			t.Fatalf("%q is guarded as %q, and read as %q", text, cell, back)
		}
		for part := range strings.SplitSeq(cell, ";") {
			if strings.IndexAny(strings.TrimLeft(part, ` "`), "=+-@") == 0 {
				t.Fatalf("%q is guarded as %q", text, cell)
			}
		}
	}
}
