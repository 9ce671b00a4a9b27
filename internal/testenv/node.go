package testenv

import (
	"encoding/json"
	"io"
	"net/http"
	"slices"
	"testing"
)

// readyLine is what the program logs once every role accepts connections.
const readyLine = "msg=ready"

// NodeConfig says how [Serve] runs the program. The zero value serves every
// role from a new SQLite database.
type NodeConfig struct {
	DB      string   // the --db value
	Args    []string // further flags; one given here wins over the node's own
	Env     []string // further variables, as NAME=value
	Demo    bool     // run "demo", which takes no database, in place of "serve"
	Program []string // runs in place of [Binary]: another build, or a wrapper with its arguments
}

// A Node is the sauerworld program serving on loopback ports of its own.
// The embedded Process is its latest run.
type Node struct {
	*Process

	DB          string
	MasterAddr  string // TCP
	LobbyAddr   string // UDP; info queries go to the next port
	HTTPAddr    string
	MetricsAddr string

	tb  testing.TB
	cfg NodeConfig
}

// Serve starts the program and returns when it is ready.
func Serve(tb testing.TB, cfg NodeConfig) *Node {
	tb.Helper()
	if cfg.DB == "" && !cfg.Demo {
		cfg.DB = SQLite(tb)
	}
	if cfg.Program == nil {
		cfg.Program = []string{Binary(tb)}
	}
	n := &Node{
		DB:          cfg.DB,
		MasterAddr:  FreeAddr(tb),
		LobbyAddr:   FreeAddr(tb),
		HTTPAddr:    FreeAddr(tb),
		MetricsAddr: FreeAddr(tb),
		tb:          tb,
		cfg:         cfg,
	}
	n.Restart()
	return n
}

// Restart kills the program if it still runs, starts it again on the same
// ports and database, and returns when it is ready.
func (n *Node) Restart() {
	n.tb.Helper()
	if n.Process != nil {
		n.Kill()
	}
	verb := []string{"serve", "--db", n.DB}
	if n.cfg.Demo {
		verb = []string{"demo"}
	}
	cmd := command(n.tb, slices.Concat(n.cfg.Program, verb, n.cfg.Args))
	cmd.Env = slices.Concat(cmd.Env, []string{
		"SAUERWORLD_MASTER_ADDR=" + n.MasterAddr,
		"SAUERWORLD_LOBBY_ADDR=" + n.LobbyAddr,
		"SAUERWORLD_HTTP_ADDR=" + n.HTTPAddr,
		"SAUERWORLD_METRICS_ADDR=" + n.MetricsAddr,
	}, n.cfg.Env)
	n.Process = Start(n.tb, cmd)
	n.WaitFor(readyLine)
}

// Run runs a command such as "admin" or "import" on the node's database. It
// must succeed; its output is returned.
func (n *Node) Run(verb string, args ...string) string {
	n.tb.Helper()
	return Run(n.tb, append([]string{verb, "--db", n.DB}, args...)...)
}

// URL returns the address of path on the node's portal.
func (n *Node) URL(path string) string { return "http://" + n.HTTPAddr + path }

// Get fetches path from the portal and returns the status and the body.
func (n *Node) Get(path string) (status int, body string) {
	n.tb.Helper()
	return Get(n.tb, n.URL(path))
}

// GetJSON fetches path from the portal, requires status 200 and decodes the body into v.
func (n *Node) GetJSON(path string, v any) {
	n.tb.Helper()
	status, body := n.Get(path)
	if status != http.StatusOK {
		n.tb.Fatalf("GET %s: status %d: %s", path, status, body)
	}
	if err := json.Unmarshal([]byte(body), v); err != nil {
		n.tb.Fatalf("GET %s: %v in %s", path, err, body)
	}
}

// web keeps no connection open, since the server may be killed between requests.
var web = &http.Client{Timeout: Patience, Transport: &http.Transport{DisableKeepAlives: true}}

// Get fetches url and returns the status and the body.
func Get(tb testing.TB, url string) (status int, body string) {
	tb.Helper()
	resp, err := web.Get(url)
	if err != nil {
		tb.Fatal(err)
	}
	defer resp.Body.Close()
	data, err := io.ReadAll(resp.Body)
	if err != nil {
		tb.Fatalf("GET %s: %v", url, err)
	}
	return resp.StatusCode, string(data)
}
