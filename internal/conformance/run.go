package conformance

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"net/netip"
	"slices"
	"strings"
	"sync"
	"time"
)

// Domain is the auth domain that a server under test must use.
const Domain = "sauerworld"

// recordTime is how long a record may take once all players have left. An empty server sends it after 70 s.
const recordTime = 100 * time.Second

// Trial is one run of cases against servers that are all the same build.
type Trial struct {
	// Master is where the trial's own master listens, and Servers are game ports. All are IPv4 loopback addresses.
	Master  netip.AddrPort
	Servers []netip.AddrPort
	// Only keeps the cases that have one of these in their name. Without any, all are played.
	Only     []string
	Commands Commands
	// Wait is how long the servers have to get listed.
	Wait time.Duration
}

// Validate refuses a trial that could reach another machine, or that would test nothing.
func (t Trial) Validate() error {
	for i, addr := range append([]netip.AddrPort{t.Master}, t.Servers...) {
		if !addr.Addr().Is4() || !addr.Addr().IsLoopback() || addr.Port() == 0 {
			return fmt.Errorf("%s is not a port of this machine, such as 127.0.0.2:28785: the players kick and ban, so they play on no other", addr)
		}
		if i > 0 && slices.Contains(t.Servers[i:], addr) {
			return fmt.Errorf("%s is given twice", addr)
		}
	}
	for _, part := range t.Only {
		if !slices.ContainsFunc(t.cases(), func(c Case) bool { return strings.Contains(c.Name, part) }) {
			return fmt.Errorf("no case has %q in its name", part)
		}
	}
	if t.Commands.Kick != "" && !strings.Contains(t.Commands.Kick, "CN") {
		return errors.New(`the kick command needs CN where the client number goes, as in "#kick CN"`)
	}
	return nil
}

// cases returns those to play, the slowest first.
func (t Trial) cases() []Case {
	cases := slices.DeleteFunc(append(Cases(), commandCases(t.Commands)...), func(c Case) bool {
		return len(t.Only) > 0 && !slices.ContainsFunc(t.Only, func(part string) bool { return strings.Contains(c.Name, part) })
	})
	slices.SortStableFunc(cases, func(a, b Case) int { return cmp.Compare(b.idles, a.idles) })
	return cases
}

// Run plays each case on whichever server is free, and writes what it finds as it goes.
// It returns an error unless all cases pass.
func (t Trial) Run(ctx context.Context, out io.Writer) error {
	if err := t.Validate(); err != nil {
		return err
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp4", t.Master.String())
	if err != nil {
		return err
	}
	defer listener.Close()
	cases, r := t.cases(), &report{out: out, strangers: map[string]bool{}}
	fmt.Fprintf(out, "Waiting for each server to register. It needs these settings, and no other players:\n\n"+
		"    addstatsserver %s %s %d\n    publicserver 0; lockmaprotation 0; restrictpausegame 0; restrictgamespeed 0\n\n",
		Domain, t.Master.Addr(), t.Master.Port())
	g := &gate{Listener: listener, servers: t.Servers, turnedAway: r.stranger, links: map[netip.AddrPort]net.Conn{}}
	return withMaster(ctx, g, len(cases), func(ctx context.Context, tm *testMaster) error {
		t.playAll(ctx, tm, cases, r)
		if err := context.Cause(ctx); err != nil {
			return fmt.Errorf("the trial was cut short: %w", err)
		}
		return r.close(len(cases))
	})
}

func (t Trial) playAll(ctx context.Context, tm *testMaster, cases []Case, r *report) {
	queue := make(chan int, len(cases))
	for i := range cases {
		queue <- i
	}
	close(queue)
	// Neither the bans nor the records that a server keeps from one trial reach into the next.
	trial := byte(1 + rand.N(254))
	var playing sync.WaitGroup
	for _, server := range t.Servers {
		playing.Go(func() {
			if err := tm.admit(ctx, server, t.Wait); err != nil {
				r.add(ctx, server.String()+" lists itself", err)
				return
			}
			for i := range queue {
				cfg := Config{
					Server: server, Network: [2]byte{trial, byte(i)}, Keys: tm.keys[i], Map: fmt.Sprintf("case_%d_%d", trial, i),
					Commands: t.Commands, cutLink: func() { tm.gate.cut(server) },
				}
				if ctx.Err() == nil {
					r.add(ctx, cases[i].Name, tm.try(ctx, cases[i], cfg))
				}
			}
		})
	}
	playing.Wait()
}

// try plays one case, and returns all that the server got wrong.
func (tm *testMaster) try(ctx context.Context, c Case, cfg Config) error {
	arrived := tm.collector.await(cfg.Map, c.putOff)
	facts, err := c.Play(ctx, cfg)
	if err != nil {
		return err
	}
	select {
	case result := <-arrived:
		if result.err != nil {
			return result.err
		}
		return errors.Join(c.Check(result.outcome()), facts.Check(result.record))
	case <-time.After(recordTime):
		return errors.New("no final record came\nSend one at intermission, at a map change, and after 70 s with nobody there, and again after retryrecord")
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// report is what a trial prints. It is safe for concurrent use.
type report struct {
	mu             sync.Mutex
	out            io.Writer
	passed, failed int
	strangers      map[string]bool
}

func (r *report) add(ctx context.Context, name string, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	switch {
	case ctx.Err() != nil: // which is not the server's fault
	case err == nil:
		r.passed++
		fmt.Fprintf(r.out, "ok    %s\n", name)
	default:
		r.failed++
		fmt.Fprintf(r.out, "FAIL  %s\n        %s\n", name, strings.ReplaceAll(err.Error(), "\n", "\n        "))
	}
}

func (r *report) stranger(who string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.strangers[who] {
		r.strangers[who] = true
		fmt.Fprintf(r.out, "Turned away %s, which is not among the servers given.\n", who)
	}
}

func (r *report) close(cases int) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	fmt.Fprintf(r.out, "\n%d of %d cases passed.\n", r.passed, cases)
	if r.failed > 0 || r.passed < cases {
		return errors.New("the server does not conform: docs/record.md describes each event")
	}
	return nil
}
