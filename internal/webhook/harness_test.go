package webhook

import (
	"context"
	"encoding/json"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/store"
)

const (
	token     = "s3cr3t-t0ken"
	secretKey = "whsec_AAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh8="
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func expect[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %+v, want %+v", what, got, want)
	}
}

// A receiver is a server on loopback that keeps what it is sent.
type receiver struct {
	*httptest.Server
	mu       sync.Mutex
	answer   http.HandlerFunc
	requests []received
}

type received struct {
	*http.Request
	body []byte
}

func newReceiver(t *testing.T) *receiver {
	t.Helper()
	r := &receiver{}
	r.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		r.mu.Lock()
		r.requests = append(r.requests, received{request, must(io.ReadAll(request.Body))})
		answer := r.answer
		r.mu.Unlock()
		if answer != nil {
			answer(w, request)
		}
	}))
	t.Cleanup(r.Close)
	return r
}

// answers sets the status and body of every further answer, and its headers as names and values.
func (r *receiver) answers(status int, body string, headers ...string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.answer = func(w http.ResponseWriter, _ *http.Request) {
		for i := 0; i < len(headers); i += 2 {
			w.Header().Set(headers[i], headers[i+1])
		}
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

func (r *receiver) got() []received {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.requests
}

// titles returns those of the signed messages so far.
func (r *receiver) titles() string {
	var titles []string
	for _, request := range r.got() {
		var body signedBody
		must(0, json.Unmarshal(request.body, &body))
		titles = append(titles, body.Title)
	}
	return strings.Join(titles, " ")
}

// A site is a store with a clock that tests move, and a log that they read.
type site struct {
	t     *testing.T
	store *store.Store
	start time.Time
	ahead atomic.Int64
	log   strings.Builder
	// logger is shared, so that its lock guards log.
	logger *slog.Logger
}

func newSite(t *testing.T, st *store.Store) *site {
	t.Helper()
	s := &site{t: t, store: st, start: time.Now().Truncate(time.Second)}
	s.logger = slog.New(slog.NewTextHandler(&s.log, nil))
	return s
}

func (s *site) now() time.Time        { return s.start.Add(time.Duration(s.ahead.Load())) }
func (s *site) after(d time.Duration) { s.ahead.Add(int64(d)) }

func (s *site) sender(allowPrivate bool) *Sender {
	quiet := func(_ context.Context, after int64) ([]model.Notice, int64, error) { return nil, after, nil }
	return New(Config{
		Store: s.store, Logger: s.logger, Results: quiet, Series: quiet,
		PortalURL: func() string { return "https://stats.example.org" }, AllowPrivate: allowPrivate, Now: s.now,
	})
}

// work has each sender do one round, to its end.
func (s *site) work(senders ...*Sender) {
	s.t.Helper()
	for _, sender := range senders {
		if err := sender.round(s.t.Context()); err != nil {
			s.t.Fatal(err)
		}
		sender.senders.Wait()
	}
}

func (s *site) write(change func(context.Context, *store.Tx) error) {
	s.t.Helper()
	if err := s.store.Write(s.t.Context(), func(tx *store.Tx) error { return change(s.t.Context(), tx) }); err != nil {
		s.t.Fatal(err)
	}
}

// add stores a webhook for events.
func (s *site) add(format model.WebhookFormat, origin string) {
	s.t.Helper()
	s.write(func(ctx context.Context, tx *store.Tx) error {
		w := model.Webhook{Label: "hook", Format: format, Topics: []model.Topic{model.TopicResults, model.TopicEvents}}
		_, err := tx.AddWebhook(ctx, w, model.WebhookKeys{URL: origin + "/hooks/" + token + "?thread_id=7", Secret: secretKey})
		return err
	})
}

func (s *site) announce(titles ...string) {
	s.t.Helper()
	s.write(func(ctx context.Context, tx *store.Tx) error {
		for _, title := range titles {
			n := model.Notice{Topic: model.TopicEvents, Type: "event.finished", At: s.now(), Title: title, Path: "/events/1", Data: map[string]int{"id": 1}}
			if err := tx.Announce(ctx, n); err != nil {
				return err
			}
		}
		return nil
	})
}

// webhook returns the first.
func (s *site) webhook() model.Webhook { return must(s.store.Webhooks(s.t.Context()))[0] }
