package model_test

import (
	"net/netip"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/view"
)

func second(n int) time.Time { return time.Unix(int64(n), 0) }

func TestServerStateAndAdvice(t *testing.T) {
	var (
		noAuth  = model.Canary{Verdict: model.VerdictNoAuth, VerdictAt: second(10)}
		passed  = model.Canary{Verdict: model.VerdictPassed, VerdictAt: second(10)}
		unsafe  = model.Canary{Verdict: model.VerdictUnsafe, VerdictAt: second(10)}
		blocked = func(c model.Canary) model.Canary {
			c.Obstacle, c.ObstacleAt = "it is full", second(20)
			return c
		}
	)
	for name, tt := range map[string]struct {
		server model.Server
		state  model.ServerState
		advice string
	}{
		"new":                   {model.Server{}, model.ServerChecking, "about to join"},
		"silent":                {model.Server{Canary: passed, LostAt: second(2)}, model.ServerOffline, "UDP 28786"},
		"lobby":                 {model.Server{Lobby: true}, model.ServerListed, "lobby"},
		"no auth":               {model.Server{Canary: noAuth, AuthAt: second(15)}, model.ServerNoAuth, "restart"},
		"added, no auth":        {model.Server{Canary: noAuth, AddedAt: second(1)}, model.ServerNoAuth, "addserver 192.0.2.1 28785"},
		"unsafe":                {model.Server{Canary: unsafe}, model.ServerUnsafe, "mastername"},
		"unsafe, then blocked":  {model.Server{Canary: blocked(unsafe), AuthAt: second(30)}, model.ServerUnsafe, "it is full"},
		"blocked":               {model.Server{Canary: blocked(model.Canary{})}, model.ServerBlocked, "it is full"},
		"blocked, with a login": {model.Server{Canary: blocked(model.Canary{}), AuthAt: second(5)}, model.ServerUnchecked, "no reports"},
		"login before no auth":  {model.Server{Canary: blocked(noAuth), AuthAt: second(5)}, model.ServerBlocked, "it is full"},
		"login after no auth":   {model.Server{Canary: blocked(noAuth), AuthAt: second(15)}, model.ServerUnchecked, "no reports"},
		"passed, then blocked":  {model.Server{Canary: blocked(passed)}, model.ServerListed, "Apply our patch"},
		"keyed, with no login":  {model.Server{Canary: passed, Key: "k"}, model.ServerListed, "/dauth sauerworld"},
		"unranked":              {model.Server{Canary: passed, ReportAt: second(30)}, model.ServerListed, "rank 7"},
		"ranked":                {model.Server{Canary: passed, ReportAt: second(30), Ranked: true}, model.ServerListed, "matches count"},
	} {
		s := tt.server
		s.ID, s.Addr, s.SeenAt = 7, netip.MustParseAddrPort("192.0.2.1:28785"), second(1)
		if got := s.State(); got != tt.state {
			t.Errorf("%s: state is %v, want %v", name, got, tt.state)
		}
		if got := view.AdviceFor(s, "sauerworld"); !strings.Contains(got.Finding+" "+got.Fix, tt.advice) {
			t.Errorf("%s: advice %q lacks %q", name, got, tt.advice)
		}
	}
}

func TestServerMergesInAnyOrder(t *testing.T) {
	// A fact is a function of its time, as two nodes never learn different things at one instant.
	// Only verdicts can differ for one visit.
	server := rapid.Custom(func(t *rapid.T) model.Server {
		n := rapid.SliceOfN(rapid.IntRange(0, 2), 10, 10).Draw(t, "times")
		return model.Server{
			AddedAt: second(n[0]), RegisteredAt: second(n[1]), SeenAt: second(n[2]), LostAt: second(n[3]),
			AuthAt: second(n[4]), ReportAt: second(n[5]), Lobby: rapid.Bool().Draw(t, "lobby"),
			LiveAt: second(n[6]), Live: &model.Scoreboard{Clients: n[6]}, Name: strings.Repeat("n", n[6]),
			Canary: model.Canary{
				VisitAt: second(n[7]), DomainMark: int64(n[7]), EmptyMark: int64(-n[7]),
				ObstacleAt: second(n[8]), Obstacle: strings.Repeat("o", n[8]),
				VerdictAt: second(n[9]), Verdict: model.CanaryVerdict(rapid.IntRange(0, 3).Draw(t, "verdict")),
			},
		}
	})
	rapid.Check(t, func(t *rapid.T) {
		views := rapid.SliceOfN(server, 1, 4).Draw(t, "views")
		var one, other model.Server
		for _, view := range views {
			one.Merge(view)
		}
		for _, view := range rapid.Permutation(append(views, views...)).Draw(t, "again") {
			other.Merge(view)
		}
		if diff := cmp.Diff(one, other, cmpopts.EquateComparable(netip.AddrPort{})); diff != "" {
			t.Fatal(diff)
		}
	})
}
