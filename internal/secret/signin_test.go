package secret

import (
	"strings"
	"testing"
)

func TestSignInCodesParseAndAreHidden(t *testing.T) {
	used := map[rune]bool{}
	for range 200 {
		code := NewSignInCode()
		for _, r := range code {
			used[r] = true
		}
		for _, typed := range []string{code, strings.ToLower(code), strings.ReplaceAll(code, "-", " "), strings.ReplaceAll(code, "-", "")} {
			if got, err := ParseSignInCode(typed); got != code || err != nil {
				t.Errorf("%q parses as %q, %v", typed, got, err)
			}
			if got := Redact("is " + typed + " ok?"); got != "is [hidden] ok?" {
				t.Errorf("chat shows %q", got)
			}
		}
	}
	if len(used) != len(signInAlphabet)+len("-") {
		t.Errorf("codes use %d characters", len(used))
	}
	if got, _ := ParseSignInCode("oIlzs gbuqx"); got != "01125-68V0X" {
		t.Errorf("look-alikes parse as %q", got)
	}
	for _, typed := range []string{"", "12345-1234", "12345-123456", "12345-12A45", "12345-12é4"} {
		if _, err := ParseSignInCode(typed); err == nil {
			t.Errorf("%q parses", typed)
		}
	}
	if chat := "scores 10000-20000, first match"; Redact(chat) != chat {
		t.Errorf("chat shows %q", Redact(chat))
	}
}
