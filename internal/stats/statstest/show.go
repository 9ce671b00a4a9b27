package statstest

import (
	"net/netip"
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/store"
)

// Show has the server at an address listed and reporting, with these players in a game of instagib. It adds the server if it is new.
func (w *World) Show(addr netip.AddrPort, name string, at time.Time, players ...model.BoardPlayer) {
	w.tb.Helper()
	w.Write(func(tx *store.Tx) error {
		_, err := tx.MergeServers(w.tb.Context(), model.Server{
			Addr: addr, Name: name, SeenAt: at, ReportAt: at, LiveAt: at, Canary: model.Canary{Verdict: model.VerdictPassed, VerdictAt: at},
			Live: &model.Scoreboard{Mode: model.ModeInsta, Clients: len(players), MaxClients: 8, Players: players, Outlook: &model.Outlook{}},
		})
		return err
	})
}
