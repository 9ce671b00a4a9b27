package webhook

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/store"
	"github.com/sauerworld/sauerworld/internal/store/storetest"
)

func eachSite(t *testing.T, test func(*testing.T, *site, *receiver)) {
	t.Helper()
	storetest.Each(t, func(t *testing.T, st *store.Store) { test(t, newSite(t, st), newReceiver(t)) })
}

// oneWebhook returns a site that has one, its receiver, and a sender that may reach that.
func oneWebhook(t *testing.T, format model.WebhookFormat) (*site, *receiver, *Sender) {
	t.Helper()
	s, r := newSite(t, storetest.SQLite(t)), newReceiver(t)
	s.add(format, r.URL)
	return s, r, s.sender(true)
}

func TestSignedMessage(t *testing.T) {
	s, r, sender := oneWebhook(t, model.FormatJSON)
	s.announce("a <wins>")
	s.work(sender)
	got := r.got()[0]
	expect(t, "body", string(got.body), `{"type":"event.finished","timestamp":"`+s.now().UTC().Format(time.RFC3339)+
		`","topic":"events","title":"a \u003cwins\u003e","lines":[],"url":"https://stats.example.org/events/1","data":{"id":1}}`)

	key := make([]byte, 32)
	for i := range key {
		key[i] = byte(i)
	}
	mac := hmac.New(sha256.New, key)
	fmt.Fprintf(mac, "%s.%d.%s", got.Header.Get("webhook-id"), s.now().Unix(), got.body)
	expect(t, "signature", got.Header.Get("webhook-signature"), "v1,"+base64.StdEncoding.EncodeToString(mac.Sum(nil)))
	expect(t, "timestamp", got.Header.Get("webhook-timestamp"), strconv.FormatInt(s.now().Unix(), 10))
}

func TestOrderAndIDSurviveAnOutageAndAnotherSender(t *testing.T) {
	eachSite(t, func(t *testing.T, s *site, r *receiver) {
		s.add(model.FormatJSON, r.URL)
		first, second := s.sender(true), s.sender(true)
		r.answers(http.StatusServiceUnavailable, "")
		s.announce("a", "b")
		s.work(first, second, first)
		expect(t, "before the first pause is over", r.titles(), "a")
		expect(t, "last error", s.webhook().LastError, "it answered 503 Service Unavailable")

		s.after(firstPause)
		s.work(second)
		expect(t, "without the lease", r.titles(), "a")
		s.work(first)
		expect(t, "the second pause", s.webhook().NextAttempt.Sub(s.now()), 2*firstPause)

		r.answers(http.StatusNoContent, "")
		s.announce("c")
		s.after(leaseTime) // The first sender has died.
		s.work(second, first)
		expect(t, "after the outage", r.titles(), "a a a b c")
		id := func(i int) string { return r.got()[i].Header.Get("webhook-id") }
		if id(0) != id(1) || id(0) != id(2) || id(2) == id(3) {
			t.Errorf("ids: %s %s %s %s", id(0), id(1), id(2), id(3))
		}
		w := s.webhook()
		expect(t, "state", fmt.Sprint(w.Waiting, w.Dropped, w.Failures, w.DeliveredAt.Equal(s.now())), "0 0 0 true")

		second.lease.release(t.Context())
		s.announce("d")
		s.work(first)
		expect(t, "after a clean stop", r.titles(), "a a a b c d")
	})
}

