package store

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"gorm.io/gorm"

	"github.com/sauerworld/sauerworld/internal/testenv"
)

func encodeBackup(tb testing.TB, schema int, chunks ...backupChunk) *bytes.Buffer {
	tb.Helper()
	var file bytes.Buffer
	w, err := newBackupWriter(&file, backupHeader{Schema: schema})
	for i := 0; err == nil && i < len(chunks); i++ {
		err = w.write(&chunks[i])
	}
	if err == nil {
		err = w.finish()
	}
	if err != nil {
		tb.Fatal(err)
	}
	return &file
}

var revisionChunk = backupChunk{
	Table: "revision", Columns: []backupColumn{{"id", kindNumber}, {"number", kindNumber}}, Rows: 1, Numbers: []int64{1, 41},
}

func TestRestoreUpgradesAnOlderBackup(t *testing.T) {
	testenv.EachDB(t, func(t *testing.T, location string) {
		restore := func(file io.Reader) error { return Restore(t.Context(), location, file, func(int64) {}) }
		stranger := revisionChunk
		stranger.Table = "revision; DROP TABLE revision"
		for want, file := range map[string]io.Reader{
			"run a newer sauerworld":           encodeBackup(t, len(migrations)+1),
			"a table that its schema does not": encodeBackup(t, 1, stranger),
		} {
			if err := restore(file); !strings.Contains(fmt.Sprint(err), want) {
				t.Errorf("got %v, want %q", err, want)
			}
		}

		if err := restore(encodeBackup(t, 1, revisionChunk)); err != nil {
			t.Fatal(err)
		}
		if err := restore(encodeBackup(t, 1, revisionChunk)); !strings.Contains(fmt.Sprint(err), "a later release") {
			t.Errorf("into the upgraded database: %v", err)
		}
		st, err := Open(t.Context(), location)
		if err != nil {
			t.Fatal(err)
		}
		defer st.Close()
		if revision, err := st.CurrentRevision(t.Context()); revision != 41 || err != nil {
			t.Errorf("revision %d, %v", revision, err)
		}
	})
}

// FuzzBackupReader fuzzes what is inside the gzip stream, whose checksum would stop most inputs.
func FuzzBackupReader(f *testing.F) {
	mixed := backupChunk{Columns: []backupColumn{{"a", kindText}, {"b", kindNumber}, {"c", kindBytes}}, Rows: 1, Numbers: []int64{-1}, Strings: []string{"x", ""}}
	zip, err := gzip.NewReader(bytes.NewReader(encodeBackup(f, 1, revisionChunk, mixed).Bytes()[len(backupMagic):]))
	if err != nil {
		f.Fatal(err)
	}
	seed, _ := io.ReadAll(zip)
	f.Add(seed)
	f.Fuzz(func(t *testing.T, stream []byte) {
		file := bytes.NewBufferString(backupMagic)
		zip, _ := gzip.NewWriterLevel(file, gzip.NoCompression)
		_, _ = zip.Write(stream)
		_ = zip.Close()
		r, err := newBackupReader(file)
		for err == nil {
			var chunk backupChunk
			if chunk, err = r.next(); err != nil || chunk.Last {
				return
			}
			if got := len(chunk.values()); got != len(chunk.Numbers)+len(chunk.Strings) {
				t.Fatalf("%d values from %+v", got, chunk)
			}
		}
	})
}

func TestBackupCarriesNullsAndFractions(t *testing.T) {
	whole := migrations
	t.Cleanup(func() { migrations, backupTables = whole, backupTables[:len(backupTables)-1] })
	migrations = append(slices.Clone(whole), func(m *migrator) {
		m.createTables(table{name: "samples", key: "id", columns: []string{"id INT"}})
		for _, column := range []string{"whole BIGINT NULL", "part DOUBLE NULL", "words VARCHAR(9) NULL", "bytes BLOB"} {
			m.addColumn("samples", column)
		}
	})
	backupTables = append(backupTables, backupTable{name: "samples", since: len(migrations)})

	type sample struct {
		ID    int64
		Whole *int64
		Part  *float64
		Words *string
		Bytes []byte
	}
	want := []sample{
		{ID: 1, Bytes: []byte{}},
		{2, new(int64(0)), new(0.0), new(""), []byte{0}},
		{3, new(int64(math.MinInt64)), new(0.1 + math.SmallestNonzeroFloat32), new("ж"), []byte{0xff}},
		{4, nil, new(-1500.0000000000002), nil, []byte{}},
	}
	open := func(t *testing.T, location string) *gorm.DB {
		t.Helper()
		st, err := Open(t.Context(), location)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = st.Close() })
		return st.writer
	}
	testenv.EachDB(t, func(t *testing.T, source string) {
		var file bytes.Buffer
		if err := errors.Join(open(t, source).Create(want).Error, Backup(t.Context(), source, &file, func(int64) {})); err != nil {
			t.Fatal(err)
		}
		testenv.EachDB(t, func(t *testing.T, target string) {
			if err := Restore(t.Context(), target, bytes.NewReader(file.Bytes()), func(int64) {}); err != nil {
				t.Fatal(err)
			}
			var got []sample
			err := open(t, target).Order("id").Find(&got).Error
			if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" || err != nil {
				t.Error(diff, err)
			}
		})
	})
}
