package app

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/sauerworld/sauerworld/internal/retry"
	"github.com/sauerworld/sauerworld/internal/store"
)

const (
	noBackups = "off"
	// A backup that the program takes by itself is named by its kind, an underscore and backupTime.
	scheduled, beforeUpgrade = "scheduled", "before-schema-"
	backupTime               = "2006-01-02T150405Z.backup"

	// backupCheckEvery is how often the schedule is looked at. The first look waits as long, so that a start is not slowed.
	backupCheckEvery = time.Minute
	// backupRetryPause keeps a backup that cannot fit from filling the disk every minute.
	backupRetryPause = time.Hour
	// upgradeBackupLife ends the life of backups from before upgrades, which hold what has been erased since.
	upgradeBackupLife = 30 * 24 * time.Hour
	// upgradeResumesWithin is the time in which an upgrade is taken for the same one, interrupted.
	// Its backup is not taken again, since that would be of a database that is half converted.
	upgradeResumesWithin = 24 * time.Hour
)

// backupSchedule is the flags of the backups that serve takes.
type backupSchedule struct {
	BackupEvery time.Duration `group:"Backups" default:"24h" help:"How often to back up to --backup-dir: SQLite always, MySQL if that is given. 0 is never."`
	BackupsKept uint16        `group:"Backups" default:"7" help:"How many of those backups to keep."`
}

func (s backupSchedule) validate() error {
	if s.BackupsKept == 0 || s.BackupEvery != 0 && s.BackupEvery < time.Second {
		return errors.New("--backups-kept takes 1 or more, and --backup-every a time such as 6h, or 0 for never")
	}
	return nil
}

func (d database) backupFolder() backupFolder {
	switch {
	case d.BackupDir != "":
		return backupFolder{d.DB, d.BackupDir}
	case store.IsSQLite(d.DB):
		return backupFolder{d.DB, d.DB + ".backups"}
	}
	return backupFolder{d.DB, "sauerworld.backups"}
}

// backUpBeforeUpgrade takes a backup if opening the database is going to change its schema.
func (d database) backUpBeforeUpgrade(ctx context.Context, log *slog.Logger) error {
	if d.BackupDir == noBackups || !store.NeedsUpgrade(ctx, d.DB) {
		return nil
	}
	folder, kind, now := d.backupFolder(), beforeUpgrade+strconv.Itoa(store.Schema()), time.Now()
	if folder.hasWithin(upgradeResumesWithin, kind, now) {
		return nil
	}
	log.Info("backing up before the upgrade", "folder", folder.dir)
	if err := folder.take(ctx, kind, now); err != nil {
		return fmt.Errorf("the database was not upgraded, as it could not be backed up first (%w): "+
			"give --backup-dir a folder with room, or the word %s if you have a backup", err, noBackups)
	}
	return nil
}

// addBackups takes the scheduled backups, and removes those that are too old.
func (n *node) addBackups(d database, s backupSchedule) {
	if d.BackupDir == noBackups {
		return
	}
	if d.BackupDir == "" && !store.IsSQLite(d.DB) {
		s.BackupEvery = 0
	}
	folder, pause := d.backupFolder(), backupCheckEvery
	if s.BackupEvery > 0 {
		pause = min(pause, s.BackupEvery)
	}
	var newest atomic.Int64
	gauge(n, "backup_time_seconds", "When the newest scheduled backup was taken, in Unix time.", newest.Load)
	n.addTask("backups", func(ctx context.Context) error {
		for wait := pause; retry.Sleep(ctx, wait) == nil; {
			wait = pause
			if err := folder.keepUp(ctx, s, time.Now()); err != nil && ctx.Err() == nil {
				n.log.Error("the scheduled backup failed", "error", oneLine(err))
				wait = backupRetryPause
			}
			if taken := folder.list(scheduled); len(taken) > 0 {
				newest.Store(taken[0].at.Unix())
			}
		}
		return nil
	})
}
