package store_test

import (
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/store"
	"github.com/sauerworld/sauerworld/internal/store/storetest"
)

var joinedAt = time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)

func plainName(text string) model.Name {
	return model.Name{Display: text, Key: model.FoldName(text), Skeleton: model.FoldName(text)}
}

func mustWrite(t *testing.T, st *store.Store, change func(*store.Tx) error) {
	t.Helper()
	if err := st.Write(t.Context(), change); err != nil {
		t.Fatal(err)
	}
}

func TestAccountsAndClans(t *testing.T) {
	storetest.Each(t, func(t *testing.T, st *store.Store) {
		ctx := t.Context()
		mustWrite(t, st, func(tx *store.Tx) error {
			var accounts []store.NewAccount
			for _, name := range []string{"Tay|Z", "a_b", "kim"} {
				accounts = append(accounts, store.NewAccount{Name: plainName(name), PublicKey: "+" + name, JoinedAt: joinedAt})
			}
			_, err := tx.AddAccounts(ctx, accounts...)
			return err
		})
		mustWrite(t, st, func(tx *store.Tx) error {
			_, err := tx.AddClan(ctx, plainName("[SW]"), "Säuerwörld", joinedAt)
			return err
		})
		mustWrite(t, st, func(tx *store.Tx) error { return tx.SetClan(ctx, 1, 1, joinedAt.Add(time.Hour)) })
		mustWrite(t, st, func(tx *store.Tx) error { return tx.SetClan(ctx, 3, 1, joinedAt) })
		mustWrite(t, st, func(tx *store.Tx) error { return tx.SetBanned(ctx, 3, true, joinedAt) })

		tay := model.Account{ID: 1, Name: "Tay|Z", JoinedAt: joinedAt, ClanID: 1, ClanTag: "[SW]", ClanJoinedAt: joinedAt.Add(time.Hour)}
		if got, err := st.AccountByName(ctx, "tAY|z"); err != nil || got != tay {
			t.Errorf("AccountByName = %+v, %v", got, err)
		}
		// Some collation or LIKE pattern takes each of these for one of the names.
		for _, name := range []string{"a_b ", "a%", "axb", "ä_b", "\u212aim", "\xff", ""} {
			if _, err := st.AccountByName(ctx, name); model.CodeOf(err) != model.NotFound {
				t.Errorf("AccountByName(%q): %v, want not found", name, err)
			}
		}
		byID, err := st.AccountsByID(ctx, []int64{1, 2, 99})
		if diff := cmp.Diff(map[int64]model.Account{1: tay, 2: {ID: 2, Name: "a_b", JoinedAt: joinedAt}}, byID); err != nil || diff != "" {
			t.Errorf("AccountsByID: %v\n%s", err, diff)
		}

		clan := model.Clan{ID: 1, Tag: "[SW]", Title: "Säuerwörld", CreatedAt: joinedAt, MemberCount: 1}
		if got, err := st.ClanByTag(ctx, "[sw]"); err != nil || got != clan {
			t.Errorf("ClanByTag = %+v, %v", got, err)
		}
		if got, err := st.Clans(ctx); err != nil || !slices.Equal(got, []model.Clan{clan}) {
			t.Errorf("Clans = %+v, %v", got, err)
		}
		if got, err := st.ClansByID(ctx, []int64{0, 1}); err != nil || len(got) != 1 || got[1] != clan {
			t.Errorf("ClansByID = %+v, %v", got, err)
		}
		if got, err := st.ClanMembers(ctx, 1); err != nil || !slices.Equal(got, []model.Account{tay}) {
			t.Errorf("ClanMembers = %+v, %v", got, err)
		}
	})
}
