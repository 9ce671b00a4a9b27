package app

import (
	"context"
	"errors"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sauerworld/sauerworld/internal/testenv"
)

// runBriefly runs a command that must end by itself. Whatever it opens is on
// loopback or in a temporary folder, whatever the developer's own settings.
func runBriefly(t *testing.T, args ...string) (status int, stdout, stderr string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "SAUERWORLD_") && !strings.HasPrefix(name, "SAUERWORLD_TEST_") {
			t.Setenv(name, "") // so that it comes back
			_ = os.Unsetenv(name)
		}
	}
	for _, name := range []string{"MASTER_ADDR", "LOBBY_ADDR", "HTTP_ADDR", "GAUTH_MASTER"} {
		t.Setenv("SAUERWORLD_"+name, testenv.FreeAddr(t))
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	out := cancelOnWrite{cancel: cancel}
	var errOut strings.Builder
	status = run(ctx, args, &out, &errOut)
	return status, out.text.String(), errOut.String()
}

// cancelOnWrite stops a server that has started against expectation, at its banner.
type cancelOnWrite struct {
	cancel context.CancelFunc
	text   strings.Builder
}

func (w *cancelOnWrite) Write(p []byte) (int, error) {
	w.cancel()
	return w.text.Write(p)
}

func TestHelpAndVersionOpenNothing(t *testing.T) {
	for args, want := range map[string]string{
		"--version": "sauerworld " + version() + " (go",
		"--help":    "Commands:",
		"-h":        "--master-addr",
		"serve --db mysql://user:hunter2@127.0.0.1:1/name --help": "$SAUERWORLD_MASTER_ADDR",
	} {
		status, stdout, stderr := runBriefly(t, strings.Fields(args)...)
		if status != exitOK || !strings.Contains(stdout, want) || strings.Contains(stdout, "hunter2") || stderr != "" {
			t.Errorf("%s: status %d, want %q and no password in:\n%s%s", args, status, want, stdout, stderr)
		}
		if files, _ := os.ReadDir("."); len(files) > 0 {
			t.Errorf("%s created %s", args, files[0].Name())
		}
	}
}

func TestAMistakeGetsOneLineOfAdvice(t *testing.T) {
	tcp, err := net.Listen("tcp", testenv.FreeAddr(t))
	if err != nil {
		t.Fatal(err)
	}
	defer tcp.Close()
	lobbyPort := testenv.FreePort(t)
	udp, err := net.ListenUDP("udp4", &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1), Port: lobbyPort + 1})
	if err != nil {
		t.Fatal(err)
	}
	defer udp.Close()
	notes := filepath.Join(t.TempDir(), "notes.txt")
	if err := os.WriteFile(notes, []byte(strings.Repeat("not a database\n", 100)), 0o600); err != nil {
		t.Fatal(err)
	}
	taken, closed := tcp.Addr().String(), testenv.FreeAddr(t)
	lobby := (&net.UDPAddr{IP: net.IPv4(127, 0, 0, 1), Port: lobbyPort}).String()

	for _, tc := range []struct {
		name   string
		args   []string
		status int
		want   string
	}{
		{"master port taken", []string{"--master-addr", taken}, exitFailure, "choose another with --master-addr"},
		{"portal port taken", []string{"--http-addr", taken}, exitFailure, "choose another with --http-addr"},
		{"metrics port taken", []string{"--metrics-addr", taken}, exitFailure, "choose another with --metrics-addr"},
		{"info port taken", []string{"--lobby-addr", lobby}, exitFailure, "UDP " + udp.LocalAddr().String()},
		{"port with no colon", []string{"--http-addr", "8080"}, exitFailure, "HOST:PORT or :PORT"},
		{"MySQL is away", []string{"--db", "mysql://user:hunter2@" + closed + "/name"}, exitFailure, "check that it runs"},
		{"no database name", []string{"--db", "mysql://user:hunter2@" + closed}, exitFailure, "mysql://USER:PASSWORD@HOST:3306/NAME"},
		{"slash in the password", []string{"--db", "mysql://user:a/hunter2@" + closed + "/name"}, exitFailure, "percent-encoded"},
		{"another scheme", []string{"--db", "postgres://user:hunter2@" + closed + "/name"}, exitFailure, "--db must be"},
		{"the driver's DSN", []string{"--db", "user:hunter2@tcp(" + closed + ")/name"}, exitFailure, "--db must be"},
		{"URL with no flag", []string{"mysql://user:hunter2@" + closed + "/name"}, exitUsage, "unexpected argument"},
		{"no such folder", []string{"--db", "missing/sauerworld.db"}, exitFailure, "a folder that exists"},
		{"not a database", []string{"--db", notes}, exitFailure, "check that --db names"},
		{"unknown role", []string{"--roles", "master,web"}, exitUsage, `"portal"`},
		{"no role", []string{"--roles="}, exitUsage, "--roles needs"},
		{"lobby alone", []string{"--roles", "lobby"}, exitUsage, "--lobby-master"},
		{"script in the domain", []string{"--domain", `a";quit`}, exitUsage, "--domain takes"},
		{"URL as the host", []string{"--public-host", "https://example.org"}, exitUsage, "no scheme"},
		{"not a network", []string{"--trust", "localhost"}, exitUsage, "192.0.2.0/24"},
		{"proxy port for nobody", []string{"--proxy-addr", closed}, exitUsage, "needs --trusted-proxy"},
		{"certificate with no key", []string{"--tls-cert", notes}, exitUsage, "--tls-key"},
		{"not a certificate", []string{"--tls-cert", notes, "--tls-key", notes}, exitFailure, "PEM certificate"},
		{"nothing to check", []string{"health"}, exitFailure, "the master is not healthy"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			status, stdout, stderr := runBriefly(t, tc.args...)
			if status != tc.status || stdout != "" {
				t.Errorf("status %d and output %q, want status %d and none", status, stdout, tc.status)
			}
			if strings.Count(stderr, "\n") != 1 || !strings.Contains(stderr, tc.want) || strings.Contains(stderr, "hunter2") {
				t.Errorf("want one line with %q and no password, got:\n%s", tc.want, stderr)
			}
		})
	}
}

func TestOneLine(t *testing.T) {
	for text, want := range map[string]string{
		"open mysql://u:p@h/db: no":      "open mysql://u:PASSWORD@h/db: no",
		"open mysql://u:a b@c/d@h/db":    "open mysql://u:PASSWORD@h/db",
		"open u:p@ss@tcp(h:3306)/db":     "open u:PASSWORD@tcp(h:3306)/db",
		"first\nsecond":                  "first; second",
		"line 3: no account named a@b":   "line 3: no account named a@b",
		"see http://127.0.0.1:8080/join": "see http://127.0.0.1:8080/join",
	} {
		if got := oneLine(errors.New(text)); got != want {
			t.Errorf("oneLine(%q) = %q, want %q", text, got, want)
		}
	}
}
