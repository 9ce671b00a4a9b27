package mastercfg

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/sauerworld/sauerworld/auth"
	"github.com/sauerworld/sauerworld/internal/cubescript"
	"github.com/sauerworld/sauerworld/internal/testenv"
)

var (
	keyA, keyB = publicKeyOf("a"), publicKeyOf("b")
	// withKeys fills in KEYA and KEYB.
	withKeys = strings.NewReplacer("KEYA", keyA, "KEYB", keyB).Replace
)

func publicKeyOf(private string) string {
	key, err := auth.ParsePrivateKey(private)
	if err != nil {
		panic(err)
	}
	return key.Public().Reveal()
}

// readWhole is Read, with bad lines for an error.
func readWhole(file string) (*Config, error) {
	cfg, err := Read(strings.NewReader(file))
	if err != nil {
		return nil, err
	}
	return cfg, cfg.bad.Err()
}

const cleanConfig = "adduser \"pix\" \"KEYA\"\nadduser \"q?a#z/\" \"KEYB\"\n"

func configVariants() map[string]string {
	utf16 := func(order unicode.Endianness) string {
		text, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(withKeys(strings.ReplaceAll(cleanConfig, "\n", "\r\n")))
		return text
	}
	return map[string]string{
		"clean":              cleanConfig,
		"CRLF and BOM":       "\uFEFF" + strings.ReplaceAll(cleanConfig, "\n", "\r\n"),
		"CR":                 strings.ReplaceAll(cleanConfig, "\n", "\r"),
		"UTF-16LE":           utf16(unicode.LittleEndian),
		"UTF-16BE":           utf16(unicode.BigEndian),
		"joined files":       strings.ReplaceAll(cleanConfig, "adduser", "\uFEFFadduser"),
		"unquoted":           strings.TrimSpace(strings.ReplaceAll(cleanConfig, `"`, "")),
		"odd blanks":         "\n\t adduser\u00a0pix\t \" KEYA \"  \n\n\nadduser\"q?a#z/\"\"KEYB",
		"one line":           "adduser [pix] [KEYA];adduser q?a#z/ KEYB;;",
		"typed":              "/adduser pix " + strings.ToUpper(keyA) + "\nAddUser \"q?a^#z/\" KEYB # since 2011",
		"comments":           "// J\xfcrgen's \"list\" (old\n// adduser old KEYB\n# 1) adduser older KEYB\n" + strings.ReplaceAll(cleanConfig, "\n", "// a; b\n"),
		"other commands":     "clearusers\nclearbans\nban \"10.0.0.0/8\"\nmotd = [\n  echo \"]\" // adduser ]\n]\nx = (+ 1 -2)\n" + cleanConfig,
		"replaced":           "adduser pix KEYB\n" + cleanConfig + cleanConfig,
		"a game server's":    "adduser pix clan KEYA a\nadduser \"q?a#z/\" \"\" \"KEYB\" \"m\" // since 2011\n",
		"a looked-up domain": "adduser pix $serverauth KEYA\nadduser q?a#z/ " + keyA[1:] + " KEYB none\n",
		"waiter's":           `[{"name": "pix", "public_key": "KEYA", "role": "admin"}, {"name": "q?a#z/", "domain": "d", "public_key": "KEYB"}]`,
		"waiter's, typed":    "\uFEFF// users\r\n[\r\n  // ours\r\n  {\"Name\": \"pix\", \"public_key\": \"KEYA\"},\r\n  {\"public_key\": \"KEYB\", \"name\": \"q?a#z/\"}\r\n]\r\n",
		"cleared earlier":    "adduser old KEYB\nclearusers\n" + cleanConfig,
	}
}

func TestConfigAsPeopleSaveIt(t *testing.T) {
	want := map[string]string{"pix": keyA, "q?a#z/": keyB}
	for name, file := range configVariants() {
		cfg, err := readWhole(withKeys(file))
		if err != nil {
			t.Errorf("%s: %v", name, err)
			continue
		}
		got := map[string]string{}
		for _, u := range cfg.users {
			got[u.name.Display] = u.publicKey
		}
		if !maps.Equal(got, want) || len(cfg.users) != len(want) {
			t.Errorf("%s: %v", name, got)
		}
	}
}

func TestConfigErrorsNameTheLine(t *testing.T) {
	for line, want := range map[string]string{
		"adduser miu":                       "needs a name and a public key",
		"adduser miu +1":                    "not a key that the game could have made",
		`adduser miu ""`:                    "empty",
		"adduser miu " + keyA[1:]:           "private key",
		"adduser KEYA miu":                  "1 to 32",
		`adduser "m u" KEYA`:                "no space",
		"adduser miu clan +1 a":             "not a key that the game could have made",
		"adduser miu KEYA KEYB":             "one name",
		"adduser miu KEYA adduser ob KEYB":  "one name",
		"adduser “miu” “KEYA”":              "plain ASCII",
		"adduser $name KEYA":                "scripts are not run",
		"if 1 [\nadduser miu KEYA\n]":       "inside brackets",
		"aduser miu KEYA":                   "has a public key but is not adduser",
		"motd = [never closed\nadduser a b": "never closed",
	} {
		_, err := readWhole(withKeys("x = [\r\n]\r\n" + cleanConfig + line))
		testenv.MustHold(t, fmt.Sprint(err), "line 5: ", want)
		testenv.MustLack(t, fmt.Sprint(err), keyA[1:], keyB[1:])
	}

	_, err := readWhole(strings.Repeat("adduser x\n", 25))
	testenv.MustHold(t, fmt.Sprint(err), "line 1: ", "line 10: ", "and 15 more")
	_, err = Read(strings.NewReader("exec users.cfg"))
	testenv.MustHold(t, fmt.Sprint(err), "found no line like adduser", "line 1: exec is not followed")
}

func TestJSONErrorsNameTheLine(t *testing.T) {
	const first = "[\n{\"name\": \"pix\", \"public_key\": \"KEYA\"},\n"
	for rest, want := range map[string]string{
		`{"name": "m u", "public_key": "KEYB"}]`:   "no space",
		`{"name": "miu", "key": "KEYB"}]`:          "empty",
		`{"name": "miu", "public_key": KEYB}]`:     "not a list like waiter's",
		`{"name": "miu", "public_key": "KEYB"}`:    "not a list like waiter's",
		`{"name": "miu", "public_key": "KEYB"}][]`: "not a list like waiter's",
	} {
		_, err := readWhole(withKeys(first + rest))
		testenv.MustHold(t, fmt.Sprint(err), "line 3: ", want)
		testenv.MustLack(t, fmt.Sprint(err), keyB[1:])
	}
}

func FuzzRead(f *testing.F) {
	for _, file := range configVariants() {
		f.Add(withKeys(file))
	}
	f.Add("a[b(c]\"^")
	f.Fuzz(func(t *testing.T, file string) {
		cfg, err := readWhole(file)
		if err != nil {
			testenv.MustLack(t, err.Error(), keyA[1:], keyB[1:])
			return
		}
		var clean strings.Builder
		for i, u := range cfg.users {
			fmt.Fprintf(&clean, "adduser %s domain%d %s\n", cubescript.Argument(u.name.Display), i, u.publicKey)
		}
		again, err := readWhole(clean.String())
		if err != nil || !slices.EqualFunc(again.users, cfg.users, func(a, b user) bool { return a.name == b.name && a.publicKey == b.publicKey }) {
			t.Errorf("written out and read again: %v\n%s", err, &clean)
		}
	})
}
