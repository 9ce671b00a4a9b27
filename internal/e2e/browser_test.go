package e2e

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/sauerworld/sauerworld/internal/demo"
	"github.com/sauerworld/sauerworld/internal/testenv"
	"github.com/sauerworld/sauerworld/internal/testenv/browser"
	"github.com/sauerworld/sauerworld/portal/api"
	"github.com/sauerworld/sauerworld/templates/link"
)

// demoPages returns every kind of page, in its fullest and its emptiest state.
func demoPages(node *testenv.Node) []string {
	const longest = "the_longest_name_that_is_allowed"
	pages := []string{
		link.Home, link.Join, link.Join + "?name=" + strings.ToUpper(longest[1:]), link.Clans, link.Servers, link.Maps, link.Log, link.LogEntry(1),
		link.Leaderboard + "?by=team", link.Leaderboard + "?by=insta&list=unranked", link.Leaderboard + "?by=clan", link.Leaderboard + "?by=frags_per_minute",
		link.Leaderboard + "?by=frags&find=" + longest, link.Matches, link.Matches + "?mode=1&player=" + longest,
		link.Player(longest), link.Player(demo.Newcomer), link.Versus(longest, "q?a#z/"), link.Map("ot"), link.Search + "?q=o",
		link.Integration("spaghettimod"), link.APIGuide, link.Leaderboard + "?by=accuracy&find=the_longest", link.ServerMaps(1),
		link.Player(longest) + link.Maps, link.Play,
		link.Events, link.Event(2), link.Event(3), link.Event(5), link.Pairing(1, "w1-2"), link.Pairing(3, "w1-7"),
	}
	// Of the things that differ in how they are drawn, one of each sort.
	sorts := map[string]string{}
	var matches api.List[api.Match]
	node.GetJSON(link.API+"/matches?limit=100", &matches)
	for _, m := range matches.Items {
		sorts[fmt.Sprint("match", m.Rated, len(m.Teams), len(m.Teams) == 0 && len(m.Players) > 2)] = link.Match(m.ID)
		switch {
		case !m.Recorded:
			sorts["match without a record"] = link.Match(m.ID)
		case strings.HasSuffix(m.Mode.Name, "ctf"):
			sorts["match with flags"] = link.Match(m.ID)
		case len(m.Players) > 18:
			sorts["match of a crowd"] = link.Match(m.ID)
		}
	}
	var clanMatches api.List[api.Match]
	node.GetJSON(link.API+"/matches?ladder=clan&limit=1", &clanMatches)
	sorts["war"] = link.Series(clanMatches.Items[0].ID)
	var servers api.List[api.ServerRow]
	node.GetJSON(link.API+link.Servers, &servers)
	for _, s := range servers.Items {
		sorts[fmt.Sprint("server", s.State, s.Reports, s.Live != nil && len(s.Live.Teams) > 0)] = link.Server(s.ID)
	}
	var clans api.List[api.ClanRow]
	node.GetJSON(link.API+link.Clans, &clans)
	for _, c := range clans.Items {
		sorts[fmt.Sprint("clan", c.Standing == nil)] = link.Clan(c.Tag)
	}
	return append(pages, slices.Sorted(maps.Values(sorts))...)
}

func TestChromiumWalksTheDemo(t *testing.T) {
	t.Parallel()
	b := browser.Start(t)
	node := testenv.Serve(t, testenv.NodeConfig{Demo: true, Args: []string{"--matches", "1000"}})
	walkPages(t, b, node)
	checkWhatComesFirst(t, b, node)
	filterWithoutJavaScript(t, b, node)
}

// withoutScripts counts, in a page as it was sent, the headings, the panels and the parts that are hidden.
// Only what a script works, the key that one makes and its word of a failed update may be hidden.
const withoutScripts = `(source => ["h1", ".panel", "[data-copy]:not([hidden]), [hidden]:not([data-copy], [data-live-source], .live-lost, #with-script)"]
	.map(selector => new DOMParser().parseFromString(source, "text/html").querySelectorAll(selector).length))`

