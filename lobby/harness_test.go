package lobby

import (
	"bufio"
	"context"
	"fmt"
	"log/slog"
	"net"
	"net/netip"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/sauerworld/sauerworld/auth"
	"github.com/sauerworld/sauerworld/internal/account"
	"github.com/sauerworld/sauerworld/internal/command"
	"github.com/sauerworld/sauerworld/internal/limit"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/ops"
	"github.com/sauerworld/sauerworld/internal/presence"
	"github.com/sauerworld/sauerworld/internal/publiclog"
	"github.com/sauerworld/sauerworld/internal/sitetext"
	"github.com/sauerworld/sauerworld/internal/store"
	"github.com/sauerworld/sauerworld/internal/store/storetest"
	"github.com/sauerworld/sauerworld/internal/testenv"
	"github.com/sauerworld/sauerworld/internal/testenv/bot"
)

const domain = "sauerworld"

// Visitors come from 127.0.0.1, which is trusted, unless a test is about limits.
var (
	trust     = limit.Trust{netip.MustParsePrefix("127.0.0.1/32")}
	untrusted = netip.MustParseAddr("127.0.0.2")
)

// site is a running lobby with its database and its two masters.
type site struct {
	*Server
	t          *testing.T
	addr, info netip.AddrPort
	gauthKeys  sync.Map     // name to auth.PublicKey
	skipped    atomic.Int64 // nanoseconds that the lobby's clock is ahead
	operator   command.Shell
	stop       func()
}

func startSite(t *testing.T, options ...func(*Config)) *site {
	t.Helper()
	st, logger := storetest.SQLite(t), slog.New(slog.NewTextHandler(t.Output(), nil))
	directory := account.NewDirectory(st, logger)
	log := publiclog.NewWriter(st, logger)
	operations := ops.New(ops.Config{Store: st, Log: log, Directory: directory, Registration: ops.Open, Trust: trust, Now: time.Now})
	room := presence.NewRoom(presence.Config{Store: st, Directory: directory, Log: log, Trust: trust, Now: time.Now})
	commands := command.NewLobby(command.LobbyConfig{Site: sitetext.NewMirror(st), Ops: operations, Room: room, Directory: directory, Store: st, Domain: domain, Logger: logger})
	background(t, log.Run)

	// The operator's shell is another process, and so leaves the directory behind.
	s := &site{t: t, operator: command.Shell{Ops: ops.New(ops.Config{Store: st, Log: publiclog.NewWriter(st, logger), Now: time.Now}), Domain: domain}}
	cfg := Config{
		Game: listenUDP(t, "127.0.0.1"), Info: listenUDP(t, "127.0.0.1"),
		Locate: func(context.Context) (netip.AddrPort, error) { return s.addr, nil },
		Domain: domain, Room: room, Commands: commands, Directory: directory, Store: st, Trust: trust, Logger: logger,
		Master: startMaster(t, func(name string) (auth.PublicKey, bool) {
			entry, _ := directory.Lookup(name)
			return entry.Key()
		}),
		GauthMaster: startMaster(t, func(name string) (auth.PublicKey, bool) {
			stored, _ := s.gauthKeys.Load(name)
			key, ok := stored.(auth.PublicKey)
			return key, ok
		}),
	}
	for _, option := range options {
		option(&cfg)
	}
	s.Server = New(cfg)
	s.now = func() time.Time { return time.Now().Add(time.Duration(s.skipped.Load())) }
	s.addr, s.info = netip.MustParseAddrPort(cfg.Game.LocalAddr().String()), netip.MustParseAddrPort(cfg.Info.LocalAddr().String())
	s.stop = background(t, s.Run)
	return s
}

// background calls run until the test ends or stop is called.
func background(t *testing.T, run func(context.Context) error) (stop func()) {
	t.Helper()
	ctx, cancel := context.WithCancel(context.WithoutCancel(t.Context()))
	done := make(chan error)
	go func() { done <- run(ctx) }()
	stop = sync.OnceFunc(func() {
		cancel()
		if err := <-done; err != nil {
			t.Error(err)
		}
	})
	t.Cleanup(stop)
	return stop
}

func listenUDP(t *testing.T, ip string) *net.UDPConn {
	t.Helper()
	conn, err := net.ListenUDP("udp4", &net.UDPAddr{IP: net.ParseIP(ip)})
	if err != nil {
		testenv.Missing(t, "cannot use the loopback address %s: %v", ip, err)
	}
	t.Cleanup(func() { conn.Close() })
	return conn
}

