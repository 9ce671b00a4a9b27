package app

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/sauerworld/sauerworld/internal/store"
	"github.com/sauerworld/sauerworld/internal/testenv"
)

func TestBackupsAreTakenWhenDueAndRotated(t *testing.T) {
	folder := backupFolder{db: testenv.SQLite(t), dir: t.TempDir()}
	st, err := store.Open(t.Context(), folder.db)
	if err != nil {
		t.Fatal(err)
	}
	defer st.Close()
	for _, name := range []string{"notes.txt", "before-schema-9_2026-11-01T000000Z.backup", "before-schema-12_2026-12-24T000000Z.backup"} {
		if err := os.WriteFile(filepath.Join(folder.dir, name), nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	held := func() (names []string) {
		entries, _ := os.ReadDir(folder.dir)
		for _, entry := range entries {
			names = append(names, entry.Name())
		}
		return names
	}

	schedule, newYear := backupSchedule{BackupEvery: 24 * time.Hour, BackupsKept: 2}, time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC)
	for hours := 0; hours < 90; hours += 6 {
		if err := folder.keepUp(t.Context(), schedule, newYear.Add(time.Duration(hours)*time.Hour)); err != nil {
			t.Fatal(err)
		}
	}
	want := []string{"before-schema-12_2026-12-24T000000Z.backup", "notes.txt", "scheduled_2027-01-03T000000Z.backup", "scheduled_2027-01-04T000000Z.backup"}
	if got := held(); !slices.Equal(got, want) {
		t.Errorf("the folder holds %q, want %q", got, want)
	}

	folder.db += ".gone"
	if err := folder.keepUp(t.Context(), schedule, newYear.AddDate(0, 0, 9)); err == nil || !slices.Equal(held(), want) {
		t.Errorf("a backup that failed (%v) left %q", err, held())
	}
}
