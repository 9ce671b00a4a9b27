package portal

import (
	"cmp"
	"encoding/xml"
	"strings"
	"time"

	"github.com/gofiber/fiber/v2"

	"github.com/sauerworld/sauerworld/templates"
	"github.com/sauerworld/sauerworld/templates/link"
)

// feedEntries is the number of matches in a feed.
const feedEntries = 50

// The parts of RFC 4287 that we use. encoding/xml replaces the characters that XML forbids.
type (
	atomFeed struct {
		XMLName xml.Name    `xml:"http://www.w3.org/2005/Atom feed"`
		ID      string      `xml:"id"`
		Title   string      `xml:"title"`
		Updated time.Time   `xml:"updated"`
		Author  string      `xml:"author>name"`
		Links   []atomLink  `xml:"link"`
		Entries []atomEntry `xml:"entry"`
	}
	atomEntry struct {
		ID      string    `xml:"id"`
		Title   string    `xml:"title"`
		Updated time.Time `xml:"updated"`
		Link    atomLink  `xml:"link"`
		Summary string    `xml:"summary"`
	}
	atomLink struct {
		Rel  string `xml:"rel,attr"`
		Href string `xml:"href,attr"`
	}
)

// feed is /matches, with all its filters, for feed readers.
func (p *Portal) feed(r *request) error {
	q := r.matchQuery()
	q.Limit = cmp.Or(q.Limit, feedEntries)
	history := p.history(r, q)
	if r.err != nil {
		return r.err
	}

	origin := r.frame().Origin
	feed := atomFeed{
		ID:      origin + r.here.String(),
		Title:   p.cfg.Site.Site().Name() + " matches",
		Updated: time.Unix(0, 0).UTC(), // not the present, or an empty feed would always seem changed
		Author:  p.cfg.Site.Site().Name(),
		Links:   []atomLink{{"self", origin + r.here.String()}, {"alternate", origin + r.here.At(link.Matches).String()}},
	}
	if filters := history.Describe(r.here); len(filters) > 0 {
		feed.Title += ": " + strings.Join(filters, ", ")
	}
	for i, m := range history.Items {
		address := origin + link.Match(m.ID)
		feed.Entries = append(feed.Entries, atomEntry{
			ID: address, Title: templates.Headline(m), Updated: m.EndedAt.UTC(), Link: atomLink{"alternate", address}, Summary: templates.Summary(m),
		})
		if i == 0 {
			feed.Updated = m.EndedAt.UTC()
		}
	}
	r.c.Set(fiber.HeaderContentType, "application/atom+xml; charset=utf-8")
	r.c.Response().SetBodyString(xml.Header)
	return xml.NewEncoder(r.c).Encode(feed)
}
