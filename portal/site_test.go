package portal

import (
	"context"
	"encoding/json"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/netip"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/net/html"

	"github.com/sauerworld/sauerworld/internal/account"
	"github.com/sauerworld/sauerworld/internal/demo"
	"github.com/sauerworld/sauerworld/internal/league"
	"github.com/sauerworld/sauerworld/internal/limit"
	"github.com/sauerworld/sauerworld/internal/ops"
	"github.com/sauerworld/sauerworld/internal/publiclog"
	"github.com/sauerworld/sauerworld/internal/sitetext"
	"github.com/sauerworld/sauerworld/internal/stats/statstest"
	"github.com/sauerworld/sauerworld/internal/store"
	"github.com/sauerworld/sauerworld/internal/store/storetest"
	"github.com/sauerworld/sauerworld/internal/testenv"
)

var loopback = limit.Trust{netip.MustParsePrefix("127.0.0.1/32")}

// site is a portal on a real store and a real socket.
type site struct {
	*Portal
	visitor
	store    *store.Store
	accounts *account.Directory
	// ahead is how far the clock of sign-ins and limits has been moved on.
	ahead *atomic.Int64
	// stop shuts the portal down and returns what Run did.
	stop func() error
}

// visitor asks a site for pages on behalf of one test.
type visitor struct {
	tb     testing.TB
	origin string
	client *http.Client
}

// as returns the same visitor for a subtest.
func (v visitor) as(tb testing.TB) visitor { //nolint:thelper // It reports nothing.
	v.tb = tb
	return v
}

func serve(tb testing.TB, st *store.Store, adjust ...func(*Config)) *site {
	tb.Helper()
	return serveTuned(tb, st, func(*Portal) {}, adjust...)
}

// serveTuned lets tune change the portal before it runs.
func serveTuned(tb testing.TB, st *store.Store, tune func(*Portal), adjust ...func(*Config)) *site {
	tb.Helper()
	logger := slog.New(slog.NewTextHandler(tb.Output(), nil))
	accounts, ahead := account.NewDirectory(st, logger), new(atomic.Int64)
	cfg := Config{
		League: league.New(st, accounts), Site: sitetext.NewMirror(st), Logger: logger,
		Domain: "sauerworld", LobbyPort: 28785, MasterPort: 28787, Trust: loopback,
	}
	for _, change := range adjust {
		change(&cfg)
	}
	registration := ops.Prepared
	if cfg.OpenRegistration {
		registration = ops.Open
	}
	cfg.Ops = ops.New(ops.Config{
		Store: st, Log: publiclog.NewWriter(st, logger), Directory: accounts, Registration: registration, Trust: cfg.Trust,
		Now: func() time.Time { return time.Now().Add(time.Duration(ahead.Load())) },
	})
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	s := &site{Portal: New(cfg, listener), store: st, accounts: accounts, ahead: ahead, visitor: visitor{tb: tb, origin: "http://" + listener.Addr().String()}}
	tune(s.Portal)
	s.client = &http.Client{
		Timeout:       testenv.Patience,
		Transport:     &http.Transport{DisableCompression: true},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	ctx, cancel := context.WithCancel(context.Background())
	stopped := make(chan error)
	go func() { stopped <- s.Run(ctx) }()
	s.stop = sync.OnceValue(func() error { cancel(); return <-stopped })
	tb.Cleanup(func() {
		s.client.CloseIdleConnections()
		if err := s.stop(); err != nil {
			tb.Errorf("Run: %v", err)
		}
	})
	return s
}

// serveWorld serves a league that the test fills.
func serveWorld(t *testing.T, adjust ...func(*Config)) (*site, *statstest.World) {
	t.Helper()
	st := storetest.SQLite(t)
	return serve(t, st, adjust...), statstest.New(t, st)
}

func serveDemo(tb testing.TB, st *store.Store, matches int) *site {
	tb.Helper()
	must(demo.Generate(tb.Context(), st, demo.Config{Matches: matches, Seed: 1, Now: time.Now()}))
	return serve(tb, st)
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// reply is a response that has been read to its end.
type reply struct {
	tb      testing.TB
	address string
	status  int
	header  http.Header
	body    string
}

// get sends address as it is written, with headers given as names and values in turn.
func (v visitor) get(address string, headers ...string) reply {
	v.tb.Helper()
	req := must(http.NewRequest(http.MethodGet, v.origin, nil))
	req.URL.Opaque = address
	for i := 0; i < len(headers); i += 2 {
		req.Header.Add(headers[i], headers[i+1])
	}
	req.Host = req.Header.Get("Host")
	return v.send(req)
}

func (v visitor) send(req *http.Request) reply {
	v.tb.Helper()
	resp, err := v.client.Do(req)
	if err != nil {
		v.tb.Fatal(err)
	}
	defer resp.Body.Close()
	return reply{v.tb, req.URL.RequestURI(), resp.StatusCode, resp.Header, string(must(io.ReadAll(resp.Body)))}
}

func (v visitor) page(address string) reply {
	v.tb.Helper()
	return v.get(address).is(http.StatusOK)
}

func fetch[T any](s *site, address string) (value T) {
	s.tb.Helper()
	if err := json.Unmarshal([]byte(s.page("/api/v1"+address).body), &value); err != nil {
		s.tb.Fatalf("%s: %v", address, err)
	}
	return value
}

func (r reply) is(status int) reply {
	r.tb.Helper()
	if r.status != status {
		r.tb.Fatalf("%s: status %d, want %d: %.500s", r.address, r.status, status, r.text())
	}
	return r
}

func (r reply) tree() *html.Node { return must(html.Parse(strings.NewReader(r.body))) }

// text is what a reader sees, with single spaces between the pieces.
func (r reply) text() string {
	var words []string
	for n := range r.tree().Descendants() {
		if n.Type == html.TextNode {
			words = append(words, strings.Fields(n.Data)...)
		}
	}
	return strings.Join(words, " ")
}

// attrs returns the values of the named attributes throughout the page.
func (r reply) attrs(names ...string) (values []string) {
	for n := range r.tree().Descendants() {
		for _, attr := range n.Attr {
			for _, name := range names {
				if attr.Key == name {
					values = append(values, attr.Val)
				}
			}
		}
	}
	return values
}

func (r reply) reads(phrases ...string) reply {
	r.tb.Helper()
	for _, phrase := range phrases {
		if text := r.text(); !strings.Contains(text, phrase) {
			r.tb.Errorf("%s does not read %q: %s", r.address, phrase, text)
		}
	}
	return r
}

// lacks looks in the source, not only in the text.
func (r reply) lacks(pieces ...string) reply {
	r.tb.Helper()
	for _, piece := range pieces {
		if strings.Contains(r.body, piece) {
			r.tb.Errorf("%s holds %q", r.address, piece)
		}
	}
	return r
}

func (r reply) hasHeader(name, want string) reply {
	r.tb.Helper()
	if got := r.header.Get(name); got != want {
		r.tb.Errorf("%s: %s is %q, want %q", r.address, name, got, want)
	}
	return r
}

func (s *site) openConnections() int64 { return s.listener.(*door).open.Load() }