func TestOnlyCommittedNoticesOfItsTopicsReachAWebhook(t *testing.T) {
	eachSite(t, func(t *testing.T, s *site, r *receiver) {
		s.announce("early")
		s.add(model.FormatJSON, r.URL)
		undone := errors.New("undone")
		err := s.store.Write(t.Context(), func(tx *store.Tx) error {
			return errors.Join(tx.Announce(t.Context(), model.Notice{Topic: model.TopicEvents, Title: "undone"}), undone)
		})
		expect(t, "undone", errors.Is(err, undone), true)
		s.write(func(ctx context.Context, tx *store.Tx) error {
			return errors.Join(
				tx.Announce(ctx, model.Notice{Topic: model.TopicGames, Title: "unwanted"}),
				tx.Announce(ctx, model.Notice{Topic: model.TopicEvents, Title: "erased", Mentions: []model.Mention{model.MentionAccount(3), model.MentionAccount(12)}}),
				tx.Announce(ctx, model.Notice{Topic: model.TopicEvents, Title: "kept", Mentions: []model.Mention{model.MentionAccount(120), model.MentionMatch(12)}}),
				tx.WithdrawNotices(ctx, model.MentionAccount(12)))
		})
		s.work(s.sender(true))
		expect(t, "sent", r.titles(), "kept")
	})
}

func TestAFeedIsFollowedOnce(t *testing.T) {
	eachSite(t, func(t *testing.T, s *site, r *receiver) {
		s.add(model.FormatJSON, r.URL)
		sender := s.sender(true)
		sender.cfg.Results = func(_ context.Context, after int64) ([]model.Notice, int64, error) {
			if after == 2 {
				return nil, after, nil
			}
			return []model.Notice{{Topic: model.TopicResults, Title: fmt.Sprint(after + 1)}}, after + 1, nil
		}
		stale := s.webhook()
		s.work(sender)
		must(sender.follow(t.Context(), stale)) // as a node would that has not noticed the end of its lease
		s.work(sender, sender)
		expect(t, "sent", r.titles(), "1 2")
	})
}

func TestTheOutboxIsBoundedInSizeAndAge(t *testing.T) {
	eachSite(t, func(t *testing.T, s *site, r *receiver) {
		s.add(model.FormatJSON, r.URL)
		notices := make([]model.Notice, model.MaxWaiting+2)
		for i := range notices {
			notices[i].Title = strconv.Itoa(i)
		}
		id := s.webhook().ID
		s.write(func(ctx context.Context, tx *store.Tx) error { return tx.QueueNotices(ctx, id, notices...) })
		expect(t, "waiting and dropped", fmt.Sprint(s.webhook().Waiting, s.webhook().Dropped), "1000 2")
		oldest := must(s.store.NextNotice(t.Context(), id))
		expect(t, "the oldest left", oldest.Title, "2")

		s.write(func(ctx context.Context, tx *store.Tx) error { return tx.DropNotices(ctx, id, oldest.ID+997) })
		s.after(model.NoticeLife + time.Hour)
		s.work(s.sender(true))
		expect(t, "too old", fmt.Sprint(len(r.got()), s.webhook().Waiting, s.webhook().Dropped), "0 0 1002")
	})
}

func TestARefusedMessageMakesWayInTheEnd(t *testing.T) {
	s, r, sender := oneWebhook(t, model.FormatJSON)
	r.answers(http.StatusBadRequest, "")
	s.announce("a", "b")
	for range refusals + 1 {
		s.work(sender)
		s.after(longestPause)
	}
	expect(t, "sent", r.titles(), "a a a a a a a a b")
	expect(t, "dropped", s.webhook().Dropped, 1)
}

