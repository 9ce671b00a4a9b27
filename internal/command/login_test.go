package command

import (
	"fmt"
	"regexp"
	"testing"
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/ops"
	"github.com/sauerworld/sauerworld/internal/secret"
)

var signInCode = regexp.MustCompile(`type this code: (\S+)`)

// signIn uses the code in a reply as a browser would.
func (l *lobby) signIn(reply string) ops.Actor {
	l.t.Helper()
	cookie, _, err := l.cfg.Ops.SignIns().Begin(l.t.Context(), ops.Actor{}, signInCode.FindStringSubmatch(reply)[1], "Firefox on Linux")
	if err != nil {
		l.t.Fatal(err)
	}
	visit, err := l.cfg.Ops.SignIns().Resume(l.t.Context(), cookie)
	if err != nil {
		l.t.Fatal(err)
	}
	return visit.Actor
}

func TestLoginGivesTheLevelThatWasProved(t *testing.T) {
	l := sqliteLobby(t, ops.Open)
	l.cfg.PortalURL = func() string { return "https://example.org" }
	chief, boss := l.player("chief"), l.boss()
	l.shell("promote", "chief")
	l.shell("promote", "unregistered")
	l.player("pix")

	reply := chief.types("login", "as a player", "at https://example.org/login, within 5 minutes", "give it to nobody")
	code := signInCode.FindStringSubmatch(reply)[1]
	chief.Chat("what is " + code + " for?")
	chief.types("login "+code, "takes nothing more")
	chief.types("login boss", "takes nothing more")
	for _, c := range []struct {
		got  ops.Actor
		want string
		role ops.Role
	}{
		{l.signIn(reply), "chief", ops.Player},
		{l.signIn(boss.types("login", "as staff")), "boss", ops.Admin},
		{l.signIn(l.shell("login", "CHIEF")), "chief", ops.Admin},
		{l.signIn(l.shell("login", "unregistered")), "unregistered", ops.Admin},
		{l.signIn(l.shell("login", "pix")), "pix", ops.Player},
	} {
		if c.got.Name != c.want || c.got.Role != c.role || c.got.May(ops.ToOwnAccount) {
			t.Errorf("signed in as %+v, want %s with role %b", c.got, c.want, c.role)
		}
	}
	mustLack(t, l.log(), code)
	mustHold(t, l.log(), "The operator made a code that signs a browser in as pix.")

	l.shell("ban", "pix")
	for name, want := range map[string]string{"pix": "pix is banned", "nobody": "no account named nobody"} {
		_, err := l.try("login", name)
		mustHold(t, fmt.Sprint(err), want)
	}
}

func TestTheLobbyTellsOfNewSignIns(t *testing.T) {
	eachLobby(t, ops.Open, func(t *testing.T, l *lobby) {
		pix := l.player("pix")
		told := func() string {
			pix.heard()
			l.TellOfSignIns(t.Context(), pix.Session)
			return pix.heard()
		}
		mustLack(t, told(), "signed in")
		l.signIn(pix.types("login"))
		// Signing out hides nothing, and nor does being the first to hear.
		if err := l.cfg.Ops.SignIns().EndAll(t.Context(), l.signIn(pix.types("login"))); err != nil {
			t.Fatal(err)
		}
		for _, wait := range []time.Duration{40 * 24 * time.Hour, 23 * time.Hour} {
			l.clock = l.clock.Add(wait)
			mustHold(t, told(), "signed in to the portal on 1 Mar at 12:00 UTC (Firefox on Linux), and 1 time before", "if that was not you")
		}
		l.clock = l.clock.Add(time.Hour)
		mustLack(t, told(), "signed in")
	})
}

func TestGuessesAreLimitedAcrossAddresses(t *testing.T) {
	l := sqliteLobby(t, ops.Open)
	guess := func() model.Code {
		_, err := l.cfg.Ops.SignIns().Holder(t.Context(), ops.Actor{Addr: trusted}, secret.NewSignInCode())
		return model.CodeOf(err)
	}
	for i := range 1000 {
		if got := guess(); got != model.Forbidden {
			t.Fatalf("guess %d: %v", i, got)
		}
	}
	limited := guess()
	if l.clock = l.clock.Add(time.Second); limited != model.Limited || guess() != model.Forbidden {
		t.Errorf("the guess past the limit was %v, or the limit lasts", limited)
	}
}

func TestAskAnAdminSaysWhoAndWhere(t *testing.T) {
	l := sqliteLobby(t, ops.Prepared)
	l.boss()
	ask := func(want string) {
		if err := l.cfg.Site.Refresh(t.Context()); err != nil {
			t.Fatal(err)
		}
		l.enter("pix").types("register pix KEY", "ask an admin", want)
	}
	ask("to reach an admin (boss), see the portal's /contact page")
	l.shell("site", "contact", "boss", "on", "IRC")
	l.shell("site", "contact-link", "https://example.org/irc")
	ask("to reach an admin: boss on IRC https://example.org/irc")

	mustHold(t, l.shell("site"), "name: \ncontact: boss on IRC\n")
	_, err := l.try("site", "colour", "red")
	mustHold(t, fmt.Sprint(err), "the site's texts are name, contact,")
}

func TestANewcomersKeyIsNoFailure(t *testing.T) {
	l := sqliteLobby(t, ops.Open)
	l.enter("pix").KeyFailed("pix")
	mustHold(t, l.log(), "Visitor pix came with a key that is not registered yet.")
	mustLack(t, l.log(), "failed")
}

func TestAnImportedPlayerIsToldHowToFileTheKey(t *testing.T) {
	l := sqliteLobby(t, ops.Open)
	l.player("pix")
	mustHold(t, fmt.Sprint(l.Greeting("Pix")), `make the copy's last word "sauerworld"`)
	mustLack(t, fmt.Sprint(l.Greeting("Pix")), "genauthkey")
	mustHold(t, fmt.Sprint(l.Greeting("miu")), "genauthkey")
}
