package registry

import (
	"context"
	"database/sql"
	"log/slog"
	"net/netip"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/sauerworld/sauerworld/internal/canary"
	"github.com/sauerworld/sauerworld/internal/cube/info"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/store"
	"github.com/sauerworld/sauerworld/internal/store/storetest"
	"github.com/sauerworld/sauerworld/internal/testenv"
	"github.com/sauerworld/sauerworld/master/mastertest"
)

const domain = "sauerworld"

var home = netip.MustParseAddrPort("192.0.2.1:28785")

// A world is a network without sockets, on the fake clock. All its servers behave alike.
type world struct {
	t     *testing.T
	store *store.Store
	path  string

	mu    sync.Mutex
	board *model.Scoreboard
	// silent is the one address that does not show board.
	silent netip.AddrPort
	// A server passes names tried under passes on to link, unless refusal keeps the canary out.
	passes  []string
	link    *Link
	refusal error
	visits  int
	// joinTakes is how long the canary needs to get in.
	joinTakes time.Duration
	polls     map[netip.AddrPort]int
	games     []*model.Scoreboard
}

func simulate(t *testing.T, test func(*testing.T, *world)) {
	t.Helper()
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		path := testenv.SQLite(t)
		test(t, &world{
			t: t, store: storetest.Open(t, path), path: path,
			board: mastertest.Open(), passes: []string{domain}, polls: map[netip.AddrPort]int{},
		})
	})
}

func (w *world) with(look func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	look()
}

// exec runs a statement as a host would, behind the store's back.
func (w *world) exec(statement string, args ...any) {
	w.t.Helper()
	synctest.Wait()
	db, err := sql.Open("sqlite", w.path)
	if err == nil {
		defer db.Close()
		_, err = db.ExecContext(w.t.Context(), statement, args...)
	}
	if err != nil {
		w.t.Fatal(err)
	}
}

func (w *world) show(board *model.Scoreboard) { w.with(func() { w.board = board }) }

func (w *world) Ping(ctx context.Context, game netip.AddrPort) (board *model.Scoreboard, err error) {
	w.with(func() {
		if game != w.silent {
			board = w.board
		}
	})
	if board == nil {
		<-ctx.Done()
		err = info.ErrSilent
	}
	return board, err
}

func (w *world) Scoreboard(ctx context.Context, game netip.AddrPort) (*model.Scoreboard, error) {
	w.with(func() { w.polls[game]++ })
	return w.Ping(ctx, game)
}

func (w *world) Mod(context.Context, netip.AddrPort) (model.Mod, error) {
	return model.ModUnknown, info.ErrSilent
}

func (w *world) Visit(_ context.Context, _ netip.AddrPort, tries ...canary.Try) error {
	var delay time.Duration
	w.with(func() { delay = w.joinTakes })
	time.Sleep(delay)
	w.mu.Lock()
	defer w.mu.Unlock()
	w.visits++
	for _, try := range tries {
		if w.refusal == nil && slices.Contains(w.passes, try.Domain) {
			w.link.Heard(try.Name, time.Now())
		}
	}
	return w.refusal
}

