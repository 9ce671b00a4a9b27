package portal

import (
	"errors"
	"net/http"
	"net/netip"
	"strings"
	"testing"
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/ops"
	"github.com/sauerworld/sauerworld/internal/stats/statstest"
	"github.com/sauerworld/sauerworld/internal/store"
	"github.com/sauerworld/sauerworld/templates/link"
)

func TestAnOwnerLooksAfterTheirServer(t *testing.T) {
	eachWorld(t, func(t *testing.T, s *site, w *statstest.World) {
		pix, miu, boss := s.signIn("pix", ops.Owner), s.signIn("miu", ops.Owner), s.signIn("boss", ops.Admin)
		manage, owner := link.ManageServer(statstest.Unranked), must(s.store.AccountByName(t.Context(), "pix")).ID
		pix.post(manage + "/code").is(http.StatusConflict).reads("has no link to the master")
		pix.post(manage+"/claim", "code", recoveryCode).is(http.StatusForbidden).reads("not the last code that you asked for")
		w.Write(func(tx *store.Tx) error {
			_, _, err := tx.ClaimServers(t.Context(), model.ServerClaim{Addr: netip.MustParseAddrPort("192.0.2.1:1000"), Key: "new", Name: "Moved", At: time.Now()})
			return errors.Join(err, tx.SetOwner(t.Context(), statstest.Unranked, owner), tx.SetOwner(t.Context(), 3, owner))
		})

		miu.post(manage + "/rank").is(http.StatusForbidden).reads("belongs to pix")
		pix.follow(pix.post(manage+"/rank", "note", "we are honest")).reads("You asked for a rank")
		boss.page(link.Console).reads("we are honest")
		boss.run("declinerank", "server", "2", "reason", "too new").reads("No server is waiting")
		pix.follow(pix.post(manage+"/rank", "note", "still honest"))
		if miu.page(manage).lacks("honest"); strings.Contains(s.everywhere("/servers/2"), "honest") {
			t.Error("a note to the admins is public")
		}
		boss.run("rank", "server", "2").reads("No server is waiting")

		pix.page(manage).reads("It is ranked", "Server 3, Moved")
		pix.post(manage+"/key", "newer", "3").is(http.StatusOK).reads("ends for good")
		pix.follow(pix.post(manage+"/key", "newer", "3", "confirmed", "yes")).reads("Server 2, Moved", "It is ranked")
		pix.follow(pix.post(manage + "/release")).reads("Claim a server")
		s.page("/log").reads("declined the request of pix to rank server 2 (too new)", "replaced the key of server 2 with that of server 3", "pix gave up server 2")
	})
}
