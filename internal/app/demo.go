package app

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/sauerworld/sauerworld/internal/demo"
)

// demoCmd has no --db, so that no flag or variable can point it at a real database.
type demoCmd struct {
	settings

	Matches int    `default:"3000" help:"How many matches to simulate. There is a player for every ten."`
	Seed    uint64 `default:"1" help:"The same seed gives the same league."`
}

// Run serves the portal alone, on a simulated league, until ctx ends.
func (c *demoCmd) Run(ctx context.Context, con *console) (err error) {
	dir, err := os.MkdirTemp("", "sauerworld-demo-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()

	path := filepath.Join(dir, "demo.db")
	fmt.Fprintf(con.out, "Simulating %d matches in %s, which is removed on exit.\n", c.Matches, path)
	return database{DB: path}.with(ctx, con, func(s *services) error {
		league, err := demo.Generate(ctx, s.store, demo.Config{Matches: c.Matches, Seed: c.Seed, Now: time.Now(), Events: true, Progress: con.progress()})
		if err != nil {
			return err
		}
		c.Roles = []string{rolePortal}
		n := newNode(&c.settings, s, con)
		n.demo = true
		return n.serve(ctx, task{"demo", func(ctx context.Context) error { return league.Play(ctx, s.stats) }})
	})
}

// progress returns a function that prints how far a long job has come, once a second.
func (con *console) progress() func(stage string, done, total int64) {
	last := time.Now()
	return func(stage string, done, total int64) {
		if time.Since(last) >= time.Second {
			fmt.Fprintf(con.out, "%s: %d of %d\n", stage, done, total)
			last = time.Now()
		}
	}
}
