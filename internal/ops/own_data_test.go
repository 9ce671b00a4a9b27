package ops

import (
	"testing"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/pickup"
	"github.com/sauerworld/sauerworld/internal/store"
	"github.com/sauerworld/sauerworld/internal/store/storetest"
)

func TestAWishForADuelIsDownloadedAndErasedWithItsAccount(t *testing.T) {
	w, ctx := newWorld(t, storetest.SQLite(t)), t.Context()
	pix, boss := w.actors[Player], w.actors[Admin]
	w.must(w.store.Write(ctx, func(tx *store.Tx) error {
		return tx.SaveWishes(ctx, []*pickup.Wish{
			{AccountID: pix.AccountID, State: pickup.Waiting, Ladder: model.EfficDuel, AskedAt: noon},
			{AccountID: boss.AccountID, State: pickup.Waiting, Ladder: model.InstaDuel, AskedAt: noon},
		}, noon)
	}))
	if data, err := w.OwnData(ctx, pix); err != nil || data.Wish == nil || data.Wish.Ladder != "effic" || !data.Wish.AskedAt.Equal(noon) {
		t.Errorf("the download has %+v (%v)", data.Wish, err)
	}
	w.must(w.EraseAccount(ctx, boss, "pix"))
	if left, err := w.store.Wishes(ctx, noon, pix.AccountID); err != nil || len(left) != 1 || left[0].Name != "boss" {
		t.Errorf("the wishes left are %+v (%v)", left, err)
	}
}
