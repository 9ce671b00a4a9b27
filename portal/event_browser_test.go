package portal

import (
	"strings"
	"testing"
	"time"

	"github.com/sauerworld/sauerworld/internal/bracket"
	"github.com/sauerworld/sauerworld/internal/demo"
	"github.com/sauerworld/sauerworld/internal/ops"
	"github.com/sauerworld/sauerworld/internal/store/storetest"
	"github.com/sauerworld/sauerworld/internal/testenv"
	"github.com/sauerworld/sauerworld/internal/testenv/browser"
	"github.com/sauerworld/sauerworld/templates/link"
)

func (s *site) signInChromium(b *browser.Browser, name string) {
	b.Open(s.origin + link.Login)
	b.Type("input[name=code]", must(s.ops.MakeSignInCodeFor(s.tb.Context(), ops.TheOperator(), name)).Code)
	b.Follow("main form button")
	b.Follow("main form button")
}

// awaitText waits until the open page shows a text in one of the elements that a selector matches.
func awaitText(tb testing.TB, b *browser.Browser, selector, text string) {
	tb.Helper()
	testenv.Eventually(tb, text, func() bool { return strings.Contains(strings.Join(b.Texts(selector), "\n"), text) })
}

func TestEventPagesFitAPhoneAndPassAxe(t *testing.T) {
	t.Parallel()
	b, s := browser.Start(t), serveDemoEvents(t, 100)
	check := func(addresses ...string) {
		for i, address := range addresses {
			b.Resize(320, 700)
			b.Open(s.origin + address)
			b.Expand()
			if width := browser.Eval[int](b, "document.documentElement.scrollWidth"); width > 320 {
				t.Errorf("%s is %d px wide", address, width)
			}
			// A bracket has two layouts. The pages take turns with the two themes.
			for turn, width := range []int{320, 1280} {
				b.Resize(width, 700)
				b.Prefer([]string{"light", "dark"}[(i+turn)%2])
				if problems := append(b.Audit(), b.Problems()...); len(problems) > 0 {
					t.Errorf("%s at %d px: %q", address, width, problems)
				}
			}
		}
	}
	s.signInChromium(b, demo.Newcomer)
	check(link.Events, link.Event(demoGroupCup), link.Event(demoRunning), link.Event(demoRunning)+link.NextGame, link.Event(demoOpenToTeams),
		link.Pairing(demoTeamCup, "w3-1"), link.Pairing(demoGroupCup, "ga1-1"), link.Account)
	s.signInChromium(b, demo.Organiser)
	check(link.NewEvent, link.Event(demoOpen)+link.Manage, link.Entry(demoOpenToTeams, 1), link.Pairing(demoRunning, "w1-2")+link.Manage)

	b.Resize(320, 700)
	b.Open(s.origin + link.Event(s.fillEvent(bracket.MaxEntrants, bracket.Rules{Knockout: bracket.Double})))
	b.Expand()
	if cards, width := len(b.Texts(".pairing")), browser.Eval[int](b, "document.documentElement.scrollWidth"); cards != 511 || width > 320 {
		t.Errorf("a phone shows %d pairings of 256 entrants, on %d px", cards, width)
	}
}

func TestAnOpenPageFollowsItsEventWithoutReloading(t *testing.T) {
	t.Parallel()
	b, s := browser.Start(t), serve(t, storetest.SQLite(t))
	org := s.signInOrganiser("org")
	org.submit(link.NewEvent, eventForm("check-in", "900")...)
	bob := s.signUpAll("ann", "bob")["bob"]
	s.signInChromium(b, "ann")
	b.Open(s.origin + "/events/1")
	if buttons := b.Texts(".own-part .button"); len(buttons) != 1 {
		t.Errorf("before check-in, the buttons are %q", buttons)
	}

	org.submit("/events/1/edit", eventForm("check-in", "7200")...)
	awaitText(t, b, ".own-part .button", "Check in")
	bob.submit("/events/1/entrants/2/check-in")
	org.submit("/events/1/entrants/1/check-in")
	org.submit("/events/1/start", "confirmed", "yes")
	awaitText(t, b, ".own-part .button", "Your next game")
	b.Follow(".on-start")

	const final = "/events/1/pairings/w1-1"
	bob.submit(final+link.Strike, "map", "ot")
	awaitText(t, b, ".call", "Your turn")
	b.Follow(`.veto button[value="kffa"]`)
	awaitText(t, b, ".veto", "Struck by ann")
	org.submit(final+link.Walkover, "winner", "1")
	awaitText(t, b, ".call", "ann gets a walkover against bob.")
}

// BenchmarkResultShows times how long a result takes to show in a bracket that is open in Chromium, and reports the worst too.
func BenchmarkResultShows(b *testing.B) {
	chromium, s := browser.Start(b), serve(b, storetest.SQLite(b))
	id, results := s.fillEvent(bracket.MaxEntrants, bracket.Rules{Knockout: bracket.Double}), 0
	chromium.Open(s.origin + link.Event(id))
	var worst time.Duration
	for b.Loop() {
		// Each result comes just after the page has asked, which is the worst moment.
		results++
		began := time.Now()
		must(0, s.ops.Tournaments().Walkover(b.Context(), ops.TheOperator(), id, "w1-1", []int64{1, bracket.MaxEntrants}[results%2]))
		awaitText(b, chromium, `[href$="/w1-1"] .won bdi`, []string{"p1", "p256"}[results%2])
		worst = max(worst, time.Since(began))
	}
	b.ReportMetric(worst.Seconds(), "worst-s")
}
