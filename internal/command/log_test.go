package command

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/ops"
	"github.com/sauerworld/sauerworld/internal/secret"
	"github.com/sauerworld/sauerworld/internal/store"
)

// run runs the log's writer, and returns a function that stops it and waits.
func (l *lobby) run() (stop func()) {
	ctx, cancel := context.WithCancel(l.t.Context())
	var running sync.WaitGroup
	running.Go(func() {
		if err := l.writer.Run(ctx); err != nil {
			l.t.Error(err)
		}
	})
	return func() { cancel(); running.Wait() }
}

func TestAFullLobbyLogsEverythingInFewCommits(t *testing.T) {
	const visitors, lines = 128, 20
	eachLobby(t, ops.Open, func(t *testing.T, l *lobby) {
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
		if err != nil || last.Event != model.EventLobbyLeft || strings.Count(l.log(), "\n") != want-1 {
			t.Errorf("entry %d is %+v, %v", want, last, err)
		}
		if commits, err := l.store.CurrentRevision(t.Context()); err != nil || commits > visitors {
			t.Errorf("%d commits, %v", commits, err)
		}
	})
}

// The documented limits of one address.
const talkBurst, wrongCodeBurst, registerBurst, addServerBurst = 600, 5, 20, 10

func TestOneAddressCannotFillTheLog(t *testing.T) {
	l := sqliteLobby(t, ops.Open)
	boss, flooder := l.boss(), l.enter("flooder")
	boss.addr = flooder.addr
	relayed := 0
	for range 2 * talkBurst {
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
	if logged := strings.Count(log, "said: spam"); logged != relayed || relayed != talkBurst-1 {
		t.Errorf("%d lines relayed and %d logged", relayed, logged)
	}
	mustHold(t, log, "left 603 events out of this log", "honest said: hello")
}

func TestLobbyWhileTheDatabaseIsAway(t *testing.T) {
	path := filepath.Join(t.TempDir(), "test.db")
	st, err := store.Open(t.Context(), path)
	if err != nil {
		t.Fatal(err)
	}
	l := newLobby(t, st, ops.Open)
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
	if l.writer.Flush(t.Context()) == nil {
		t.Error("a closed database took the log")
	}
}

func BenchmarkChat(b *testing.B) {
	l := sqliteLobby(b, ops.Open)
	v := l.enter("pix")
	v.addr = trusted
	for i := 1; b.Loop(); i++ {
		l.clock = l.clock.Add(time.Minute) // keeps within the log's rate
		if _, ok := v.Chat("anyone up for a duel on turbine? I have 20 minutes"); !ok {
			b.Fatal("refused")
		}
		if i%128 == 0 {
			if err := l.writer.Flush(b.Context()); err != nil {
				b.Fatal(err)
			}
		}
	}
}

func TestSecretsStayOutOfTheLogWhereverTyped(t *testing.T) {
	l := sqliteLobby(t, ops.Open)
	l.cfg.Stats = figuresFunc(func(name string) (Figures, error) { return Figures{}, model.Errorf(model.Conflict, "no %s", name) })
	boss, other := l.boss(), l.player("pix")
	boss.addr, other.addr = trusted, trusted
	l.shell("addclan", "SW")

	for _, typed := range []string{other.publicKey(), other.key.Reveal(), secret.NewCode(), "admin-" + secret.NewCode(), secret.NewSeed()} {
		for _, cmd := range append(commands(), command{name: "regsiter"}, command{}) {
			for _, args := range []string{"X", "pix X", "X pix", "SW pix X", strings.Repeat("y", ops.MaxTextLen-20) + " X"} {
				boss.types(cmd.name + " " + strings.ReplaceAll(args, "X", typed))
				boss.types("unban pix")
			}
		}
		relay, _ := other.Chat("is " + typed + " right?")
		nick, _ := other.Rename(typed)
		other.KeyFailed(typed)
		other.GauthFailed(typed)
		mustLack(t, l.log()+relay+nick, typed[7:15], typed[len(typed)-8:])
	}
}
