package store_test

import (
	"database/sql"
	"errors"
	"fmt"
	"log/slog"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/sauerworld/sauerworld/internal/account"
	"github.com/sauerworld/sauerworld/internal/demo"
	"github.com/sauerworld/sauerworld/internal/league"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/store/storetest"
	"github.com/sauerworld/sauerworld/internal/testenv"
	"github.com/sauerworld/sauerworld/internal/view"
)

// documentedQueries returns the SELECTs of docs/hosting.md, in order.
func documentedQueries(t *testing.T) (queries []string) {
	t.Helper()
	doc := mustRead(t, filepath.Join(testenv.Root(t), "docs", "hosting.md"))
	for _, block := range regexp.MustCompile("(?s)```sql\n(SELECT .*?);\n```").FindAllSubmatch(doc, -1) {
		queries = append(queries, string(block[1]))
	}
	if len(queries) != 3 {
		t.Fatalf("the doc has %d queries, and this test checks three", len(queries))
	}
	return queries
}

// table returns a query's rows, in order, with spaces between their values.
func table(t *testing.T, db *sql.DB, query string) (lines []string) {
	t.Helper()
	rows, err := db.QueryContext(t.Context(), query)
	if err != nil {
		t.Fatal(err)
	}
	defer rows.Close()
	columns, err := rows.Columns()
	for err == nil && rows.Next() {
		values, targets := make([]string, len(columns)), make([]any, len(columns))
		for i := range values {
			targets[i] = &values[i]
		}
		err = rows.Scan(targets...)
		lines = append(lines, strings.Join(values, " "))
	}
	if err := errors.Join(err, rows.Err()); err != nil {
		t.Fatal(err)
	}
	return lines
}

func TestHostsQueriesAgreeWithThePages(t *testing.T) {
	queries := documentedQueries(t)
	storetest.EachLocation(t, func(t *testing.T, location string) {
		ctx, st, now := t.Context(), storetest.Open(t, location), time.Now()
		if _, err := demo.Generate(ctx, st, demo.Config{Matches: 2000, Seed: 1, Now: now}); err != nil {
			t.Fatal(err)
		}
		pages := league.New(st, account.NewDirectory(st, slog.New(slog.DiscardHandler)))
		line := func(values ...any) string { return strings.TrimSpace(fmt.Sprintln(values...)) }
		agree := func(query string, want []string) {
			t.Helper()
			if diff := cmp.Diff(want, table(t, storetest.SQL(t, location), query)); diff != "" || len(want) < 3 {
				t.Errorf("%s\nThe page has %d rows. %s", query, len(want), diff)
			}
		}

		ladder, err := pages.Ladder(ctx, view.LadderQuery{Ladder: model.InstaDuel, Paging: model.Paging{Limit: 10}})
		if err != nil {
			t.Fatal(err)
		}
		var top []string
		for _, row := range ladder.Items {
			top = append(top, line(row.Account.Name, row.Rating, row.Wins, row.Draws, row.Losses))
		}
		agree(strings.Replace(queries[0], "ranked_until > 0", fmt.Sprint("ranked_until > ", now.Unix()), 1), top)

		name := ladder.Items[0].Account.Name
		forPlayer := strings.NewReplacer("'pix'", "'"+strings.ReplaceAll(name, "'", "''")+"'")
		matches, err := pages.Matches(ctx, view.MatchQuery{Player: name, Mode: model.AnyMode, Paging: model.Paging{Limit: 10}})
		if err != nil {
			t.Fatal(err)
		}
		var latest []string
		for _, m := range matches.Items {
			own := m.Lines[slices.IndexFunc(m.Lines, func(l view.Line) bool { return l.Name == name && l.AccountID != 0 })]
			latest = append(latest, line(m.ID, m.EndedAt.Unix(), int(m.Mode), m.Map, own.Frags, own.Deaths, string("-WDL"[own.Result])))
		}
		agree(forPlayer.Replace(queries[1]), latest)

		profile, err := pages.Player(ctx, name)
		if err != nil {
			t.Fatal(err)
		}
		var modes []string
		for _, m := range profile.Modes {
			modes = append(modes, line(int(m.Mode), m.Totals.Matches, m.Totals.Wins, m.Totals.Draws, m.Totals.Losses, m.Totals.Frags, m.Totals.Deaths))
		}
		agree(forPlayer.Replace(queries[2]), modes)
	})
}
