package registry

import (
	"net/netip"
	"testing"
	"time"

	"github.com/sauerworld/sauerworld/internal/canary"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/master/mastertest"
)

func TestPassedServerIsVisitedRarelyAndOnlyWhenEmpty(t *testing.T) {
	simulate(t, func(t *testing.T, w *world) {
		r, stop := w.start("a")
		link := w.register(r, home)
		if err := regserv(t, link, home.Port()); err != nil {
			t.Fatal(err)
		}
		w.after(5*time.Minute, model.ServerListed, 1)

		w.show(playing(300, 1, 2))
		w.register(r, home)
		w.after(time.Minute, model.ServerListed, 1)
		w.show(mastertest.Open())
		w.after(time.Minute, model.ServerListed, 2)

		stop()
		time.Sleep(recheckPassed)
		w.with(func() { w.passes = nil })
		w.start("a")
		w.after(time.Minute, model.ServerNoAuth, 3)
	})
}

func TestOnlyACanaryClearsAnUnsafeServer(t *testing.T) {
	simulate(t, func(t *testing.T, w *world) {
		r, _ := w.start("a")
		w.with(func() { w.passes = []string{""} })
		w.register(r, home).Close()
		w.after(0, model.ServerUnsafe, 1)

		w.with(func() { w.passes = []string{domain} })
		w.show(mastertest.Locked())
		link := w.register(r, home)
		link.LoggedIn(time.Now())
		w.after(time.Minute, model.ServerUnsafe, 1)
		if !link.Unsafe() {
			t.Error("a password cleared the server")
		}

		w.show(mastertest.Open())
		w.after(time.Minute, model.ServerListed, 2)
		if link.Unsafe() {
			t.Error("the canary did not clear the server")
		}
	})
}

func TestUncheckedServerIsCheckedOnceItCanBeJoined(t *testing.T) {
	full := playing(300, make([]int, mastertest.Open().MaxClients)...)
	simulate(t, func(_ *testing.T, w *world) {
		r, _ := w.start("a")
		w.with(func() { w.passes = nil })
		w.show(full)
		link := w.register(r, home)
		w.after(0, model.ServerBlocked, 0)
		link.LoggedIn(time.Now())
		w.after(time.Minute, model.ServerUnchecked, 0)
		w.show(playing(300, 1))
		w.after(2*busyPace, model.ServerNoAuth, 1)
	})
}

func TestFailedJoinsBackOff(t *testing.T) {
	simulate(t, func(_ *testing.T, w *world) {
		r, _ := w.start("a")
		w.with(func() { w.refusal = canary.ErrSilent })
		w.register(r, home)
		for i, pause := range []time.Duration{time.Minute, 3 * time.Minute, 7 * time.Minute} {
			w.after(pause-30*time.Second, model.ServerBlocked, 1+i)
			w.after(30*time.Second, model.ServerBlocked, 2+i)
		}
	})
}

func TestRegisteringOverAndOverDoesNotPesterAServer(t *testing.T) {
	simulate(t, func(_ *testing.T, w *world) {
		r, _ := w.start("a")
		for range 3 * visitRate.Burst {
			w.register(r, home).Close()
		}
		w.after(0, model.ServerListed, visitRate.Burst)
	})
}

func TestOldNameProvesNothing(t *testing.T) {
	simulate(t, func(t *testing.T, w *world) {
		r, _ := w.start("a")
		w.show(mastertest.Locked())
		link := w.register(r, home)
		const name = canaryPrefix + "known"
		r.mu.Lock()
		r.learn(r.entry(home), model.Server{Canary: model.Canary{VisitAt: stamp(time.Now()), DomainMark: markOf(name)}})
		r.mu.Unlock()

		link.Heard(canaryPrefix+"guessed", time.Now())
		w.after(nameLife+time.Second, model.ServerBlocked, 0)
		link.Heard(name, time.Now())
		w.after(nameLife+time.Second, model.ServerBlocked, 0)
		r.mu.Lock()
		defer r.mu.Unlock()
		if len(r.strays) != 0 {
			t.Error("strays are kept for ever")
		}
	})
}

func TestNameOfferedOnAnotherServerDoesThatOneNoHarm(t *testing.T) {
	simulate(t, func(t *testing.T, w *world) {
		r, _ := w.start("a")
		victim := w.register(r, netip.AddrPortFrom(home.Addr(), 1000))
		for _, link := range []*Link{victim, r.Open(home.Addr().Next())} {
			w.with(func() { w.link, w.passes = link, []string{"", domain} })
			if err := regserv(t, r.Open(home.Addr()), home.Port()); err != nil {
				t.Fatal(err)
			}
			time.Sleep(time.Minute)
			if state := w.stored().State(); state != model.ServerUnsafe || link.Unsafe() {
				t.Errorf("the server is %v; the other's link is unsafe: %v", state, link.Unsafe())
			}
		}
		if reporter, err := victim.Reporting(t.Context(), time.Now()); err != nil || !reporter.Vouched {
			t.Errorf("the other server reports as %+v, with error %v", reporter, err)
		}
	})
}
