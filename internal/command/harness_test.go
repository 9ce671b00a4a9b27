package command

import (
	"context"
	"log/slog"
	"net/netip"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/sauerworld/sauerworld/auth"
	"github.com/sauerworld/sauerworld/internal/account"
	"github.com/sauerworld/sauerworld/internal/limit"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/ops"
	"github.com/sauerworld/sauerworld/internal/presence"
	"github.com/sauerworld/sauerworld/internal/publiclog"
	"github.com/sauerworld/sauerworld/internal/sitetext"
	"github.com/sauerworld/sauerworld/internal/store"
	"github.com/sauerworld/sauerworld/internal/store/storetest"
	"github.com/sauerworld/sauerworld/internal/testenv"
)

var mustHold, mustLack = testenv.MustHold, testenv.MustLack

// trusted is the one address to which no limit of rate applies.
var trusted = netip.MustParseAddr("127.0.0.1")

// lobby is the commands on a real store, with a clock that tests move and visitors that need no network.
type lobby struct {
	*Lobby
	t      testing.TB
	store  *store.Store
	writer *publiclog.Writer
	// operator leaves the directory behind, as another process would.
	operator Shell
	clock    time.Time
	visitors int
}

func newLobby(tb testing.TB, st *store.Store, mode ops.Registration) *lobby {
	tb.Helper()
	logger, trust := slog.New(slog.DiscardHandler), limit.Trust{netip.PrefixFrom(trusted, 32)}
	l := &lobby{t: tb, store: st, writer: publiclog.NewWriter(st, logger), clock: time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)}
	directory, now := account.NewDirectory(st, logger), func() time.Time { return l.clock }
	cfg := ops.Config{Store: st, Log: l.writer, Registration: mode, Trust: trust, Now: now}
	cfg.Directory = account.NewDirectory(st, logger)
	l.operator = Shell{Ops: ops.New(cfg), Domain: "sauerworld"}
	cfg.Directory = directory
	l.Lobby = NewLobby(LobbyConfig{
		Ops: ops.New(cfg), Room: presence.NewRoom(presence.Config{Store: st, Directory: directory, Log: l.writer, Trust: trust, Now: now}),
		Store: st, Site: sitetext.NewMirror(st), Directory: directory, Domain: "sauerworld", Logger: logger,
	})
	return l
}

func sqliteLobby(tb testing.TB, mode ops.Registration) *lobby {
	tb.Helper()
	return newLobby(tb, storetest.SQLite(tb), mode)
}

func eachLobby(t *testing.T, mode ops.Registration, test func(*testing.T, *lobby)) {
	t.Helper()
	storetest.Each(t, func(t *testing.T, st *store.Store) { test(t, newLobby(t, st, mode)) })
}

// try runs a shell command, and then lets the directory catch up as its poll would.
func (l *lobby) try(words ...string) (string, error) {
	l.t.Helper()
	var out []string
	_, err := l.operator.Run(l.t.Context(), words, func(line string) { out = append(out, line) })
	if err := l.cfg.Directory.Refresh(l.t.Context()); err != nil {
		l.t.Fatal(err)
	}
	return strings.Join(out, "\n"), err
}

func (l *lobby) shell(words ...string) string {
	l.t.Helper()
	out, err := l.try(words...)
	if err != nil {
		l.t.Fatalf("admin %v: %v", words, err)
	}
	return out
}

// log returns the public log's sentences, oldest first, a line each.
func (l *lobby) log() string {
	l.t.Helper()
	if err := l.writer.Flush(l.t.Context()); err != nil {
		l.t.Fatal(err)
	}
	var lines []string
	for f := (model.LogFilter{Paging: model.Paging{Limit: model.MaxLimit}}); ; {
		page, err := l.store.LogPage(l.t.Context(), f)
		if err != nil {
			l.t.Fatal(err)
		}
		for _, e := range page.Items {
			lines = append(lines, e.Sentence())
		}
		if f.Cursor = page.Next; f.Cursor == "" {
			slices.Reverse(lines)
			return strings.Join(lines, "\n")
		}
	}
}

