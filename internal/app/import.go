package app

import (
	"context"
	"fmt"
	"io"
	"os"

	"github.com/sauerworld/sauerworld/internal/mastercfg"
	"github.com/sauerworld/sauerworld/internal/ops"
)

// standardStream is the file name that stands for standard input or output.
const standardStream = "-"

type importCmd struct {
	database

	File string `arg:"" help:"A stock master's master.cfg, or - for standard input."`
}

// Run reads the whole file before it opens the database.
func (c *importCmd) Run(ctx context.Context, con *console) error {
	file, err := openInput(c.File)
	if err != nil {
		return err
	}
	defer file.Close()
	cfg, err := mastercfg.Read(file)
	if err != nil {
		return c.refused(err)
	}
	for _, note := range cfg.Notes {
		fmt.Fprintln(con.out, note)
	}
	return c.with(ctx, con, func(s *services) error {
		imported, err := s.operatorOps(con, nil).Import(ctx, ops.TheOperator(), cfg)
		if err != nil {
			return c.refused(err)
		}
		fmt.Fprintf(con.out, "accounts imported: %d; already there: %d\n", imported.Added, imported.Known)
		return nil
	})
}

func (c *importCmd) refused(err error) error {
	return fmt.Errorf("nothing was imported from %s: %w", c.File, err)
}

func openInput(name string) (io.ReadCloser, error) {
	if name == standardStream {
		return io.NopCloser(os.Stdin), nil
	}
	return os.Open(name)
}
