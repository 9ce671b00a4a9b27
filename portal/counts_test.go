package portal

import (
	"strings"

	"golang.org/x/net/html"
)

// An anchor is a link as a reader meets it.
type anchor struct{ text, href, class string }

func (r reply) anchors() (anchors []anchor) {
	for n := range r.tree().Descendants() {
		if n.Type != html.ElementNode || n.Data != "a" {
			continue
		}
		var a anchor
		for _, attr := range n.Attr {
			switch attr.Key {
			case "href":
				a.href = attr.Val
			case "class":
				a.class = attr.Val
			}
		}
		for part := range n.Descendants() {
			if part.Type == html.TextNode {
				a.text += part.Data
			}
		}
		a.text = strings.TrimSpace(a.text)
		anchors = append(anchors, a)
	}
	return anchors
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
