package store_test

import (
	"testing"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/store"
	"github.com/sauerworld/sauerworld/internal/store/storetest"
)

func TestAModeratorIsNoAdminAfterAnUpgradeThatIsKilled(t *testing.T) {
	storetest.EachLocation(t, func(t *testing.T, location string) {
		if err := store.MigrateTo(t.Context(), location, 14); err != nil {
			t.Fatal(err)
		}
		storetest.Exec(t, location, "INSERT INTO admin_keys (domain_hash, public_key, account_id, pending_name, pending_key, moderator) "+
			"VALUES ('a', 'k', 0, 'boss', 'boss', 0), ('b', 'l', 0, 'mo', 'mo', 1)")
		if _, err := store.UpgradeThroughKills(t.Context(), location); err != nil {
			t.Fatal(err)
		}
		admins, err := storetest.Open(t, location).Admins(t.Context())
		if err != nil || len(admins) != 2 || admins[0].Office != model.OfficeAdmin || admins[1].Office != model.OfficeModerator {
			t.Errorf("got %+v, %v", admins, err)
		}
	})
}
