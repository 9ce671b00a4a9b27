package app

import (
	"crypto/tls"
	"log/slog"
	"sync"
	"time"
)

// certificateMaxAge is how long a certificate is served before its files are
// read again, so that a renewal needs no restart.
const certificateMaxAge = time.Minute

// A certificate is a TLS key pair that follows its files.
type certificate struct {
	certFile, keyFile string
	log               *slog.Logger

	mu     sync.Mutex
	pair   *tls.Certificate
	readAt time.Time
}

func loadCertificate(certFile, keyFile string, log *slog.Logger) (*certificate, error) {
	c := &certificate{certFile: certFile, keyFile: keyFile, log: log}
	return c, c.read()
}

func (c *certificate) read() error {
	c.readAt = time.Now()
	pair, err := tls.LoadX509KeyPair(c.certFile, c.keyFile)
	if err == nil {
		c.pair = &pair
	}
	return err
}

// get is a [tls.Config.GetCertificate]. While the files are missing or half
// written, the last good pair stays in use.
func (c *certificate) get(*tls.ClientHelloInfo) (*tls.Certificate, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if time.Since(c.readAt) >= certificateMaxAge {
		if err := c.read(); err != nil {
			c.log.Warn("keeping the old certificate", "err", err)
		}
	}
	return c.pair, nil
}
