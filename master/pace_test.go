package master

import (
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

func TestPacerLetsFewWorkAtOnceAndHoldsNobodyUpForLong(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := make(pacer, 2)
		var started atomic.Int64
		var stuck sync.WaitGroup
		defer stuck.Wait()
		const steps = 1000
		for range steps {
			stuck.Go(func() {
				p.do(func() {
					started.Add(1)
					time.Sleep(time.Minute)
				})
			})
		}
		for _, tt := range []struct {
			after time.Duration
			want  int64
		}{{0, 2}, {turnLength, 4}, {turnWait, steps}} {
			time.Sleep(tt.after)
			if synctest.Wait(); started.Load() != tt.want {
				t.Errorf("%d steps have started, want %d", started.Load(), tt.want)
			}
		}
	})
}
