package e2e

import (
	"context"
	"fmt"
	"net/http"
	"regexp"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"

	"github.com/sauerworld/sauerworld/internal/testenv/browser"
	"github.com/sauerworld/sauerworld/templates"
	"github.com/sauerworld/sauerworld/templates/link"
)

// This is what the organiser and the players of [TestFivePlayersFinishADoubleElimination] do in Chromium.

// devTools sends one of the browser's own commands.
func devTools[P, R any](b *browser.Browser, cmd cdp.Command[P, R], params P) R {
	return browser.Run(b, func(ctx context.Context, _ *chromedp.Target) (R, error) { return chromedp.Call(ctx, cmd, params) })
}

// openAs has the browser open a page as someone else, who signs in the first time.
func (c *cup) openAs(name, page string) {
	c.t.Helper()
	devTools(c.browser, network.ClearBrowserCookies, cdp.Empty{})
	for _, cookie := range c.cookies[name] {
		devTools(c.browser, network.SetCookie, network.SetCookieParams{Name: cookie.Name, Value: cookie.Value, URL: c.node.URL("/")})
	}
	if c.cookies[name] == nil {
		code := regexp.MustCompile(`code: (\S+)`).FindStringSubmatch(c.node.Run("admin", "login", name))[1]
		c.browser.Open(c.node.URL(link.Login))
		submit(c.t, c.browser, "code", code)
		submit(c.t, c.browser)
		c.cookies[name] = devTools(c.browser, network.GetCookies, network.GetCookiesParams{}).Cookies
	}
	c.browser.Open(c.node.URL(page))
}

func (c *cup) press(selector string) {
	c.t.Helper()
	if status := c.browser.Follow(selector); status != http.StatusOK {
		c.t.Fatalf("%s gives status %d: %q", selector, status, c.browser.Texts("main"))
	}
}

// announce keeps the default veto. The game servers have no files for these maps, as scripted players need.
func (c *cup) announce() {
	c.t.Helper()
	c.openAs("boss", link.NewEvent)
	for name, value := range map[string]string{"format": "double elimination", "check-in": "0", "time": time.Now().UTC().Format(templates.TimeLayout)} {
		browser.Eval[string](c.browser, fmt.Sprintf(`document.querySelector("main [name=%s]").value = %q`, name, value))
	}
	submit(c.t, c.browser, "title", "Winter Cup", "maps", "alpha, beta, gamma, delta, kappa, sigma, omega")
}

func (c *cup) strikeInChromium(key, name, mapName string) {
	c.t.Helper()
	c.openAs(name, link.Pairing(cupID, key))
	c.press("button[name=map][value=" + mapName + "]")
}
