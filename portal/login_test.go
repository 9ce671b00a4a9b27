package portal

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/sauerworld/sauerworld/internal/ops"
	"github.com/sauerworld/sauerworld/templates/link"
)

// isSignedIn asks for a page that takes a sign-in and nothing more.
func (v visitor) isSignedIn() bool { return v.get(link.SignIns).status == http.StatusOK }

func TestACodeSignsInOnce(t *testing.T) {
	s, _ := serveWorld(t)
	v, code := s.browser(), s.code("pix", ops.Player)
	v.get(link.SignIns).is(http.StatusSeeOther).hasHeader("Location", "/login?next=%2Faccount%2Fsign-ins")

	sloppy := " " + strings.NewReplacer("-", " ", "0", "o", "1", "l", "5", "s").Replace(strings.ToLower(code))
	v.post(link.Login, "code", sloppy).is(http.StatusOK).reads("Sign in as pix?", "as a player, for 30 days")
	if v.isSignedIn() {
		t.Fatal("signed in before saying yes")
	}
	v.follow(v.post(link.LoginConfirm, "code", sloppy, "next", link.SignIns)).reads("You are signed in as pix.", "Signed in as pix", "this one")
	v.page(link.Home).lacks("You are signed in").hasHeader("Cache-Control", "no-store")

	v.post(link.LoginConfirm, "code", code).is(http.StatusForbidden)
	s.browser().post(link.Login, "code", code).is(http.StatusForbidden).reads("That code is wrong, used or expired.").lacks(code)
	s.browser().post(link.Login, "code", "hello").is(http.StatusBadRequest).reads("A sign-in code is two groups of 5")
}

func TestEachLevelLastsItsTime(t *testing.T) {
	s, _ := serveWorld(t)
	owner, admin := s.signIn("pix", ops.Owner), s.signIn("boss", ops.Admin)
	code := s.code("miu", ops.Player)
	state := func() [4]bool {
		visit, _ := s.ops.SignIns().Resume(t.Context(), owner.cookie(signInCookie))
		return [4]bool{
			s.browser().post(link.Login, "code", code).status == http.StatusOK, visit.Actor.May(ops.ToOwnAccount), admin.isSignedIn(), owner.isSignedIn(),
		}
	}
	want, passed := [4]bool{true, true, true, true}, time.Duration(0)
	for i, life := range []time.Duration{5 * time.Minute, 15 * time.Minute, 12 * time.Hour, 30 * 24 * time.Hour} {
		s.after(life - time.Minute - passed)
		if got := state(); got != want {
			t.Errorf("a minute before %v: code, owner, staff and player hold %v", life, got)
		}
		s.after(time.Minute)
		passed, want[i] = life, false
		if got := state(); got != want {
			t.Errorf("after %v: code, owner, staff and player hold %v", life, got)
		}
	}
}
