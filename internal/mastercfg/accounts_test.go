package mastercfg

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/sauerworld/sauerworld/internal/account"
	"github.com/sauerworld/sauerworld/internal/store"
	"github.com/sauerworld/sauerworld/internal/store/storetest"
	"github.com/sauerworld/sauerworld/internal/testenv"
)

// changesOf compares a file with a site that has the account Bolt.
func changesOf(t *testing.T, file string) (notes string, _ Changes, _ error) {
	t.Helper()
	st := storetest.SQLite(t)
	err := st.Write(t.Context(), func(tx *store.Tx) error {
		_, err := tx.AddAccounts(t.Context(), store.NewAccount{Name: account.FormsOf("Bolt"), PublicKey: keyA})
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	cfg, err := Read(strings.NewReader(withKeys(file)))
	if err != nil {
		t.Fatal(err)
	}
	changes, err := cfg.Changes(t.Context(), st.Queries, time.Now())
	return strings.Join(cfg.Notes, "\n"), changes, err
}

func TestOneNameUnderTwoDomains(t *testing.T) {
	notes, changes, err := changesOf(t, "adduser ann home KEYB a\nadduser ann s3cret KEYB n\nadduser Bolt home KEYA\nadduser Bolt s3cret KEYA\n")
	if err != nil || len(changes.Accounts) != 1 || changes.Accounts[0].PublicKey != keyB || changes.Known != 1 {
		t.Errorf("got %+v, %v", changes, err)
	}
	testenv.MustHold(t, notes, "line 1: privileges are not imported (3 lines)")

	_, _, err = changesOf(t, "adduser ann home KEYA a\nadduser ann s3cret KEYB a\n")
	testenv.MustHold(t, fmt.Sprint(err), "line 2: ann has another key on line 1")
	testenv.MustLack(t, fmt.Sprint(err), "s3cret", keyB[1:])
}

func TestBansGetANote(t *testing.T) {
	notes, _, _ := changesOf(t, "adduser ann KEYB\nban 192.0.2.1\ngban \"192.0.2\"\nservban 192.0.2.0/24\n")
	testenv.MustHold(t, notes, "line 2: bans of addresses are not imported (3 lines)")
}

func TestOneErrorNamesBadLinesAndClashes(t *testing.T) {
	_, _, err := changesOf(t, "adduser Solo KEYA\nadduser S0lo KEYB\nadduser miu +1\nadduser B0lt KEYB\n")
	const want = "line 2: S0lo is too like Solo on line 1: rename or remove one\nline 3: "
	testenv.MustHold(t, fmt.Sprint(err), want, "\nline 4: the name B0lt is too like Bolt")
}
