package e2e

import (
	"compress/gzip"
	"errors"
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/sauerworld/sauerworld/internal/store"
	"github.com/sauerworld/sauerworld/internal/testenv"
)

// firstReleasedDatabase returns a copy of a database of schema 4.
func firstReleasedDatabase(t *testing.T) string {
	t.Helper()
	packed, err := os.Open("../store/testdata/schema4.db.gz")
	if err != nil {
		t.Fatal(err)
	}
	defer packed.Close()
	zip, err := gzip.NewReader(packed)
	if err != nil {
		t.Fatal(err)
	}
	path := testenv.SQLite(t)
	data, err := io.ReadAll(zip)
	if err := errors.Join(err, os.WriteFile(path, data, 0o600)); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestBackupsAreTakenBeforeAnUpgradeAndOnASchedule(t *testing.T) {
	t.Parallel()
	db := firstReleasedDatabase(t)
	out, err := testenv.Try(t, "admin", "--db", db, "--backup-dir", filepath.Join(db, "no folder"), "recompute")
	if testenv.MustHold(t, out, "was not upgraded", "--backup-dir"); err == nil || !store.NeedsUpgrade(t.Context(), db) {
		t.Errorf("with nowhere to back up to, the upgrade went ahead (%v)", err)
	}

	node := testenv.Serve(t, testenv.NodeConfig{DB: db, Args: []string{"--roles", "portal", "--backup-every", "1s", "--backups-kept", "1"}})
	testenv.Eventually(t, "a scheduled backup", func() bool { return metric(t, node, "sauerworld_backup_time_seconds") > 0 })
	_, want := node.Get("/api/v1/matches?limit=100")
	if err := node.Terminate(); err != nil {
		t.Fatal(err)
	}
	for _, kind := range []string{"before-schema-*", "scheduled_*"} {
		files, _ := filepath.Glob(filepath.Join(db+".backups", kind))
		if len(files) != 1 {
			t.Fatalf("%s: %q", kind, files)
		}
		restored := testenv.SQLite(t)
		testenv.Run(t, "restore", "--db", restored, files[0])
		again := testenv.Serve(t, testenv.NodeConfig{DB: restored, Args: []string{"--roles", "portal", "--http-addr", node.HTTPAddr}})
		if _, got := node.Get("/api/v1/matches?limit=100"); got != want {
			t.Errorf("%s gives other matches", files[0])
		}
		again.Kill()
	}
}
