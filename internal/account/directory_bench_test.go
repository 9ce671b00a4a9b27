package account

import (
	"fmt"
	"log/slog"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/sauerworld/sauerworld/internal/store"
	"github.com/sauerworld/sauerworld/internal/store/storetest"
)

// manyNames returns 100,000 names made of syllables.
func manyNames() []string {
	random := rand.New(rand.NewPCG(1, 2))
	syllables := strings.Fields("ar be ck De en fra gg Ho in jo Ka li mo nu or pix qu Ra st Tu ve w00 xe _ |")
	names := make([]string, 100_000)
	for i := range names {
		for range 2 + random.IntN(3) {
			names[i] += syllables[random.IntN(len(syllables))]
		}
		names[i] += fmt.Sprint(".", i)
	}
	return names
}

func BenchmarkHundredThousandAccounts(b *testing.B) {
	st, names := storetest.SQLite(b), manyNames()
	must := func(err error) {
		if err != nil {
			b.Fatal(err)
		}
	}
	must(st.Write(b.Context(), func(tx *store.Tx) error { return addAccounts(b.Context(), tx, names) }))

	d := NewDirectory(st, slog.New(slog.DiscardHandler))
	b.Run("load", func(b *testing.B) {
		before := liveHeap()
		for b.Loop() {
			d = NewDirectory(st, slog.New(slog.DiscardHandler))
			if err := d.Refresh(b.Context()); err != nil {
				b.Fatal(err)
			}
		}
		b.ReportMetric(float64(liveHeap()-before)/(1<<20), "MiB")
	})
	must(d.Refresh(b.Context()))
	b.Run("audit step", func(b *testing.B) {
		for a := newAudit(d); b.Loop(); {
			must(a.step(b.Context()))
		}
	})
	b.Run("look up", func(b *testing.B) {
		for i := 0; b.Loop(); i++ {
			d.Lookup(names[i%len(names)])
		}
	})
	b.Run("refresh after a match", func(b *testing.B) {
		for b.Loop() {
			b.StopTimer()
			must(st.Write(b.Context(), func(*store.Tx) error { return nil }))
			b.StartTimer()
			must(d.Refresh(b.Context()))
		}
	})
	for _, text := range []string{"pix", ".99999", "enenenen", "nobody", "~"} {
		b.Run("search "+text, func(b *testing.B) {
			for b.Loop() {
				_ = slices.Collect(d.Named(text))
			}
		})
	}
}

func liveHeap() int64 {
	var m runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&m)
	return int64(m.HeapAlloc)
}
