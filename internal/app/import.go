package app

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	_ "time/tzdata" // for --time-zone, on a system that has no zones of its own

	"github.com/sauerworld/sauerworld/internal/history"
	"github.com/sauerworld/sauerworld/internal/mastercfg"
	"github.com/sauerworld/sauerworld/internal/matchcsv"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/ops"
)

// standardStream is the file name that stands for standard input or output.
const standardStream = "-"

type importCmd struct {
	database
	matchFlags

	File string `arg:"" help:"Matches as CSV, or accounts as a master.cfg, a server's adduser lines or waiter's users.json. - is standard input."`
}

// Run reads the whole file before it opens the database.
func (c *importCmd) Run(ctx context.Context, con *console) error {
	file, err := openInput(c.File)
	if err != nil {
		return err
	}
	defer file.Close()
	in := bufio.NewReaderSize(file, matchcsv.StartBytes)
	start, err := in.Peek(matchcsv.StartBytes)
	if err != nil && !errors.Is(err, io.EOF) {
		return c.refused(err)
	}
	if slices.Contains([]string{".csv", ".tsv", ".xlsx", ".ods"}, strings.ToLower(filepath.Ext(c.File))) || matchcsv.Recognize(start) {
		return c.importMatches(ctx, con, in)
	}
	if c.matchFlags != (matchFlags{}) {
		return c.refused(errors.New("it has no header of matches, and --dry-run, --gauth, --dates and --time-zone are only for those"))
	}
	return c.importAccounts(ctx, con, in)
}

func (c *importCmd) importAccounts(ctx context.Context, con *console, in io.Reader) error {
	cfg, err := mastercfg.Read(in)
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

// matchFlags are about one file, and so are not read from the environment.
type matchFlags struct {
	DryRun   bool   `env:"-" help:"Say what importing the matches would do, and change nothing."`
	Gauth    bool   `env:"-" help:"The file's names are gauth names: whoever holds one may take its unclaimed account."`
	Dates    string `env:"-" placeholder:"ORDER" help:"Read 01/02/2024 with the day first (dmy) or the month first (mdy)."`
	TimeZone string `env:"-" placeholder:"ZONE" help:"The zone of times that name none, such as Europe/Berlin (default: UTC)."`
}

func (f matchFlags) options() (matchcsv.Options, error) {
	order := matchcsv.DateOrder(strings.ToLower(f.Dates))
	if order != "" && order != matchcsv.DayFirst && order != matchcsv.MonthFirst {
		return matchcsv.Options{}, fmt.Errorf("--dates is %s or %s", matchcsv.DayFirst, matchcsv.MonthFirst)
	}
	zone, err := time.LoadLocation(f.TimeZone)
	if err != nil {
		return matchcsv.Options{}, fmt.Errorf("--time-zone takes a name such as Europe/Berlin: %w", err)
	}
	return matchcsv.Options{Dates: order, Zone: zone, Now: time.Now()}, nil
}

func (c *importCmd) importMatches(ctx context.Context, con *console, in io.Reader) error {
	options, err := c.options()
	if err != nil {
		return c.refused(err)
	}
	file, err := matchcsv.Read(in, options)
	if err != nil {
		return c.refused(err)
	}
	return c.with(ctx, con, func(s *services) error {
		progress := con.progress()
		settle := func(ctx context.Context) error {
			return s.stats.Settle(ctx, func(done, total int64) { progress("recomputing matches", done, total) })
		}
		outcome, err := c.addMatches(ctx, con, s, history.Request{
			File: file, Name: filepath.Base(c.File), ByGauth: c.Gauth, Settle: settle,
			Progress: func(done, total int64) { progress("writing matches", done, total) },
		})
		if err != nil {
			return c.refused(err)
		}
		file = nil // The rebuild needs the memory.
		if c.tell(con.out, outcome); c.DryRun {
			return nil
		}
		if err := settle(ctx); err != nil {
			return fmt.Errorf("the matches are stored, and serve will finish recomputing: %w", err)
		}
		fmt.Fprintln(con.out, "totals and ratings are up to date")
		return nil
	})
}

func (c *importCmd) addMatches(ctx context.Context, con *console, s *services, request history.Request) (history.Outcome, error) {
	if !c.DryRun {
		return s.operatorOps(con, nil).ImportMatches(ctx, ops.TheOperator(), request)
	}
	plan, err := history.NewPlan(ctx, s.store, request)
	if err != nil {
		return history.Outcome{}, err
	}
	return plan.Outcome, nil
}

func (c *importCmd) tell(out io.Writer, o history.Outcome) {
	if c.DryRun {
		fmt.Fprintln(out, "this is a dry run, which changes nothing. Without --dry-run:")
	}
	fmt.Fprintf(out, "matches imported: %d; already there: %d\n", o.Matches, o.Held)
	if o.Matches > 0 {
		fmt.Fprintf(out, "they were played from %s to %s\n", o.First.Format(time.DateOnly), o.Last.Format(time.DateOnly))
	}
	for _, why := range slices.Sorted(maps.Keys(o.Unrated)) {
		fmt.Fprintf(out, "not rated: %s, as on line %d. %s\n", model.CountMatches(o.Unrated[why].Count), o.Unrated[why].Example, why.Sentence())
	}
	if len(o.Joined) > 0 {
		fmt.Fprintf(out, "existing accounts that get matches: %d\n", len(o.Joined))
	}
	for _, joined := range o.Joined {
		if strings.EqualFold(joined.InFile, joined.Account) {
			fmt.Fprintf(out, "  %s\n", joined.Account)
		} else {
			fmt.Fprintf(out, "  %s (%s in the file)\n", joined.Account, joined.InFile)
		}
	}
	if o.Made > 0 {
		how := "an admin hands one over with makeacc NAME"
		if c.Gauth {
			how += ", or its owner takes it by gauth"
		}
		fmt.Fprintf(out, "new accounts without a key: %d; %s\n", o.Made, how)
	}
	if o.OpenedToGauth > 0 {
		fmt.Fprintf(out, "gauth now hands over %s from earlier imports\n", model.Plural(o.OpenedToGauth, "account"))
	}
	if o.Erased > 0 {
		fmt.Fprintf(out, "erased names skipped: %d; their opponents' matches show a deleted player\n", o.Erased)
	}
	if o.Import != 0 {
		fmt.Fprintf(out, "to take this import back: sauerworld admin unimport %d\n", o.Import)
	}
}
