package store

import (
	"context"
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
)

const (
	// A trial write waits for trialPatience, and its outcome stands for trialLife, so that asking often costs nothing.
	trialPatience = 3 * time.Second
	trialLife     = 2 * time.Second
	// trialBytes is the room that a SQLite database must have left.
	trialBytes = 256 << 10
)

// trial is the outcome of the last attempt to write.
type trial struct {
	mu  sync.Mutex
	at  time.Time
	err error
}

// Ping reports whether the database can be read and written.
func (s *Store) Ping(ctx context.Context) error {
	if _, err := s.CurrentRevision(ctx); err != nil {
		return err
	}
	s.trial.mu.Lock()
	defer s.trial.mu.Unlock()
	if time.Since(s.trial.at) >= trialLife {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), trialPatience)
		defer cancel()
		s.trial.err = errors.Join(s.Write(ctx, func(*Tx) error { return nil }), s.engine.checkRoom())
		s.trial.at = time.Now()
	}
	if s.trial.err != nil {
		return &model.Error{Code: model.Unavailable, Message: "the database cannot be written", Cause: s.trial.err}
	}
	return nil
}

// checkRoom writes a file beside a SQLite database. On a full disk a small commit may still find room in the write-ahead log.
func (e engine) checkRoom() error {
	if e.path == "" {
		return nil
	}
	file, remove, err := e.scratchFile()
	if err != nil {
		return err
	}
	defer remove()
	noise := make([]byte, trialBytes) // Zeros take no room on a disk that compresses.
	_, _ = rand.Read(noise)
	_, err = file.Write(noise)
	return err
}

// scratchFile makes a private file beside a SQLite database.
func (e engine) scratchFile() (file *os.File, remove func(), err error) {
	if file, err = os.CreateTemp(filepath.Dir(e.path), "."+filepath.Base(e.path)+".*"); err != nil {
		return nil, nil, err
	}
	// Without its name, the file goes with the process, even a killed one. Windows allows that only once it is closed.
	_ = os.Remove(file.Name())
	return file, func() { _, _ = file.Close(), os.Remove(file.Name()) }, nil
}
