package master

import (
	"context"
	"errors"
	"io"
	"net"
	"net/netip"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/sauerworld/sauerworld/internal/canary"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/store"
	"github.com/sauerworld/sauerworld/internal/store/storetest"
	"github.com/sauerworld/sauerworld/internal/testenv"
	"github.com/sauerworld/sauerworld/master/mastertest"
	"github.com/sauerworld/sauerworld/master/wire"
)

// everywhere is a network in which every address has a locked server.
type everywhere struct{}

func (everywhere) Ping(context.Context, netip.AddrPort) (*model.Scoreboard, error) {
	return mastertest.Locked(), nil
}

func (e everywhere) Scoreboard(ctx context.Context, game netip.AddrPort) (*model.Scoreboard, error) {
	return e.Ping(ctx, game)
}

func (everywhere) Mod(context.Context, netip.AddrPort) (model.Mod, error) { return model.ModStock, nil }

func (everywhere) Visit(context.Context, netip.AddrPort, ...canary.Try) error {
	return canary.ErrPassword
}

// pipeFrom is one end of a pipe that passes for a TCP connection.
type pipeFrom struct {
	net.Conn
	peer netip.Addr
}

func (p pipeFrom) RemoteAddr() net.Addr { return &net.TCPAddr{IP: p.peer.AsSlice()} }

// offline returns a master that has no sockets, and so can run on a fake clock.
func offline(tb testing.TB) *Master {
	tb.Helper()
	cfg, _ := newConfig(tb, withAccounts(tb, storetest.SQLite(tb)))
	m := newMaster(cfg, everywhere{})
	must(tb, m.load(tb.Context()))
	run(tb, func(ctx context.Context) error { m.registry.Run(ctx); return nil })
	tb.Cleanup(m.links.Wait)
	return m
}

func pipeTo(t *testing.T, m *Master, from netip.Addr) *peer {
	t.Helper()
	ours, theirs := net.Pipe()
	m.open(t.Context(), pipeFrom{theirs, from}, nil)
	return newPeer(t, ours)
}

func TestUnansweredChallengesFailUnprompted(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p, begin := pipeTo(t, offline(t), trusted), time.Now()
		p.say("reqauth 1 pix")
		late := p.answer(1)
		time.Sleep(10 * time.Second)
		p.say("reqauth 2 pix")
		p.answer(2)
		p.login(3, "miu")
		for _, want := range []struct {
			line  string
			after time.Duration
		}{{"failauth 1", 30 * time.Second}, {"failauth 2", 40 * time.Second}} {
			p.expect(want.line)
			if after := time.Since(begin); after != want.after {
				t.Errorf("%s came after %v, want %v", want.line, after, want.after)
			}
		}
		p.say("confauth 1 %s", late)
		p.expect("failauth 1")
		p.say("reqauth 4 pix")
		p.expect("chalauth 4", "failauth 4")
	})
}

func TestRegisteredLinkMayBeSilentForOverAnHour(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m := offline(t)
		server, idler := pipeTo(t, m, trusted), pipeTo(t, m, trusted)
		server.say("regserv 28785")
		server.expect("succreg")
		time.Sleep(65 * time.Minute)
		server.login(1, "pix")
		if _, err := idler.conn.Write([]byte("\n")); !errors.Is(err, io.ErrClosedPipe) {
			t.Errorf("a link that never asked anything is still open: %v", err)
		}
	})
}

func TestPeerThatNeverReadsLosesOnlyItsOwnLink(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m := offline(t)
		deaf, honest := pipeTo(t, m, untrusted), pipeTo(t, m, untrusted)
		deaf.say("reqauth 1 pix")
		synctest.Wait()
		honest.login(1, "miu")
		time.Sleep(writeTimeout)
		synctest.Wait()
		if links := m.Stats().Links; links != 1 {
			t.Errorf("%d links are open, want 1", links)
		}
		honest.login(2, "miu")
	})
}

func TestLoginsOverTheRateAreRefusedUntilItRecovers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m := offline(t)
		p := pipeTo(t, m, untrusted)
		for range loginRate.Burst {
			p.say("reqauth 1 pix")
			p.expect("chalauth 1")
		}
		p.say("reqauth 1 pix")
		p.expect("failauth 1")
		pipeTo(t, m, untrusted.Next()).login(1, "pix")
		time.Sleep(loginRate.Every)
		p.login(1, "pix")
	})
}

func TestReportIsAnsweredInTimeWhileTheDatabaseHangs(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m := offline(t)
		known, fresh := pipeTo(t, m, trusted), pipeTo(t, m, trusted)
		known.say("regserv 28785")
		known.expect("succreg")
		must(t, m.cfg.Store.Write(t.Context(), func(*store.Tx) error {
			fresh.say("regserv 28795")
			fresh.expect("succreg")
			for _, p := range []*peer{known, fresh} {
				p.login(1, "pix")
				begin := time.Now()
				p.say("stats 3 ot 1 pix 1 1 1 1 0")
				p.expect("failstats 1 not confirmed yet:")
				if took := time.Since(begin); took != answerTimeout {
					t.Errorf("failstats came after %v", took)
				}
			}
			return nil
		}))
		for _, p := range []*peer{known, fresh} {
			p.say("stats 3 ot 1 pix 1 1 1 1 0")
			p.expect("succstats 1")
		}
	})
}

