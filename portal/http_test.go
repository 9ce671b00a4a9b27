package portal

import (
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gofiber/fiber/v2"

	"github.com/sauerworld/sauerworld/internal/limit"
	"github.com/sauerworld/sauerworld/internal/store/storetest"
	"github.com/sauerworld/sauerworld/internal/testenv"
	"github.com/sauerworld/sauerworld/static"
)

func TestHeaders(t *testing.T) {
	s, w := serveWorld(t)
	for _, address := range []string{"/maps", "/join", "/nowhere", "/api/v1/matches", static.Path("icon.svg")} {
		s.get(address).hasHeader("Content-Security-Policy", contentPolicy).hasHeader("X-Content-Type-Options", "nosniff").
			hasHeader("Strict-Transport-Security", "")
	}
	for _, address := range []string{"/api/v1/matches", "/api/v1/matches/9"} {
		s.get(address, "Origin", "https://example.org").hasHeader("Access-Control-Allow-Origin", "*")
	}
	s.page(static.Path("site.css")).hasHeader("Cache-Control", "public, max-age=31536000, immutable")
	s.page("/static/site.0.css").hasHeader("Cache-Control", "no-cache")
	s.send(must(http.NewRequest(http.MethodPost, s.origin+"/api/v1/matches", nil))).is(http.StatusMethodNotAllowed)
	s.send(must(http.NewRequest(http.MethodHead, s.origin+"/matches", nil))).is(http.StatusOK)
	s.get("/", "Cookie", strings.Repeat("x", maxHeaderBytes)).is(http.StatusRequestHeaderFieldsTooLarge)

	w.Record(w.Duel("pix", 9, "miu", 3))
	for _, address := range []string{"/matches", "/api/v1/matches", "/feed.atom"} {
		plain := s.page(address)
		packed := s.get(address, "Accept-Encoding", "gzip").hasHeader("Content-Encoding", "gzip")
		if got := must(io.ReadAll(must(gzip.NewReader(strings.NewReader(packed.body))))); string(got) != plain.body {
			t.Errorf("%s differs when compressed", address)
		}
		tag := plain.header.Get("ETag")
		s.get(address, "If-None-Match", tag).is(http.StatusNotModified)
		w.Record(w.Duel("pix", 9, "miu", 3))
		s.get(address, "If-None-Match", tag).is(http.StatusOK)
	}
}

func TestPagesAreLightAndSelfContained(t *testing.T) {
	const budget = 100_000
	s := serveDemo(t, storetest.SQLite(t), 1000)
	weight := func(address string) int {
		return max(len(s.get(address, "Accept-Encoding", "gzip").is(http.StatusOK).body), len(s.get(address, "Accept-Encoding", "br").body))
	}
	var fromStyles []string
	for _, ref := range regexp.MustCompile(`url\("(.*?)"\)`).FindAllStringSubmatch(s.page(static.Path("site.css")).body, -1) {
		fromStyles = append(fromStyles, ref[1])
	}
	heaviest := 0
	for _, c := range s.tour() {
		if !c.page {
			continue
		}
		page := s.page(c.address).lacks("<style", "<script>")
		if inline := page.attrs("style", "onclick", "onload"); len(inline) > 0 {
			t.Errorf("%s has inline code: %q", c.address, inline)
		}
		assets := slices.Concat(fromStyles, page.attrs("src"), []string{static.Path("site.css")})
		total := weight(c.address)
		for _, asset := range slices.Compact(slices.Sorted(slices.Values(assets))) {
			if !strings.HasPrefix(asset, static.Prefix) {
				t.Fatalf("%s loads %s", c.address, asset)
			}
			total += weight(asset)
		}
		if heaviest = max(heaviest, total); total >= budget {
			t.Errorf("%s weighs %d bytes with its assets", c.address, total)
		}
	}
	t.Logf("the heaviest page is %d bytes", heaviest)
}

