package master

import (
	"runtime"
	"sync"
	"time"
)

const (
	// turnLength ends a turn that is only waiting for the network, and turnWait bounds the wait for one.
	turnLength = 5 * time.Millisecond
	turnWait   = time.Second
)

// A pacer lets a few reports and records work at a time. One commit wakes hundreds of them, and
// the runtime has no priorities: a login would wait behind them all.
type pacer chan struct{}

func newPacer() pacer { return make(pacer, 2*runtime.NumCPU()) }

// do runs step in its turn. No peer can make that much later, by being slow or by being many.
func (p pacer) do(step func()) {
	select {
	case p <- struct{}{}:
		end := sync.OnceFunc(func() { <-p })
		defer end()
		defer time.AfterFunc(turnLength, end).Stop()
	case <-time.After(turnWait):
	}
	step()
}
