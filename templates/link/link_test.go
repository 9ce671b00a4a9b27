package link

import (
	"net/url"
	"strings"
	"testing"
)

// FuzzSegment follows a link as a browser would, and expects the name back.
func FuzzSegment(f *testing.F) {
	for _, name := range []string{
		"pix", "A!M", "Tay|Z", "Bear's", "<b>x</b>", "q?a#z/", "a+b", "a b", "100%", "%2F", "%2e%2e",
		".", "..", "...", "~", "~.", "~..", "~~..", "../..", `a\b`, "vs", "Ünï",
	} {
		f.Add(name)
	}
	base := &url.URL{Scheme: "http", Host: "example.org", Path: "/"}
	f.Fuzz(func(t *testing.T, name string) {
		followed, err := base.Parse(Map(name))
		if err != nil {
			t.Fatal(err)
		}
		segment, ok := strings.CutPrefix(followed.EscapedPath(), "/maps/")
		if !ok || strings.ContainsAny(segment, `/\`) || followed.RawQuery != "" || followed.Fragment != "" {
			t.Fatalf("the link for %q leads to %s", name, followed)
		}
		if got, err := Name(segment); got != name || err != nil {
			t.Fatalf("%q came back as %q, %v", name, got, err)
		}
	})
}

func TestNameRefusesABrokenEscape(t *testing.T) {
	if name, err := Name("100%"); err == nil {
		t.Errorf("got %q", name)
	}
}

func TestAddress(t *testing.T) {
	paged := To(Matches).With("player", "q?a#z/+").With(Cursor, "17")
	for _, c := range []struct {
		got  Address
		want string
	}{
		{paged.With("map", "ot"), "/matches?map=ot&player=q%3Fa%23z%2F%2B"},
		{paged.Without("player"), "/matches"},
		{paged.Without(Cursor).At(Feed), "/feed.atom?player=q%3Fa%23z%2F%2B"},
		{paged, "/matches?cursor=17&player=q%3Fa%23z%2F%2B"},
	} {
		if got := c.got.String(); got != c.want {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
}
