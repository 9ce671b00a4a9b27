package demo_test

import (
	"log/slog"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/sauerworld/sauerworld/internal/demo"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/stats"
	"github.com/sauerworld/sauerworld/internal/store/storetest"
)

func TestEventsAreFinishedRunningAndOpen(t *testing.T) {
	for seed := range uint64(2) {
		st, now := storetest.SQLite(t), time.Now()
		l, err := demo.Generate(t.Context(), st, demo.Config{Matches: 50 * int(seed), Seed: seed, Now: now, Events: true})
		if err != nil {
			t.Fatal(err)
		}
		var states []model.TournamentState
		for id := range int64(5) {
			e, err := st.Tournament(t.Context(), id+1)
			if err != nil {
				t.Fatal(err)
			}
			if states = append(states, e.State); e.State != model.TournamentOpen && (len(e.Games) == 0 || len(e.Rulings) > 0) {
				t.Errorf("%s has %d games and %d rulings", e.Title, len(e.Games), len(e.Rulings))
			}
		}
		if want := []model.TournamentState{"finished", "finished", "running", "open", "open"}; !cmp.Equal(states, want) {
			t.Errorf("the events are %v", states)
		}
		matches := storetest.Matches(t, st)
		for i, m := range matches[1:] {
			if m.EndedAt.Before(matches[i].EndedAt) || m.EndedAt.After(now) {
				t.Errorf("match %d ended at %v, and the one before at %v", m.ID, m.EndedAt, matches[i].EndedAt)
			}
		}

		// A day on, the draw has struck for the newcomer, and it is their opponent's turn.
		service, stopped := stats.New(st, slog.New(slog.DiscardHandler)), make(chan error)
		go func() { stopped <- service.Run(t.Context()) }()
		t.Cleanup(func() {
			if err := <-stopped; err != nil {
				t.Error(err)
			}
		})
		before, _ := st.Tournament(t.Context(), 3)
		if err := l.Advance(t.Context(), service, now.Add(25*time.Hour)); err != nil {
			t.Fatal(err)
		}
		if after, _ := st.Tournament(t.Context(), 3); len(after.Strikes) <= len(before.Strikes) {
			t.Error("the running event has stood still")
		}
	}
}
