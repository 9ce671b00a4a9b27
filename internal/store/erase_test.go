package store

import (
	"path/filepath"
	"slices"
	"testing"
)

// A new table with an account's id fails this test until someone has decided what an erasure does to it.
func TestAnErasureKnowsEveryTableOfAccounts(t *testing.T) {
	// These keep the id alone, so that figures stay as they are and keys stay ended.
	kept := []string{"match_players", "player_ratings", "player_totals", "account_decisions", "ended_keys", "erasures"}
	st, err := Open(t.Context(), filepath.Join(t.TempDir(), "test.db"))
	if err != nil {
		t.Fatal(err)
	}
	defer st.Close()
	var table string
	var found int
	err = st.each(t.Context(), "SELECT m.name FROM sqlite_master m, pragma_table_info(m.name) c WHERE m.type = 'table' AND c.name = 'account_id'",
		[]any{&table}, func() error {
			if found++; !slices.Contains(erasedWithAccount, table) && !slices.Contains(kept, table) {
				t.Errorf("an erasure leaves the rows of %s", table)
			}
			return nil
		})
	if err != nil || found < len(erasedWithAccount) {
		t.Errorf("found %d tables (%v)", found, err)
	}
}
