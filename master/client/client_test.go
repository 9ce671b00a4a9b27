package client_test

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"reflect"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/sauerworld/sauerworld/master/client"
)

// rig is a running client, in a bubble of fake time, whose master the test plays.
type rig struct {
	*client.Client
	t     *testing.T
	stop  context.CancelFunc
	down  atomic.Bool
	dials atomic.Int32
	links chan net.Conn
	conn  net.Conn
	lines *bufio.Reader
}

func withRig(t *testing.T, cfg client.Config, test func(t *testing.T, r *rig)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		r := &rig{t: t, links: make(chan net.Conn, 8)}
		cfg.Dial = func(context.Context, string, string) (net.Conn, error) {
			r.dials.Add(1)
			if r.down.Load() {
				return nil, errors.New("connection refused")
			}
			ours, theirs := net.Pipe()
			r.links <- ours
			return theirs, nil
		}
		r.Client = client.New(cfg)
		ctx, stop := context.WithCancel(t.Context())
		r.stop = stop
		go func() { _ = r.Run(ctx) }()
		test(t, r)
	})
}

var registering = client.Config{Port: 28785}

func (r *rig) accept() {
	r.conn = <-r.links
	r.lines = bufio.NewReader(r.conn)
}

func (r *rig) expect(want string) {
	r.t.Helper()
	if got, err := r.lines.ReadString('\n'); got != want+"\n" {
		r.t.Fatalf("the master read %q, %v; want %q", got, err, want)
	}
}

func (r *rig) say(lines string) { fmt.Fprintln(r.conn, lines) }

func (r *rig) register() {
	r.t.Helper()
	r.accept()
	r.expect("regserv 28785")
	r.say("succreg\ncleargbans")
}

// start runs a call in the background, and returns a function that waits for it.
func start[T any](call func() (T, error)) func() (T, error) {
	var value T
	var err error
	done := make(chan struct{})
	go func() { value, err = call(); close(done) }()
	return func() (T, error) { <-done; return value, err }
}

func (r *rig) challenge(name string) func() (*client.Challenge, error) {
	return start(func() (*client.Challenge, error) { return r.Challenge(r.t.Context(), name) })
}

func (r *rig) login(id int, name string) *client.Login {
	r.t.Helper()
	challenged := r.challenge(name)
	r.expect(fmt.Sprint("reqauth ", id, " ", name))
	r.say(fmt.Sprint("chalauth ", id, " +0c"))
	challenge, err := challenged()
	if err != nil || challenge.Text != "+0c" {
		r.t.Fatal(challenge, err)
	}
	confirmed := start(func() (*client.Login, error) { return challenge.Confirm(r.t.Context(), "0a") })
	r.expect(fmt.Sprint("confauth ", id, " 0a"))
	r.say(fmt.Sprint("succauth ", id))
	login, err := confirmed()
	wantErrors(r.t, []error{err}, nil)
	return login
}

func (r *rig) report(ctx context.Context, logins ...*client.Login) func() []error {
	match := client.Match{Mode: 3, Map: "ot"}
	for i, login := range logins {
		match.Players = append(match.Players, client.Player{Login: login, Score: client.Score{Frags: i}})
	}
	outcomes := make(chan []error, 1)
	go func() { outcomes <- r.Report(ctx, match) }()
	return func() []error { return <-outcomes }
}

func wantErrors(t *testing.T, got []error, want ...error) {
	t.Helper()
	for i := range want {
		if len(got) != len(want) || !errors.Is(got[i], want[i]) {
			t.Fatalf("got %v, want %v", got, want)
		}
	}
}

func failure[T any](_ T, err error) []error { return []error{err} }

func TestRegistersHourlyAndSoonerAfterARefusal(t *testing.T) {
	withRig(t, registering, func(t *testing.T, r *rig) {
		r.register()
		wantErrors(t, []error{r.Registered(t.Context())}, nil)
		began := time.Now()
		r.expect("regserv 28785")
		r.say("failreg port 28786 is closed")
		synctest.Wait()
		if err := r.Registered(t.Context()); !errors.Is(err, client.ErrRefused) || !strings.Contains(err.Error(), "28786") {
			t.Errorf("the verdict is %v", err)
		}
		r.expect("regserv 28785")
		if took := time.Since(began); took != time.Hour+time.Minute {
			t.Errorf("two renewals took %v", took)
		}
	})
}

func TestReconnectsWithBackoffAndLosesLogins(t *testing.T) {
	withRig(t, registering, func(t *testing.T, r *rig) {
		r.register()
		old := r.login(1, "pix")
		r.down.Store(true)
		r.conn.Close()
		<-old.Lost()
		wantErrors(t, failure(r.Challenge(t.Context(), "pix")), client.ErrUnreachable)
		time.Sleep(10 * time.Minute)
		if n := r.dials.Load(); n < 12 || n > 30 {
			t.Errorf("%d dials in ten minutes", n)
		}
		r.down.Store(false)
		r.register()
		reported := r.report(t.Context(), old, r.login(2, "miu"))
		r.expect("stats 3 ot 2 miu 1 0 0 0 0")
		r.say("succstats 2")
		wantErrors(t, reported(), client.ErrLinkLost, nil)
	})
}

