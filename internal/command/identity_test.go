package command

import (
	"errors"
	"testing"

	"github.com/sauerworld/sauerworld/internal/account"
	"github.com/sauerworld/sauerworld/internal/ops"
	"github.com/sauerworld/sauerworld/internal/store"
	"github.com/sauerworld/sauerworld/internal/store/storetest"
)

// eachHostedLobby is eachLobby for a test in which the host edits the database in SQL.
func eachHostedLobby(t *testing.T, test func(t *testing.T, l *lobby, exec func(statement string))) {
	t.Helper()
	storetest.EachLocation(t, func(t *testing.T, location string) {
		l, db := newLobby(t, storetest.Open(t, location), ops.Open), storetest.SQL(t, location)
		test(t, l, func(statement string) {
			t.Helper()
			if _, err := db.ExecContext(t.Context(), statement); err != nil {
				t.Fatal(err)
			}
		})
	})
}

func TestARenameShowsInTheLogAndKeepsTheAdmin(t *testing.T) {
	eachLobby(t, ops.Open, func(t *testing.T, l *lobby) {
		boss, pix := l.boss(), l.player("pix")
		boss.types("addclan SW")
		boss.types("addmember SW pix")
		err := l.store.Write(t.Context(), func(tx *store.Tx) error {
			return errors.Join(tx.SetName(t.Context(), 1, account.FormsOf("chief")), tx.SetName(t.Context(), 2, account.FormsOf("max")))
		})
		if err != nil {
			t.Fatal(err)
		}
		stranger := l.enter("x")
		stranger.types("register boss KEY", "registered")
		stranger.types("makeacc miu", "is for admins")
		boss.types("whoami", "you are chief, an admin")
		pix.types("leave", "you have left clan SW")
		mustHold(t, l.log(), "The operator made chief an admin", "chief added max to clan SW.", "boss registered.", "max left clan SW.")
		mustHold(t, l.shell("demote", "chief"), "chief is no longer an admin")
	})
}

func TestAnAdminActsBeforeAndAfterRegistering(t *testing.T) {
	eachLobby(t, ops.Prepared, func(t *testing.T, l *lobby) {
		out, v := l.shell("promote", "Boss"), l.enter("x")
		admin, _ := l.cfg.Directory.Admin(dauthLine.FindStringSubmatch(out)[1])
		v.AdminPassed(admin)
		v.types("addclan SW", "made the clan")
		v.types("leave", "no account named Boss")
		v.types("register boss KEY "+codeIn(t, out), "registered")
		v.types("addmember SW boss", "now in clan")
		mustHold(t, l.log(), "Boss made the clan SW.", "boss added boss to clan SW.")
	})
}

func TestADeletedAccountLeavesNothingToTheNext(t *testing.T) {
	eachHostedLobby(t, func(t *testing.T, l *lobby, exec func(string)) {
		boss := l.boss()
		boss.types("addclan SW")
		boss.types("addmember SW boss")
		exec("DELETE FROM accounts")
		// The directory has not noticed yet.
		boss.types("addclan RB", "no longer allows that")

		next := l.enter("x")
		next.types("register boss KEY", "registered")
		next.types("makeacc miu", "is for admins")
		if a := l.account("boss"); a.ID != 2 || a.ClanID != 0 {
			t.Errorf("the next account is %+v", a)
		}
		mustHold(t, l.log(), "The operator made a deleted account an admin", "A deleted account added a deleted account to clan SW.")
	})
}

func TestADeletedClanLeavesItsMembersInNone(t *testing.T) {
	eachHostedLobby(t, func(t *testing.T, l *lobby, exec func(string)) {
		pix, miu := l.invited()
		pix.types("accept")
		before, _ := l.store.CurrentRevision(t.Context())
		exec("DELETE FROM clans")
		l.shell("addclan", "RB")

		changed, total, err := l.store.ChangedClans(t.Context(), before)
		if err != nil || total != 1 || len(changed) != 1 || changed[0].ID != 2 {
			t.Errorf("changed clans: %+v of %d, %v", changed, total, err)
		}
		for id := range int64(3) {
			if members, err := l.store.ClanMembers(t.Context(), id); err != nil || len(members) != 0 {
				t.Errorf("clan %d has the members %+v, %v", id, members, err)
			}
		}
		miu.types("accept", "pix is no longer in clan SW")
		pix.types("whoami", "you are pix (")
		pix.types("leave", "in no clan")
		mustHold(t, l.shell("addmember", "RB", "pix"), "now in clan RB")
		mustHold(t, l.log(), "The operator added pix to clan (now deleted).", "The operator added pix to clan RB.")
	})
}
