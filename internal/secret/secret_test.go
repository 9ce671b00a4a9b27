package secret

import (
	"strings"
	"testing"
	"unicode/utf8"
)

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

func FuzzRedact(f *testing.F) {
	for _, seed := range []string{"", "a\f", "1.2.3.4", "::1", "/dauth x", "\xff", "dead beef "} {
		f.Add(seed, seed)
	}
	f.Fuzz(func(t *testing.T, before, after string) {
		for _, secret := range []string{"3f9a-02bc-77d1-e0a4-5b68", "203.0.113.77"} {
			got := Public(before+"  "+secret+" "+after, 260)
			if strings.Contains(got, secret) || strings.ContainsAny(got, "\f\n\r\x00") || !utf8.ValidString(got) || utf8.RuneCountInString(got) > 260 {
				t.Errorf("got %q", got)
			}
		}
	})
}
