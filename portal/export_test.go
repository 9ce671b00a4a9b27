package portal

import (
	"encoding/csv"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/sauerworld/sauerworld/internal/history"
	"github.com/sauerworld/sauerworld/internal/matchcsv"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/ops"
	"github.com/sauerworld/sauerworld/internal/stats"
	"github.com/sauerworld/sauerworld/internal/stats/statstest"
	"github.com/sauerworld/sauerworld/internal/store/storetest"
	"github.com/sauerworld/sauerworld/templates/link"
)

func (s *site) importMatches(text string) history.Outcome {
	s.tb.Helper()
	ctx := s.tb.Context()
	file := must(matchcsv.Read(strings.NewReader(text), matchcsv.Options{Now: time.Now()}))
	outcome := must(s.ops.ImportMatches(ctx, ops.TheOperator(), history.Request{File: file, Progress: func(int64, int64) {}}))
	must(0, stats.New(s.store, s.cfg.Logger).Settle(ctx, nil))
	return outcome
}

func (s *site) download(query string) string {
	s.tb.Helper()
	return s.get(link.MatchesCSV+query).is(http.StatusOK).hasHeader("Content-Type", "text/csv; charset=utf-8").body
}

func TestADownloadImportsAgainUnchanged(t *testing.T) {
	s, w := serveWorld(t)
	w.Record(w.Game(model.ModeEffic, `=HYPERLINK("x");@a`, statstest.Line{Player: "-x-", Frags: 9}, statstest.Line{Player: "'=a,b", Frags: -1, Deaths: 10}))
	w.Record(w.TeamGame([]string{"a", "b"}, []string{"+c", "@d"}))
	open := w.Duel("a", 3, "b", 2)
	open.Board.MasterMode = model.MasterOpen
	w.Record(open)

	file := s.download("")
	for _, cells := range must(csv.NewReader(strings.NewReader(file)).ReadAll()) {
		for _, cell := range cells {
			if cell != "-1" && strings.IndexAny(cell, "=+-@") == 0 || strings.Contains(cell, ";@") {
				t.Errorf("%s is a formula", cell)
			}
		}
	}
	if got := s.importMatches(file); got.Matches != 0 || got.Held != 3 {
		t.Errorf("its own site: %+v", got)
	}
	other, _ := serveWorld(t)
	other.importMatches(file)
	if diff := cmp.Diff(file, other.download("")); diff != "" {
		t.Errorf("from another site:\n%s", diff)
	}
	other.page("/players/-x-")

	if got := s.download("?player=a&mode=3"); strings.Count(got, "\n") != 3 || !strings.Contains(got, ",instagib,ot,a,,,,3,2,1000,10003,0,win,no\n") {
		t.Errorf("with filters:\n%s", got)
	}
	s.get(link.MatchesCSV + "?mode=chess").is(http.StatusBadRequest)
}

// results returns who won, drew and lost the matches of a download.
func results(file string, onlyRated bool) (all []string) {
	for _, cells := range must(csv.NewReader(strings.NewReader(file)).ReadAll()) {
		if time, player, result, rated := cells[1], cells[4], cells[13], cells[14]; result != "" && (rated == "yes" || !onlyRated) {
			all = append(all, fmt.Sprint(time, " ", player, " ", result == "win", result == "draw"))
		}
	}
	return all
}

func TestTheDemoKeepsItsWinnersOnAnotherSite(t *testing.T) {
	s := serveDemo(t, storetest.SQLite(t), 300)
	file := s.download("?counted=all")
	if got := s.importMatches(file); got.Matches != 0 || got.Held < 250 {
		t.Errorf("its own site: %+v", got)
	}
	other, _ := serveWorld(t)
	other.importMatches(file)
	there := results(other.download(""), false)
	for _, result := range results(file, true) {
		if !slices.Contains(there, result) {
			t.Errorf("the other site lacks %s", result)
		}
	}
}

func TestOddGamesImportAgain(t *testing.T) {
	s, w := serveWorld(t)
	random, games := rand.New(rand.NewPCG(1, 2)), make([]stats.Past, 150)
	for i := range games {
		games[i] = statstest.Ended(time.Now().Add(time.Duration(i-len(games))*time.Hour), w.OddGame(random))
	}
	w.Backfill(games...)
	if got := s.importMatches(s.download("?counted=all")); got.Matches != 0 || got.Held < 100 {
		t.Errorf("got %+v", got)
	}
}

func TestALongListSaysWhereItGoesOn(t *testing.T) {
	s, _ := serveWorld(t)
	var text strings.Builder
	text.WriteString("match,time,mode,map,player,frags\n")
	for i := range maxExportMatches + 7 {
		fmt.Fprintf(&text, "%d,%d,7,ot,a,1\n%[1]d,%[2]d,7,ot,b,0\n", i, 1600000000+600*i)
	}
	s.importMatches(text.String())

	count := func(r reply) int {
		return must(matchcsv.Read(strings.NewReader(r.is(http.StatusOK).body), matchcsv.Options{Now: time.Now()})).Len()
	}
	first := s.get(link.MatchesCSV + "?mode=7")
	next, _, _ := strings.Cut(strings.TrimPrefix(first.header.Get("Link"), "<"+s.origin), ">")
	if count(first) != maxExportMatches || !strings.Contains(first.body[:300], "Earlier matches are at "+s.origin+next) {
		t.Fatalf("the first file has %d matches, and starts:\n%s", count(first), first.body[:300])
	}
	if rest := s.get(next); count(rest) != 7 || rest.header.Get("Link") != "" {
		t.Errorf("the rest is:\n%s", rest.body)
	}
}
