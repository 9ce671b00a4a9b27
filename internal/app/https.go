package app

import (
	"context"
	"crypto/tls"
	"fmt"
	"net"
	"net/http"
	"time"

	"golang.org/x/crypto/acme"
	"golang.org/x/crypto/acme/autocert"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/retry"
	"github.com/sauerworld/sauerworld/internal/store"
)

const (
	// acmeTimeout bounds each request to the authority.
	acmeTimeout = 30 * time.Second
	// acmePause lies between tries for a first certificate. Let's Encrypt allows five failures an hour.
	acmePause = 15 * time.Minute
)

// portalTLS returns the portal's TLS settings, or nil for plain HTTP.
func (n *node) portalTLS(ctx context.Context) (*tls.Config, error) {
	switch {
	case n.HTTPS != "":
		return n.addACME(ctx), nil
	case n.TLSCert == "":
		return nil, nil //nolint:nilnil // Plain HTTP has none.
	}
	cert, err := loadCertificate(n.TLSCert, n.TLSKey, n.log)
	if err != nil {
		return nil, fmt.Errorf("cannot serve HTTPS: %w; --tls-cert and --tls-key must name a PEM certificate and its key", err)
	}
	return &tls.Config{GetCertificate: cert.get, MinVersion: tls.VersionTLS12}, nil
}

// addACME gets and renews the certificate of --https. The authority checks the name on the portal's own port.
func (n *node) addACME(ctx context.Context) *tls.Config {
	manager := &autocert.Manager{
		Prompt: autocert.AcceptTOS, HostPolicy: autocert.HostWhitelist(n.HTTPS), Cache: certificateCache{n.store},
		Client: &acme.Client{DirectoryURL: n.ACMEDirectory, HTTPClient: &http.Client{Timeout: acmeTimeout}},
	}
	// Asking at once spares the first visitor the wait, and tells the host what is wrong.
	n.addTask("certificate", func(ctx context.Context) error {
		asBrowser := &tls.ClientHelloInfo{ServerName: n.HTTPS, CipherSuites: []uint16{tls.TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256}}
		outage := retry.Outage{Logger: n.log, Began: "no certificate: the name in --https must lead to this machine's port 443", Ended: "got a certificate"}
		retry.Every(ctx, acmePause, outage, func(ctx context.Context) error {
			got := make(chan error, 1)
			go func() { _, err := manager.GetCertificate(asBrowser); got <- err }() // It takes no context.
			select {
			case err := <-got:
				return err
			case <-ctx.Done():
				return ctx.Err()
			}
		})
		return nil
	})
	n.addRedirect(ctx)
	return &tls.Config{GetCertificate: manager.GetCertificate, NextProtos: []string{"http/1.1", acme.ALPNProto}, MinVersion: tls.VersionTLS12}
}

// addRedirect sends those who type the bare name on to HTTPS, if the portal has the usual port and port 80 is free.
func (n *node) addRedirect(ctx context.Context) {
	host, port, _ := net.SplitHostPort(n.HTTPAddr)
	if port != "443" {
		return
	}
	ln, err := n.listenTCP(ctx, "--http-addr", net.JoinHostPort(host, "80"))
	if err != nil {
		n.log.Info("port 80 is not to be had, so http:// addresses are not sent on to https://")
		return
	}
	n.addWebServer("redirect", ln, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Connection", "close")
		http.Redirect(w, r, "https://"+n.HTTPS+r.URL.RequestURI(), http.StatusMovedPermanently) //nolint:gosec // The host is ours.
	}))
}

// certificateCache keeps autocert's keys, certificates and challenges in the database, so that any node can serve and answer them.
type certificateCache struct{ store *store.Store }

func (c certificateCache) Get(ctx context.Context, name string) ([]byte, error) {
	content, err := c.store.Certificate(ctx, name)
	if err != nil && model.CodeOf(err) == model.NotFound {
		return nil, autocert.ErrCacheMiss
	}
	return content, err
}

func (c certificateCache) Put(ctx context.Context, name string, content []byte) error {
	return c.store.Write(ctx, func(tx *store.Tx) error { return tx.PutCertificate(ctx, name, content) })
}

func (c certificateCache) Delete(ctx context.Context, name string) error {
	return c.store.Write(ctx, func(tx *store.Tx) error { return tx.DeleteCertificate(ctx, name) })
}