func TestListAndLoginsOutlastTheDatabase(t *testing.T) {
	t.Parallel()
	st, err := store.Open(t.Context(), filepath.Join(t.TempDir(), "test.db"))
	must(t, err)
	n := startOn(t, withAccounts(t, st))
	before, after := gameAt(t, trusted), gameAt(t, trusted)
	p := n.duellists(before)
	n.await(before, model.ServerUnchecked)

	must(t, st.Close())
	p.login(3, "pix")
	p.say(duelLine)
	p.expect("failstats 1 not confirmed yet:", "failstats 2")
	n.duellists(after)
	testenv.Eventually(t, "both servers to be listed", func() bool { return n.lists(before) && n.lists(after) })
}

func TestOverlongLineLosesOnlyItsOwnLink(t *testing.T) {
	n := start(t)
	p, honest := n.dial(trusted), n.dial(trusted)
	p.say("%s", strings.Repeat("x", wire.MaxLine))
	p.quiet()
	p.say("%s", strings.Repeat("x", wire.MaxLine+2))
	p.expect("failreg a line may have up to 32 KiB")
	if _, err := p.lines.ReadByte(); err == nil || errors.Is(err, os.ErrDeadlineExceeded) {
		t.Errorf("the link is still open: %v", err)
	}
	honest.login(1, "pix")
}

func TestLinksFromOneAddressAreLimited(t *testing.T) {
	needUntrusted(t)
	bothAcceptLoops(t, func(t *testing.T, loop func(*Config)) {
		n := start(t, loop)
		first := n.dial(untrusted)
		first.quiet()
		for range maxLinksPerAddr - 1 {
			n.dial(untrusted).quiet()
		}
		n.dial(untrusted).expect("echo Too many connections", "failreg too many links:")
		first.login(1, "pix")
		n.dial(trusted).login(1, "pix")

		first.conn.Close()
		testenv.Eventually(t, "the link to close", func() bool { return n.Stats().Links == maxLinksPerAddr })
		n.dial(untrusted).login(1, "pix")
	})
}

func TestStoppingFinishesWhatIsInFlight(t *testing.T) {
	n := start(t)
	game := gameAt(t, trusted)
	reporter, joiner := n.duellists(game), n.dial(trusted)
	joiner.say("reqauth 1 pix")
	answer := joiner.answer(1)
	game.Show(nil) // The report now waits a second for the scoreboard.
	reporter.say(duelLine)
	reporter.quiet()

	go n.stop()
	testenv.Eventually(t, "the port to close", func() bool {
		conn, err := net.Dial("tcp", n.cfg.Listener.Addr().String())
		return err != nil || conn.Close() != nil
	})
	joiner.say("confauth 1 %s", answer)
	if got := joiner.rest() + reporter.rest(); got != "succauth 1\nsuccstats 1\nsuccstats 2\n" {
		t.Errorf("got %q", got)
	}
}

type panicking struct{ Matches }

func (panicking) Record(context.Context, model.Report) (int64, error) { panic("a bug") }

func TestPanicCostsOneLink(t *testing.T) {
	n := start(t, func(cfg *Config) { cfg.Matches = panicking{cfg.Matches} })
	p := n.duellists(gameAt(t, trusted))
	p.say(duelLine)
	if got := p.rest(); got != "" {
		t.Errorf("got %q", got)
	}
	n.dial(trusted).login(1, "pix")
}

// FuzzLink checks that without a key no input earns a success, or a line that would upset a game server.
func FuzzLink(f *testing.F) {
	for _, seed := range []string{
		"reqauth 0 pix 1 nobody\nconfauth 0 0 1 \n", "regserv 28785\r\nstats 3 ot 0 pix 1 1 1 1 0 7  0 0 0 0 0 \n",
		"confauth 0\nstats x\n\nlist\n", "reqauth 1 sauerworldcanary\x00\xff\n",
		"reqkey " + key.Public().Reveal() + "\nconfkey 0\nrecord 1 5f0c6e1d9a7b4c3e8d2f1a0b9c8d7e6f final 0\ngame 3 ot 0 0\nendrecord\n",
	} {
		f.Add(seed)
	}
	cfg, _ := newConfig(f, withAccounts(f, storetest.SQLite(f)))
	m := newMaster(cfg, everywhere{})
	f.Fuzz(func(t *testing.T, input string) {
		ours, theirs := net.Pipe()
		ctx, stop := context.WithCancel(t.Context())
		stop() // So that no regserv waits for the database.
		m.open(ctx, pipeFrom{theirs, trusted}, []byte(input+"\nlist\n"))
		output, _ := io.ReadAll(ours)
		m.links.Wait()
		for line := range strings.Lines(string(output)) {
			switch verb, _ := wire.Cut(strings.TrimPrefix(line, "\x00")); {
			case line == "\x00":
			case verb == wire.ChalAuth, verb == wire.FailAuth, verb == wire.FailStats, verb == wire.SuccReg, verb == wire.FailReg:
			case verb == wire.ChalKey, verb == wire.FailKey, verb == wire.FailRecord, verb == wire.RetryRecord:
			default:
				t.Errorf("%q was answered with %q", input, line)
			}
		}
	})
}
