package registry

import (
	"context"
	"fmt"
	"net/netip"
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/store"
)

var (
	away = netip.MustParseAddrPort("198.51.100.7:10000")

	ownKey, otherKey = model.NewServerKey("own"), model.NewServerKey("other")
)

// join registers addr on a new link with a key, or with none. A neighbour's link gets no name from the canary.
func (w *world) join(r *Registry, addr netip.AddrPort, key model.ServerKey, neighbour bool) *Link {
	w.t.Helper()
	l, err := w.tryJoin(r, addr, key, neighbour)
	if err != nil {
		w.t.Fatal(err)
	}
	time.Sleep(nameWait + 2*time.Second)
	return l
}

func (w *world) tryJoin(r *Registry, addr netip.AddrPort, key model.ServerKey, neighbour bool) (*Link, error) {
	w.t.Helper()
	l := r.Open(addr.Addr())
	if key != "" {
		if err := l.UseKey(key, l.Close); err != nil {
			w.t.Fatal(err)
		}
	}
	if !neighbour {
		w.with(func() { w.link = l })
	}
	return l, regserv(w.t, l, addr.Port())
}

func (w *world) write(change func(context.Context, *store.Tx) error) {
	w.t.Helper()
	if err := w.store.Write(w.t.Context(), func(tx *store.Tx) error { return change(w.t.Context(), tx) }); err != nil {
		w.t.Fatal(err)
	}
	time.Sleep(2 * followEvery)
}

// rankFirst has an admin rank server 1.
func (w *world) rankFirst() {
	w.t.Helper()
	w.write(func(ctx context.Context, tx *store.Tx) error { return tx.SetServerRanked(ctx, 1, true, time.Time{}) })
}

func (w *world) server(id int64) model.Server {
	w.t.Helper()
	s, err := w.store.Server(w.t.Context(), id)
	if err != nil {
		w.t.Fatal(err)
	}
	return s
}

// speaksFor checks the server that a link's reports would go to.
func (w *world) speaksFor(l *Link, id int64, ranked bool) Reporter {
	w.t.Helper()
	ctx, cancel := context.WithTimeout(w.t.Context(), time.Second)
	defer cancel()
	got, err := l.Reporting(ctx, time.Now())
	if err != nil || got.ID != id || got.Ranked != ranked {
		w.t.Fatalf("the link speaks for %+v with error %v, want server %d and ranked %v", got, err, id, ranked)
	}
	return got
}

// listsOnly checks that the server is at addr, and that no other address is in the list.
func (w *world) listsOnly(r *Registry, id int64, addr netip.AddrPort) {
	w.t.Helper()
	s := w.server(id)
	if want := fmt.Sprintf("addserver %s %d\n\x00", addr.Addr(), addr.Port()); list(r) != want || s.Addr != addr || !s.Listed() {
		w.t.Fatalf("the list is %q, and server %d is %v at %v; want it alone, at %v", list(r), id, s.State(), s.Addr, addr)
	}
}

func named(board *model.Scoreboard, name string) *model.Scoreboard {
	board.Description = name
	return board
}
