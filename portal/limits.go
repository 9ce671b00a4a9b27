package portal

import (
	"context"
	"math"
	"net/netip"
	"strconv"
	"strings"
	"time"

	"github.com/gofiber/fiber/v2"

	"github.com/sauerworld/sauerworld/internal/limit"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/static"
)

// What one untrusted address may ask. A first visit is eight requests on up to
// six connections, and a LAN party shares one address.
const (
	requestsPerSecond     = 20
	requestBurst          = 300
	bytesPerRequest       = 64 << 10 // each so much of an answer counts as one more request
	pollsPerRequest       = 10       // for live parts that are drawn already. The limiter counts in polls
	maxConnectionsPerPeer = 256
	turnsPerPeer          = 2
)

// What anyone may ask.
const (
	maxConnections = 4096
	// maxTurns bounds the answers in the making, and maxSendingBytes the large ones that wait to be taken.
	maxTurns        = 8
	maxSendingBytes = 64 << 20
	maxHeaderBytes  = 8 << 10
	maxBodyBytes    = 96 << 10             // the longest text of a form, should each character take nine bytes
	maxParamBytes   = 4 * model.MaxMapName // the longest name, should each character take four bytes

	readTimeout     = 10 * time.Second
	writeTimeout    = 30 * time.Second
	idleTimeout     = time.Minute
	answerTimeout   = 10 * time.Second // for the database, after which the answer is 503
	turnTimeout     = answerTimeout + time.Second
	shutdownTimeout = answerTimeout + 2*time.Second
)

func newRequestLimiter(trust limit.Trust) *limit.AddrLimiter {
	return limit.NewAddrLimiter(limit.Rate{Every: time.Second / (requestsPerSecond * pollsPerRequest), Burst: requestBurst * pollsPerRequest}, trust)
}

// throttle has a request wait for its turn, and then serves it if its client can pay. A request is
// priced once it has been answered, so the turns keep a client from running up a large debt at once.
func (p *Portal) throttle(c *fiber.Ctx) error {
	client := p.clientAddr(c)
	if wait := p.requestRate.RetryAfter(client, p.league.Now()); wait > 0 {
		return p.slowDown(c, wait)
	}
	if strings.HasPrefix(c.Path(), static.Prefix) {
		return p.serveAndCharge(c, client)
	}
	// Changes wait for a database that may be full or locked, while pages can still be read.
	turns := p.changes
	if isReading(c) && c.Path() != healthPath {
		turns = p.readings
	}
	patience, cancel := context.WithTimeout(context.Background(), turnTimeout)
	defer cancel()
	began := false
	err := turns.Do(patience, client, func() error {
		began = true
		return p.serveAndCharge(c, client)
	})
	if !began {
		return p.busy(c)
	}
	return err
}

func (p *Portal) serveAndCharge(c *fiber.Ctx, client netip.Addr) error {
	if now := p.league.Now(); !p.requestRate.Allow(client, now) {
		return p.slowDown(c, p.requestRate.RetryAfter(client, now))
	}
	err := c.Next()
	size, _ := c.Locals(localSize).(int)
	owed := size / bytesPerRequest * pollsPerRequest
	if c.Locals(localPoll) == nil {
		owed += pollsPerRequest - 1 // Allow has counted one.
	}
	p.requestRate.Charge(client, p.league.Now(), owed)
	if size >= bytesPerRequest && !c.Response().IsBodyStream() && !connectionOf(c.Context().Conn()).hold(int64(size)) {
		c.Response().Header.Del(fiber.HeaderContentEncoding)
		c.Response().Header.Del(fiber.HeaderETag)
		return p.busy(c)
	}
	return err
}

// noteSize is the middleware that keeps the size of an answer, before it is compressed or found unchanged.
func noteSize(c *fiber.Ctx) error {
	err := c.Next()
	if !c.Response().IsBodyStream() {
		c.Locals(localSize, len(c.Response().Body()))
	}
	return err
}

func (p *Portal) slowDown(c *fiber.Ctx, wait time.Duration) error {
	p.limited.Add(1)
	seconds := max(1, int(math.Ceil(wait.Seconds())))
	c.Set(fiber.HeaderRetryAfter, strconv.Itoa(seconds))
	return model.Errorf(model.Limited, "too many requests from your address: wait %d s, and keep to %d a second, counting each %d KiB of an answer as one more",
		seconds, requestsPerSecond, bytesPerRequest>>10)
}

func (p *Portal) busy(c *fiber.Ctx) error {
	p.limited.Add(1)
	c.Set(fiber.HeaderRetryAfter, retrySeconds)
	return model.Errorf(model.Limited, "the site is too busy for this request: try again in %s s", retrySeconds)
}
