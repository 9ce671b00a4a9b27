package e2e

import (
	"net/http"
	"net/netip"
	"regexp"
	"strings"
	"testing"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/testenv"
	"github.com/sauerworld/sauerworld/internal/testenv/browser"
	"github.com/sauerworld/sauerworld/templates/link"
)

// submit fills in the page's first form, with fields given as names and values in turn, and returns what the next page says of it.
func submit(t *testing.T, b *browser.Browser, fields ...string) string {
	t.Helper()
	for i := 0; i < len(fields); i += 2 {
		browser.Eval[string](b, `document.querySelector("main [name=`+fields[i]+`]").value = ""`)
		b.Type("main [name="+fields[i]+"]", fields[i+1])
	}
	if status := b.Follow("main .form button"); status != http.StatusOK {
		t.Fatalf("status %d: %q", status, b.Texts("main"))
	}
	return strings.Join(b.Texts(".outcome, h1"), " ")
}

// TestFromTheGameToThePortalAndBack has nothing mocked: two real clients, the patched server and Chromium.
func TestFromTheGameToThePortalAndBack(t *testing.T) {
	t.Parallel()
	b, v := browser.Start(t), openListedServer(t, model.ModeInsta)
	desktop, laptop, lobby := v.gamer("pix"), v.gamer("away"), netip.MustParseAddrPort(v.node.LobbyAddr)
	added := v.node.Run("admin", "adduser", "pix", desktop.AddKey("pix", "a secret", domain))
	recoveryCode := regexp.MustCompile(`(?:[0-9a-f]{4}-){4}[0-9a-f]{4}`).FindString(added)
	testenv.Eventually(t, "the node to know pix", func() bool {
		status, _ := v.node.Get(link.Player("pix"))
		return status == http.StatusOK
	})

	desktop.Connect(lobby)
	desktop.Expect("hello pix, your key works")
	desktop.Do("servcmd login")
	code := desktop.Expect(`type this code: (\S+)`)[1]

	b.Open(v.node.URL(link.Rename))
	testenv.MustHold(t, submit(t, b, "code", strings.ToLower(code)), "Sign in as pix?")
	testenv.MustHold(t, submit(t, b), "You are signed in as pix.", "Unlock your account")
	testenv.MustHold(t, submit(t, b, "code", recoveryCode), "unlocked for 15 minutes", "Change your name")
	testenv.MustHold(t, submit(t, b, "name", "Pixel"), "You are now Pixel.")

	b.Open(v.node.URL(link.NameKey))
	submit(t, b, "label", "laptop")
	laptop.Do(strings.TrimPrefix(b.Texts("#with-script code")[0], "/"))
	laptop.Expect("saved authkeys")
	private := b.Texts("[data-key]")[0]
	sent := browser.Eval[string](b, `new URLSearchParams(new FormData(document.querySelector("main .form"))).toString()`)
	testenv.MustLack(t, sent, private)
	testenv.MustHold(t, submit(t, b), "The key Pixel/laptop now logs you in.")

	desktop.Disconnect()
	desktop.Connect(lobby)
	desktop.Expect(`your account signed in to the portal on .* \(Chrome on Linux\)`)
	desktop.Disconnect()

	// A server knows a login by the name that its key is filed under.
	laptop.name = "Pixel/laptop"
	for _, p := range []*gamer{desktop, laptop} {
		v.logIn(p)
		p.Disconnect()
	}
}
