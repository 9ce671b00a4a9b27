package portal

import (
	"fmt"
	"testing"

	"github.com/sauerworld/sauerworld/internal/testenv/browser"
	"github.com/sauerworld/sauerworld/templates/link"
)

func TestOnAPhoneWhatMattersComesFirst(t *testing.T) {
	const screen = 700
	b := browser.Start(t)
	s, w := serveKinds(t)
	w.Clan("A", "a", "longest_of_names")
	w.Clan("B", "b", "c")
	report := w.TeamGame([]string{"a", "longest_of_names"}, []string{"b", "c"})
	report.Mode, report.Board.Mode = instaCTF, instaCTF // for the most columns
	match := link.Match(w.Record(report))

	for _, width := range []int{320, 390} {
		b.Resize(width, screen)
		for address, first := range map[string]string{
			"/players/a": ".lead .results", "/clans/A": ".lead .results", "/players/a/vs/b": ".odds", match: ".odds",
		} {
			b.Open(s.origin + address)
			if bottom := browser.Eval[float64](b, fmt.Sprintf("document.querySelector(%q).getBoundingClientRect().bottom", first)); bottom > screen {
				t.Errorf("%s at %d px: %s ends %.0f px down", address, width, first, bottom)
			}
			if wide := browser.Eval[int](b, "document.documentElement.scrollWidth"); wide > width {
				t.Errorf("%s at %d px is %d px wide", address, width, wide)
			}
		}

		b.Open(s.origin + match)
		if cut := browser.Eval[int](b, `(e => e.scrollWidth - e.clientWidth)(document.querySelector(".scroller:has(.scoreboard)"))`); cut > 0 {
			t.Errorf("at %d px the scoreboard's last column loses %d px", width, cut)
		}
		browser.Eval[bool](b, `document.querySelector(".all-columns").click(), true`)
		const want = "[Player Flags Frags Deaths K/D Damage Accuracy Teamkills Rating]"
		if got := fmt.Sprint(b.Texts(".wide-table:has(:checked) .scoreboard thead th")); got != want {
			t.Errorf("at %d px the scoreboard has %s", width, got)
		}
	}
}
