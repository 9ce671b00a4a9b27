package e2e

import (
	"context"
	"fmt"
	"net/netip"
	"slices"
	"sync"
	"testing"

	"github.com/sauerworld/sauerworld/auth"
	"github.com/sauerworld/sauerworld/internal/testenv"
	"github.com/sauerworld/sauerworld/internal/testenv/bot"
	"github.com/sauerworld/sauerworld/master/client"
	"github.com/sauerworld/sauerworld/master/mastertest"
)

func TestLobbyOnANodeOfItsOwnIsListedAndAddsAMod(t *testing.T) {
	t.Parallel()
	master := testenv.Serve(t, testenv.NodeConfig{Args: []string{"--roles", "master"}})
	node := testenv.Serve(t, testenv.NodeConfig{
		DB: master.DB, Args: []string{"--roles", "lobby", "--lobby-master", master.MasterAddr, "--registration", "open"},
	})
	awaitListed := func(addr netip.AddrPort) {
		t.Helper()
		testenv.Eventually(t, addr.String()+" to be listed", func() bool {
			listing, err := client.List(t.Context(), master.MasterAddr)
			return err == nil && slices.Contains(listing.Servers, client.Server{Host: addr.Addr().String(), Port: addr.Port()})
		})
	}
	lobby := netip.MustParseAddrPort(node.LobbyAddr)
	awaitListed(lobby)

	key := bot.Key{Name: "pix", Private: auth.GenerateKey()}
	pix := bot.Join(t, lobby, bot.Config{Nick: "pix", Keys: map[string]bot.Key{"sauerworld": key}})
	pix.Expect("not an account yet")
	pix.Command("register pix", key.Private.Public().Reveal())
	pix.Expect("you are registered")
	pix.Reconnect()
	pix.Expect("^hello pix")

	// The mod passes our domain on, over a link on which it never registers.
	link := client.New(client.Config{Addr: master.MasterAddr})
	ctx, stop := context.WithCancel(t.Context())
	var running sync.WaitGroup
	defer running.Wait()
	defer stop()
	running.Go(func() { _ = link.Run(ctx) })
	mod, err := mastertest.Listen(lobby.Addr())
	if err != nil {
		t.Fatal(err)
	}
	defer mod.Close()
	mod.Admit(func(domain, name string) {
		if domain == "sauerworld" {
			_, _ = link.Challenge(ctx, name) // the canary's names are nobody's
		}
	})
	pix.Command("addserver", mod.Addr().Addr().String(), fmt.Sprint(mod.Addr().Port()))
	pix.Expect(`that is server \d+`)
	awaitListed(mod.Addr())
}
