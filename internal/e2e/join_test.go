package e2e

import (
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/sauerworld/sauerworld/internal/testenv"
	"github.com/sauerworld/sauerworld/internal/testenv/browser"
	"github.com/sauerworld/sauerworld/internal/testenv/game"
	"github.com/sauerworld/sauerworld/templates/link"
)

// TestJoinPageRegistersTheRealClient types nothing into the game but the
// page's own lines, and expects nothing but the replies that the page promises.
func TestJoinPageRegistersTheRealClient(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		title, registration, name string
		scripts                   bool
	}{
		{"open", "open", "q?a#z/", true},
		{"prepared", "prepared", "[$x](y)//z", true},
		{"without JavaScript", "open", "<b>x</b>", false},
	} {
		t.Run(c.title, func(t *testing.T) {
			b, client := browser.Start(t), game.StartClient(t, game.ClientConfig{})
			node := testenv.Serve(t, testenv.NodeConfig{Args: []string{"--registration", c.registration}})
			b.AllowScripts(c.scripts)
			b.Open(node.URL(link.Join))
			b.Type("#signup [name=name]", c.name)
			if c.registration == "prepared" {
				b.Type("#signup [name=code]", regexp.MustCompile(`claim code.*: (\S+)`).FindStringSubmatch(node.Run("admin", "makeacc", c.name))[1])
			}
			b.Follow("#signup button")

			lines, replies := b.Texts(".step .command code"), b.Texts(".step samp")
			if len(lines) != 4 || len(replies) != 3 {
				t.Fatalf("the page has the lines %q and the replies %q", lines, replies)
			}
			if !c.scripts {
				lines[0] = strings.Replace(lines[0], `""`, `"a long secret that the player typed"`, 1)
			}
			// A key made for another name would be offered in place of the new one, unless the page's line removes it.
			client.AddKey("OLDNAME", "a first thought", "sauerworld")
			client.Do(strings.TrimPrefix(b.Texts("aside .command code")[0], "/"))

			for i, reply := range slices.Insert(replies, 1, "public log") {
				client.Skip()
				client.Do(strings.TrimPrefix(lines[i], "/"))
				client.Expect(regexp.QuoteMeta(reply))
			}

			if status := b.Follow("#profile"); status != http.StatusOK || !slices.Equal(b.Texts("h1"), []string{c.name}) {
				t.Errorf("the profile has status %d and the heading %q", status, b.Texts("h1"))
			}
		})
	}
}

func TestJoinPageKeepsItsKeyToItself(t *testing.T) {
	t.Parallel()
	b := browser.Start(t)
	node := testenv.Serve(t, testenv.NodeConfig{Args: []string{"--registration", "open"}})
	key := func() string {
		b.Open(node.URL(link.Join + "?name=pix"))
		return b.Texts("[data-key]")[0]
	}
	if first, second := key(), key(); first == second || !regexp.MustCompile(`^[0-9a-f]{48}$`).MatchString(second) {
		t.Fatalf("two visits made %q and %q", first, second)
	}

	browser.Run(b, chromedp.Click(chromedp.CSS("#with-script [data-copy]")))
	testenv.Eventually(t, "the line to be copied", func() bool { return slices.Contains(b.Texts("[data-copy]"), "Copied") })
	traces := browser.Eval[string](b, `JSON.stringify([location.search, location.hash, document.cookie, localStorage.length, sessionStorage.length,
		performance.getEntriesByType("resource").filter(r => !new URL(r.name).pathname.startsWith("/static/") || r.name.includes("?"))])`)
	if want := `["?name=pix","","",0,0,[]]`; traces != want {
		t.Errorf("the page left %s, want %s", traces, want)
	}
	if browser.Eval[bool](b, `fetch("/healthz").then(() => true, () => false)`) {
		t.Error("the content security policy lets a script send requests")
	}
}

func TestBackReturnsToTheLinesOfTheJoinPage(t *testing.T) {
	t.Parallel()
	b := browser.Start(t)
	node := testenv.Serve(t, testenv.NodeConfig{})
	claimCode := regexp.MustCompile(`claim code.*: (\S+)`).FindStringSubmatch(node.Run("admin", "makeacc", "pix"))[1]
	for name, code := range map[string]string{"pix": claimCode, "miu": ""} {
		b.Open(node.URL(link.Join))
		b.Type("#signup [name=name]", name)
		b.Type("#signup [name=code]", code)
		b.Follow("#signup button")
		before := b.Texts("#register code, [data-key]")
		b.Follow("#register a")
		b.Back()
		// The key comes first, and is made anew.
		testenv.Eventually(t, "the page to come back", func() bool {
			after := b.Texts("#register code, [data-key]")
			return len(after) > 0 && after[0] != before[0] && slices.Equal(after[1:], before[1:])
		})
	}
}
