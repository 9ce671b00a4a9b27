package game

import (
	"fmt"
	"net/netip"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/sauerworld/sauerworld/internal/testenv"
)

const (
	stockServerProgram = "/usr/lib/cube2/cube2_server"

	// authThrottle is the least time that the game's master wants between two
	// reqauth lines of a link, and between its own start and the first.
	authThrottle = time.Second
)

func loopback(port int) netip.AddrPort {
	return netip.MustParseAddrPort("127.0.0.1:" + strconv.Itoa(port))
}

// ServerConfig describes a game server. The zero value is an open stock server
// that knows no master.
type ServerConfig struct {
	// Patched selects the server built with integrations/vanilla.
	Patched bool
	// MasterPort is where on 127.0.0.1 the server finds what it takes for the
	// official master; 0 means nowhere.
	MasterPort int
	// Packages is a folder of game data, such as the one from [Arena].
	Packages string
	// Script is added to server-init.cfg.
	Script string
}

// Server is a running game server.
type Server struct {
	*Console
	// Addr is the game port; the info port is the next one.
	Addr netip.AddrPort
}

// StartServer starts a game server on a free port and waits until it listens.
func StartServer(tb testing.TB, cfg ServerConfig) *Server {
	tb.Helper()
	var path string
	if cfg.Patched {
		path = patchedServer(tb)
	} else {
		path = testenv.Program(tb, stockServerProgram)
	}
	home, port := tb.TempDir(), testenv.FreePort(tb)
	writeFile(tb, filepath.Join(home, "server-init.cfg"),
		fmt.Sprintf("serverip 127.0.0.1; serverport %d\n%s%s\n", port, masterScript(cfg.MasterPort), cfg.Script))
	cmd := exec.CommandContext(tb.Context(), path, "-q"+home, "-m127.0.0.1")
	if cfg.Packages != "" {
		cmd.Args = append(cmd.Args, "-k"+cfg.Packages)
	}
	cmd.Dir = home
	s := &Server{Console: start(tb, "game server", cmd), Addr: loopback(port)}
	s.Expect("^dedicated server started")
	return s
}

// Master is the game's own master server, which holds the gauth accounts. It
// drops all but one reqauth a second on each link.
type Master struct {
	*Console
	// Addr is its TCP address.
	Addr netip.AddrPort
}

// StartMaster starts the game's own master with the given public keys by name.
func StartMaster(tb testing.TB, keys map[string]string) *Master {
	tb.Helper()
	path, home, port := stockMaster(tb), tb.TempDir(), testenv.FreePort(tb)
	var script strings.Builder
	for name, key := range keys {
		fmt.Fprintf(&script, "adduser %s %s\n", Quote(name), Quote(key))
	}
	writeFile(tb, filepath.Join(home, "master.cfg"), script.String())
	// It logs to standard output only if it cannot open master.log.
	mkdir(tb, filepath.Join(home, "master.log"))
	cmd := exec.CommandContext(tb.Context(), path, home+"/", strconv.Itoa(port), "127.0.0.1")
	m := &Master{Console: start(tb, "stock master", cmd), Addr: loopback(port)}
	m.Expect("^reloading master.cfg")
	time.Sleep(authThrottle)
	return m
}
