package master

import (
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"github.com/sauerworld/sauerworld/internal/store"
	"github.com/sauerworld/sauerworld/master/record/recordtest"
)

func TestAPlayerAloneHearsOnceOfTheirSignIn(t *testing.T) {
	onFakeClock(t, trusted, func(t *testing.T, n *node, p *peer) {
		signIn := store.SignIn{Proof: store.Proof{AccountID: miuID}, Browser: "Firefox on Linux", BeganAt: time.Now().Unix()}
		if err := n.cfg.Store.Write(t.Context(), func(tx *store.Tx) error { return tx.AddSignIn(t.Context(), signIn, time.Time{}, 1) }); err != nil {
			t.Fatal(err)
		}
		duel := func() *recordtest.Builder {
			match := recordtest.New(recordtest.Insta, "ot").Lock()
			match.Player("P", pixID, "")
			match.Player("M", miuID, "")
			return match.At(30 * time.Second)
		}
		rec := p.signed(duel().Record())
		p.sendRecord(rec)
		synctest.Wait()
		mustContain(t, p.line(), "all rated duel")
		mustContain(t, p.line(), fmt.Sprintf("tell %s %d your account signed in to the portal on 1 Jan", rec.ID, rec.Players[1].Number), "Firefox on Linux")
		if told := p.soFar(duel()); told != "rated duel: pix 1500 against miu 1500" {
			t.Errorf("in the next match they were told %q", told)
		}
	})
}
