package webhook

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"strconv"
	"syscall"
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
)

const (
	requestTimeout = 10 * time.Second
	// maxAnswer is the most bytes that are read of an answer's headers, and again of its body.
	maxAnswer = 32 << 10
)

// A message is a notice as it is sent at one attempt.
type message struct {
	model.WaitingNotice
	origin string
	sentAt time.Time
}

// link returns the address of the notice's page, or "".
func (m message) link() string {
	if m.origin == "" || m.Path == "" {
		return ""
	}
	return m.origin + m.Path
}

// A poster makes requests, to the addresses that a webhook may have.
type poster struct {
	// clients is by the scheme of a URL.
	clients map[string]*http.Client
}

func newPoster(allowPrivate bool) *poster {
	return &poster{map[string]*http.Client{
		"https": newClient(reach{public: true, private: allowPrivate}),
		"http":  newClient(reach{private: allowPrivate}),
	}}
}

// newClient checks each address just before it is dialled, so no answer of the DNS gets past the check.
// It uses no proxy and follows no redirect, since either would lead somewhere that was not checked.
func newClient(allowed reach) *http.Client {
	dialer := &net.Dialer{Control: func(_, address string, _ syscall.RawConn) error {
		dialled, err := netip.ParseAddrPort(address)
		if err != nil {
			return errNoHost
		}
		return allowed.check(dialled.Addr())
	}}
	return &http.Client{
		Timeout:       requestTimeout,
		Transport:     &http.Transport{DialContext: dialer.DialContext, IdleConnTimeout: time.Minute, MaxResponseHeaderBytes: maxAnswer},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
}

func (p *poster) post(ctx context.Context, format model.WebhookFormat, keys model.WebhookKeys, m message) outcome {
	write, read := signedRequest, readAnswer
	if format == model.FormatDiscord {
		write, read = discordRequest, readDiscordAnswer
	}
	request, err := write(ctx, keys, m)
	if err != nil || p.clients[request.URL.Scheme] == nil {
		return outcome{failure: "its stored address or secret is damaged: remove the webhook, and add it again", gone: true}
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", "Sauerworld")
	response, err := p.clients[request.URL.Scheme].Do(request)
	if err != nil {
		return outcome{failure: describe(err)}
	}
	defer response.Body.Close()
	body, _ := io.ReadAll(io.LimitReader(response.Body, maxAnswer)) // The status says whether the message has arrived.
	return read(response, body)
}

// describe words a failed request. The error's own text is never used, since it holds the address.
func describe(err error) string {
	if refusal, ok := errors.AsType[addressError](err); ok {
		return refusal.Error()
	}
	if _, ok := errors.AsType[*net.DNSError](err); ok {
		return "the name of its host could not be looked up"
	}
	if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return "its certificate is not valid for its name, or not trusted"
	}
	if slow, ok := errors.AsType[net.Error](err); ok && slow.Timeout() {
		return fmt.Sprintf("it did not answer within %.0f seconds", requestTimeout.Seconds())
	}
	switch {
	case errors.Is(err, syscall.ECONNREFUSED):
		return "it refused the connection"
	case errors.Is(err, http.ErrSchemeMismatch):
		return "it speaks plain HTTP, and its address starts with https"
	}
	return "the connection failed"
}

// readAnswer takes a status as Standard Webhooks does: only 2xx is a success, and 410 asks for no more.
func readAnswer(response *http.Response, _ []byte) outcome {
	status := response.StatusCode
	if status/100 == 2 {
		return outcome{}
	}
	o := outcome{failure: fmt.Sprintf("it answered %d %s", status, http.StatusText(status)), wait: seconds(response.Header.Get("Retry-After"))}
	if until, err := http.ParseTime(response.Header.Get("Retry-After")); err == nil {
		o.wait = max(time.Until(until), 0)
	}
	switch {
	case status/100 == 3:
		o.failure += ", and redirects are not followed"
	case status == http.StatusGone:
		o.gone = true
	case status == http.StatusBadRequest, status == http.StatusRequestEntityTooLarge, status == http.StatusUnprocessableEntity:
		o.refused = true
	}
	return o
}

// seconds reads a wait, which may have a fraction. Anything else is none.
func seconds(text string) time.Duration {
	if n, err := strconv.ParseFloat(text, 64); err == nil && n > 0 {
		return time.Duration(min(n, longestWait.Seconds()) * float64(time.Second))
	}
	return 0
}
