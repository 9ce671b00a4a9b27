package command

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/sauerworld/sauerworld/auth"
	"github.com/sauerworld/sauerworld/internal/ops"
	"github.com/sauerworld/sauerworld/internal/secret"
)

const wrongCode = "0000-1111-2222-3333-4444"

func TestOpenRegistration(t *testing.T) {
	eachLobby(t, ops.Open, func(t *testing.T, l *lobby) {
		pix := l.enter("nick")
		code := codeIn(t, pix.types("register pix KEY", "registered as pix"))
		pix.types("whoami", "you are pix")
		entry, _ := l.cfg.Directory.Lookup("PIX")
		if key, ok := entry.Key(); !ok || !holds(pix.key, key) {
			t.Error("the directory does not have the key at once")
		}

		other := l.enter("other")
		other.types("register pix KEY", "is taken", "choose another")
		other.types("register Pix KEY", "too like pix")
		other.types("register Bill KEY", "registered")
		l.enter("third").types("register Bi1I KEY", "too like Bill")

		mustHold(t, l.log(), "Visitor nick joined the lobby.\npix registered.\npix ran \"whoami\".", `tried "register Pix [hidden]" and was refused`)
		mustLack(t, l.log(), code, pix.publicKey()[1:], "192.0.2.")
	})
}

func TestRegisterRefusesBadKeys(t *testing.T) {
	l := sqliteLobby(t, ops.Open)
	v, other := l.enter("pix"), l.player("miu")
	v.types("register pix ", "step 1 was skipped", `/authkey "pix" (genauthkey "`, `/servcmd register pix (getpubkey "sauerworld")`)
	v.types("register pix  "+wrongCode, "step 1 was skipped", `(getpubkey "sauerworld") `+wrongCode)
	v.types("register pix "+v.key.Reveal(), "private key", "getpubkey")
	v.types("register "+v.key.Reveal()+" pix", "1 to 32")
	v.types("register pix +1", "not a key that the game could have made")
	v.types("register pix KEY 12", "5 groups")
	v.types("register", "usage: /servcmd register NAME PUBKEY [CODE]")

	// Whether a key is registered is told only to one who holds it.
	v.types("register pix "+other.publicKey(), "does not hold that key")
	v.key = other.key
	v.types("register pix KEY", "already belongs", "genauthkey")

	if n := l.cfg.Directory.Len(); n != 1 {
		t.Errorf("%d accounts, want only miu", n)
	}
	if log := l.log(); secret.Redact(strings.ReplaceAll(log, "\n", " ")) != strings.ReplaceAll(log, "\n", " ") {
		t.Errorf("the log holds something secret:\n%s", log)
	}
}

func TestTwoVisitorsRaceForAName(t *testing.T) {
	eachLobby(t, ops.Open, func(t *testing.T, l *lobby) {
		slow, quick := l.enter("slow"), l.enter("quick")
		slow.beforeProof = func() { quick.types("register Pix KEY", "registered") }
		slow.types("register pix KEY", "too like Pix")
		if who := slow.Actor(); who.Role != ops.Guest {
			t.Errorf("the loser is %+v", who)
		}
	})
}

func TestMakeaccBindsToAVisitor(t *testing.T) {
	eachLobby(t, ops.Prepared, func(t *testing.T, l *lobby) {
		boss, pix := l.boss(), l.enter("pix")
		pix.types("register pix KEY", "not been prepared", "/servcmd makeacc pix", "/auth")
		boss.types("makeacc pix", "prepared for visitor pix")
		code := codeIn(t, pix.heard())

		bystander := l.enter("pix")
		bystander.types("register pix KEY", "kept for someone else")
		bystander.types("register pix KEY "+wrongCode, "code is wrong")
		pix.types("register pix KEY", "registered")
		bystander.types("register pix KEY "+code, "is taken")
		mustHold(t, l.log(), "boss prepared the name pix for visitor pix.", "pix registered a prepared name.")
	})
}

func TestMakeaccByClientNumber(t *testing.T) {
	l := sqliteLobby(t, ops.Prepared)
	boss, first, second := l.boss(), l.enter("pix"), l.enter("pix")
	boss.types("makeacc pix", "client numbers 1, 2", "/servcmd makeacc pix CN")
	boss.types("makeacc pix 9", "no visitor here")

	thief := l.enter("2")
	boss.types("makeacc 2", "pix is prepared", "client number 2")
	thief.types("register pix KEY", "kept for someone else")

	// Preparing a name again takes it from the first visitor, and a visit that ends takes its right along.
	boss.types("makeacc pix 1", "client number 1")
	second.types("register pix KEY", "kept for someone else")
	code := codeIn(t, first.heard())
	first.Leave()
	back := l.enter("pix")
	back.types("register pix KEY", "kept for someone else")
	back.types("register pix KEY "+strings.ToUpper(strings.ReplaceAll(code, "-", "")), "registered")
}

