//go:build linux

package e2e

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"testing"
	"time"

	gocmp "github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/sauerworld/sauerworld/auth"
	"github.com/sauerworld/sauerworld/internal/testenv"
	"github.com/sauerworld/sauerworld/master/client"
)

// TestCluster runs two nodes on three Galera members. Each node writes to a
// member of its own, so their transactions conflict, and falls back on the third.
func TestCluster(t *testing.T) {
	t.Parallel()
	members, players := testenv.StartGalera(t, 3), newRoster()
	fallback := "?fallback=" + members[2].Addr
	players.startRoundRobin(t, players.importInto(t, members[0].URL))
	a := testenv.Serve(t, testenv.NodeConfig{DB: members[0].URL + fallback, Args: allowReceiver})
	b := testenv.Serve(t, testenv.NodeConfig{DB: members[1].URL + fallback, Args: allowReceiver})
	tr, receiver := newTraffic(t, players, 20*time.Millisecond), subscribe(t, b)

	checkChangesSpread(t, tr, a, b)

	onA, onB := newReporters(t, a, 4), newReporters(t, b, 4)
	stopA, stopB := tr.start(onA...), tr.start(onB...)
	tr.awaitAcks(150)
	if refused := tr.refused.Load(); refused > 0 {
		t.Errorf("%d reports were refused by a healthy cluster", refused)
	}

	// Node b's member is cut off from the others, but still takes connections.
	stopA()
	members[1].CutOff(func() { tr.awaitAcks(50) })
	stopA = tr.start(onA...)

	// Node a loses its database, and must move to the third member while b is gone too.
	members[0].Kill()
	b.Kill()
	stopB()
	tr.awaitAcks(100)

	b.Restart()
	for _, rep := range onB {
		rep.connect(t)
	}
	stopB = tr.start(onB...)
	tr.awaitAcks(150)
	stopA()
	stopB()
	tr.settle(slices.Concat(onA, onB)...)

	for _, node := range []*testenv.Node{a, b} {
		testenv.Eventually(t, "the last match to spread", func() bool { return len(boutsShown(node)) >= tr.ackedCount() })
		tr.audit(node)
		auditRoundRobin(t, node)
	}
	checkRatingsAsOnOneNode(t, tr, b)
	auditWebhook(t, b, receiver)

	testenv.MustHold(t, b.Run("import", pastMatches(t, 50, 2)), "matches imported: 50;")
	testenv.Eventually(t, "the import to spread", func() bool { return len(boutsShown(a)) == tr.ackedCount()+50 })
}

// checkChangesSpread makes each kind of change on one node and times its arrival on the other.
func checkChangesSpread(t *testing.T, tr *traffic, from, to *testenv.Node) {
	t.Helper()
	link := plainLink(t, to, "127.0.0.1")
	newcomers := make([]rosterEntry, spreadRounds)
	login := func(round int) error {
		_, err := newcomers[round].login(t.Context(), link)
		return err
	}
	checkSpreads(t, "a registration", func(round int) func() bool {
		newcomers[round] = rosterEntry{fmt.Sprint("newcomer", 2+round), auth.GenerateKey()}
		from.Run("admin", "adduser", newcomers[round].name, newcomers[round].key.Public().Reveal())
		return func() bool { return login(round) == nil }
	})
	checkSpreads(t, "a ban", func(round int) func() bool {
		from.Run("admin", "ban", newcomers[round].name)
		return func() bool { return errors.Is(login(round), client.ErrRefused) }
	})

	var rep *reporter
	checkSpreads(t, "a listed server", func(int) func() bool {
		rep = newReporter(t, from)
		if _, err := tr.roster[0].login(t.Context(), rep.server.Client); err != nil {
			t.Fatal(err)
		}
		return func() bool { return rep.listedBy(t, to) }
	})
	checkSpreads(t, "a match", func(round int) func() bool {
		if err := tr.report(t.Context(), rep); err != nil {
			t.Fatal(err)
		}
		return func() bool { return len(boutsShown(to)) == round+1 }
	})
}

const spreadRounds = 3

// checkSpreads holds the median of a few rounds to the promised two seconds, so
// that one stall of the machine does not fail it. Each round starts just after
// the other node has looked, which is the worst time.
func checkSpreads(t *testing.T, what string, change func(round int) (arrived func() bool)) {
	t.Helper()
	took := make([]time.Duration, spreadRounds)
	for round := range took {
		arrived := change(round)
		start := time.Now()
		testenv.Eventually(t, what+" to show on the other node", arrived)
		took[round] = time.Since(start).Round(time.Millisecond)
	}
	t.Logf("%s showed on the other node after %v", what, took)
	if slices.Sort(took); took[spreadRounds/2] > 2*time.Second {
		t.Errorf("%s takes over two seconds to spread", what)
	}
}

// checkRatingsAsOnOneNode plays the cluster's matches again, in its order, on a
// lone node with SQLite. Each win chance rests on the ratings before that match.
func checkRatingsAsOnOneNode(t *testing.T, tr *traffic, clustered *testenv.Node) {
	t.Helper()
	// A match whose scoreboard came late is unrated, and so has no part in this.
	rated := slices.DeleteFunc(boutsShown(clustered), func(b shownBout) bool { return b.Players[0].WinChance == nil })
	if len(rated) < tr.ackedCount()/2 {
		t.Fatalf("only %d of %d matches have a win chance", len(rated), tr.ackedCount())
	}
	lone := testenv.Serve(t, testenv.NodeConfig{DB: tr.roster.importInto(t, testenv.SQLite(t))})
	rep := newReporter(t, lone)
	for _, shown := range rated {
		if err := rep.play(t.Context(), tr.acked[shown.Players[0].Deaths]); err != nil {
			t.Fatal(err)
		}
	}
	// Idle time counts, and differs by seconds between the two.
	near := gocmp.Comparer(func(x, y float64) bool { return math.Abs(x-y) < 1e-4 })
	if diff := gocmp.Diff(boutsShown(lone), rated, near, cmpopts.IgnoreFields(shownBout{}, "ID")); diff != "" {
		t.Errorf("win chances (-one node +cluster):\n%s", diff)
	}
	t.Logf("%d matches have the win chances that one node gives", len(rated))
}
