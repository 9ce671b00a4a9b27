package portal

import (
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/sauerworld/sauerworld/templates/link"
)

// An anchor is a link as a reader meets it.
type anchor struct{ text, href, class string }

func (r reply) anchors() (anchors []anchor) {
	for n := range r.tree().Descendants() {
		if n.DataAtom == atom.A {
			anchors = append(anchors, anchor{wordsIn(n), attribute(n, "href"), attribute(n, "class")})
		}
	}
	return anchors
}

func attribute(n *html.Node, name string) string {
	for _, attr := range n.Attr {
		if attr.Key == name {
			return attr.Val
		}
	}
	return ""
}

// wordsIn returns the text of an element as a browser joins it.
func wordsIn(n *html.Node) string {
	var text strings.Builder
	for part := range n.Descendants() {
		if part.Type == html.TextNode {
			text.WriteString(part.Data)
		}
	}
	return strings.Join(strings.Fields(text.String()), " ")
}

// fields returns what the page's forms would send as they stand.
func (r reply) fields() url.Values {
	sent := url.Values{}
	for n := range r.tree().Descendants() {
		name, value := attribute(n, "name"), attribute(n, "value")
		if n.DataAtom == atom.Option && slices.ContainsFunc(n.Attr, func(a html.Attribute) bool { return a.Key == "selected" }) {
			name = attribute(n.Parent, "name")
		}
		if name != "" && value != "" {
			sent.Set(name, value)
		}
	}
	return sent
}

// listed returns the numbers of the matches in the page's rows.
func (r reply) listed() string {
	var ids []string
	for _, a := range r.anchors() {
		if id, isMatch := strings.CutPrefix(a.href, link.Matches+"/"); isMatch && a.class == "score" {
			ids = append(ids, id)
		}
	}
	return strings.Join(ids, " ")
}

// lists checks the numbers of the matches in the page's rows.
func (r reply) lists(want string) reply {
	r.tb.Helper()
	if got := r.listed(); got != want {
		r.tb.Errorf("%s lists %q, want %q", r.address, got, want)
	}
	return r
}

// click opens the first link with a text.
func (s *site) click(r reply, text string) reply {
	s.tb.Helper()
	address, _, _ := strings.Cut(r.linkNamed(text), "#")
	if address == "" {
		s.tb.Fatalf("%s has no link %q: %s", r.address, text, r.text())
	}
	return s.page(address)
}

// linkNamed returns where the first link with a text leads, or "".
func (r reply) linkNamed(text string) string {
	for _, a := range r.anchors() {
		if a.text == text {
			return a.href
		}
	}
	return ""
}
