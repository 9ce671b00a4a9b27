package registry

import (
	"net/netip"
	"testing"
	"time"

	"github.com/sauerworld/sauerworld/internal/limit"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/master/mastertest"
)

func TestRankWithoutAKeyEndsAfterThirtyDaysOfSilence(t *testing.T) {
	for name, tt := range map[string]struct {
		key     model.ServerKey
		silence time.Duration
		id      int64
	}{
		"29 days": {"", 29 * 24 * time.Hour, 1}, "31 days": {"", 31 * 24 * time.Hour, 2}, "with a key": {ownKey, 365 * 24 * time.Hour, 1},
	} {
		t.Run(name, func(t *testing.T) {
			simulate(t, func(t *testing.T, w *world) {
				r, stop := w.start("a")
				w.join(r, home, tt.key, false).Close()
				w.rankFirst()
				played := time.Now()
				w.show(nil)
				w.after(2*lostAfter, model.ServerOffline, 1)
				stop()
				time.Sleep(tt.silence)

				r, _ = w.start("a")
				time.Sleep(time.Second)
				ranks, err := w.store.ServerRanks(t.Context(), []int64{1})
				if kept := tt.id == 1; err != nil || w.server(1).Ranked != kept || ranks[1].Cover(time.Now()) != kept || !ranks[1].Cover(played) {
					t.Errorf("its ranks are %v, with error %v", ranks, err)
				}
				w.show(mastertest.Open())
				w.speaksFor(w.join(r, home, tt.key, false), tt.id, tt.id == 1)
			})
		})
	}
}

func TestOnlyTheNodeWithTheLinkDecidesOnTrust(t *testing.T) {
	simulate(t, func(t *testing.T, w *world) {
		trust := func(cfg *Config) { cfg.Trust = limit.Trust{netip.PrefixFrom(home.Addr(), 32)} }
		trusting, _ := w.start("a", trust)
		strict, _ := w.start("b")
		beforeItRegistered := time.Now().Add(-time.Hour)
		l := w.join(trusting, home, ownKey, false)
		time.Sleep(time.Minute)
		w.speaksFor(l, 1, true)

		whileTrusted := time.Now()
		time.Sleep(time.Minute)
		l.Close()
		time.Sleep(time.Minute)
		l = w.join(strict, home, ownKey, false)
		time.Sleep(time.Minute)
		w.speaksFor(l, 1, false)

		whileNot := time.Now()
		time.Sleep(time.Minute)
		l.Close()
		time.Sleep(time.Minute)
		w.speaksFor(w.join(trusting, home, ownKey, false), 1, true)

		ranks, err := w.store.ServerRanks(t.Context(), []int64{1})
		if r := ranks[1]; err != nil || !r.Cover(beforeItRegistered) || !r.Cover(whileTrusted) || r.Cover(whileNot) || !r.Cover(time.Now()) {
			t.Errorf("the ranks are %v, with error %v", r, err)
		}
	})
}

func TestTrustedAddressNeedsNoCanary(t *testing.T) {
	simulate(t, func(t *testing.T, w *world) {
		r, _ := w.start("a", func(cfg *Config) { cfg.Trust = limit.Trust{netip.PrefixFrom(home.Addr(), 32)} })
		w.show(mastertest.Locked())
		w.join(r, home, "", false).Close()
		first := w.join(r, home, ownKey, false)
		w.speaksFor(first, 1, true)

		// It has lost its key file.
		first.Close()
		w.speaksFor(w.join(r, home, otherKey, false), 2, true)
		if old, next := w.server(1), w.server(2); old.Tenure != model.Displaced || next.Tenure != model.AtAddress {
			t.Errorf("the servers are %+v and %+v", old, next)
		}
	})
}
