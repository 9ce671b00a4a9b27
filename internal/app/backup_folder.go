package app

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/sauerworld/sauerworld/internal/store"
)

// backupFolder is where the backups of one database go. It may hold other files too, which are left alone.
type backupFolder struct{ db, dir string }

type backupFile struct {
	path string
	at   time.Time
}

// keepUp takes a backup if one is due, and only once that is whole removes the oldest.
func (f backupFolder) keepUp(ctx context.Context, s backupSchedule, now time.Time) error {
	unwanted := slices.DeleteFunc(f.list(beforeUpgrade), func(b backupFile) bool { return now.Sub(b.at) < upgradeBackupLife })
	if s.BackupEvery > 0 && !f.hasWithin(s.BackupEvery, scheduled, now) {
		earlier := f.list(scheduled)
		if err := f.take(ctx, scheduled, now); err != nil {
			return err
		}
		unwanted = append(unwanted, earlier[min(int(s.BackupsKept)-1, len(earlier)):]...)
	}
	var err error
	for _, b := range unwanted {
		err = errors.Join(err, os.Remove(b.path))
	}
	return err
}

// hasWithin reports whether a backup of that kind is dated near now. One from a clock that was far ahead is not.
func (f backupFolder) hasWithin(span time.Duration, kind string, now time.Time) bool {
	return slices.ContainsFunc(f.list(kind), func(b backupFile) bool { return now.Sub(b.at).Abs() < span })
}

func (f backupFolder) take(ctx context.Context, kind string, now time.Time) error {
	if err := os.MkdirAll(f.dir, 0o700); err != nil {
		return err
	}
	// A process that was killed has left its unfinished file. One that another is still writing changes all the time.
	entries, _ := os.ReadDir(f.dir)
	for _, entry := range entries {
		unfinished := strings.HasPrefix(entry.Name(), "."+scheduled) || strings.HasPrefix(entry.Name(), "."+beforeUpgrade)
		if info, err := entry.Info(); err == nil && unfinished && time.Since(info.ModTime()) > time.Minute {
			_ = os.Remove(filepath.Join(f.dir, entry.Name())) // It only takes room.
		}
	}
	path := filepath.Join(f.dir, kind+"_"+now.UTC().Format(backupTime))
	return writeWhole(path, func(w io.Writer) error { return store.Backup(ctx, f.db, w, func(int64) {}) })
}

// list returns the backups whose kind begins with prefix, the newest of each kind first.
func (f backupFolder) list(prefix string) (files []backupFile) {
	entries, _ := os.ReadDir(f.dir) // With no folder there are none.
	for _, entry := range slices.Backward(entries) {
		kind, stamp, _ := strings.Cut(entry.Name(), "_")
		if at, err := time.Parse(backupTime, stamp); err == nil && strings.HasPrefix(kind, prefix) {
			files = append(files, backupFile{filepath.Join(f.dir, entry.Name()), at})
		}
	}
	return files
}