func (w *world) start(node string, options ...func(*Config)) (r *Registry, stop func()) {
	w.t.Helper()
	cfg := Config{
		Store: w.store, Network: w, Node: node, Domain: domain, Logger: slog.New(slog.NewTextHandler(w.t.Output(), nil)),
		Observe: func(_ context.Context, _ Reporter, board *model.Scoreboard) error {
			w.with(func() { w.games = append(w.games, board) })
			return nil
		},
	}
	for _, option := range options {
		option(&cfg)
	}
	r = New(cfg)
	if err := r.Load(w.t.Context()); err != nil {
		w.t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(w.t.Context())
	var running sync.WaitGroup
	running.Go(func() { r.Run(ctx) })
	stop = func() { cancel(); running.Wait() }
	w.t.Cleanup(stop)
	return r, stop
}

// register registers addr on a new link, and lets the canary finish.
func (w *world) register(r *Registry, addr netip.AddrPort) *Link {
	w.t.Helper()
	l := r.Open(addr.Addr())
	w.with(func() { w.link = l })
	if err := regserv(w.t, l, addr.Port()); err != nil {
		w.t.Fatal(err)
	}
	time.Sleep(nameWait + time.Second)
	return l
}

func regserv(t *testing.T, l *Link, port uint16) error {
	t.Helper()
	if err := l.Claim(port); err != nil {
		return err
	}
	return l.Register(t.Context())
}

func (w *world) stored() model.Server {
	w.t.Helper()
	s, err := w.store.ServerByAddr(w.t.Context(), home)
	if err != nil {
		w.t.Fatal(err)
	}
	return s
}

// after lets time pass, and checks the stored state and the number of visits so far.
func (w *world) after(d time.Duration, state model.ServerState, visits int) {
	w.t.Helper()
	time.Sleep(d)
	synctest.Wait()
	w.mu.Lock()
	defer w.mu.Unlock()
	if got := w.stored().State(); got != state || w.visits != visits {
		w.t.Fatalf("the server is %v after %d visits, want %v after %d", got, w.visits, state, visits)
	}
}

// pollsIn returns the number of polls of each server in the next stretch of time.
func (w *world) pollsIn(d time.Duration) (polls map[netip.AddrPort]int) {
	w.with(func() { clear(w.polls) })
	time.Sleep(d)
	w.with(func() { polls, w.polls = w.polls, map[netip.AddrPort]int{} })
	return polls
}

func list(r *Registry) string { return string(r.List(nil)) }

func playing(secondsLeft int, frags ...int) *model.Scoreboard {
	board := mastertest.Open()
	board.Mode, board.Map, board.SecondsLeft, board.Clients = model.ModeInsta, "ot", secondsLeft, len(frags)
	for _, n := range frags {
		board.Players = append(board.Players, model.BoardPlayer{Nick: "unnamed", Frags: n})
	}
	return board
}

func TestSilentServerLeavesTheListAndComesBack(t *testing.T) {
	simulate(t, func(t *testing.T, w *world) {
		r, _ := w.start("a")
		w.register(r, home).Close()
		w.show(nil)
		w.after(lostAfter, model.ServerListed, 1)
		w.after(time.Minute, model.ServerOffline, 1)
		if got := list(r); got != "\x00" || w.stored().Live != nil {
			t.Errorf("the list is %q, and the live board %+v", got, w.stored().Live)
		}
		w.show(mastertest.Open())
		w.after(time.Minute, model.ServerListed, 1)
		if got := list(r); got != "addserver 192.0.2.1 28785\n\x00" {
			t.Errorf("the list is %q", got)
		}
		log, err := w.store.LogPage(t.Context(), model.LogFilter{})
		if err != nil || len(log.Items) != 3 || !strings.HasPrefix(log.Items[1].Sentence(), "The master unlisted server 1") {
			t.Errorf("the log has %+v, with error %v", log.Items, err)
		}
	})
}

func TestOurOwnAbsenceIsNotHeldAgainstAServer(t *testing.T) {
	simulate(t, func(_ *testing.T, w *world) {
		r, stop := w.start("a")
		w.register(r, home)
		stop()
		w.show(nil)
		time.Sleep(2 * forgetAfter)
		w.start("a")
		w.after(lostAfter, model.ServerListed, 1)
	})
}

func TestLongSilentServerIsLeftAlone(t *testing.T) {
	simulate(t, func(t *testing.T, w *world) {
		r, stop := w.start("a")
		w.register(r, home)
		w.show(nil)
		w.after(2*lostAfter, model.ServerOffline, 1)
		for _, tt := range []struct {
			silent time.Duration
			polls  int
		}{{goneAfter, 1}, {forgetAfter, 0}} {
			stop()
			time.Sleep(tt.silent)
			_, stop = w.start("a")
			if polls := w.pollsIn(gonePace / 2)[home]; polls != tt.polls {
				t.Errorf("%d polls after a silence of %v, want %d", polls, tt.silent, tt.polls)
			}
		}
	})
}

func TestPollsFollowThePlayers(t *testing.T) {
	simulate(t, func(t *testing.T, w *world) {
		r, _ := w.start("a")
		link := w.register(r, home)
		time.Sleep(time.Minute)
		savedAt := w.stored().LiveAt
		if polls := w.pollsIn(2 * time.Minute)[home]; polls < 4 || polls > 5 || !w.stored().LiveAt.Equal(savedAt) {
			t.Errorf("an empty server got %d polls in two minutes; saved at %v and then %v", polls, savedAt, w.stored().LiveAt)
		}

		w.show(playing(300, 1, 2))
		link.LoggedIn(time.Now())
		time.Sleep(2 * saveEvery)
		if live := w.stored().Live; len(live.Players) != 2 {
			t.Errorf("soon after a login the stored board is %+v", live)
		}
		if polls := w.pollsIn(time.Minute)[home]; polls < 12 || polls > 14 {
			t.Errorf("a busy server got %d polls in a minute", polls)
		}
	})
}

func TestNodesShareThePollsAndTakeOver(t *testing.T) {
	simulate(t, func(t *testing.T, w *world) {
		a, stopA := w.start("a")
		w.start("b")
		w.show(playing(300, 1))
		const servers = 12
		for i := range uint16(servers) {
			w.register(a, netip.AddrPortFrom(home.Addr(), home.Port()+10*i))
		}
		check := func() {
			t.Helper()
			time.Sleep(beatLife + 2*beatEvery)
			polls := w.pollsIn(time.Minute)
			for addr, n := range polls {
				if n < 12 || n > 14 {
					t.Errorf("%v got %d polls in a minute", addr, n)
				}
			}
			if len(polls) != servers {
				t.Errorf("%d servers were polled, want %d", len(polls), servers)
			}
		}
		check()
		stopA()
		check()
	})
}

func TestServersOnOneAddressAreLimited(t *testing.T) {
	simulate(t, func(t *testing.T, w *world) {
		r, _ := w.start("a")
		w.show(mastertest.Locked())
		for port := range uint16(maxOnlinePerAddr) {
			if err := regserv(t, r.Open(home.Addr()), 1000+port); err != nil {
				t.Fatal(err)
			}
		}
		if err := regserv(t, r.Open(home.Addr()), 2000); model.CodeOf(err) != model.Limited {
			t.Errorf("one more got %v", err)
		}
		if err := regserv(t, r.Open(home.Addr()), 1000); err != nil {
			t.Errorf("one of them could not register again: %v", err)
		}
		if err := regserv(t, r.Open(home.Addr().Next()), 2000); err != nil {
			t.Errorf("another address got %v", err)
		}
		if err := regserv(t, r.Open(netip.MustParseAddr("2001:db8::1")), 2000); model.CodeOf(err) != model.Invalid {
			t.Errorf("an IPv6 link got %v", err)
		}
	})
}

func TestLocalServerIsListedWhereTheAskerReachedUs(t *testing.T) {
	simulate(t, func(t *testing.T, w *world) {
		r, _ := w.start("a")
		w.register(r, netip.MustParseAddrPort("127.0.0.1:28785"))
		for reached, want := range map[string]string{"192.0.2.7": "192.0.2.7", "::ffff:192.0.2.8": "192.0.2.8", "::1": "127.0.0.1"} {
			got := r.List(func() netip.Addr { return netip.MustParseAddr(reached) })
			if string(got) != "addserver "+want+" 28785\n\x00" {
				t.Errorf("reached at %s, the list is %q", reached, got)
			}
		}
	})
}
