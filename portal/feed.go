package portal

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/gofiber/fiber/v2"

	"github.com/sauerworld/sauerworld/internal/view"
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
		ID        string    `xml:"id"`
		Title     string    `xml:"title"`
		Published time.Time `xml:"published"`
		Updated   time.Time `xml:"updated"`
		Link      atomLink  `xml:"link"`
		Summary   string    `xml:"summary"`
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
	matches := ask(r, p.league.Feed, q)
	if r.err != nil {
		return r.err
	}

	origin := r.frame().Origin
	feed := atomFeed{
		ID:      "urn:sauerworld:feed:" + url.PathEscape(p.cfg.Domain+r.here.String()),
		Title:   p.cfg.Site.Site().Name() + " matches",
		Updated: time.Unix(0, 0).UTC(), // not the present, or an empty feed would always seem changed
		Author:  p.cfg.Site.Site().Name(),
		Links:   []atomLink{{"self", origin + r.here.String()}, {"alternate", origin + r.here.At(link.Matches).String()}},
	}
	if filters := templates.DescribeFilters(r.here, matches); len(filters) > 0 {
		feed.Title += ": " + strings.Join(filters, ", ")
	}
	for _, m := range matches {
		entry := atomEntry{
			ID: entryID(m), Title: templates.HeadlineFor(m, q), Published: m.EndedAt.UTC(), Updated: cmp.Or(m.ChangedAt, m.EndedAt).UTC(),
			Link: atomLink{"alternate", origin + link.Match(m.ID)}, Summary: templates.Summary(m),
		}
		if feed.Entries = append(feed.Entries, entry); entry.Updated.After(feed.Updated) {
			feed.Updated = entry.Updated
		}
	}
	r.c.Set(fiber.HeaderContentType, "application/atom+xml; charset=utf-8")
	r.c.Response().SetBodyString(xml.Header)
	return xml.NewEncoder(r.c).Encode(feed)
}

// entryID holds no host name, so it outlasts a move. The time tells apart the matches of two sites that have one number.
func entryID(m view.Match) string {
	return fmt.Sprintf("urn:sauerworld:match:%d:%d", m.ID, m.ReceivedAt.Unix())
}
