package portal

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/sauerworld/sauerworld/internal/ops"
	"github.com/sauerworld/sauerworld/internal/store/storetest"
	"github.com/sauerworld/sauerworld/templates/link"
)

func TestAnonymousVisitorsGetNoCookieAndCauseNoWrite(t *testing.T) {
	s, w := serveWorld(t)
	w.Player("pix")
	before := must(s.store.CurrentRevision(t.Context()))
	check := func(r reply) { r.hasHeader("Set-Cookie", "") }
	crawl(s, check)
	check(s.post(link.Login, "code", "00000-0000C"))
	check(s.post(link.LoginConfirm, "code", "00000-0000C"))
	check(s.get(link.SignIns))
	if after := must(s.store.CurrentRevision(t.Context())); after != before {
		t.Errorf("%d writes", after-before)
	}
}

func TestSignedInPagesArePrivateAndTheAPIIsNot(t *testing.T) {
	s, _ := serveWorld(t)
	v := s.signIn("pix", ops.Admin)
	for _, page := range []string{link.Home, link.Player("pix"), link.Player("nobody"), link.Join, link.SignIns} {
		v.get(page).reads("Signed in as pix").hasHeader("Cache-Control", "no-store")
		if vary := s.get(page).lacks("Signed in").header.Values("Vary"); !strings.Contains(strings.Join(vary, ""), "Cookie") {
			t.Errorf("%s varies by %q", page, vary)
		}
	}
	for _, address := range []string{link.API, link.API + link.Player("pix"), link.Feed} {
		if v.page(address).hasHeader("Set-Cookie", "").hasHeader("Cache-Control", "no-cache").body != s.page(address).body {
			t.Errorf("%s depends on who asks", address)
		}
	}
	v.get(link.SignIns, "Accept-Encoding", "gzip").hasHeader("Content-Encoding", "")
	v.get(link.Home, "Accept-Encoding", "gzip").hasHeader("Content-Encoding", "gzip")
}

func TestNoCodeOrCookieCrossesPlainHTTP(t *testing.T) {
	s, _ := serveWorld(t, func(c *Config) { c.Proxies = loopback })
	cookie := signInCookie + "=" + s.signIn("pix", ops.Player).cookie(signInCookie)
	for _, headers := range [][]string{
		{"Host", "stats.example.org"},
		{"Host", "localhost.example.org"},
		{"Host", "192.168.1.5:8080"},
		{"Host", "localhost", "X-Forwarded-For", "192.0.2.1"},
		{"Host", "localhost", "X-Forwarded-Proto", "http"},
		{"Host", "localhost", "Forwarded", "for=192.0.2.1"},
	} {
		s.get(link.Login, headers...).reads("Signing in needs HTTPS").lacks(`name="code"`)
		s.get(link.SignIns, append(headers, "Cookie", cookie)...).is(http.StatusSeeOther)
		req := s.formRequest(link.Login, "code", s.code("pix", ops.Player))
		for pair := range slices.Chunk(headers, 2) {
			req.Header.Set(pair[0], pair[1])
		}
		req.Host = headers[1]
		s.send(req).is(http.StatusForbidden).hasHeader("Set-Cookie", "")
	}
	for _, host := range []string{"localhost:8080", "127.0.0.1", "[::1]:8080"} {
		s.get(link.SignIns, "Host", host, "Cookie", cookie).is(http.StatusOK)
	}
	unnamed, _ := serveWorld(t)
	unnamed.get(link.Login, "X-Forwarded-Proto", "https").reads("Signing in needs HTTPS", "--trusted-proxy")
}

func TestSigningInBehindAnHTTPSProxy(t *testing.T) {
	s, _ := serveWorld(t, func(c *Config) { c.Proxies = loopback })
	code := s.code("pix", ops.Player)
	var cookies []*http.Cookie
	post := func(path, referer string, fields ...string) reply {
		req := s.formRequest(path, fields...)
		req.Host = "stats.example.org"
		req.Header.Set("X-Forwarded-Proto", "https")
		req.Header.Set("Referer", referer)
		for _, c := range cookies {
			req.AddCookie(c)
		}
		r := s.send(req)
		for _, line := range r.header.Values("Set-Cookie") {
			c := must(http.ParseSetCookie(line))
			if cookies = append(cookies, c); !strings.HasPrefix(c.Name, "__Host-") || !c.Secure || !c.HttpOnly || c.SameSite != http.SameSiteLaxMode || c.Path != "/" {
				t.Errorf("a weak cookie: %s", line)
			}
		}
		return r
	}
	post(link.Login, "https://stats.example.org/login", "code", code).is(http.StatusOK).hasHeader("Referrer-Policy", "same-origin")
	post(link.LoginConfirm, "https://other.example.org/", "code", code, "token", cookies[0].Value).is(http.StatusForbidden)
	post(link.LoginConfirm, "https://stats.example.org/login", "code", code, "token", cookies[0].Value).is(http.StatusSeeOther)
}

func TestNextStaysOnTheSite(t *testing.T) {
	s, _ := serveWorld(t)
	v := s.signIn("pix", ops.Owner)
	for _, next := range []string{"https://example.org", "//example.org", `/\example.org`, "/\t/example.org", "javascript:x", "/a\r\nSet-Cookie: x=y"} {
		v.post(link.Unlock, "code", recoveryCode, "next", next).hasHeader("Location", link.Account)
	}
}

func TestOnlyADemoHasButtons(t *testing.T) {
	users := []DemoUser{{Kind: "Admin", Enter: func(context.Context) (string, string, error) { panic("entered") }}}
	s, _ := serveWorld(t, func(c *Config) { c.DemoUsers = users })
	s.page(link.Login).lacks(link.LoginDemo)
	s.signIn("pix", ops.Player).post(link.LoginDemo, "kind", "Admin").is(http.StatusNotFound)
}

// BenchmarkSignedInPage shows what a sign-in adds to a page. That is one query by a unique key, and
// one more for an owner, whatever the number of matches.
func BenchmarkSignedInPage(b *testing.B) {
	s := serveDemo(b, storetest.SQLite(b), 200)
	for _, c := range []struct {
		name string
		role ops.Role
	}{{"anonymous", ops.Guest}, {"player", ops.Player}, {"owner", ops.Owner}, {"admin", ops.Admin}} {
		v := s.signIn("the_"+c.name, c.role)
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				v.as(b).page(link.Match(1))
			}
		})
	}
}
