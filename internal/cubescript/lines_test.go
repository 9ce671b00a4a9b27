package cubescript

import (
	"flag"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/sauerworld/sauerworld/auth"
	"github.com/sauerworld/sauerworld/internal/account"
)

// TestMain seeds the property tests. The flag -rapid.seed=0 draws a new seed.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	m.Run()
}

const someCode = "0000-1111-2222-3333-4444"

func TestLinesKeepEveryNameWhole(t *testing.T) {
	valid := rapid.StringMatching(`[!#$&-:<-\]_-~]{0,15}[a-z][!#$&-:<-\]_-~]{0,16}`)
	rapid.Check(t, func(t *rapid.T) {
		name, lines := valid.Draw(t, "name"), Lines{Domain: "sauerworld"}
		if _, err := account.ParseName(name); err != nil {
			t.Fatal(err)
		}
		var got [][]string
		for s := NewScanner(lines.AuthKey(name, "00ff") + "\n" + lines.Register(name, someCode)); ; {
			st, err := s.Next()
			if err != nil || len(st.Words) == 0 {
				break
			}
			var words []string
			for _, w := range st.Words {
				if w.Computed {
					w.Text = "(" + w.Text + ")"
				}
				words = append(words, w.Text)
			}
			got = append(got, words)
		}
		want := [][]string{
			{"/authkey", name, "00ff", "sauerworld"},
			{"saveauthkeys"},
			{"/servcmd", "register", name, `(getpubkey "sauerworld")`, someCode},
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Fatal(diff)
		}
	})
}

func TestLongestLinesFitTheConsole(t *testing.T) {
	lines, name := Lines{Domain: strings.Repeat("d", 64)}, strings.Repeat("|", account.MaxNameLen)
	for _, line := range []string{lines.FreshKey(name), lines.Register(name, someCode), lines.AuthKey(name, auth.GenerateKey().Reveal())} {
		if len(line) > 259 {
			t.Errorf("%d characters: %s", len(line), line)
		}
	}
}
