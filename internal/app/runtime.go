package app

import (
	"context"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

// addSpareThread lets one more goroutine run at once than there are cores, unless the host or a
// container has set a number. While all that may run are busy, Go looks at the network only every
// 10 ms, and a login would wait for that twice. A spare thread waits in the kernel, which wakes it at once.
func addSpareThread() {
	if cores := runtime.NumCPU(); os.Getenv("GOMAXPROCS") == "" && runtime.GOMAXPROCS(0) == cores {
		runtime.GOMAXPROCS(cores + 1)
	}
}

// limitGarbage keeps the collector at [gcPercent] until ctx ends, unless the host has set GOGC.
func limitGarbage(ctx context.Context) {
	if os.Getenv("GOGC") != "" {
		return
	}
	const lookEvery = 100 * time.Millisecond // A large league loads within a second or two.
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	for tick, current := time.Tick(lookEvery), 0; ctx.Err() == nil; <-tick {
		metrics.Read(live)
		if percent := gcPercent(live[0].Value.Uint64()); percent != current {
			current = percent
			debug.SetGCPercent(percent)
		}
	}
}

// gcPercent is how far a heap may grow past what is in use. Go's default would double it. But a large
// league is mostly arrays without pointers, which cost little to collect often, and a small one can spare the room.
func gcPercent(liveBytes uint64) int {
	const room, least, most = 64 << 20, 30, 200
	return int(min(max(100*room/max(liveBytes, 1), least), most))
}
