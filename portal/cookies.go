package portal

import (
	"context"
	"crypto/rand"
	"net"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/gofiber/fiber/v2"
	"github.com/gofiber/fiber/v2/middleware/csrf"
	"github.com/gofiber/fiber/v2/middleware/keyauth"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/ops"
	"github.com/sauerworld/sauerworld/static"
	"github.com/sauerworld/sauerworld/templates"
	"github.com/sauerworld/sauerworld/templates/link"
)

// The cookies. A visitor has none until they have typed a right code.
const (
	signInCookie = "sauerworld-sign-in"
	tokenCookie  = "sauerworld-token"
	noticeCookie = "sauerworld-notice"
)

// local is the key of what the middleware leaves for a request.
type local uint8

const (
	localVisit   local = iota // an ops.Visit
	localFailure              // the error that kept a cookie from being looked up
	localToken                // the token that forms must carry
	localSize                 // the bytes of the answer
	localPoll                 // set if the answer is live parts that were drawn already
)

// A jar handles the cookies of one kind of connection: HTTPS, or plain HTTP within one machine.
type jar struct {
	secure bool
	// recognise looks up the sign-in cookie. protect gives out the token on GET, and checks it on POST.
	recognise, protect fiber.Handler
}

func (p *Portal) newJar(secure bool) *jar {
	j := &jar{secure: secure}
	j.recognise = keyauth.New(keyauth.Config{
		KeyLookup:    "cookie:" + j.name(signInCookie),
		Validator:    p.resume,
		ErrorHandler: func(c *fiber.Ctx, _ error) error { return c.Next() },
		SuccessHandler: func(c *fiber.Ctx) error {
			if isReading(c) {
				return j.protect(c)
			}
			return c.Next()
		},
	})
	j.protect = csrf.New(csrf.Config{
		KeyLookup: "form:" + templates.TokenField, KeyGenerator: rand.Text, Storage: anyToken{}, ContextKey: localToken,
		CookieName: j.name(tokenCookie), CookiePath: "/", CookieSecure: secure, CookieHTTPOnly: true, Expiration: ops.PlayerLife,
		ErrorHandler: func(*fiber.Ctx, error) error { return errStaleForm },
	})
	return j
}

var errStaleForm = model.Errorf(model.Forbidden, "that form is too old, or came from another site: go back, reload the page and send it again")

// name gives a cookie the prefix with which a browser takes it only from this very host, over HTTPS.
func (j *jar) name(cookie string) string {
	if j.secure {
		return "__Host-" + cookie
	}
	return cookie
}

func (j *jar) set(c *fiber.Ctx, cookie, value string, life time.Duration) {
	c.Cookie(&fiber.Cookie{Name: j.name(cookie), Value: value, Path: "/", MaxAge: int(life.Seconds()), Secure: j.secure, HTTPOnly: true, SameSite: fiber.CookieSameSiteLaxMode})
}

func (j *jar) drop(c *fiber.Ctx, cookies ...string) {
	for _, cookie := range cookies {
		c.Cookie(&fiber.Cookie{Name: j.name(cookie), Path: "/", Expires: time.Unix(1, 0), Secure: j.secure, HTTPOnly: true})
	}
}

// anyToken is the storage of a CSRF middleware that stores nothing. A form's token need only
// equal its cookie, which no other site can read or set, so every node can check it.
type anyToken struct{}

func (anyToken) Get(string) ([]byte, error)              { return []byte{1}, nil }
func (anyToken) Set(string, []byte, time.Duration) error { return nil }
func (anyToken) Delete(string) error                     { return nil }
func (anyToken) Reset() error                            { return nil }
func (anyToken) Close() error                            { return nil }

// jarOf returns the jar for a request, or nil if others could read what the request and its answer hold.
func (p *Portal) jarOf(c *fiber.Ctx) *jar {
	switch {
	case c.Secure():
		return p.httpsJar
	case staysOnOneMachine(c):
		return p.loopbackJar
	}
	return nil
}

// proxyHeaders betray a proxy, whose own visitor may be anywhere.
var proxyHeaders = []string{fiber.HeaderForwarded, fiber.HeaderXForwardedFor, fiber.HeaderXForwardedHost, fiber.HeaderXForwardedProto, fiber.HeaderVia, "X-Real-Ip"}

// staysOnOneMachine reports whether the browser asked for a loopback address, with no proxy in between.
// The peer is a private address when the port is a container's. No browser speaks HTTP/1.0, but nginx does.
func staysOnOneMachine(c *fiber.Ctx) bool {
	if !c.Request().Header.IsHTTP11() || slices.ContainsFunc(proxyHeaders, func(name string) bool { return c.Get(name) != "" }) {
		return false
	}
	host := c.Hostname()
	if name, _, err := net.SplitHostPort(host); err == nil {
		host = name
	}
	asked, _ := netip.ParseAddr(strings.Trim(host, "[]"))
	peer := ipOf(c.Context().RemoteAddr().String())
	return (host == "localhost" || asked.IsLoopback()) && (peer.IsLoopback() || peer.IsPrivate())
}

func isReading(c *fiber.Ctx) bool {
	return c.Method() == fiber.MethodGet || c.Method() == fiber.MethodHead
}

// isPage is false for what is the same for everyone, and so neither reads nor sets a cookie.
func isPage(path string) bool {
	return !strings.HasPrefix(path, link.API) && !strings.HasPrefix(path, static.Prefix) && path != link.Feed && path != healthPath
}

// recognise is the middleware that finds who is signed in.
func (p *Portal) recognise(c *fiber.Ctx) error {
	if !isPage(c.Path()) {
		return c.Next()
	}
	c.Vary(fiber.HeaderCookie)
	if c.Get(fiber.HeaderCookie) == "" {
		return c.Next()
	}
	if j := p.jarOf(c); j != nil {
		return j.recognise(c)
	}
	return c.Next()
}

func (p *Portal) resume(c *fiber.Ctx, cookie string) (bool, error) {
	ctx, cancel := context.WithTimeout(context.Background(), answerTimeout)
	defer cancel()
	keepPrivate(c)
	visit, err := p.ops.SignIns().Resume(ctx, cookie)
	switch {
	case err == nil:
		c.Locals(localVisit, visit)
	case model.CodeOf(err) == model.NotFound:
		p.jarOf(c).drop(c, signInCookie)
	default:
		c.Locals(localFailure, err)
	}
	return err == nil, err
}

// keepPrivate keeps an answer out of every cache.
func keepPrivate(c *fiber.Ctx) { c.Set(fiber.HeaderCacheControl, "no-store") }

// checkOrigin refuses a form that the browser says was sent from elsewhere. The token alone
// would let in another port of the same host, since cookies take no notice of ports.
func checkOrigin(c *fiber.Ctx) error {
	site, origin := c.Get("Sec-Fetch-Site"), c.Get(fiber.HeaderOrigin)
	if site == "same-origin" || site == "" && (origin == "" || origin == c.BaseURL()) {
		return c.Next()
	}
	return errStaleForm
}

// noticeLife is ample for a browser to follow a redirect.
const noticeLife = time.Minute

// takeNotice returns what the last form left to be said, once.
func (r *request) takeNotice() string {
	if r.jar == nil || r.c.Get(fiber.HeaderCookie) == "" {
		return ""
	}
	notice, _ := url.QueryUnescape(r.c.Cookies(r.jar.name(noticeCookie)))
	if notice != "" {
		keepPrivate(r.c)
		r.jar.drop(r.c, noticeCookie)
	}
	return notice
}
