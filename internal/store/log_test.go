package store_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/store"
	"github.com/sauerworld/sauerworld/internal/store/storetest"
)

// addAccounts makes the accounts p1 to pN, with the ids 1 to N.
func addAccounts(tb testing.TB, st *store.Store, n int) {
	tb.Helper()
	accounts := make([]store.NewAccount, n)
	for i := range accounts {
		accounts[i] = store.NewAccount{Name: plainName(fmt.Sprint("p", i+1)), JoinedAt: joinedAt}
	}
	err := st.Write(tb.Context(), func(tx *store.Tx) error {
		_, err := tx.AddAccounts(tb.Context(), accounts...)
		return err
	})
	if err != nil {
		tb.Fatal(err)
	}
}

func TestLogPagesUnderEveryFilter(t *testing.T) {
	storetest.Each(t, func(t *testing.T, st *store.Store) {
		addAccounts(t, st, 4)
		mustWrite(t, st, func(tx *store.Tx) error {
			_, first := tx.AddClan(t.Context(), plainName("c1"), "", joinedAt)
			_, second := tx.AddClan(t.Context(), plainName("c2"), "", joinedAt)
			return errors.Join(first, second)
		})
		events := []model.LogEvent{model.EventSaid, model.EventMemberAdded}
		names, tags := []string{"", "p1", "p2", "p3", "p4"}, []string{"", "c1", "c2"}
		var all []model.LogEntry
		for i := range int64(120) {
			all = append(all, model.LogEntry{
				ID: i + 1, At: joinedAt, Event: events[i%2], Kind: events[i%2].Kind(), Params: []string{fmt.Sprint(`<"ж\`, i), ""},
				ActorID: i % 3, Actor: names[i%3], TargetID: i % 5, Target: names[i%5], ClanID: i % 7 % 3, Clan: tags[i%7%3],
			})
		}
		mustWrite(t, st, func(tx *store.Tx) error { return tx.Log(t.Context(), all...) })
		if got, err := st.LogEntry(t.Context(), 7); err != nil || !cmp.Equal(got, all[6]) {
			t.Errorf("LogEntry = %+v, %v", got, err)
		}
		slices.Reverse(all)

		for bits := range int64(8) {
			f := model.LogFilter{Kind: model.LogKind(strings.Repeat("clan", int(bits&1))), AccountID: bits >> 1 & 1, ClanID: bits >> 2}
			f.Limit = 4
			want := slices.DeleteFunc(slices.Clone(all), func(e model.LogEntry) bool {
				return f.Kind != "" && e.Kind != f.Kind || f.ClanID != 0 && e.ClanID != f.ClanID ||
					f.AccountID != 0 && e.ActorID != f.AccountID && e.TargetID != f.AccountID
			})
			if diff := cmp.Diff(want, wholeLog(t, st, f)); diff != "" || len(want) == 0 {
				t.Errorf("%+v selects %d entries:\n%s", f, len(want), diff)
			}
		}
	})
}

func wholeLog(t *testing.T, st *store.Store, f model.LogFilter) (entries []model.LogEntry) {
	t.Helper()
	for previous := ""; ; {
		page, err := st.LogPage(t.Context(), f)
		if err != nil {
			t.Fatal(err)
		}
		if page.HasPrevious != (f.Cursor != "") || page.Previous != previous {
			t.Errorf("%+v: the previous page is %q (%v), want %q", f, page.Previous, page.HasPrevious, previous)
		}
		entries = append(entries, page.Items...)
		if previous, f.Cursor = f.Cursor, page.Next; f.Cursor == "" {
			return entries
		}
	}
}
