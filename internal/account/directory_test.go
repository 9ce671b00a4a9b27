package account

import (
	"context"
	"database/sql"
	"flag"
	"log/slog"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/sauerworld/sauerworld/auth"
	"github.com/sauerworld/sauerworld/internal/store"
	"github.com/sauerworld/sauerworld/internal/store/storetest"
	"github.com/sauerworld/sauerworld/internal/testenv"
)

// TestMain seeds the property tests. The flag -rapid.seed=0 draws a new seed.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	m.Run()
}

// host changes a database as another process does, and as a host does in SQL.
type host struct {
	t     *testing.T
	store *store.Store
	sql   *sql.DB
	// directory follows the database through connections of its own.
	directory *Directory
	audit     *audit
	warnings  strings.Builder
}

var noon = time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)

func eachHost(t *testing.T, test func(*testing.T, *host)) {
	t.Helper()
	storetest.EachLocation(t, func(t *testing.T, location string) {
		h := &host{t: t, store: storetest.Open(t, location), sql: storetest.SQL(t, location)}
		h.directory = NewDirectory(storetest.Open(t, location), slog.New(slog.NewTextHandler(&h.warnings, nil)))
		h.audit = newAudit(h.directory)
		test(t, h)
	})
}

func (h *host) must(err error) {
	h.t.Helper()
	if err != nil {
		h.t.Fatal(err)
	}
}

// write commits a change, and lets the directory catch up as its poll would.
func (h *host) write(change func(*store.Tx) error) {
	h.t.Helper()
	h.must(h.store.Write(h.t.Context(), change))
	h.must(h.directory.Refresh(h.t.Context()))
}

func (h *host) exec(statement string) {
	h.t.Helper()
	_, err := h.sql.ExecContext(h.t.Context(), statement)
	h.must(err)
}

func (h *host) add(names ...string) {
	h.t.Helper()
	h.write(func(tx *store.Tx) error { return addAccounts(h.t.Context(), tx, names) })
}

var someKey = auth.GenerateKey().Public()

func addAccounts(ctx context.Context, tx *store.Tx, names []string) error {
	accounts := make([]store.NewAccount, len(names))
	for i, name := range names {
		accounts[i] = store.NewAccount{Name: FormsOf(name), PublicKey: someKey.Reveal(), JoinedAt: noon}
	}
	_, err := tx.AddAccounts(ctx, accounts...)
	return err
}

// logsIn reports whether a name has a key to challenge.
func (h *host) logsIn(name string) bool {
	entry, _ := h.directory.Lookup(name)
	_, ok := entry.Key()
	return ok
}

func TestDirectoryFollowsAnotherProcess(t *testing.T) {
	eachHost(t, func(t *testing.T, h *host) {
		d := h.directory
		ctx, stop := context.WithCancel(t.Context())
		done := make(chan error)
		go func() { done <- d.Run(ctx) }()

		h.must(h.store.Write(ctx, func(tx *store.Tx) error { return addAccounts(ctx, tx, []string{"Pix"}) }))
		testenv.Eventually(t, "the account arrives", func() bool { return h.logsIn("pIX") })
		h.exec("UPDATE accounts SET banned = 1")
		testenv.Eventually(t, "a ban made in SQL arrives", func() bool { return d.Banned()[1] })
		if found := slices.Collect(d.Named("I")); !slices.Equal(found, []int64{1}) {
			t.Errorf("Named = %v", found)
		}
		stop()
		h.must(<-done)

		if allocs := testing.AllocsPerRun(100, func() { entry, _ := d.Lookup("PIX"); entry.filed.public(); d.ByID(1) }); allocs != 0 {
			t.Errorf("a look-up allocates %v times", allocs)
		}
	})
}

func TestAnAccountRenamedInSQLAndBannedDoesNotLogIn(t *testing.T) {
	eachHost(t, func(t *testing.T, h *host) {
		h.add("pix", "miu")
		banned := h.directory.Banned()
		h.exec("UPDATE accounts SET name = 'Max', name_key = 'max', skeleton = 'max' WHERE id = 1")
		h.write(func(tx *store.Tx) error { return tx.SetBanned(t.Context(), 1, true, noon) })

		entry, _ := h.directory.ByID(1)
		if _, known := h.directory.Lookup("pix"); known || h.logsIn("max") || !h.logsIn("miu") || entry.Name != "Max" || h.directory.Len() != 2 {
			t.Errorf("the old name is known: %v; the account is %+v", known, entry)
		}
		if entry.BannedBy(noon.Add(-time.Second)) || !entry.BannedBy(noon) {
			t.Error("the ban does not begin at noon")
		}
		if len(banned) != 0 {
			t.Error("a set that was handed out has changed")
		}
	})
}

func TestKeysEndWhenTheyAreReset(t *testing.T) {
	eachHost(t, func(t *testing.T, h *host) {
		h.add("pix")
		first, _ := h.directory.ByID(1)
		// The same key is set again after the reset, which must not bring back what the reset ended.
		for i, key := range []string{"", someKey.Reveal()} {
			h.write(func(tx *store.Tx) error {
				_, err := tx.SetKey(t.Context(), 1, key, "", noon.Add(time.Duration(i)*time.Hour))
				return err
			})
			if entry, _ := h.directory.ByID(1); entry.HasKey(first.KeyID()) || entry.HasKey(0) || entry.HadKey(0, time.Time{}) {
				t.Errorf("step %d: an ended key, or none, is taken for the account's", i)
			}
		}
		restarted := NewDirectory(h.store, slog.New(slog.DiscardHandler))
		h.must(restarted.Refresh(t.Context()))
		for _, d := range []*Directory{h.directory, restarted} {
			entry, _ := d.ByID(1)
			if !entry.HadKey(first.KeyID(), noon.Add(-time.Second)) || entry.HadKey(first.KeyID(), noon) {
				t.Error("the first key does not end at noon")
			}
			if !entry.HasKey(entry.KeyID()) || !entry.HadKey(entry.KeyID(), noon.AddDate(1, 0, 0)) {
				t.Error("the new key does not hold")
			}
		}
	})
}

func TestSnapshotsFollowAnyChanges(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		ids, s, want := rapid.Int64Range(1, 12), new(snapshot), map[int64]string{}
		for range 6 {
			before, names := s, slices.Clone(s.names)
			var changed []*Entry
			var removed []int64
			for _, id := range rapid.SliceOfDistinct(ids, rapid.ID).Draw(t, "ids") {
				if want[id] = rapid.StringMatching(`[abA]{0,2}`).Draw(t, "name"); want[id] == "" {
					delete(want, id)
					removed = append(removed, id)
				} else {
					changed = append(changed, &Entry{ID: id, Name: want[id], Banned: want[id] == "a"})
				}
			}
			s = s.with(changed, removed)
			if len(s.entries) != len(want) || len(s.names) != len(want) || !slices.IsSortedFunc(s.names, compareNames) || !slices.Equal(before.names, names) {
				t.Fatalf("%d entries and the names %v, want %v", len(s.entries), s.names, want)
			}
			for id := range int64(13) {
				e, _ := s.byID(id)
				if e.Name != want[id] || s.banned[id] != (want[id] == "a") || slices.Contains(s.names, indexName(e.Name, id)) != (want[id] != "") {
					t.Fatalf("account %d is %+v, want %q", id, e, want[id])
				}
			}
		}
	})
}
