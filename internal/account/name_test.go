package account

import (
	"strings"
	"testing"

	"github.com/sauerworld/sauerworld/internal/secret"
)

func TestNames(t *testing.T) {
	for _, text := range []string{"A!M", "Tay|Z", "Bear's", "a_b", "<b>x</b>", "q?a#z/", "7", strings.Repeat("x", 32)} {
		if name, err := ParseName(text); err != nil || name.Display != text {
			t.Errorf("ParseName(%q) = %+v, %v", text, name, err)
		}
	}
	for _, text := range []string{"", "..", "a b", "a%", `a"`, "a^", "a;", "ä", "a\n", "\f3a", "a\x7f", strings.Repeat("x", 33), secret.NewCode()} {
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
		a, b := FormsOf(pair[0]), FormsOf(pair[1])
		if got := a.Key == b.Key || a.Skeleton == b.Skeleton; got != want {
			t.Errorf("%v collide: %v", pair, got)
		}
	}
}
