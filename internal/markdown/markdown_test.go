package markdown

import (
	"strings"
	"testing"
)

func TestRender(t *testing.T) {
	for _, c := range []struct {
		source, want string
		refused      bool
	}{
		{"# Rules\n\n- be *kind*", "<h2>Rules</h2>\n<ul>\n<li>be <em>kind</em></li>\n</ul>", false},
		{"[chat](https://example.org/a?b=c&d)", `<p><a href="https://example.org/a?b=c&amp;d">chat</a></p>`, false},
		{"<http://example.org>", `<p><a href="http://example.org">http://example.org</a></p>`, false},
		{"<script>alert(1)</script>", "<p>&lt;script&gt;alert(1)&lt;/script&gt;</p>", false},
		{"no <b onclick=x>tags</b>", "<p>no &lt;b onclick=x&gt;tags&lt;/b&gt;</p>", false},
		{"[a *b*](javascript:alert(1))", "<p>a <em>b</em></p>", true},
		{"[a](&#106;avascript:x)", "<p>a</p>", true},
		{"[a][b]\n\n[b]: data:text/html,x", "<p>a</p>", true},
		{"[a](//example.org) [b](https://example.org@evil.example)", "<p>a b</p>", true},
		{"x <steam://run/1>", "<p>x </p>", true},
		{"[![a](https://example.org/a.png)](ftp://example.org)", "<p>a</p>", true},
	} {
		var html strings.Builder
		if err := Render(&html, c.source); err != nil || strings.TrimSpace(html.String()) != c.want {
			t.Errorf("%q gave %q, %v", c.source, html.String(), err)
		}
		if err := Check(c.source); (err != nil) != c.refused {
			t.Errorf("Check(%q) = %v", c.source, err)
		}
	}
}
