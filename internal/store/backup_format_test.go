package store

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"strings"
	"testing"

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
