package master

import (
	"testing"
	"time"

	"github.com/sauerworld/sauerworld/internal/account"
	"github.com/sauerworld/sauerworld/internal/store"
)

func TestAnyNameOfAKeyLogsInAndReports(t *testing.T) {
	onFakeClock(t, trusted, func(t *testing.T, n *node, p *peer) {
		n.write(func(tx *store.Tx) error {
			return tx.AddKey(t.Context(), pixID, account.FormsOf("pix/laptop"), key.Public().Reveal(), time.Now())
		})
		n.write(func(tx *store.Tx) error {
			return tx.Rename(t.Context(), miuID, account.FormsOf("miu"), account.FormsOf("neo"), time.Now())
		})
		p.login(1, "pix/laptop")
		p.login(2, "miu")
		p.say("reqauth 3 neo")
		p.expect("failauth 3") // No key is filed under the new name.
		p.say("stats 3 ot 1 pix/laptop 9 4 900 1800 0 2 miu 4 9 400 1600 0")
		p.expect("succstats 1", "succstats 2")
		if players := n.stored()[0].Players; players[0].AccountID != pixID || players[1].AccountID != miuID {
			t.Errorf("stored %+v", players)
		}
	})
}
