package store_test

import (
	"bytes"
	"testing"

	"github.com/sauerworld/sauerworld/internal/demo"
	"github.com/sauerworld/sauerworld/internal/store"
	"github.com/sauerworld/sauerworld/internal/store/storetest"
	"github.com/sauerworld/sauerworld/internal/testenv"
)

var benchDatabases = map[string]func(testing.TB) string{"sqlite": testenv.SQLite, "mysql": testenv.MySQL}

func BenchmarkBackupAndRestore(b *testing.B) {
	source := testenv.SQLite(b)
	if _, err := demo.Generate(b.Context(), storetest.Open(b, source), demo.Config{Matches: 20_000, Seed: 1, Now: joinedAt}); err != nil {
		b.Fatal(err)
	}
	var backup bytes.Buffer
	var rows int64
	backUp := func(b *testing.B, location string) {
		backup.Reset()
		if err := store.Backup(b.Context(), location, &backup, func(done int64) { rows = done }); err != nil {
			b.Fatal(err)
		}
	}
	report := func(b *testing.B) { b.ReportMetric(float64(rows)*float64(b.N)/b.Elapsed().Seconds(), "rows/s") }
	backUp(b, source)

	for name, newDatabase := range benchDatabases {
		b.Run(name, func(parent *testing.B) {
			location := newDatabase(parent)
			if err := store.Restore(parent.Context(), location, bytes.NewReader(backup.Bytes()), noProgress); err != nil {
				parent.Fatal(err)
			}
			parent.Run("backup", func(b *testing.B) {
				for b.Loop() {
					backUp(b, location)
				}
				report(b)
				b.ReportMetric(float64(backup.Len())/(1<<20), "MiB")
			})
			parent.Run("restore", func(b *testing.B) {
				for b.Loop() {
					if err := store.Restore(b.Context(), newDatabase(b), bytes.NewReader(backup.Bytes()), noProgress); err != nil {
						b.Fatal(err)
					}
				}
				report(b)
			})
		})
	}
}
