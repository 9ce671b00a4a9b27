package demo_test

import (
	"log/slog"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/sauerworld/sauerworld/internal/account"
	"github.com/sauerworld/sauerworld/internal/demo"
	"github.com/sauerworld/sauerworld/internal/judge"
	"github.com/sauerworld/sauerworld/internal/league"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/stats"
	"github.com/sauerworld/sauerworld/internal/store"
	"github.com/sauerworld/sauerworld/internal/store/storetest"
	"github.com/sauerworld/sauerworld/master/record"
)

func generate(t *testing.T, config demo.Config) (*store.Store, []*model.Match) {
	t.Helper()
	st := storetest.SQLite(t)
	if _, err := demo.Generate(t.Context(), st, config); err != nil {
		t.Fatal(err)
	}
	matches := storetest.Matches(t, st)
	if len(matches) != config.Matches {
		t.Fatalf("got %d matches, want %d", len(matches), config.Matches)
	}
	return st, matches
}

func TestSeedDecidesTheLeague(t *testing.T) {
	config := demo.Config{Matches: 100, Seed: 1, Now: time.Now()}
	_, one := generate(t, config)
	_, again := generate(t, config)
	config.Seed++
	_, other := generate(t, config)
	if diff := cmp.Diff(one, again); diff != "" || cmp.Equal(one, other) {
		t.Errorf("the same seed differs, or another does not: %s", diff)
	}
}

func TestRecordsAreSoundAndVaried(t *testing.T) {
	st, matches := generate(t, demo.Config{Matches: 1500, Seed: 1, Now: time.Now()})
	seen := map[string]int{}
	// Reading a record checks it.
	err := st.EachRecord(t.Context(), matches, func(m *model.Match, rec *record.Record) {
		m.Record = rec
		for _, incident := range judge.Match(m).Incidents {
			seen[incident.Kind.String()]++
		}
		for _, e := range rec.Events {
			seen[e.Kind.String()]++
		}
	})
	if err != nil {
		t.Fatal(err)
	}
	for _, what := range []string{"left", "kicked", "timed_out", "returned", "pause", "limit", "scoreflag", "returnflag"} {
		if seen[what] == 0 {
			t.Errorf("no record has %q: %v", what, seen)
		}
	}
	by := map[model.Evidence]int{}
	for _, m := range matches {
		by[m.Evidence]++
	}
	if by[model.Recorded] < 1200 || by[model.BoardAgrees] == 0 || by[model.BoardOnly] == 0 {
		t.Errorf("the matches by their evidence are %v", by)
	}
}

func TestLiveGamesEndAsRecords(t *testing.T) {
	st, now := storetest.SQLite(t), time.Now()
	l, err := demo.Generate(t.Context(), st, demo.Config{Seed: 1, Now: now})
	if err != nil {
		t.Fatal(err)
	}
	service, stopped := stats.New(st, slog.New(slog.DiscardHandler)), make(chan error)
	go func() { stopped <- service.Run(t.Context()) }()
	t.Cleanup(func() {
		if err := <-stopped; err != nil {
			t.Error(err)
		}
	})
	if err := l.Advance(t.Context(), service, now.Add(15*time.Minute)); err != nil {
		t.Fatal(err)
	}
	matches := storetest.Matches(t, st)
	if len(matches) != 3 || slices.ContainsFunc(matches, func(m *model.Match) bool { return m.Evidence != model.Recorded }) {
		t.Errorf("got %+v, want three matches with records", matches)
	}
}

func TestTinyLeagues(t *testing.T) {
	for matches := range 3 {
		generate(t, demo.Config{Matches: matches, Now: time.Now()})
	}
}

func TestLeagueFillsTheFrontPage(t *testing.T) {
	now := time.Now()
	st, matches := generate(t, demo.Config{Matches: 3000, Seed: 1, Now: now})
	if last := matches[len(matches)-1].EndedAt; last.After(now) || now.Sub(last) > time.Minute {
		t.Errorf("the last match ended at %v", last)
	}
	home, err := league.New(st, account.NewDirectory(st, slog.New(slog.DiscardHandler))).Home(t.Context())
	if err != nil || len(home.Live) != 3 || home.Recomputing {
		t.Fatalf("got %+v and %v", home, err)
	}
	for _, ladder := range home.Ladders {
		if len(ladder.Items) != 5 {
			t.Errorf("the %s ladder has %d ranked", ladder.Ladder, ladder.Total)
		}
	}
}
