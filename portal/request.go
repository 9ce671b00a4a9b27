package portal

import (
	"bytes"
	"cmp"
	"context"
	"net"
	"net/url"
	"regexp"

	"github.com/a-h/templ"
	"github.com/gofiber/fiber/v2"

	"github.com/sauerworld/sauerworld/internal/ops"
	"github.com/sauerworld/sauerworld/templates"
	"github.com/sauerworld/sauerworld/templates/link"
)

// A request is one visit in the making. It keeps its first error, as a
// bufio.Scanner does: after one, [ask] does nothing and the methods that
// respond return it. A handler therefore reads straight down.
type request struct {
	c   *fiber.Ctx
	ctx context.Context
	cfg *Config
	// here holds the parameters that have been read, and no others.
	here link.Address
	// sought is the last name that was read, for a 404 to suggest others like it.
	sought string
	err    error

	// actor is a guest unless visit is a sign-in. jar is nil on a connection that others could read.
	actor ops.Actor
	visit ops.Visit
	jar   *jar
	token string
	// notice says what the last form did, and refused what is wrong with this one.
	notice  string
	refused templates.Attempt
	// keepsForm is set by [request.keepForm]. slips then holds the mistakes in the form that asked for the page.
	keepsForm bool
	slips     []templates.Slip
}

type handler func(*request) error

func (p *Portal) newRequest(ctx context.Context, c *fiber.Ctx) *request {
	r := &request{c: c, ctx: ctx, cfg: &p.cfg, here: link.Address{Path: c.Path(), Query: url.Values{}}, jar: p.jarOf(c)}
	r.token, _ = c.Locals(localToken).(string)
	r.visit, _ = c.Locals(localVisit).(ops.Visit)
	r.visit.Actor.Role, r.visit.Actor.Addr = cmp.Or(r.visit.Actor.Role, ops.Guest), p.clientAddr(c)
	r.actor = r.visit.Actor
	return r
}

func (p *Portal) handle(h handler) fiber.Handler {
	return func(c *fiber.Ctx) error {
		// Not the server's own context, which ends when shutdown begins: what is in flight should finish.
		ctx, cancel := context.WithTimeout(context.Background(), answerTimeout)
		defer cancel()
		r := p.newRequest(ctx, c)
		if err := h(r); err != nil {
			return p.explain(r, err)
		}
		return nil
	}
}

// ask puts a question to the league, unless the request has failed already.
func ask[Q, A any](r *request, method func(context.Context, Q) (A, error), question Q) (answer A) {
	if r.err == nil {
		answer, r.err = method(r.ctx, question)
	}
	return answer
}

func (r *request) render(page templ.Component) error {
	if r.err != nil {
		return r.err
	}
	// Drawing waits for nothing, and must also work once the request's time is up.
	err := page.Render(context.WithoutCancel(r.ctx), r.c.Type("html", "utf-8"))
	if r.token != "" && bytes.Contains(r.c.Response().Body(), []byte(r.token)) {
		// The compressed size of a page would tell how much of the token a guess in its address has right.
		r.c.Request().Header.Del(fiber.HeaderAcceptEncoding)
	}
	return err
}

func sendJSON[T any](r *request, body T) error {
	if r.err != nil {
		return r.err
	}
	return r.c.JSON(body, fiber.MIMEApplicationJSONCharsetUTF8)
}

func (r *request) redirect(address string) error {
	if r.err != nil {
		return r.err
	}
	return r.c.Redirect(address)
}

// plainHost matches a name or an address with perhaps a port. The Host header
// is the visitor's own text, and ends up in links and in lines of CubeScript.
var plainHost = regexp.MustCompile(`^([A-Za-z0-9][A-Za-z0-9._-]{0,252}|\[[0-9A-Fa-f:.]{2,45}\])(:[0-9]{1,5})?$`)

// frame describes the site as this visitor reached it.
func (r *request) frame() templates.Frame {
	authority := r.c.Hostname()
	if !plainHost.MatchString(authority) {
		authority = r.c.Context().LocalAddr().String()
	}
	host, _, err := net.SplitHostPort(authority)
	if err != nil {
		host = authority
	}
	scheme := "http://"
	if r.c.Secure() {
		scheme = "https://"
	}
	if r.notice == "" && isReading(r.c) && isPage(r.c.Path()) {
		r.notice = r.takeNotice()
	}
	return templates.Frame{
		Visitor: templates.Visitor{
			Name: r.actor.Name, Registered: r.actor.AccountID != 0, Staff: r.actor.Role&ops.Staff != 0, Admin: r.actor.Role == ops.Admin, Token: r.token,
		},
		Site: r.cfg.Site.Site(), LobbyPort: r.cfg.LobbyPort,
		Notice: r.notice, Attempt: r.refused, Slips: r.slips,
		Here: r.here, Origin: scheme + authority, Host: cmp.Or(r.cfg.PublicHost, host),
		Domain: r.cfg.Domain, MasterPort: r.cfg.MasterPort, Demo: r.cfg.Demo, Now: r.cfg.League.Now(),
	}
}
