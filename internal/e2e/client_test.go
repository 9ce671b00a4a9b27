package e2e

import (
	"context"
	"errors"
	"sync"
	"testing"

	"github.com/sauerworld/sauerworld/auth"
	"github.com/sauerworld/sauerworld/internal/load"
	"github.com/sauerworld/sauerworld/internal/testenv/game"
	"github.com/sauerworld/sauerworld/master/client"
)

// The game's own master drops requests that come together, without a word.
func TestClientGetsEveryVerdictFromTheStockMaster(t *testing.T) {
	t.Parallel()
	key := auth.GenerateKey()
	master := game.StartMaster(t, map[string]string{"pix": key.Public().Reveal()})
	link := client.New(client.Config{Addr: master.Addr.String(), Stock: true})
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	go func() { _ = link.Run(ctx) }()

	var logins sync.WaitGroup
	for _, try := range []struct {
		name string
		key  auth.PrivateKey
		want error
	}{{"pix", key, nil}, {"pix", auth.GenerateKey(), client.ErrRefused}, {"miu", key, client.ErrRefused}, {"pix", key, nil}} {
		logins.Go(func() {
			if _, err := load.Login(ctx, link, try.name, try.key); !errors.Is(err, try.want) {
				t.Errorf("%s: got %v, want %v", try.name, err, try.want)
			}
		})
	}
	logins.Wait()
}
