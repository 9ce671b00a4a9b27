package publiclog

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/sauerworld/sauerworld/internal/limit"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/store"
	"github.com/sauerworld/sauerworld/internal/store/storetest"
	"github.com/sauerworld/sauerworld/internal/testenv"
)

func newWriter(st *store.Store) *Writer { return NewWriter(st, slog.New(slog.DiscardHandler)) }

func said(at time.Time, text string) model.LogEntry {
	return model.LogEntry{At: at, Event: model.EventSaid, Actor: "Visitor x", Params: []string{text}}
}

// sentences returns the newest page of the log, oldest first.
func sentences(t *testing.T, st *store.Store) (all []string) {
	t.Helper()
	page, err := st.LogPage(t.Context(), model.LogFilter{})
	if err != nil {
		t.Fatal(err)
	}
	for _, e := range slices.Backward(page.Items) {
		all = append(all, strings.TrimPrefix(e.Sentence(), "Visitor x said: "))
	}
	return all
}

func TestEntriesAreWrittenUnasked(t *testing.T) {
	st := storetest.SQLite(t)
	w, done := newWriter(st), make(chan error)
	ctx, stop := context.WithCancel(t.Context())
	go func() { done <- w.Run(ctx) }()
	w.Add(said(time.Now(), "hello"))
	testenv.Eventually(t, "the line is logged", func() bool { return len(sentences(t, st)) == 1 })
	w.Add(said(time.Now(), "bye"))
	stop()
	if err := <-done; err != nil || len(sentences(t, st)) != 2 {
		t.Errorf("after the shutdown the log has %q, %v", sentences(t, st), err)
	}
}

func TestAFloodIsCountedAndAChangeIsAlwaysLogged(t *testing.T) {
	st, now := storetest.SQLite(t), time.Now()
	w := newWriter(st)
	w.budget = limit.Rate{Burst: 2, Every: time.Minute}.Bucket()
	for i := range 100 {
		w.Add(said(now, strconv.Itoa(i)))
	}
	err := w.Commit(t.Context(), func(tx *store.Tx) error { return tx.Log(t.Context(), said(now, "change")) })
	w.Add(said(now.Add(time.Minute), "later"))
	if err := errors.Join(err, w.Flush(t.Context())); err != nil {
		t.Fatal(err)
	}
	want := []string{"0", "1", "change", "The lobby was over its limits, and left 98 events out of this log.", "later"}
	if got := sentences(t, st); !slices.Equal(got, want) {
		t.Errorf("the log has %q, want %q", got, want)
	}
}

func TestEntriesOutlastAFailedCommit(t *testing.T) {
	st, broken := storetest.SQLite(t), errors.New("broken")
	w := newWriter(st)
	w.Add(said(time.Now(), "anyone?"))
	if err := w.Commit(t.Context(), func(*store.Tx) error { return broken }); !errors.Is(err, broken) || len(sentences(t, st)) != 0 {
		t.Fatalf("a failed commit gave %v and wrote %q", err, sentences(t, st))
	}
	if err := w.Flush(t.Context()); err != nil || !slices.Equal(sentences(t, st), []string{"anyone?"}) {
		t.Errorf("the log has %q, %v", sentences(t, st), err)
	}
}
