package portal

import (
	"slices"
	"strings"
	"testing"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/stats/statstest"
	"github.com/sauerworld/sauerworld/internal/store/storetest"
	"github.com/sauerworld/sauerworld/portal/api"
	"github.com/sauerworld/sauerworld/templates/link"
)

// tryExamples asks for every example of the guide and of the root, and returns the routes that the guide has none for.
func tryExamples(s *site) (without []string) {
	s.tb.Helper()
	guide := s.page(link.APIGuide).hasHeader("Content-Type", "text/html; charset=utf-8")
	shown := guide.linksUnder(link.API)
	for _, address := range shown {
		s.page(address)
	}
	_, line, _ := strings.Cut(guide.text(), "curl '"+s.origin)
	address, _, _ := strings.Cut(line, "'")
	s.page(address).hasHeader("Content-Type", "application/json; charset=utf-8")

	for _, route := range fetch[api.Root](s, "").Routes {
		guide.reads(route.Path, route.Summary)
		example := strings.TrimPrefix(route.Example, s.origin)
		s.page(example)
		path, _, _ := strings.Cut(example, "?")
		if !slices.Contains(shown, example) || strings.Count(path, "/") != strings.Count(route.Path, "/") {
			without = append(without, route.Path)
		}
	}
	return without
}

func TestEveryAPIExampleAnswers200(t *testing.T) {
	t.Run("an empty site", func(t *testing.T) {
		s := serve(t, storetest.SQLite(t))
		for _, route := range tryExamples(s) {
			if !strings.Contains(route, "{") {
				t.Errorf("%s needs nothing, but has no example", route)
			}
		}
		s.page(link.APIGuide).reads("nothing to show here yet", "by A ladder or a total", "One of today, 7d, 30d, all")
	})
	t.Run("one player", func(t *testing.T) {
		s, w := serveWorld(t)
		w.Player("pix")
		if without := tryExamples(s); slices.Contains(without, "/api/v1/players/{name}") || !slices.Contains(without, "/api/v1/players/{name}/vs/{other}") {
			t.Errorf("no example for %q", without)
		}
	})
	t.Run("awkward names", func(t *testing.T) {
		s, w := serveWorld(t)
		w.Clan("|<b>/?#", "q?a#z/")
		w.Record(w.Game(model.ModeInsta, "..", statstest.Line{Player: "q?a#z/", Frags: 9}, statstest.Line{Player: "{map}&a+b", Frags: 3}))
		if without := tryExamples(s); slices.ContainsFunc(without, func(route string) bool { return strings.Contains(route, "{name}") }) {
			t.Errorf("no example for %q", without)
		}
	})
	t.Run("the demo", func(t *testing.T) {
		if without := tryExamples(serveDemoEvents(t, 300)); len(without) > 0 {
			t.Errorf("no example for %q", without)
		}
	})
}

func TestFooterLeadsPeopleToTheGuideAndProgramsKeepTheirJSON(t *testing.T) {
	s := serve(t, storetest.SQLite(t))
	if !slices.Contains(s.page(link.Home).attrs("href"), link.APIGuide) {
		t.Error("the footer has no link to the guide")
	}
	s.get(link.API, "Accept", "text/html").hasHeader("Content-Type", "application/json; charset=utf-8")
}
