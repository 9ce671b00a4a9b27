package portal

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/sauerworld/sauerworld/internal/ops"
	"github.com/sauerworld/sauerworld/internal/secret"
	"github.com/sauerworld/sauerworld/internal/store"
	"github.com/sauerworld/sauerworld/internal/store/storetest"
	"github.com/sauerworld/sauerworld/templates/link"
)

func TestSignInsAreListedAndEnded(t *testing.T) {
	storetest.Each(t, func(t *testing.T, st *store.Store) {
		s := serve(t, st)
		laptop, phone, tablet, other := s.signIn("pix", ops.Player), s.signIn("pix", ops.Player), s.signIn("pix", ops.Player), s.signIn("miu", ops.Player)
		staff := s.signIn("pix", ops.Admin)
		check := func(after string, want string) {
			t.Helper()
			if got := fmt.Sprint(laptop.isSignedIn(), phone.isSignedIn(), tablet.isSignedIn(), other.isSignedIn(), staff.isSignedIn()); got != want {
				t.Errorf("after %s, signed in: %s", after, got)
			}
		}
		for v, want := range map[visitor]int{laptop: 3, staff: 4, other: 1} {
			if got := strings.Count(v.page(link.SignIns).text(), "A browser on"); got != want {
				t.Errorf("%d sign-ins are listed, want %d", got, want)
			}
		}
		for _, id := range []string{"4", "5", "2"} { // another's, one of a higher level, and the phone's
			laptop.follow(laptop.post(link.SignIns, "id", id))
		}
		check("ending one", "true false true true true")
		unused := s.code("pix", ops.Player)
		laptop.follow(laptop.post(link.SignIns, "id", "all")).reads("You are signed out everywhere.", "Sign in")
		check("ending all", "false false false true true")
		s.browser().post(link.Login, "code", unused).is(http.StatusForbidden)

		cookie := other.cookie(signInCookie)
		other.post(link.Logout).is(http.StatusSeeOther)
		s.get(link.SignIns, "Cookie", signInCookie+"="+cookie).is(http.StatusSeeOther)
	})
}

func TestOneSignInTooManyEndsTheOldest(t *testing.T) {
	storetest.Each(t, func(t *testing.T, st *store.Store) {
		s := serve(t, st)
		first, second := s.signIn("pix", ops.Player), s.signIn("pix", ops.Player)
		for range ops.MaxSignIns - 1 {
			s.signIn("pix", ops.Player)
		}
		if first.isSignedIn() || !second.isSignedIn() {
			t.Errorf("the oldest holds: %v; the next: %v", first.isSignedIn(), second.isSignedIn())
		}
	})
}

// The change is made through another node, and this one's directory runs as it would in service.
func TestLosingAKeyEndsASignInOnEveryNode(t *testing.T) {
	operator := ops.TheOperator()
	for name, c := range map[string]struct {
		role ops.Role
		end  func(context.Context, *ops.Service) error
	}{
		"a ban, though it is lifted": {ops.Player, func(ctx context.Context, o *ops.Service) error {
			return errors.Join(second(o.Ban(ctx, operator, "pix", "")), second(o.Unban(ctx, operator, "pix")))
		}},
		"a reset":         {ops.Admin, func(ctx context.Context, o *ops.Service) error { return second(o.ResetKey(ctx, operator, "pix")) }},
		"a demotion":      {ops.Admin, func(ctx context.Context, o *ops.Service) error { return second(o.Demote(ctx, operator, "pix")) }},
		"a new admin key": {ops.Admin, func(ctx context.Context, o *ops.Service) error { return second(o.Promote(ctx, operator, "pix")) }},
	} {
		t.Run(name, func(t *testing.T) {
			st := storetest.SQLite(t)
			here, there := serve(t, st), serve(t, st)
			v := here.browser()
			v.enter(there.code("pix", c.role))
			if v.origin = there.origin; !v.isSignedIn() {
				t.Fatal("the other node does not know the sign-in")
			}
			must(0, c.end(t.Context(), there.ops))
			must(0, here.accounts.Refresh(t.Context())) // as its poll does, twice a second
			if v.origin = here.origin; v.isSignedIn() || v.cookie(signInCookie) != "" {
				t.Error("the sign-in holds, or its cookie stays")
			}
		})
	}
}

