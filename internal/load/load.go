// Package load puts a master under load over the real protocols, and measures
// what that costs it. It works on any master, so that two can be compared in
// one run, but only on loopback, and only on Linux, where /proc tells a
// process's CPU time and all of 127.0.0.0/8 is local.
//
// The load shares the cores with the master, so work bound by the CPU is given
// per CPU-second of the master's process, not per second.
package load

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/netip"
	"time"
)

// Target is a running master. It should be a scratch one that knows the
// accounts of [WriteAccounts], has no other servers, and does not limit the
// rates of 127.0.0.0/8.
type Target struct {
	// Name heads the target's column in the table.
	Name string
	Addr netip.AddrPort
	PID  int
	// Reports is set if the master stores match reports and records.
	Reports bool
	// Portal is the address of its web pages, if it has any.
	Portal netip.AddrPort
}

// ErrNotLoopback refuses to put load on another machine.
var ErrNotLoopback = errors.New("only addresses in 127.0.0.0/8 can be put under load")

// patience is how long a master may take over a registration, a list or a page.
const patience = 30 * time.Second

func isLocal(a netip.AddrPort) bool { return a.Addr().Is4() && a.Addr().IsLoopback() }

func (t Target) check() error {
	if !isLocal(t.Addr) || t.Portal.IsValid() && !isLocal(t.Portal) {
		return ErrNotLoopback
	}
	_, err := readUsage(t.PID)
	return err
}

// Scenario is one kind of load.
type Scenario struct {
	// Name selects the scenario on the command line.
	Name string
	// run returns no results for a target that cannot do such work.
	run func(context.Context, *session) ([]Result, error)
}

// Scenarios returns the standard scenarios, in the order in which one master
// can go through them: masters remember servers, so their number only grows.
func Scenarios() []Scenario {
	return []Scenario{
		Logins(16, 1), Logins(16, 8), Joining(), Lists(50), Lists(500),
		Reports(512), Mixed(512), Records(512), MixedRecords(512), Held(5_000), Held(20_000),
	}
}

// Runner runs scenarios. Its simulated servers keep their addresses from one
// scenario to the next, as real ones would.
type Runner struct {
	duration time.Duration
	// block is the second byte of the servers' addresses. It is drawn at random
	// so that two runs on one machine are unlikely to clash.
	block byte
}

// NewRunner returns a Runner that keeps each load up for the given time.
func NewRunner(duration time.Duration) *Runner {
	return &Runner{duration: duration, block: byte(64 + rand.N(128))}
}

// session is one scenario's run against one target.
type session struct {
	Runner
	Target
	// keyed is set if the scenario's servers have keys.
	keyed bool
}

// Run puts target through a scenario. Requests that fail under load are counted
// in the results; an error means that there was nothing to measure.
func (r *Runner) Run(ctx context.Context, scenario Scenario, target Target) ([]Result, error) {
	var results []Result
	err := target.check()
	if err == nil {
		results, err = scenario.run(ctx, &session{Runner: *r, Target: target})
	}
	if err != nil {
		return nil, fmt.Errorf("%s on %s: %w", scenario.Name, target.Name, err)
	}
	return results, nil
}