// untrusted serves with no one exempt, on a clock that only the test moves.
func untrusted(t *testing.T, adjust func(*Config)) (*site, *atomic.Int64) {
	t.Helper()
	var seconds atomic.Int64
	return serve(t, storetest.SQLite(t), func(c *Config) {
		c.Trust, c.League.Now = nil, func() time.Time { return time.Unix(1e9+seconds.Load(), 0) }
	}, adjust), &seconds
}

func (s *site) useUpBurst(headers ...string) {
	s.tb.Helper()
	for range requestBurst {
		s.get("/robots.txt", headers...).is(http.StatusOK)
	}
}

func TestRateLimit(t *testing.T) {
	s, seconds := untrusted(t, func(*Config) {})
	s.useUpBurst()
	s.get("/").is(http.StatusTooManyRequests).hasHeader("Retry-After", "1").reads("Slow down")
	s.get("/api/v1/matches", "X-Forwarded-For", "192.0.2.1").is(http.StatusTooManyRequests).reads(`"code":"limited"`)
	seconds.Add(1)
	s.page("/")

	trusted := serve(t, s.store)
	trusted.useUpBurst()
	trusted.useUpBurst()
	if limited, spared := s.Stats().Limited, trusted.Stats().Limited; limited != 2 || spared != 0 {
		t.Errorf("%d and %d requests were limited", limited, spared)
	}
}

func TestOnlyANamedProxyIsBelieved(t *testing.T) {
	forwarded := []string{"X-Forwarded-Proto", "https", "X-Forwarded-Host", "sw.example.org"}
	s, _ := untrusted(t, func(c *Config) { c.Proxies = loopback })
	s.get("/api/v1", forwarded...).reads("https://sw.example.org/api/v1/home").hasHeader("Strict-Transport-Security", "max-age=15552000")
	serve(t, s.store).get("/api/v1", forwarded...).lacks("https", "example.org")

	s.useUpBurst("X-Forwarded-For", "192.0.2.1")
	for _, chain := range []string{"192.0.2.1:999", "192.0.2.2, 192.0.2.1", "127.0.0.1, 192.0.2.1, 127.0.0.1"} {
		s.get("/", "X-Forwarded-For", chain).is(http.StatusTooManyRequests)
	}
	s.get("/", "X-Forwarded-For", "192.0.2.2", "X-Forwarded-For", "192.0.2.1").is(http.StatusTooManyRequests)
	s.get("/", "X-Forwarded-For", "192.0.2.2").is(http.StatusOK)
}

func TestConnectionsPastAPeersShareAreClosed(t *testing.T) {
	s, _ := untrusted(t, func(*Config) {})
	var conns []net.Conn
	for range maxConnectionsPerPeer + 1 {
		conns = append(conns, must(net.Dial("tcp", s.listener.Addr().String())))
	}
	last := conns[maxConnectionsPerPeer]
	_ = last.SetDeadline(time.Now().Add(testenv.Patience))
	if n, err := last.Read(make([]byte, 1)); n > 0 || errors.Is(err, os.ErrDeadlineExceeded) || s.Stats().Limited != 1 {
		t.Errorf("read %d bytes and %v, with %d refusals", n, err, s.Stats().Limited)
	}
	for _, conn := range conns {
		conn.Close()
	}
	testenv.Eventually(t, "the share to be given back", func() bool {
		resp, err := s.client.Get(s.origin + healthPath)
		return err == nil && resp.Body.Close() == nil
	})
}

func TestShutdownFinishesWhatIsInFlight(t *testing.T) {
	entered, release := make(chan struct{}), make(chan struct{})
	hold := sync.OnceFunc(func() { close(entered); <-release })
	s := serve(t, storetest.SQLite(t), func(c *Config) { c.League.Now = func() time.Time { hold(); return time.Now() } })
	outcome := make(chan string, 1)
	go func() {
		resp, err := s.client.Get(s.origin + "/matches")
		if err != nil {
			outcome <- err.Error()
			return
		}
		outcome <- fmt.Sprint(resp.StatusCode, resp.Body.Close())
	}()
	<-entered
	go func() { _ = s.stop() }() // The cleanup waits for it, and reports its error.
	testenv.Eventually(t, "the port to close", func() bool {
		conn, err := net.Dial("tcp", s.listener.Addr().String())
		return err != nil || conn.Close() != nil
	})
	close(release)
	if got := <-outcome; got != "200 <nil>" {
		t.Errorf("the request in flight ended with %s", got)
	}
}

