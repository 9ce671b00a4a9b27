package account

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/sauerworld/sauerworld/auth"
)

func TestNames(t *testing.T) {
	for _, text := range []string{"A!M", "Tay|Z", "Bear's", "a_b", "<b>x</b>", "q?a#z/", "7", strings.Repeat("x", 32)} {
		if name, err := ParseName(text); err != nil || name.Display != text {
			t.Errorf("ParseName(%q) = %+v, %v", text, name, err)
		}
	}
	for _, text := range []string{"", "..", "a b", "a%", `a"`, "a^", "a;", "ä", "a\n", "\f3a", "a\x7f", strings.Repeat("x", 33), wrongCode} {
		if _, err := ParseName(text); err == nil {
			t.Errorf("ParseName(%q) passed", text)
		}
	}
	if _, err := ParseTag(strings.Repeat("x", MaxTagLen+1)); err == nil {
		t.Error("a long tag passed")
	}
}

func TestWhichNamesCollide(t *testing.T) {
	for pair, want := range map[[2]string]bool{
		{"pix", "PIX"}: true, {"Bill", "BiII"}: true, {"Bill", "bi11"}: true, {"Ian", "1an"}: true, {"LOL", "l0l"}: true,
		{"mia", "mla"}: false, {"Tay|Z", "TaylZ"}: false, {"rn", "m"}: false, {"a_b", "a-b"}: false,
	} {
		a, b := formsOf(pair[0]), formsOf(pair[1])
		if got := a.Key == b.Key || a.Skeleton == b.Skeleton; got != want {
			t.Errorf("%v collide: %v", pair, got)
		}
	}
}

func TestLinesKeepEveryNameWhole(t *testing.T) {
	valid := rapid.StringMatching(`[!#$&-:<-\]_-~]{0,15}[a-z][!#$&-:<-\]_-~]{0,16}`)
	rapid.Check(t, func(t *rapid.T) {
		name, lines := valid.Draw(t, "name"), Lines{Domain: "sauerworld"}
		if _, err := ParseName(name); err != nil {
			t.Fatal(err)
		}
		var got [][]string
		for s := newScanner(lines.AuthKey(name, "00ff") + "\n" + lines.Register(name, wrongCode)); ; {
			st, err := s.next()
			if err != nil || len(st.words) == 0 {
				break
			}
			var words []string
			for _, w := range st.words {
				if w.computed {
					w.text = "(" + w.text + ")"
				}
				words = append(words, w.text)
			}
			got = append(got, words)
		}
		want := [][]string{
			{"/authkey", name, "00ff", "sauerworld"},
			{"saveauthkeys"},
			{"/servcmd", "register", name, `(getpubkey "sauerworld")`, wrongCode},
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Fatal(diff)
		}
	})
}

func TestLongestLinesFitTheConsole(t *testing.T) {
	lines, name := Lines{Domain: strings.Repeat("d", 64)}, strings.Repeat("|", MaxNameLen)
	for _, line := range []string{lines.freshKey(name), lines.Register(name, wrongCode), lines.AuthKey(name, auth.GenerateKey().Reveal())} {
		if len(line) > 259 {
			t.Errorf("%d characters: %s", len(line), line)
		}
	}
}

func TestParseCode(t *testing.T) {
	const code = "3f9a-02bc-77d1-e0a4-5b68"
	for _, text := range []string{code, "3F9A02BC77D1E0A45B68", " 3f9a O2bc 77dl e0a4 5b68 "} {
		if got, err := ParseCode(text); got != code || err != nil {
			t.Errorf("ParseCode(%q) = %q, %v", text, got, err)
		}
	}
	for _, text := range []string{"", code[1:], code + "00", "3f9a-02bc-77d1-e0a4-5b6x"} {
		if _, err := ParseCode(text); err == nil {
			t.Errorf("ParseCode(%q) passed", text)
		}
	}
}

func TestRedact(t *testing.T) {
	for text, want := range map[string]string{
		"key +dafe01b2c3d4e5f60718293a4b5c6d7e8f9001122334455 ok?": "key [hidden] ok?",
		"key:DAFE01B2C3D4\f3E5F60718293A4B5C6D":                    "key:[hidden]",
		"code 3f9a-02bc-77d1-e0a4-5b68!":                           "code [hidden]!",
		"3f9a-O2bc-77dl-e0a4-5b6":                                  "[hidden]",
		"is 3f9a 02bc 77d1 e0a4 5b68 right":                        "is [hidden] right",
		"admin-3f9a-02bc-77d1-e0a4-5b68":                           "[hidden]",
		"dauth mydomain":                                           "dauth [hidden]",
		`authkey pix (genauthkey "my dog's name") sauerworld`:      "authkey [hidden]",
		`t/genauthkey correct horse`:                               "t/genauthkey [hidden]",
		"I am 203.0.113.7:28785, you?":                             "I am [hidden]:28785, you?",
		"2001:db8::7 or [2001:db8:0:0:0:0:0:1]:80":                 "[hidden] or [[hidden]]:80",
		"ip:2001:db8::7: try it":                                   "ip[hidden] try it",
		"two\nlines\x00 \f2in colour\u202e":                        "two lines in colour",
	} {
		if got := Redact(text); got != want {
			t.Errorf("Redact(%q) = %q, want %q", text, got, want)
		}
	}
	for _, text := range []string{
		"gg, 12:30:45 tonight? score 20:18 :: lol", "a decade faded, characteristically", "version 1.2.3 of 2020-12-27",
		"my authkey is gone", "Tay|Z <b>x</b> привет", "help authkey",
	} {
		if got := Redact(text); got != text {
			t.Errorf("Redact(%q) = %q", text, got)
		}
	}
}

func TestSecretsStayOutOfTheLogWhereverTyped(t *testing.T) {
	l := sqliteLobby(t, Open)
	l.cfg.Stats = figuresFunc(func(name string) (Figures, error) { return Figures{}, conflict("no %s", name) })
	boss, other := l.boss(), l.player("pix")
	boss.addr, other.addr = l.cfg.Trust[0].Addr(), l.cfg.Trust[0].Addr()
	l.shell("addclan", "SW")

	for _, secret := range []string{other.publicKey(), other.key.Reveal(), newCode(), "admin-" + newCode(), randomGroups(seedGroups)} {
		for _, cmd := range append(commands(), command{name: "regsiter"}, command{}) {
			for _, args := range []string{"X", "pix X", "X pix", "SW pix X", strings.Repeat("y", maxTextLen-20) + " X"} {
				boss.types(cmd.name + " " + strings.ReplaceAll(args, "X", secret))
				boss.types("unban pix")
			}
		}
		relay, _ := other.Chat("is " + secret + " right?")
		nick, _ := other.Rename(secret)
		other.KeyFailed(secret)
		other.GauthFailed(secret)
		mustLack(t, l.log()+relay+nick, secret[7:15], secret[len(secret)-8:])
	}
}

func FuzzRedact(f *testing.F) {
	for _, seed := range []string{"", "a\f", "1.2.3.4", "::1", "/dauth x", "\xff", "dead beef "} {
		f.Add(seed, seed)
	}
	f.Fuzz(func(t *testing.T, before, after string) {
		for _, secret := range []string{"3f9a-02bc-77d1-e0a4-5b68", "203.0.113.77"} {
			got := public(before+"  "+secret+" "+after, maxTextLen)
			if strings.Contains(got, secret) || strings.ContainsAny(got, "\f\n\r\x00") || !utf8.ValidString(got) || utf8.RuneCountInString(got) > maxTextLen {
				t.Errorf("got %q", got)
			}
		}
	})
}
