package account

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/sauerworld/sauerworld/internal/limit"
	"github.com/sauerworld/sauerworld/internal/store"
	"github.com/sauerworld/sauerworld/internal/store/storetest"
	"github.com/sauerworld/sauerworld/internal/testenv"
)

// run runs the service, and returns a function that stops it and waits.
func (l *lobby) run() (stop func()) {
	ctx, cancel := context.WithCancel(l.t.Context())
	var running sync.WaitGroup
	running.Go(func() {
		if err := l.Run(ctx); err != nil {
			l.t.Error(err)
		}
	})
	return func() { cancel(); running.Wait() }
}

func TestAFullLobbyLogsEverythingInFewCommits(t *testing.T) {
	const visitors, lines = 128, 20
	eachLobby(t, Open, func(t *testing.T, l *lobby) {
		stop := l.run()
		var talking sync.WaitGroup
		for i := range visitors {
			v := l.enter(fmt.Sprint("v", i))
			talking.Go(func() {
				for n := range lines {
					v.Chat(fmt.Sprint("line ", n))
				}
				v.Leave()
			})
		}
		talking.Wait()
		stop()

		const want = visitors * (lines + 2)
		last, err := l.store.LogEntry(t.Context(), want)
		if err != nil || last.Text != "left the lobby." || strings.Count(l.log(), "\n") != want-1 {
			t.Errorf("entry %d is %+v, %v", want, last, err)
		}
		if commits, err := l.store.CurrentRevision(t.Context()); err != nil || commits > visitors {
			t.Errorf("%d commits, %v", commits, err)
		}
	})
}

func TestEntriesAreWrittenUnasked(t *testing.T) {
	l := sqliteLobby(t, Open)
	defer l.run()()
	l.enter("pix")
	testenv.Eventually(t, "the join is logged", func() bool {
		_, err := l.store.LogEntry(t.Context(), 1)
		return err == nil
	})
}

func TestOneAddressCannotFillTheLog(t *testing.T) {
	l := sqliteLobby(t, Open)
	boss, flooder := l.boss(), l.enter("flooder")
	boss.addr = flooder.addr
	relayed := 0
	for range 2 * talkRate.Burst {
		if _, ok := flooder.Chat("spam"); ok {
			relayed++
		}
	}
	flooder.types("help", "wait a minute")
	if shown, ok := flooder.Rename("other"); ok || shown != "flooder" {
		t.Errorf("renamed to %s", shown)
	}
	boss.types("addclan SW", "made the clan")
	l.enter("honest").Chat("hello")

	log := l.log()
	if logged := strings.Count(log, "said: spam"); logged != relayed || relayed != talkRate.Burst-1 {
		t.Errorf("%d lines relayed and %d logged", relayed, logged)
	}
	mustHold(t, log, "left 603 events out of this log", "honest said: hello")
}

func TestManyAddressesCannotFillTheLog(t *testing.T) {
	l := sqliteLobby(t, Open)
	l.journal.budget = limit.Rate{Burst: 10, Every: journalRate.Every}.Bucket()
	for range 100 {
		l.enter("x")
	}
	// A change is logged whatever the budget.
	l.enter("pix").types("register pix KEY", "registered")
	if log := l.log(); strings.Count(log, "\n") != 10 || !strings.HasSuffix(log, "pix registered.") {
		t.Errorf("the log is:\n%s", log)
	}
}

func TestLobbyWhileTheDatabaseIsAway(t *testing.T) {
	path := filepath.Join(t.TempDir(), "test.db")
	st, err := store.Open(t.Context(), path)
	if err != nil {
		t.Fatal(err)
	}
	l := newLobby(t, st, Open)
	pix := l.player("pix")
	if err := st.Close(); err != nil {
		t.Fatal(err)
	}

	if _, ok := pix.KeyPassed("pix"); !ok || l.cfg.Directory.Refresh(t.Context()) == nil {
		t.Error("want logins from memory, and an error from Refresh")
	}
	pix.Chat("anyone?")
	pix.types("help", "commands:")
	pix.types("register miu KEY", "database is unavailable", "type the same again")
	if l.journal.flush(t.Context()) == nil {
		t.Error("a closed database took the log")
	}

	l.store = storetest.Open(t, path)
	l.journal.store = l.store
	mustHold(t, l.log(), "pix said: anyone?")
}

func BenchmarkChat(b *testing.B) {
	l := sqliteLobby(b, Open)
	l.journal.budget = limit.Rate{Burst: 1 << 30, Every: 1}.Bucket()
	v := l.enter("pix")
	v.addr = l.cfg.Trust[0].Addr()
	for i := 1; b.Loop(); i++ {
		if _, ok := v.Chat("anyone up for a duel on turbine? I have 20 minutes"); !ok {
			b.Fatal("refused")
		}
		if i%128 == 0 {
			if err := l.journal.flush(b.Context()); err != nil {
				b.Fatal(err)
			}
		}
	}
}