func TestWithoutADatabase(t *testing.T) {
	s := serve(t, storetest.SQLite(t))
	s.page(healthPath).reads("ok")
	if err := s.store.Close(); err != nil {
		t.Fatal(err)
	}
	s.get("/").is(http.StatusServiceUnavailable).hasHeader("Retry-After", retrySeconds).reads("The database is not answering.").lacks("sql")
	s.get("/api/v1/matches").is(http.StatusServiceUnavailable).reads(`"code":"unavailable"`)
	s.get(healthPath).is(http.StatusServiceUnavailable)
	s.page("/join").reads("Join in three steps")
	s.page(static.Path("site.css"))
}

func TestPanicCostsOneRequest(t *testing.T) {
	var calls atomic.Int64
	s := serve(t, storetest.SQLite(t), func(c *Config) {
		c.League.Now = func() time.Time {
			if calls.Add(1) == 1 {
				panic("a secret cause")
			}
			return time.Now()
		}
	})
	s.get("/").is(http.StatusInternalServerError).reads("Something broke").lacks("secret")
	if s.page("/"); s.Stats().Faults != 1 {
		t.Errorf("got %+v", s.Stats())
	}
}

func TestUnnamedLocalProxyLendsNoExemption(t *testing.T) {
	s, _ := untrusted(t, func(c *Config) { c.Trust = loopback })
	s.useUpBurst("X-Forwarded-For", "192.0.2.1")
	s.get("/", "X-Forwarded-For", "192.0.2.1").is(http.StatusTooManyRequests)
	s.page("/")
}

func TestAProxyThatNamesNoClientLeavesTheLimitsOn(t *testing.T) {
	for name, proxies := range map[string]limit.Trust{"unknown to the host": nil, "in --trusted-proxy": loopback} {
		t.Run(name, func(t *testing.T) {
			s, _ := untrusted(t, func(c *Config) { c.Trust, c.Proxies = loopback, proxies })
			s.useUpBurst("Host", "sw.example.org")
			s.get("/", "Host", "sw.example.org").is(http.StatusTooManyRequests)
			s.get("/", "Host", "localhost").is(http.StatusTooManyRequests)
			if proxies == nil {
				s.get("/", "X-Forwarded-For", "127.0.0.1").is(http.StatusTooManyRequests)
			}
		})
	}
}

func TestALargeAnswerCountsAsManyRequests(t *testing.T) {
	const worth = 100
	frozen := time.Now()
	s := serveTuned(t, storetest.SQLite(t), func(p *Portal) {
		p.app.Get("/large", func(c *fiber.Ctx) error { return c.Send(make([]byte, (worth-1)*bytesPerRequest)) })
	}, func(c *Config) { c.Trust, c.League.Now = nil, func() time.Time { return frozen } })
	for range requestBurst / worth {
		s.get("/large", "Accept-Encoding", "gzip").is(http.StatusOK)
	}
	s.get("/").is(http.StatusTooManyRequests)
}

func TestAnswersThatNobodyTakesAreBounded(t *testing.T) {
	s := serveTuned(t, storetest.SQLite(t), func(p *Portal) {
		p.app.Get("/large", func(c *fiber.Ctx) error { return c.Send(make([]byte, maxSendingBytes/2+1)) })
	})
	untaken, err := s.client.Get(s.origin + "/large")
	if err != nil {
		t.Fatal(err)
	}
	s.get("/large").is(http.StatusTooManyRequests).reads("too busy")
	s.page("/")
	untaken.Body.Close()
	testenv.Eventually(t, "the room to be given back", func() bool { return s.get("/large").status == http.StatusOK })
	s.get("/large").is(http.StatusOK)
}
