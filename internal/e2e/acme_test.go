//go:build linux

package e2e

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/sauerworld/sauerworld/internal/testenv"
)

// An authority is Pebble, Let's Encrypt's ACME server for tests, with a DNS server that gives 127.0.0.1 for every name.
type authority struct {
	*testenv.Process

	directory, ownCertificate string
	// roots are those of the certificates that it issues.
	roots *x509.CertPool
}

// startAuthority starts one that checks names on the given port.
func startAuthority(t *testing.T, port int) authority {
	t.Helper()
	ctx, dir, dns, api, management := context.WithoutCancel(t.Context()), t.TempDir(), testenv.FreeAddr(t), testenv.FreeAddr(t), testenv.FreeAddr(t)
	testenv.Start(t, exec.CommandContext(ctx, testenv.Program(t, "pebble-challtestsrv"),
		"-dns01", dns, "-management", testenv.FreeAddr(t), "-defaultIPv6", "", "-http01", "", "-https01", "", "-tlsalpn01", "")).WaitFor("Starting")

	a, own := authority{directory: "https://" + api + "/dir", ownCertificate: filepath.Join(dir, "pebble.pem"), roots: x509.NewCertPool()}, x509.NewCertPool()
	own.AddCert(testenv.WriteCertificate(t, a.ownCertificate))
	config := fmt.Appendf(nil, `{"pebble": {"listenAddress": %q, "managementListenAddress": %q, "certificate": %q, "privateKey": %[3]q, "httpPort": %d, "tlsPort": %d}}`,
		api, management, a.ownCertificate, testenv.FreePort(t), port)
	if err := os.WriteFile(filepath.Join(dir, "pebble.json"), config, 0o600); err != nil {
		t.Fatal(err)
	}
	pebble := exec.CommandContext(ctx, testenv.Program(t, "pebble"), "-config", filepath.Join(dir, "pebble.json"), "-dnsserver", dns)
	pebble.Env = []string{"PEBBLE_VA_NOSLEEP=1", "PEBBLE_WFE_NONCEREJECT=0"}
	a.Process = testenv.Start(t, pebble)

	web := &http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: own}, DisableKeepAlives: true}}
	testenv.Eventually(t, "Pebble's root certificate", func() bool {
		resp, err := web.Get("https://" + management + "/roots/0")
		if err != nil {
			return false
		}
		defer resp.Body.Close()
		root, _ := io.ReadAll(resp.Body)
		return a.roots.AppendCertsFromPEM(root)
	})
	a.WaitFor("Listening on")
	return a
}

func TestOneFlagGetsACertificateThatNodesShare(t *testing.T) {
	t.Parallel()
	testenv.EachDB(t, func(t *testing.T, db string) {
		const name = "sauer.test"
		port := testenv.FreePort(t)
		ca, addr := startAuthority(t, port), net.JoinHostPort("127.0.0.1", fmt.Sprint(port))
		serve := func(flags ...string) *testenv.Node {
			flags = append(flags, "--roles", "portal", "--https", name, "--acme-directory", ca.directory)
			return testenv.Serve(t, testenv.NodeConfig{DB: db, Args: flags, Env: []string{"SSL_CERT_FILE=" + ca.ownCertificate}})
		}
		node := serve("--http-addr", addr)
		secure := &tls.Config{RootCAs: ca.roots, ServerName: name}
		if status, err := visit(t.Context(), "127.0.0.2", "https://"+addr+"/login", secure); status != http.StatusOK {
			t.Fatalf("status %d (%v)", status, err)
		}
		if _, err := visit(t.Context(), "127.0.0.2", "https://"+addr, &tls.Config{RootCAs: ca.roots, ServerName: "other.test"}); err == nil {
			t.Error("a name that was not asked for got a certificate")
		}
		testenv.Run(t, "health", "--db", db, "--roles", "portal", "--https", name, "--http-addr", addr)
		testenv.MustHold(t, node.Output(), "open https://"+name+"/")

		ca.Kill()
		if status, err := visit(t.Context(), "127.0.0.2", "https://"+serve().HTTPAddr, secure); status != http.StatusOK {
			t.Errorf("a second node, with the authority gone: status %d (%v)", status, err)
		}
	})
}
