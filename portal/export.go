package portal

import (
	"bytes"
	"slices"

	"github.com/gofiber/fiber/v2"

	"github.com/sauerworld/sauerworld/internal/matchcsv"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/templates/link"
)

const (

	// A file ends with the page of matches at which it reaches either of these.
	maxExportMatches = 10_000
	maxExportBytes   = 8 << 20
)

func (p *Portal) addExportRoutes() {
	p.app.Get(link.MatchesCSV, p.handle(p.followRenames(p.export)))
}

// export is /matches, with all its filters, as a file that imports again. It has the newest
// matches, oldest first. If there are earlier ones, it says where they are.
func (p *Portal) export(r *request) error {
	q := r.matchQuery()
	q.Limit = model.MaxLimit
	var parts [][]byte // the newest first
	for size := 0; ; {
		page := ask(r, p.league.Matches, q)
		if r.err != nil {
			return r.err
		}
		for i := range page.Items {
			rows := matchcsv.Rows(&page.Items[i])
			parts, size = append(parts, rows), size+len(rows)
		}
		if q.Cursor = page.Next; q.Cursor == "" || len(parts) >= maxExportMatches || size >= maxExportBytes {
			break
		}
	}
	if q.Cursor != "" {
		earlier := r.frame().Origin + r.here.With(link.Cursor, q.Cursor).String()
		parts = append(parts, matchcsv.Note("The list is too long for one file. Earlier matches are at "+earlier))
		r.c.Links(earlier, "next")
	}
	parts = append(parts, matchcsv.Header())
	slices.Reverse(parts)

	r.c.Attachment("matches.csv")
	r.c.Set(fiber.HeaderContentType, "text/csv; charset=utf-8")
	r.c.Set("X-Robots-Tag", "noindex")
	return r.c.Send(bytes.Join(parts, nil))
}
