// Sauerload measures a master on this machine under load, alone or beside a
// peer such as the game's own master.
//
//	sauerload accounts > master.cfg
//	sauerworld import --db scratch.db master.cfg
//	sauerworld --db scratch.db --trust 127.0.0.0/8 &
//	sauerload run --addr 127.0.0.1:28787 --pid $! --portal 127.0.0.1:8080
//
// Start each master afresh, on scratch data: the accounts' keys are public, and
// the load leaves made-up servers and matches behind.
package main

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"os"
	"os/signal"
	"slices"
	"strings"
	"time"

	"github.com/alecthomas/kong"

	"github.com/sauerworld/sauerworld/internal/load"
)

type accountsCmd struct{}

func (accountsCmd) Run() error { return load.WriteAccounts(os.Stdout) }

type runCmd struct {
	Addr   netip.AddrPort `required:"" placeholder:"IP:PORT" help:"The master's address, on loopback."`
	PID    int            `required:"" name:"pid" help:"The master's process id."`
	Portal netip.AddrPort `placeholder:"IP:PORT" help:"The portal's address, for page views in the mixed load."`

	PeerAddr    netip.AddrPort `and:"peer" placeholder:"IP:PORT" help:"The address of a master to compare with."`
	PeerPID     int            `and:"peer" name:"peer-pid" help:"The peer's process id."`
	PeerReports bool           `help:"Send reports and records to the peer too. The game's own master ignores them."`

	Duration time.Duration `default:"5s" help:"How long to keep each load up."`
	Only     []string      `enum:"${scenarios}" placeholder:"SCENARIO" help:"Run only these of: ${scenarios}."`
}

func (c *runCmd) Run() error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	targets := []load.Target{{Name: "master", Addr: c.Addr, PID: c.PID, Reports: true, Portal: c.Portal}}
	if c.PeerAddr.IsValid() {
		targets = append(targets, load.Target{Name: "peer", Addr: c.PeerAddr, PID: c.PeerPID, Reports: c.PeerReports})
	}
	var table load.Table
	err := c.fill(ctx, &table, targets)
	return errors.Join(err, table.Print(os.Stdout))
}

// fill stops at the first scenario that cannot be measured.
func (c *runCmd) fill(ctx context.Context, table *load.Table, targets []load.Target) error {
	runner := load.NewRunner(c.Duration)
	for _, scenario := range load.Scenarios() {
		if len(c.Only) > 0 && !slices.Contains(c.Only, scenario.Name) {
			continue
		}
		for _, target := range targets {
			fmt.Fprintf(os.Stderr, "%s on %s\n", scenario.Name, target.Name)
			results, err := runner.Run(ctx, scenario, target)
			if err != nil {
				return err
			}
			table.Add(target.Name, results...)
		}
	}
	return nil
}

func main() {
	var cli struct {
		Accounts accountsCmd `cmd:"" help:"Print the accounts that the master must know, as a master.cfg."`
		Run      runCmd      `cmd:"" help:"Put the master under load and print a table."`
	}
	var names []string
	for _, scenario := range load.Scenarios() {
		names = append(names, scenario.Name)
	}
	command := kong.Parse(&cli,
		kong.Description("Measure a Cube 2: Sauerbraten master on this machine under load."),
		kong.Vars{"scenarios": strings.Join(names, ", ")},
	)
	command.FatalIfErrorf(command.Run())
}
