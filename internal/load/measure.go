package load

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"
)

// Unit says how a result's work is turned into one figure.
type Unit string

// The units. More is better in each.
const (
	PerCPUSecond Unit = "per CPU-second"
	PerSecond    Unit = "per second"
	AtOnce       Unit = "at once"
)

// Result is how a master did at one kind of work.
type Result struct {
	Work string
	Unit Unit
	// Done and Failed count logins, lists, rows, records, pages or servers.
	Done, Failed int
	// Failure is why the first of the failed ones failed.
	Failure error
	// P99 is the time within which 99 % of requests were finished.
	P99 time.Duration
	// CPU and RSS are of the master's whole process; RSS is in bytes, at the end.
	Elapsed, CPU time.Duration
	RSS          int64
}

// Figure returns the work done in the result's unit, or zero if the time was
// too short to measure.
func (r Result) Figure() float64 {
	period := map[Unit]time.Duration{PerCPUSecond: r.CPU, PerSecond: r.Elapsed, AtOnce: time.Second}[r.Unit]
	if period == 0 {
		return 0
	}
	return float64(r.Done) / period.Seconds()
}

// request makes one request, and returns the outcome of each piece of work in it.
type request func(context.Context) []error

// work is a kind of request, and the workers that make it, one at a time each.
type work struct {
	name    string
	unit    Unit
	workers []request
	// pause is a worker's rest between two requests.
	pause time.Duration
}

// tally gathers the outcomes of one kind of work.
type tally struct {
	mu     sync.Mutex
	result Result
	times  []time.Duration
}

func (t *tally) count(ctx context.Context, r request) (ok bool) {
	began := time.Now()
	outcomes := r(ctx)
	took := time.Since(began)

	t.mu.Lock()
	defer t.mu.Unlock()
	t.times = append(t.times, took)
	for _, err := range outcomes {
		if err == nil {
			t.result.Done++
		} else {
			t.result.Failed++
			t.result.Failure = cmp.Or(t.result.Failure, err)
		}
	}
	return cmp.Or(outcomes...) == nil
}

// failurePause keeps a worker from spinning on a master that refuses at once.
const failurePause = 10 * time.Millisecond

// measure keeps all workers going for the session's duration, lets requests
// under way finish, and returns a result for each kind of work.
func (s *session) measure(ctx context.Context, works ...work) ([]Result, error) {
	return s.watch(ctx, works, func(tallies []tally) {
		end := time.Now().Add(s.duration)
		var workers sync.WaitGroup
		for i, w := range works {
			for _, r := range w.workers {
				workers.Go(func() {
					for ctx.Err() == nil && time.Now().Before(end) {
						if !tallies[i].count(ctx, r) {
							time.Sleep(failurePause)
						}
						time.Sleep(w.pause)
					}
				})
			}
		}
		workers.Wait()
	})
}

// watch gives drive a tally for each kind of work, and adds what the master
// used meanwhile.
func (s *session) watch(ctx context.Context, works []work, drive func([]tally)) ([]Result, error) {
	before, err := readUsage(s.PID)
	if err != nil {
		return nil, err
	}
	tallies := make([]tally, len(works))
	began := time.Now()
	drive(tallies)
	elapsed := time.Since(began)
	after, err := readUsage(s.PID)
	if err := cmp.Or(ctx.Err(), err); err != nil {
		return nil, err
	}

	results := make([]Result, len(works))
	for i, w := range works {
		r, times := tallies[i].result, tallies[i].times
		r.Work, r.Unit = w.name, w.unit
		r.Elapsed, r.CPU, r.RSS = elapsed, after.cpu-before.cpu, after.rss
		if slices.Sort(times); len(times) > 0 {
			r.P99 = times[len(times)*99/100]
		}
		results[i] = r
	}
	return results, nil
}
