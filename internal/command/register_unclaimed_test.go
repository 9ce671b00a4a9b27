package command

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/sauerworld/sauerworld/internal/history"
	"github.com/sauerworld/sauerworld/internal/mastercfg"
	"github.com/sauerworld/sauerworld/internal/matchcsv"
	"github.com/sauerworld/sauerworld/internal/ops"
	"github.com/sauerworld/sauerworld/internal/secret"
)

// importDuel imports a duel of Ann and bob.
func (l *lobby) importDuel(byGauth bool) {
	l.t.Helper()
	const text = "match,time,mode,map,player,frags\n1,2020-01-01,3,ot,Ann,9\n1,2020-01-01,3,ot,bob,5\n"
	file, err := matchcsv.Read(strings.NewReader(text), matchcsv.Options{Now: l.clock})
	if err == nil {
		request := history.Request{File: file, Name: "cup.csv", ByGauth: byGauth, Progress: func(int64, int64) {}}
		_, err = l.operator.Ops.ImportMatches(l.t.Context(), ops.TheOperator(), request)
	}
	if err != nil {
		l.t.Fatal(err)
	}
}

func TestNoRegistrationModeGivesAwayAnImportedName(t *testing.T) {
	for _, mode := range []ops.Registration{ops.Open, ops.Prepared} {
		eachLobby(t, mode, func(t *testing.T, l *lobby) {
			l.importDuel(false)
			imported, v := l.account("Ann"), l.enter("Ann")
			v.GauthPassed("Ann")
			v.types("register Ann KEY", "has imported matches", "claim code from an admin")
			v.types("register Ann KEY "+wrongCode, "code is wrong")
			v.types("newkey Ann KEY "+wrongCode, "code is wrong")
			v.types("register b0b KEY", "too like bob")

			code := codeIn(t, l.shell("makeacc", "ann"))
			v.types("register ann KEY "+code, "registered as Ann", "recovery code")
			v.types("whoami", "you are Ann")
			if now := l.account("ann"); now.ID != imported.ID {
				t.Errorf("the account was %+v, and is %+v", imported, now)
			}
			l.enter("thief").types("register Ann KEY "+code, "is taken")
			if _, err := l.try("makeacc", "Ann"); err == nil {
				t.Error("a claimed account is handed over again")
			}
		})
	}
}

func TestGauthHandsOverAnImportedNameIfTheHostSaysSo(t *testing.T) {
	l := sqliteLobby(t, ops.Open)
	l.importDuel(false)
	l.importDuel(true)
	v := l.enter("Ann")
	v.types("register Ann KEY", "has imported matches", "type /auth")
	v.GauthPassed("bob")
	v.types("register Ann KEY", "has imported matches")
	l.shell("ban", "bob")
	v.types("register bob KEY", "is taken")
	v.GauthPassed("ann")
	v.types("register Ann KEY", "registered as Ann")
	mustHold(t, l.log(), "imported 1 match from a file, as import 1.", "let gauth hand over 2 accounts")

	// After a reset an account has no key again, but it has an owner.
	l.shell("resetkey", "Ann")
	other := l.enter("Ann")
	other.GauthPassed("Ann")
	other.types("register Ann KEY", "is taken")
}

func TestAFileOfAccountsGivesImportedNamesTheirKeys(t *testing.T) {
	eachLobby(t, ops.Prepared, func(t *testing.T, l *lobby) {
		l.importDuel(true)
		v := l.enter("ann")
		file, err := mastercfg.Read(strings.NewReader("adduser ann " + v.publicKey()))
		if err != nil {
			t.Fatal(err)
		}
		for _, want := range []ops.Imported{{Added: 1}, {Known: 1}} {
			if got, err := l.operator.Ops.Import(t.Context(), ops.TheOperator(), file); err != nil || got != want {
				t.Errorf("got %+v, %v", got, err)
			}
		}
		mustHold(t, l.shell("imports"), `import 1: 1 match from "cup.csv", on 2026-03-01`)
		entry, _ := l.cfg.Directory.Lookup("Ann")
		if key, ok := entry.Key(); !ok || !holds(v.key, key) {
			t.Error("Ann does not have the key")
		}
	})
}

func TestARenameLeavesGauthNamesToTheirHolders(t *testing.T) {
	l := sqliteLobby(t, ops.Prepared)
	service := ops.New(ops.Config{
		Store: l.store, Log: l.writer, Now: func() time.Time { return l.clock },
		GauthHas: func(_ context.Context, names ...string) (bool, error) { return slices.Contains(names, "Frosty"), nil },
	})
	v := l.enter("pix")
	v.GauthPassed("pix")
	code := codeIn(t, v.types("register pix KEY"))
	rename := func(name string) string {
		owner := v.Actor()
		owner.RecoveryHash = secret.Hash(code)
		return fmt.Sprint(service.Rename(t.Context(), owner, name))
	}
	mustHold(t, rename("Frosty"), "Frosty is kept for its gauth holder")
	mustHold(t, rename("FROSTY"), "gauth holder")
	mustHold(t, rename("Snowy"), "<nil>")
	v.GauthPassed("Frosty")
	l.log()
	mustHold(t, rename("Frosty"), "<nil>")
}