func listenTCP(t *testing.T) net.Listener {
	t.Helper()
	ln, err := net.Listen("tcp4", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { ln.Close() })
	return ln
}

// startMaster serves the four lines of auth on one link. The lobby meets the
// real masters in package e2e.
func startMaster(t *testing.T, keyOf func(name string) (auth.PublicKey, bool)) string {
	t.Helper()
	ln := listenTCP(t)
	go func() {
		conn, err := ln.Accept()
		if err != nil {
			return
		}
		defer conn.Close()
		open := map[string]auth.Challenge{}
		for lines := bufio.NewScanner(conn); lines.Scan(); {
			words := strings.Fields(lines.Text())
			verb, id, text := words[0], words[1], words[2]
			challenge := open[id]
			if key, ok := keyOf(text); ok && verb == "reqauth" {
				challenge = auth.NewChallenge(key)
				open[id] = challenge
				fmt.Fprintln(conn, "chalauth", id, challenge.Text())
			} else if verb == "confauth" && challenge.Verify(text) {
				fmt.Fprintln(conn, "succauth", id)
			} else {
				fmt.Fprintln(conn, "failauth", id)
			}
		}
	}()
	return ln.Addr().String()
}

func (s *site) skip(d time.Duration) { s.skipped.Add(int64(d)) }

func (s *site) join(nick string) *bot.Bot {
	s.t.Helper()
	return bot.Join(s.t, s.addr, bot.Config{Nick: nick})
}

func (s *site) joinWith(key bot.Key) *bot.Bot {
	s.t.Helper()
	return bot.Join(s.t, s.addr, bot.Config{Nick: "someone", Keys: map[string]bot.Key{domain: key}})
}

// shell runs an admin command, has it take effect, and returns its output.
func (s *site) shell(words ...string) string {
	s.t.Helper()
	var out strings.Builder
	if _, err := s.operator.Run(s.t.Context(), words, func(line string) { fmt.Fprintln(&out, line) }); err != nil {
		s.t.Fatal(err)
	}
	if err := s.cfg.Directory.Refresh(s.t.Context()); err != nil {
		s.t.Fatal(err)
	}
	return out.String()
}

func newKey(name string) bot.Key { return bot.Key{Name: name, Private: auth.GenerateKey()} }

func (s *site) addUser(name string) bot.Key {
	s.t.Helper()
	key := newKey(name)
	s.shell("adduser", name, key.Private.Public().Reveal())
	return key
}

// promote returns the new admin's private domain and key.
func (s *site) promote(name string) (string, bot.Key) {
	s.t.Helper()
	line := regexp.MustCompile(`/authkey \S+ ([0-9a-f]+) (\S+);`).FindStringSubmatch(s.shell("promote", name))
	private, err := auth.ParsePrivateKey(line[1])
	if err != nil {
		s.t.Fatal(err)
	}
	return line[2], bot.Key{Name: name, Private: private}
}

// logUpTo waits for an entry that holds last, and returns the newest of the log.
func (s *site) logUpTo(last string) (log string) {
	s.t.Helper()
	testenv.Eventually(s.t, "the log to show "+last, func() bool {
		page, err := s.cfg.Store.LogPage(s.t.Context(), model.LogFilter{Paging: model.Paging{Limit: 100}})
		if err != nil {
			s.t.Fatal(err)
		}
		log = ""
		for _, entry := range page.Items {
			log += entry.Sentence() + "\n"
		}
		return strings.Contains(log, last)
	})
	return log
}

// holdDatabase keeps every write waiting until release is called.
func (s *site) holdDatabase() (release func()) {
	s.t.Helper()
	held := make(chan struct{})
	release = background(s.t, func(ctx context.Context) error {
		return s.cfg.Store.Write(context.WithoutCancel(ctx), func(*store.Tx) error {
			close(held)
			<-ctx.Done()
			return nil
		})
	})
	<-held
	return release
}

// roundTrip returns once the lobby has dealt with all that v has sent.
func roundTrip(v *bot.Bot) {
	v.Command("help", "whoami")
	v.Expect("^/servcmd whoami$")
}

func saw(v *bot.Bot, text string) bool {
	return strings.Contains(strings.Join(v.Lines(), "\n"), text)
}
