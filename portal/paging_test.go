package portal

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
)

// linkTo returns the address of the first link in the page's content that reads text, or "".
func (r reply) linkTo(text string) string {
	_, content, _ := strings.Cut(r.body, "<main")
	for n := range (reply{body: content}).tree().Descendants() {
		if n.Data != "a" || n.Type != html.ElementNode {
			continue
		}
		var source strings.Builder
		_ = html.Render(&source, n) // A Builder takes every write.
		if a := (reply{body: source.String()}); a.text() == text {
			return a.attrs("href")[0]
		}
	}
	return ""
}

// link is linkTo for a link that must be there.
func (r reply) link(text string) string {
	r.tb.Helper()
	address := r.linkTo(text)
	if address == "" {
		r.tb.Fatalf("%s has no link %q: %s", r.address, text, r.text())
	}
	return address
}

// linksUnder returns the page's different links whose addresses start with prefix.
func (r reply) linksUnder(prefix string) (links []string) {
	for _, href := range r.attrs("href") {
		if strings.HasPrefix(href, prefix) && !slices.Contains(links, href) {
			links = append(links, href)
		}
	}
	return links
}

// walk pages through a list, and returns its links under prefix. Each page's way back must lead to the page before.
func (s *site) walk(address, prefix string) (all []string) {
	s.tb.Helper()
	var before []string
	for address != "" {
		page := s.page(address)
		if before != nil {
			if back := s.page(page.link("Previous page")).linksUnder(prefix); !slices.Equal(back, before) {
				s.tb.Errorf("before %s come %q, want %q", address, back, before)
			}
		}
		before, address = page.linksUnder(prefix), page.linkTo("Next page")
		all = append(all, before...)
	}
	return all
}