func (l *lobby) account(name string) model.Account {
	l.t.Helper()
	a, err := l.store.AccountByName(l.t.Context(), name)
	if err != nil {
		l.t.Fatal(err)
	}
	return a
}

// visitor has one key, and an address of its own outside the trusted network.
type visitor struct {
	*presence.Session
	lobby  *lobby
	number int
	addr   netip.Addr
	key    auth.PrivateKey
	// beforeProof runs while the visitor is being challenged.
	beforeProof func()

	mu   sync.Mutex
	told []string
}

func (l *lobby) enter(nick string) *visitor {
	v := &visitor{lobby: l, number: l.visitors, key: auth.GenerateKey(), addr: netip.AddrFrom4([4]byte{192, 0, 2, byte(l.visitors)})}
	l.visitors++
	v.Session = l.cfg.Room.Enter(v, nick)
	return v
}

// player enters with an account, and has passed the key test.
func (l *lobby) player(name string) *visitor {
	l.t.Helper()
	v := l.enter(name)
	l.shell("adduser", name, v.publicKey())
	if _, ok := v.KeyPassed(name); !ok {
		l.t.Fatalf("%s did not pass", name)
	}
	return v
}

var dauthLine = regexp.MustCompile(`/dauth (\S+)`)

// boss enters as a player of that name who has also passed the admin key test.
func (l *lobby) boss() *visitor {
	l.t.Helper()
	v := l.player("boss")
	a, ok := l.cfg.Directory.Admin(dauthLine.FindStringSubmatch(l.shell("promote", "boss"))[1])
	if !ok {
		l.t.Fatal("the printed domain is unknown")
	}
	v.AdminPassed(a)
	return v
}

func (v *visitor) ClientNum() int    { return v.number }
func (v *visitor) Addr() netip.Addr  { return v.addr }
func (v *visitor) publicKey() string { return v.key.Public().Reveal() }

func (v *visitor) Tell(line string) {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.told = append(v.told, line)
}

func (v *visitor) Prove(_ context.Context, _ string, key auth.PublicKey) error {
	if v.beforeProof != nil {
		v.beforeProof()
	}
	if !holds(v.key, key) {
		return model.Errorf(model.Forbidden, "your game does not hold that key")
	}
	return nil
}

func holds(private auth.PrivateKey, public auth.PublicKey) bool {
	challenge := auth.NewChallenge(public)
	answer, err := private.Answer(challenge.Text())
	return err == nil && challenge.Verify(answer)
}

// heard returns what the visitor was told since the last call, which must fit the game's console.
func (v *visitor) heard() string {
	v.lobby.t.Helper()
	v.mu.Lock()
	defer v.mu.Unlock()
	told := v.told
	v.told = nil
	if len(told) > 5 || slices.ContainsFunc(told, func(line string) bool { return len(line) > 500 || strings.Contains(line, "\n") }) {
		v.lobby.t.Errorf("too much for the console: %q", told)
	}
	return strings.Join(told, "\n")
}

// types runs a command, in which KEY stands for the visitor's public key, and returns a reply that holds all of want.
func (v *visitor) types(line string, want ...string) string {
	v.lobby.t.Helper()
	v.mu.Lock()
	v.told = nil
	v.mu.Unlock()
	v.lobby.Run(v.lobby.t.Context(), v.Session, strings.ReplaceAll(line, "KEY", v.publicKey()))
	reply := v.heard()
	mustHold(v.lobby.t, reply, want...)
	return reply
}

var printedCode = regexp.MustCompile(`(?m) ((?:[0-9a-f]{4}-){4}[0-9a-f]{4})$`)

// codeIn returns the first code that ends a line.
func codeIn(tb testing.TB, text string) string {
	tb.Helper()
	match := printedCode.FindStringSubmatch(text)
	if match == nil {
		tb.Fatalf("no code in:\n%s", text)
	}
	return match[1]
}