func TestWithoutAPortItDialsOnDemand(t *testing.T) {
	withRig(t, client.Config{}, func(t *testing.T, r *rig) {
		time.Sleep(time.Hour)
		challenged := r.challenge("pix")
		r.accept()
		r.expect("reqauth 1 pix")
		r.conn.Close() // as an idle link is closed, just as a request comes
		r.accept()
		r.expect("reqauth 2 pix")
		r.say("failauth 2")
		wantErrors(t, failure(challenged()), client.ErrRefused)
		wantErrors(t, r.report(t.Context(), r.login(3, "miu"))(), client.ErrInvalid)
		r.conn.Close()
		time.Sleep(time.Hour)
		if n := r.dials.Load(); n != 2 {
			t.Errorf("%d dials, want 2", n)
		}
	})
}

func TestStockRequestsAreSpacedAndRepeated(t *testing.T) {
	withRig(t, client.Config{Stock: true}, func(t *testing.T, r *rig) {
		challenged := r.challenge("pix")
		r.accept()
		r.expect("reqauth 1 pix")
		began := time.Now()
		r.expect("reqauth 1 pix")
		r.say("chalauth 1 +0c")
		wantErrors(t, failure(challenged()), nil)
		r.login(2, "miu")
		if took := time.Since(began); took < 2*time.Second || took > 3*time.Second {
			t.Errorf("three requests took %v", took)
		}
	})
}

func TestWaitingRequestsLeaveInOneWrite(t *testing.T) {
	withRig(t, registering, func(t *testing.T, r *rig) {
		for range 128 {
			r.challenge("pix")
		}
		synctest.Wait()
		r.register()
		buf := make([]byte, 8192)
		n, _ := r.conn.Read(buf)
		if got := strings.Count(string(buf[:n]), "reqauth "); got != 128 {
			t.Errorf("%d requests in the write", got)
		}
	})
}

func TestTextThatIsNotOneWordIsNotSent(t *testing.T) {
	withRig(t, registering, func(t *testing.T, r *rig) {
		r.register()
		login := r.login(1, "pix")
		challenged := r.challenge("miu")
		r.expect("reqauth 2 miu")
		r.say("chalauth 2 +0c")
		challenge, _ := challenged()
		for _, text := range []string{"", "a b", "a\nlist", "a\r", "a\tb", "a\x00", strings.Repeat("a", 300)} {
			wantErrors(t, failure(r.Challenge(t.Context(), text)), client.ErrInvalid)
			wantErrors(t, failure(challenge.Confirm(t.Context(), text)), client.ErrInvalid)
			wantErrors(t, r.Report(t.Context(), client.Match{Map: text, Players: []client.Player{{Login: login}}}), client.ErrInvalid)
		}
		r.login(3, "next")
	})
}

func TestEachPlayerHasAnOutcome(t *testing.T) {
	withRig(t, registering, func(t *testing.T, r *rig) {
		r.register()
		pix, miu, ann := r.login(1, "pix"), r.login(2, "miu"), r.login(3, "ann")
		reported := r.report(t.Context(), pix, miu, nil, pix, ann)
		r.expect("stats 3 ot 1 pix 0 0 0 0 0 2 miu 1 0 0 0 0 3 ann 4 0 0 0 0")
		r.say("succstats 9\nfailstats 1 no score\nsuccstats 1\nsuccstats 2")
		r.conn.Close()
		wantErrors(t, reported(), client.ErrRefused, nil, client.ErrInvalid, client.ErrInvalid, client.ErrLinkLost)
	})
}

func TestALateReplyIsNotTakenForTheNextReport(t *testing.T) {
	withRig(t, registering, func(t *testing.T, r *rig) {
		r.register()
		pix := r.login(1, "pix")
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		first := r.report(ctx, pix)
		r.expect("stats 3 ot 1 pix 0 0 0 0 0")
		wantErrors(t, first(), context.DeadlineExceeded)
		second := r.report(t.Context(), pix)
		synctest.Wait()
		r.say("succstats 1")
		r.expect("stats 3 ot 1 pix 0 0 0 0 0")
		r.say("failstats 1 disk full")
		wantErrors(t, second(), client.ErrRefused)
	})
}

func TestASilentMasterLosesTheLink(t *testing.T) {
	withRig(t, registering, func(t *testing.T, r *rig) {
		r.register()
		challenged := r.challenge("pix")
		r.expect("reqauth 1 pix")
		wantErrors(t, failure(challenged()), client.ErrLinkLost)
		r.register()
		reported := r.report(t.Context(), r.login(2, "pix"))
		r.expect("stats 3 ot 2 pix 0 0 0 0 0")
		wantErrors(t, reported(), client.ErrLinkLost)
		r.register()
	})
}

func TestStoppingFailsCalls(t *testing.T) {
	withRig(t, registering, func(t *testing.T, r *rig) {
		r.register()
		challenged := r.challenge("pix")
		r.expect("reqauth 1 pix")
		r.stop()
		wantErrors(t, failure(challenged()), client.ErrClosed)
		wantErrors(t, []error{r.Registered(t.Context())}, client.ErrClosed)
	})
}

func TestList(t *testing.T) {
	list := func(reply string) (client.Listing, error) {
		return client.List(t.Context(), serveOnce(func(conn net.Conn) {
			if line, _ := bufio.NewReader(conn).ReadString('\n'); line == "list\n" {
				_, _ = io.WriteString(conn, reply)
			}
		}))
	}
	got, err := list("addserver 10.0.0.1 28785\nquit 1 2\naddserver x y\necho be nice\naddserver 10.0.0.2 287")
	want := client.Listing{Servers: []client.Server{{Host: "10.0.0.1", Port: 28785}}, Notices: []string{"be nice"}}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, %v", got, err)
	}
	wantErrors(t, failure(list("\x00")), nil)
	wantErrors(t, failure(list("")), client.ErrLinkLost)
}
