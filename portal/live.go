package portal

import (
	"bytes"
	"context"
	"fmt"
	"hash/crc32"
	"sync"
	"time"

	"github.com/a-h/templ"
	"github.com/gofiber/fiber/v2"
	"github.com/valyala/fasthttp"

	"github.com/sauerworld/sauerworld/internal/league"
	"github.com/sauerworld/sauerworld/templates"
	"github.com/sauerworld/sauerworld/templates/link"
)

// An open page asks for its live parts every few seconds, through static/files/live.js. Those are
// ordinary requests, if cheap ones, so the portal keeps nothing for any one watcher.
const (
	// recheckEvery is how long the front page's and a server's live parts are sent without a look at the database.
	recheckEvery = time.Second
	// maxLivePages is how many pages' parts are kept, at a few KiB each.
	maxLivePages = 1024
)

// livePages holds the live parts of the pages that are being watched.
type livePages struct {
	mu    sync.Mutex
	pages map[liveKey]*livePage
}

// liveKey is the path of a page's live parts, under one of the site's names.
type liveKey struct{ path, origin string }

// liveSource tells when a page's live parts must be drawn again.
type liveSource struct {
	path string
	// recheck is how long the parts are sent without asking for their version.
	recheck time.Duration
	version func() (league.LiveVersion, error)
}

type livePage struct {
	// mu is held while the parts are checked and drawn, and never while they are sent.
	mu        sync.Mutex
	checkedAt time.Time
	liveParts
}

// liveParts is replaced and never edited.
type liveParts struct {
	version league.LiveVersion
	etag    string
	gzipped []byte
	err     error
}

func (l *livePages) page(key liveKey) *livePage {
	l.mu.Lock()
	defer l.mu.Unlock()
	if page := l.pages[key]; page != nil {
		return page
	}
	if l.pages == nil {
		l.pages = make(map[liveKey]*livePage)
	}
	for other := range l.pages { // in random order
		if len(l.pages) < maxLivePages {
			break
		}
		delete(l.pages, other)
	}
	l.pages[key] = new(livePage)
	return l.pages[key]
}

// current returns the parts, after passing them through refresh if they are due for it.
func (page *livePage) current(now time.Time, recheck time.Duration, refresh func(liveParts) liveParts) liveParts {
	page.mu.Lock()
	defer page.mu.Unlock()
	// One who has waited for the lock has a time from before the check. Any more is a clock that was set back.
	if age := now.Sub(page.checkedAt); age >= recheck || age < -answerTimeout {
		page.liveParts, page.checkedAt = refresh(page.liveParts), now
	}
	return page.liveParts
}

// sendLive answers with a page's live parts, which are drawn once for each change.
func (p *Portal) sendLive(r *request, source liveSource, draw func(templates.Frame) templ.Component) error {
	if r.err != nil {
		return r.err
	}
	frame, drawn := r.frame().Shared(), false
	parts := p.live.page(liveKey{source.path, frame.Origin}).current(p.league.Now(), source.recheck, func(old liveParts) liveParts {
		version, err := source.version()
		if err != nil {
			return liveParts{err: err}
		} else if version == old.version {
			return old
		}
		drawn = true
		component := draw(frame)
		if r.err != nil {
			return liveParts{err: r.err}
		}
		return pack(r.ctx, component, version)
	})
	if parts.err != nil {
		return parts.err
	}
	if !drawn {
		r.c.Locals(localPoll, true)
	}

	c := r.c.Type("html", "utf-8")
	c.Set(fiber.HeaderETag, parts.etag)
	c.Vary(fiber.HeaderAcceptEncoding)
	switch {
	case c.Get(fiber.HeaderIfNoneMatch) == parts.etag:
		c.Status(fiber.StatusNotModified)
		return nil
	case c.Request().Header.HasAcceptEncoding("gzip"):
		c.Set(fiber.HeaderContentEncoding, "gzip")
		return c.Send(parts.gzipped)
	default:
		_, err := fasthttp.WriteGunzip(c, parts.gzipped)
		return err
	}
}

func pack(ctx context.Context, component templ.Component, version league.LiveVersion) liveParts {
	var html bytes.Buffer
	if err := component.Render(context.WithoutCancel(ctx), &html); err != nil {
		return liveParts{err: err}
	}
	return liveParts{
		version: version, gzipped: fasthttp.AppendGzipBytesLevel(nil, html.Bytes(), fasthttp.CompressBestSpeed),
		etag: fmt.Sprintf(`W/"%d-%d"`, html.Len(), crc32.ChecksumIEEE(html.Bytes())),
	}
}

// renderLive is render for a page whose script asks for its live parts. No other page may ask for anything.
func (r *request) renderLive(page templ.Component) error {
	if r.err == nil {
		r.c.Set(fiber.HeaderContentSecurityPolicy, contentPolicy+"; connect-src 'self'")
	}
	return r.render(page)
}

// liveGames is the source of a server's page, or with the id 0 of the front page.
func (p *Portal) liveGames(r *request, path string, serverID int64) liveSource {
	return liveSource{path, recheckEvery, func() (league.LiveVersion, error) { return p.league.LiveVersion(r.ctx, serverID) }}
}

func (p *Portal) homeLive(r *request) error {
	return p.sendLive(r, p.liveGames(r, link.Live, 0), func(f templates.Frame) templ.Component {
		home, err := p.league.Home(r.ctx)
		r.err = err
		return templates.HomeLive(f, home)
	})
}

func (p *Portal) serverLive(r *request) error {
	id := r.id("server")
	return p.sendLive(r, p.liveGames(r, link.ServerLive(id), id), func(f templates.Frame) templ.Component {
		return templates.ServerLive(f, ask(r, p.league.Server, id), p.latestOn(r, id))
	})
}
