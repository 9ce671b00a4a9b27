package app

import (
	"bytes"
	"context"
	"crypto/tls"
	"fmt"
	"io"
	"net"
	"net/http"
	"time"
)

// healthTimeout bounds the whole check.
const healthTimeout = 8 * time.Second

// healthCmd exists for images that hold no shell and no curl.
type healthCmd struct {
	// Of these two it needs nothing, but whatever serve is given must be taken.
	database
	backupSchedule
	settings
}

// Run asks each role for a sign of life, and fails at the first that gives none.
func (c *healthCmd) Run(ctx context.Context, con *console) error {
	ctx, cancel := context.WithTimeout(ctx, healthTimeout)
	defer cancel()
	checks := map[string]func(context.Context) error{
		roleMaster: func(ctx context.Context) error { return ask(ctx, "tcp", c.MasterAddr, "list\n") },
		roleLobby:  c.checkLobby,
		rolePortal: c.checkPortal,
	}
	for _, role := range c.Roles {
		if err := checks[role](ctx); err != nil {
			return fmt.Errorf("the %s is not healthy: %w", role, err)
		}
		fmt.Fprintf(con.out, "%s: ok\n", role)
	}
	return nil
}

// checkLobby pings the info port as the game's server browser does.
func (c *healthCmd) checkLobby(ctx context.Context) error {
	addr, err := net.ResolveUDPAddr("udp4", c.LobbyAddr)
	if err != nil {
		return err
	}
	addr.Port++
	return ask(ctx, "udp4", addr.String(), "\x01")
}

func (c *healthCmd) checkPortal(ctx context.Context) error {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, c.portalURL(c.HTTPAddr)+"/healthz", nil)
	if err != nil {
		return err
	}
	transport := &http.Transport{
		DisableKeepAlives: true,
		TLSClientConfig:   &tls.Config{ServerName: c.HTTPS, InsecureSkipVerify: true}, //nolint:gosec // The certificate names the public host, and nothing secret is sent.
	}
	resp, err := transport.RoundTrip(req)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		reason, _ := io.ReadAll(io.LimitReader(resp.Body, 200))
		return fmt.Errorf("/healthz says %s: %s", resp.Status, bytes.TrimSpace(reason))
	}
	return nil
}

// ask sends request to an address that this machine listens on, and waits for any reply.
func ask(ctx context.Context, network, listening, request string) error {
	conn, err := new(net.Dialer).DialContext(ctx, network, localAddr(listening))
	if err != nil {
		return err
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { _ = conn.SetDeadline(time.Now()) })()
	if _, err := conn.Write([]byte(request)); err != nil {
		return err
	}
	_, err = conn.Read(make([]byte, 1500))
	return err
}
