package account

import (
	"context"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/sauerworld/sauerworld/auth"
	"github.com/sauerworld/sauerworld/internal/store/storetest"
	"github.com/sauerworld/sauerworld/internal/testenv"
)

func TestDirectoryFollowsAnotherProcess(t *testing.T) {
	storetest.EachLocation(t, func(t *testing.T, location string) {
		d := NewDirectory(storetest.Open(t, location), slog.New(slog.DiscardHandler))
		ctx, stop := context.WithCancel(t.Context())
		done := make(chan error)
		go func() { done <- d.Run(ctx) }()

		other := newLobby(t, storetest.Open(t, location), Open)
		pix := other.player("Pix")
		testenv.Eventually(t, "the account arrives", func() bool {
			entry, _ := d.Lookup("pIX")
			key, ok := entry.Key()
			return ok && key == pix.key.Public() && entry.Name == "Pix"
		})
		other.shell("ban", "pix")
		testenv.Eventually(t, "the ban arrives", func() bool { return len(d.Banned()) == 1 })
		if found := d.Search("I", 5); len(found) != 1 || !found[0].Banned {
			t.Errorf("Search = %+v", found)
		}
		if stop(); <-done != nil {
			t.Error("Run failed")
		}

		if allocs := testing.AllocsPerRun(100, func() { entry, _ := d.Lookup("PIX"); entry.keys.current() }); allocs != 0 {
			t.Errorf("a look-up allocates %v times", allocs)
		}
	})
}

func TestSearchRanksExactThenPrefixThenSubstring(t *testing.T) {
	text := rapid.StringMatching(`[ab_]{1,4}`)
	rapid.Check(t, func(t *rapid.T) {
		names := rapid.SliceOfDistinct(text, rapid.ID).Draw(t, "names")
		part, limit := text.Draw(t, "part"), rapid.IntRange(0, 20).Draw(t, "limit")
		index := new(snapshot)
		for batch := range slices.Chunk(names, 3) {
			var entries []*Entry
			for _, name := range batch {
				entries = append(entries, &Entry{ID: int64(slices.Index(names, name)), Name: name})
			}
			index = index.with(entries, nil)
		}
		var got []string
		for _, id := range index.names.search(part, limit) {
			got = append(got, names[id])
		}

		var groups [3][]string
		for _, name := range slices.Sorted(slices.Values(names)) {
			if rank := slices.Index([]bool{name == part, strings.HasPrefix(name, part), strings.Contains(name, part)}, true); rank >= 0 {
				groups[rank] = append(groups[rank], name)
			}
		}
		want := slices.Concat(groups[:]...)
		if !slices.Equal(got, want[:min(limit, len(want))]) {
			t.Fatalf("got %v, want the first %d of %v", got, limit, want)
		}
	})
}

// largeConfig returns a master.cfg of 100,000 names made of syllables.
func largeConfig() string {
	random := rand.New(rand.NewPCG(1, 2))
	syllables := strings.Fields("ar be ck De en fra gg Ho in jo Ka li mo nu or pix qu Ra st Tu ve w00 xe _ |")
	var file strings.Builder
	for i := range 100_000 {
		name := ""
		for range 2 + random.IntN(3) {
			name += syllables[random.IntN(len(syllables))]
		}
		fmt.Fprintf(&file, "adduser \"%s.%d\" \"%s\"\n", name, i, auth.GenerateKey().Public().Reveal())
	}
	return file.String()
}

func BenchmarkHundredThousandAccounts(b *testing.B) {
	file := largeConfig()
	b.Run("import", func(b *testing.B) {
		for b.Loop() {
			mustImport(b, storetest.SQLite(b), file)
		}
	})
	st := storetest.SQLite(b)
	mustImport(b, st, file)

	var d *Directory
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
	for _, text := range []string{"pix", ".99999", "enenenen", "nobody", "~"} {
		b.Run("search "+text, func(b *testing.B) {
			for b.Loop() {
				d.Search(text, 20)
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
