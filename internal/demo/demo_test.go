package demo_test

import (
	"log/slog"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/sauerworld/sauerworld/internal/account"
	"github.com/sauerworld/sauerworld/internal/demo"
	"github.com/sauerworld/sauerworld/internal/league"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/store"
	"github.com/sauerworld/sauerworld/internal/store/storetest"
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