// walkPages holds every page to three widths, both colour schemes and a browser with no scripts, and follows its links.
func walkPages(t *testing.T, b *browser.Browser, node *testenv.Node) {
	t.Helper()
	links := map[string]bool{}
	inspect := func(page string) {
		b.Expand()
		for _, screen := range []struct {
			width int
			// audited is the colour scheme in which axe looks at this width, if it does. It is by far the slowest check.
			audited string
		}{{320, "dark"}, {390, ""}, {1280, "light"}} {
			b.Resize(screen.width, 800)
			findings := b.Misfits()
			if screen.audited != "" {
				b.Prefer(screen.audited)
				findings = append(findings, b.Audit()...)
			}
			for _, finding := range findings {
				t.Errorf("%s at %d px %s: %s", page, screen.width, screen.audited, finding)
			}
		}
		// The last button of /join leads to a profile that exists only once its steps are done. Counts have a test of their own.
		for _, href := range browser.Eval[[]string](b, `[...document.querySelectorAll("a:not(#profile, .count, .record)")].map(a => a.href.split("#")[0])`) {
			links[href] = true
		}
	}

	pages := demoPages(node)
	for _, page := range pages {
		if status := b.Open(node.URL(page)); status != http.StatusOK {
			t.Fatalf("%s: status %d", page, status)
		}
		inspect(page)
		if problems := b.Problems(); len(problems) > 0 {
			t.Errorf("%s: the console says %q", page, problems)
		}
		_, source := testenv.Get(t, node.URL(page))
		if n := browser.Eval[[3]int](b, withoutScripts+"("+strconv.Quote(source)+")"); n[0] != 1 || n[1] == 0 || n[2] > 0 {
			t.Errorf("%s has %d headings and %d panels, and %d parts that need a script", page, n[0], n[1], n[2])
		}
	}
	// Chromium reports the status itself on the console, which also shows that we hear it.
	missing := link.Player("the_longest")
	b.Open(node.URL(missing))
	inspect(missing)
	if problems := b.Problems(); len(problems) != 1 || !strings.Contains(problems[0], "404") {
		t.Errorf("%s: the console says %q", missing, problems)
	}

	delete(links, node.URL(missing))
	for href := range links {
		if strings.HasPrefix(href, node.URL("/")) {
			if status, _ := testenv.Get(t, href); status != http.StatusOK {
				t.Errorf("the link %s gives status %d", href, status)
			}
		}
	}
	t.Logf("%d pages and %d links", len(pages)+1, len(links))
}

// checkWhatComesFirst holds what a visitor came for to the first two screens of a small phone.
func checkWhatComesFirst(t *testing.T, b *browser.Browser, node *testenv.Node) {
	t.Helper()
	const height = 568
	var ladder api.Board
	node.GetJSON(link.API+link.Leaderboard+"?by=team", &ladder)
	var servers api.List[api.ServerRow]
	node.GetJSON(link.API+link.Servers+"?show=unlisted", &servers)
	b.Resize(320, height)
	for page, selector := range map[string]string{
		link.Home:                                               ".live",
		link.Leaderboard + "?by=frags":                          "tbody tr",
		link.Leaderboard + "?list=unranked":                     "tbody .in-place",
		link.Player(ladder.Items[0].Name):                       ".results",
		link.Versus(ladder.Items[0].Name, ladder.Items[1].Name): ".odds",
		link.Server(servers.Items[0].ID):                        ".verdict .notice",
	} {
		b.Open(node.URL(page))
		bottom := browser.Eval[float64](b, `document.querySelector(`+strconv.Quote(selector)+`).getBoundingClientRect().bottom`)
		if bottom <= 0 || bottom > 2*height {
			t.Errorf("%s: %s ends %.0f px down", page, selector, bottom)
		}
	}
}

func filterWithoutJavaScript(t *testing.T, b *browser.Browser, node *testenv.Node) {
	t.Helper()
	b.AllowScripts(false)
	b.Open(node.URL(link.Matches))
	b.Expand()
	b.Type("[name=player]", "q?a#z/")
	b.Follow("main form button")
	b.Follow("a[rel=next]")
	if rows, chips := b.Texts(".match"), b.Texts(".chip"); len(rows) == 0 || !slices.Equal(chips, []string{"Remove player q?a#z/"}) {
		t.Errorf("the second page of a filter has %d rows and the filters %q", len(rows), chips)
	}
}

func TestKeyboardReachesTheContent(t *testing.T) {
	t.Parallel()
	b := browser.Start(t)
	b.Open(testenv.Serve(t, testenv.NodeConfig{}).URL(link.Join))
	browser.Run(b, chromedp.KeyEvent("\t"))
	const showsFocus = `document.activeElement.getBoundingClientRect().top >= 0 && getComputedStyle(document.activeElement).outlineStyle != "none"`
	if focused := b.Texts(":focus"); !slices.Equal(focused, []string{"Skip to content"}) || !browser.Eval[bool](b, showsFocus) {
		t.Fatalf("the first Tab went to %q, or does not show", focused)
	}
	browser.Run(b, chromedp.KeyEvent("\r"))
	testenv.Eventually(t, "the skip", func() bool { return browser.Eval[string](b, "location.hash") == "#main" })
	browser.Run(b, chromedp.KeyEvent("\t"))
	if !browser.Eval[bool](b, `document.activeElement === document.querySelector("main :is(a, input, button)")`) {
		t.Errorf("after the skip, Tab went to %q, not to the content's first link or field", b.Texts(":focus"))
	}
}
