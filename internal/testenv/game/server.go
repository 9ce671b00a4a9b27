package game

import (
	"cmp"
	"fmt"
	"net/netip"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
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
	// Limit is the time limit of a patched server, if not ten minutes.
	Limit time.Duration
	// LacksHook makes a patched server put its players' acts down to itself.
	LacksHook bool

	// Home is the server's folder, if not a new one.
	Home string
	// Addr is its loopback address, if not a free port of 127.0.0.1.
	Addr netip.AddrPort
	// Program is another build to run, and Wrapper a command to run it with.
	Program string
	Wrapper []string
}

// Server is a running game server.
type Server struct {
	*Console
	// Addr is the game port; the info port is the next one.
	Addr netip.AddrPort
	// Config has every choice filled in, so that it starts the same server again.
	Config ServerConfig
}

// StartServer starts a game server and waits until it listens.
func StartServer(tb testing.TB, cfg ServerConfig) *Server {
	tb.Helper()
	switch {
	case cfg.Program != "":
	case cfg.Patched:
		cfg.Program = patchedServer(tb)
	default:
		cfg.Program = testenv.Program(tb, stockServerProgram)
	}
	if cfg.Home == "" {
		cfg.Home = tb.TempDir()
	}
	if !cfg.Addr.IsValid() {
		cfg.Addr = loopback(testenv.FreePort(tb))
	}
	writeFile(tb, filepath.Join(cfg.Home, "server-init.cfg"),
		fmt.Sprintf("serverip %s; serverport %d\n%s%s\n", cfg.Addr.Addr(), cfg.Addr.Port(), masterScript(cfg.MasterPort), cfg.Script))
	argv := append(slices.Clone(cfg.Wrapper), cfg.Program, "-q"+cfg.Home, "-m127.0.0.1")
	if cfg.Packages != "" {
		argv = append(argv, "-k"+cfg.Packages)
	}
	cmd := exec.CommandContext(tb.Context(), argv[0], argv[1:]...)
	cmd.Dir = cfg.Home
	cmd.Env = append(os.Environ(), fmt.Sprintf("%s=%d", limitVariable, cmp.Or(cfg.Limit, 10*time.Minute).Milliseconds()))
	if cfg.LacksHook {
		cmd.Env = append(cmd.Env, lacksHookVariable+"=1")
	}
	s := &Server{Console: start(tb, "game server", cmd), Addr: cfg.Addr, Config: cfg}
	s.Expect("^dedicated server started")
	return s
}

// TimeUp makes a patched server's time run out now, but not before the match
// has passed its start.
func (s *Server) TimeUp() {
	s.tb.Helper()
	s.signal(timeUpFile)
}

// Age makes a patched server, and the tickets that it holds, 13 hours older.
func (s *Server) Age() {
	s.tb.Helper()
	s.signal(ageFile)
}

// signal makes a file, and waits for the server to remove it.
func (s *Server) signal(name string) {
	s.tb.Helper()
	path := filepath.Join(s.Config.Home, name)
	writeFile(s.tb, path, "")
	s.poll("notice "+name, func() bool {
		_, err := os.Stat(path)
		return err != nil
	})
}

// CPU returns the time that all threads of the server have used so far. It needs Linux.
func (s *Server) CPU() time.Duration {
	s.tb.Helper()
	const firstAfterName, userTime, clockTick = 3, 14, 10 * time.Millisecond // see proc(5)
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", s.PID()))
	if err != nil {
		s.tb.Fatal(err)
	}
	_, fields, _ := strings.Cut(string(stat), ") ")
	var user, system int64
	if _, err := fmt.Sscan(strings.SplitN(fields, " ", userTime-firstAfterName+1)[userTime-firstAfterName], &user, &system); err != nil {
		s.tb.Fatal(err)
	}
	return time.Duration(user+system) * clockTick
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
