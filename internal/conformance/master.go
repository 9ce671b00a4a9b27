package conformance

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/netip"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/sauerworld/sauerworld/auth"
	"github.com/sauerworld/sauerworld/internal/account"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/player"
	"github.com/sauerworld/sauerworld/internal/stats"
	"github.com/sauerworld/sauerworld/internal/store"
	"github.com/sauerworld/sauerworld/master"
)

// testMaster is a real master on a database of its own. It trusts no address.
type testMaster struct {
	store     *store.Store
	gate      *gate
	collector *collector
	// keys has accounts for each case, or the daily cap would unrate most.
	keys []map[Role]player.Key
}

// withMaster runs a master behind the gate for the length of use.
func withMaster(ctx context.Context, g *gate, cases int, use func(context.Context, *testMaster) error) (err error) {
	dir, err := os.MkdirTemp("", "sauerworld-conformance-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	st, err := store.Open(ctx, filepath.Join(dir, "conformance.db"))
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, st.Close()) }()

	log := slog.New(slog.DiscardHandler)
	accounts, matches := account.NewDirectory(st, log), stats.New(st, log)
	tm := &testMaster{store: st, gate: g, collector: &collector{Matches: matches, awaited: map[string]*awaited{}}}
	g.refused = tm.collector.refused
	if err := errors.Join(tm.addAccounts(ctx, cases), matches.Open(ctx), accounts.Refresh(ctx)); err != nil {
		return err
	}
	infoConn, err := net.ListenUDP("udp4", &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		return err
	}
	m, err := master.New(ctx, master.Config{
		Listener: g, InfoConn: infoConn, Store: st, Accounts: accounts, Matches: tm.collector,
		Node: "conformance", Domain: Domain, Logger: log,
	})
	if err != nil {
		return err
	}

	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	// The master stops first, since it waits for its last records to be stored.
	defer background(ctx, fail, matches.Run)()
	defer background(ctx, fail, m.Run)()
	return use(ctx, tm)
}

// background calls run until stop is called, and fail if it ends by itself.
func background(ctx context.Context, fail func(error), run func(context.Context) error) (stop func()) {
	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	var running sync.WaitGroup
	running.Go(func() { fail(run(ctx)) })
	return func() {
		cancel()
		running.Wait()
	}
}

func (tm *testMaster) addAccounts(ctx context.Context, cases int) error {
	var accounts []store.NewAccount
	for i := range cases {
		keys := map[Role]player.Key{}
		for _, role := range Roles() {
			key := player.Key{Name: fmt.Sprint(role, "_", i), Private: auth.GenerateKey()}
			keys[role] = key
			accounts = append(accounts, store.NewAccount{Name: account.FormsOf(key.Name), PublicKey: key.Private.Public().Reveal(), JoinedAt: time.Now()})
		}
		tm.keys = append(tm.keys, keys)
	}
	return tm.store.Write(ctx, func(tx *store.Tx) error {
		_, err := tx.AddAccounts(ctx, accounts...)
		return err
	})
}

// admit waits for a server to get itself listed, and ranks it.
func (tm *testMaster) admit(ctx context.Context, addr netip.AddrPort, wait time.Duration) error {
	ctx, cancel := context.WithTimeout(ctx, wait)
	defer cancel()
	tick := time.NewTicker(250 * time.Millisecond)
	defer tick.Stop()
	var server model.Server
	for !server.Listed() || server.Key == "" {
		select {
		case <-ctx.Done():
			return tm.whyUnlisted(server)
		case <-tick.C:
		}
		if now, err := tm.store.ServerByAddr(ctx, addr); err == nil { // and else it has not registered yet
			server = now
		}
	}
	return tm.store.Write(ctx, func(tx *store.Tx) error { return tx.SetServerRanked(ctx, server.ID, true, time.Time{}) })
}

func (tm *testMaster) whyUnlisted(server model.Server) error {
	switch {
	case server.ID == 0:
		return fmt.Errorf("it has not registered\nIt must connect to %s from its own address, send regserv, and answer on the UDP port after its game port", tm.gate.Addr())
	case server.Key == "":
		return errors.New("it has registered without a key\nSend reqkey on each new link, and wait for succkey before regserv")
	}
	return fmt.Errorf("it is %s\nLet a player in, and pass on each key that is offered under the domain %s, and no other", server.State().Title(), Domain)
}
