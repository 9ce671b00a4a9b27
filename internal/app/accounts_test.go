package app

import (
	"log/slog"
	"testing"

	"github.com/sauerworld/sauerworld/internal/testenv"
	"github.com/sauerworld/sauerworld/internal/testenv/game"
)

func TestTheStockMasterSaysWhichNamesItHas(t *testing.T) {
	t.Parallel()
	official := game.StartMaster(t, map[string]string{"Frosty": keyStartingWith("+")})
	ask := func(addr string, names ...string) (bool, error) {
		n := &node{settings: &settings{GauthMaster: addr}, log: slog.New(slog.DiscardHandler)}
		return n.gauthHas(t.Context(), names...)
	}
	if has, err := ask(official.Addr.String(), "FROSTY", "Frosty"); !has || err != nil {
		t.Errorf("Frosty: %v, %v", has, err)
	}
	if has, err := ask(official.Addr.String(), "Snowy"); has || err != nil {
		t.Errorf("Snowy: %v, %v", has, err)
	}
	if has, err := ask(testenv.FreeAddr(t), "Frosty"); has || err == nil {
		t.Errorf("with no master: %v, %v", has, err)
	}
}