func TestUnlockTakesTheRecoveryCode(t *testing.T) {
	s, _ := serveWorld(t)
	v := s.signIn("pix", ops.Player)
	isOwner := func() bool {
		return must(s.ops.SignIns().Resume(t.Context(), v.cookie(signInCookie))).Actor.May(ops.ToOwnAccount)
	}
	setHash := func(hash string) {
		must(0, s.store.Write(t.Context(), func(tx *store.Tx) error { return tx.SetRecoveryHash(t.Context(), 1, hash) }))
	}
	setHash("")
	v.post(link.Unlock, "code", recoveryCode).is(http.StatusConflict).reads("Your account has no recovery code yet", "Who, and where?")
	s.giveRecoveryCode("pix")
	wrong := secret.NewCode()
	if v.post(link.Unlock, "code", wrong, "next", "/x").is(http.StatusForbidden).reads("That code is wrong").lacks(wrong); isOwner() {
		t.Error("a wrong code unlocked")
	}
	if v.post(link.Unlock, "code", strings.ToUpper(recoveryCode), "next", "/x").hasHeader("Location", "/x"); !isOwner() {
		t.Error("the right code did not unlock")
	}
	if setHash(secret.Hash(wrong)); isOwner() {
		t.Error("a code that has been replaced still unlocks")
	}
}

func TestGuessingIsLimited(t *testing.T) {
	s, _ := serveWorld(t, func(c *Config) { c.Trust, c.Proxies = nil, loopback })
	guess := func(from, code string) int {
		req := s.formRequest(link.Login, "code", code)
		req.Header.Set("X-Forwarded-For", from)
		req.Header.Set("X-Forwarded-Proto", "https")
		return s.send(req).status
	}
	code := s.code("pix", ops.Player)
	for range 5 {
		guess("192.0.2.1", secret.NewSignInCode())
	}
	if same, other := guess("192.0.2.1", code), guess("192.0.2.2", code); same != http.StatusTooManyRequests || other != http.StatusOK {
		t.Errorf("after five wrong codes, the right one gets %d from that address and %d from another", same, other)
	}
	if s.after(2 * time.Minute); guess("192.0.2.1", code) != http.StatusOK {
		t.Error("the address is still refused two minutes later")
	}
}

func TestCookiesAndCodesAreStoredOnlyAsHashes(t *testing.T) {
	s, _ := serveWorld(t)
	v, code := s.signIn("pix", ops.Player), s.code("pix", ops.Player)
	rows := fmt.Append(nil, must(s.store.SignIns(t.Context(), ops.Proof{AccountID: 1})))
	if cookie := v.cookie(signInCookie); bytes.Contains(rows, []byte(cookie)) || !bytes.Contains(rows, []byte(secret.Hash(cookie))) {
		t.Errorf("the sign-in is stored as %s", rows)
	}
	must(s.store.SignInCode(t.Context(), secret.Hash(code), time.Now()))
}

func TestBrowserOf(t *testing.T) {
	for header, want := range map[string]string{
		"Mozilla/5.0 (X11; Linux x86_64; rv:140.0) Gecko/20100101 Firefox/140.0":                              "Firefox on Linux",
		"Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 Chrome/140.0.0.0 Mobile Safari/537.36":         "Chrome on Android",
		"Mozilla/5.0 (Windows NT 10.0) AppleWebKit/537.36 Chrome/140.0.0.0 Safari/537.36 Edg/140.0.0.0":       "Edge on Windows",
		"Mozilla/5.0 (iPhone; CPU iPhone OS 18_0 like Mac OS X) AppleWebKit/605.1.15 Version/18 Safari/604.1": "Safari on iOS",
		"type /quit": "A browser on an unknown system",
	} {
		if got := browserOf(header); got != want {
			t.Errorf("%s is %q", header, got)
		}
	}
}
