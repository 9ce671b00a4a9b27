package app

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/sauerworld/sauerworld/internal/store"
)

// rowReportEvery is how often a long backup or restore shows life.
const rowReportEvery = 5 * time.Second

type backupCmd struct {
	database

	File string `arg:"" help:"The file to write, or - for standard output. It holds keys, and only its owner may read it."`
}

// Run replaces the file only once the new backup is whole and on disk.
func (c *backupCmd) Run(ctx context.Context, con *console) error {
	rows := newRowCounter(con)
	dump := func(w io.Writer) error { return store.Backup(ctx, c.DB, w, rows.set) }
	if c.File == standardStream {
		return dump(con.out)
	}
	if err := checkReplaceable(c.File); err != nil {
		return err
	}
	if err := writeWhole(c.File, dump); err != nil {
		return fmt.Errorf("no backup was written to %s: %w", c.File, err)
	}
	fmt.Fprintf(con.out, "backed up %d rows to %s\n", rows.done, c.File)
	return nil
}

// checkReplaceable keeps a slip of the arguments from putting a backup in place of the database.
func checkReplaceable(name string) error {
	file, err := os.Open(name)
	if errors.Is(err, os.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	defer file.Close()
	if !store.IsBackup(file) {
		return fmt.Errorf("%s exists and is not a backup: give another name", name)
	}
	return nil
}

// writeWhole fills a temporary file, which only its owner may read, and renames it.
func writeWhole(name string, fill func(io.Writer) error) error {
	temporary, err := os.CreateTemp(filepath.Dir(name), "."+filepath.Base(name)+".*")
	if err != nil {
		return err
	}
	defer os.Remove(temporary.Name())
	if err := errors.Join(fill(temporary), temporary.Sync(), temporary.Close()); err != nil {
		return err
	}
	return os.Rename(temporary.Name(), name)
}

type restoreCmd struct {
	database

	File string `arg:"" help:"A file that backup wrote, or - for standard input."`
}

// Run loads all of the backup or none of it.
func (c *restoreCmd) Run(ctx context.Context, con *console) error {
	file, err := openInput(c.File)
	if err != nil {
		return err
	}
	defer file.Close()
	rows := newRowCounter(con)
	if err := store.Restore(ctx, c.DB, file, rows.set); err != nil {
		return fmt.Errorf("cannot restore %s: %w", c.File, err)
	}
	fmt.Fprintf(con.out, "restored %d rows from %s\n", rows.done, c.File)
	return nil
}

// rowCounter reports to the log, since standard output may be the backup itself.
type rowCounter struct {
	con      *console
	done     int64
	reported time.Time
}

func newRowCounter(con *console) *rowCounter { return &rowCounter{con: con, reported: time.Now()} }

func (r *rowCounter) set(done int64) {
	if r.done = done; time.Since(r.reported) >= rowReportEvery {
		r.con.log.Info("copying", "rows", done)
		r.reported = time.Now()
	}
}