func TestClaims(t *testing.T) {
	eachLobby(t, ops.Open, func(t *testing.T, l *lobby) {
		code := codeIn(t, l.shell("makeacc", "Solo"))
		v := l.enter("x")
		v.types("register S0l0 KEY", "kept for someone else")
		v.types("register S0l0 KEY "+code, "code is wrong")
		if _, err := l.try("makeacc", "S0lo"); err == nil {
			t.Error("a look-alike of a prepared name was prepared")
		}

		l.shell("promote", "boss")
		l.clock = l.clock.Add(ops.ClaimDays * 24 * time.Hour)
		v.types("register boss KEY", "kept for someone else")
		v.types("register Solo KEY", "registered")
	})
}

func TestGauthHolderNeedsNoAdmin(t *testing.T) {
	l := sqliteLobby(t, ops.Prepared)
	l.shell("makeacc", "kept")
	v := l.enter("nick")
	v.GauthFailed("pix")
	v.types("register pix KEY", "not been prepared")
	v.GauthPassed("kept")
	v.types("register kept KEY", "kept for someone else")
	v.GauthPassed("pix")
	v.types("whoami", "gauth knows you as pix")
	v.types("register miu KEY", "not been prepared")
	v.types("register pix KEY", "registered")
	mustHold(t, l.log(), "Visitor nick passed gauth as pix.", "pix registered by gauth.")
}

func TestGuessingIsLimitedAcrossVisits(t *testing.T) {
	l := sqliteLobby(t, ops.Prepared)
	code := codeIn(t, l.shell("makeacc", "pix"))
	l.player("miu")
	first := l.enter("x")
	for range wrongCodeBurst {
		first.types("newkey miu KEY "+wrongCode, "code is wrong")
	}
	again := l.enter("y")
	again.addr = first.addr
	again.types("register pix KEY "+code, "too many wrong codes")
	l.enter("elsewhere").types("register pix KEY "+wrongCode, "code is wrong")
	l.clock = l.clock.Add(2 * time.Minute)
	again.types("register pix KEY "+code, "registered")
}

func TestRegistrationsAreLimited(t *testing.T) {
	l := sqliteLobby(t, ops.Open)
	v := l.enter("x")
	for i := range registerBurst {
		v.key = auth.GenerateKey()
		v.types(fmt.Sprintf("register p%d KEY", i), "registered")
	}
	v.types("register more KEY", "too many registrations")
}

func TestNewKeyTakesTheRecoveryCodeOnce(t *testing.T) {
	eachLobby(t, ops.Open, func(t *testing.T, l *lobby) {
		old := l.enter("pix")
		code := codeIn(t, old.types("register pix KEY"))
		if held, _ := l.store.Credentials(t.Context(), "pix"); strings.Contains(held.RecoveryHash, code[:9]) {
			t.Error("the code is stored as it is")
		}
		old.key = auth.GenerateKey()
		old.types("newkey pix KEY", "needs your recovery code", "resetkey pix")

		fresh := l.enter("pix")
		fresh.types("newkey pix "+old.publicKey()+" "+code, "does not hold")
		next := codeIn(t, fresh.types("newkey PIX KEY "+code, "pix has a new key"))
		old.types("whoami", "you are a guest")
		old.types("newkey pix KEY "+code, "code is wrong")

		l.shell("ban", "pix")
		old.types("newkey pix KEY "+next, "is banned")
		mustLack(t, l.log(), code, next)
	})
}

func TestResetKey(t *testing.T) {
	eachLobby(t, ops.Prepared, func(t *testing.T, l *lobby) {
		boss, thief, owner := l.boss(), l.player("pix"), l.enter("owner")
		code := codeIn(t, boss.types("resetkey pix", "no longer works"))
		if heard := thief.heard(); heard != "" {
			t.Errorf("the visitor of that nickname was told %q", heard)
		}
		thief.types("whoami", "you are a guest")
		if _, ok := thief.KeyPassed("pix"); ok {
			t.Error("a reset key passed")
		}

		mustLack(t, boss.types("resetkey pix 2", "visitor owner has been told"), "newkey")
		second := codeIn(t, owner.heard())
		owner.types("newkey pix KEY "+code, "code is wrong")
		owner.types("newkey pix KEY "+second, "pix has a new key")
	})
}

func TestHowToRegisterHasFreshRandomText(t *testing.T) {
	l := sqliteLobby(t, ops.Prepared)
	l.player("taken")
	first, second := l.HowToRegister("pix"), l.HowToRegister("pix")
	if first[1] == second[1] {
		t.Errorf("twice %q", first[1])
	}
	mustLack(t, first[1], "rndstr")
	for _, nick := range []string{"taken", "unnamed", "Jürgen", `a"b`} {
		mustHold(t, l.HowToRegister(nick)[1], `"YOURNAME"`)
	}
}