func TestAnswers(t *testing.T) {
	const discord, signed = model.FormatDiscord, model.FormatJSON
	for name, c := range map[string]struct {
		format  model.WebhookFormat
		status  int
		body    string
		headers []string
		// want is the notices left of two, the wait and whether the webhook is stopped.
		want string
	}{
		"limit in the body":    {discord, 429, `{"message": "x", "retry_after": 64.57, "global": false}`, nil, "2 1m5s false"},
		"limit in the header":  {discord, 429, "<html>", []string{"Retry-After", "30"}, "2 30s false"},
		"limit without a time": {discord, 429, `{"retry_after": -1}`, []string{"Retry-After", "NaN"}, "2 2s false"},
		"limit without end":    {signed, 429, "", []string{"Retry-After", "1e300"}, "2 6h0m0s false"},
		"bucket is empty":      {discord, 200, "{}", []string{"X-RateLimit-Remaining", "0", "X-RateLimit-Reset-After", "1.2"}, "1 2s false"},
		"bucket has room":      {discord, 200, "{}", []string{"X-RateLimit-Remaining", "3", "X-RateLimit-Reset-After", "1.2"}, "0 0s false"},
		"deleted at Discord":   {discord, 404, "", nil, "2 2s true"},
		"wrong token":          {discord, 401, "", nil, "2 2s true"},
		"not deployed yet":     {signed, 404, "", nil, "2 2s false"},
		"gone":                 {signed, 410, "", nil, "2 2s true"},
	} {
		t.Run(name, func(t *testing.T) {
			s, r, sender := oneWebhook(t, c.format)
			r.answers(c.status, c.body, c.headers...)
			s.announce("a", "b")
			s.work(sender, sender)
			w := s.webhook()
			expect(t, "state", fmt.Sprint(w.Waiting, " ", max(w.NextAttempt.Sub(s.now()), 0), " ", w.Stopped), c.want)
			attempts := len(r.got())
			s.after(longestWait)
			s.work(sender)
			expect(t, "tried again", len(r.got()) > attempts, w.Waiting > 0 && !w.Stopped)
		})
	}
}

func TestASlowReceiverHoldsUpNoOther(t *testing.T) {
	s, slow, sender := oneWebhook(t, model.FormatJSON)
	quick, heard := newReceiver(t), make(chan struct{})
	quick.answer = func(http.ResponseWriter, *http.Request) { close(heard) }
	slow.answer = func(_ http.ResponseWriter, r *http.Request) {
		select {
		case <-heard:
		case <-r.Context().Done():
		}
	}
	s.add(model.FormatJSON, quick.URL)
	s.announce("a")
	s.work(sender)
	expect(t, "waiting for the slow one", s.webhook().Waiting, 0)
}

func TestFailuresNameNoKeyAndReachNothingElse(t *testing.T) {
	elsewhere, closed := newReceiver(t), newReceiver(t)
	closed.Close()
	for name, c := range map[string]struct {
		allowPrivate bool
		origin       func(*receiver) string
		want         string
		requests     int
	}{
		"private":         {false, func(r *receiver) string { return r.URL }, "--webhooks-allow-private", 0},
		"private by name": {false, func(r *receiver) string { return strings.Replace(r.URL, "http://127.0.0.1", "https://localhost", 1) }, "is private", 0},
		"redirect":        {true, func(r *receiver) string { return r.URL }, "307 Temporary Redirect, and redirects are not followed", 1},
		"closed":          {true, func(*receiver) string { return closed.URL }, "refused the connection", 0},
		"no TLS":          {true, func(r *receiver) string { return strings.Replace(r.URL, "http", "https", 1) }, "speaks plain HTTP", 0},
	} {
		t.Run(name, func(t *testing.T) {
			s, r := newSite(t, storetest.SQLite(t)), newReceiver(t)
			r.answers(http.StatusTemporaryRedirect, token, "Location", elsewhere.URL+"/"+token)
			s.add(model.FormatDiscord, c.origin(r))
			s.announce("a")
			s.work(s.sender(c.allowPrivate))
			expect(t, "requests", len(r.got())+len(elsewhere.got()), c.requests)
			for _, text := range []string{s.webhook().LastError, s.log.String()} {
				if !strings.Contains(text, c.want) || strings.Contains(text, token) || strings.Contains(text, "127.0.0.1") || strings.Contains(text, "localhost") {
					t.Errorf("got %q, want %q and no part of the address", text, c.want)
				}
			}
		})
	}
}

func TestWithoutWebhooksASenderWritesNothing(t *testing.T) {
	s := newSite(t, storetest.SQLite(t))
	before := must(s.store.CurrentRevision(t.Context()))
	sender := s.sender(false)
	s.work(sender)
	sender.lease.release(t.Context())
	expect(t, "revision", must(s.store.CurrentRevision(t.Context())), before)
}
