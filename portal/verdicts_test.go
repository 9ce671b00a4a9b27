package portal

import (
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/sauerworld/sauerworld/internal/stats/statstest"
	"github.com/sauerworld/sauerworld/internal/store/storetest"
	"github.com/sauerworld/sauerworld/master/record"
	"github.com/sauerworld/sauerworld/master/record/recordtest"
	"github.com/sauerworld/sauerworld/portal/api"
)

func addRecord(t *testing.T, w *statstest.World, b *recordtest.Builder) {
	t.Helper()
	must(w.Stats.AddRecord(t.Context(), statstest.Ranked, time.Now(), b.Finish()))
}

func TestPageSaysWhoKickedWhom(t *testing.T) {
	s, w := serveWorld(t)
	b := recordtest.New(recordtest.Insta, "ot").Lock()
	pix, miu := b.Player("p", w.Player("pix"), ""), b.Player("m", w.Player("miu"), "")
	onlooker := b.Player("o", w.Player("onlooker"), "")
	b.Master(miu, miu).Spectate(onlooker, onlooker).At(time.Minute).Frag(pix, miu, 9).Frag(miu, pix, 4).At(432*time.Second).Leave(pix, miu)
	addRecord(t, w, b)

	s.page("/matches/1").reads("pix beats miu by forfeit, at 9 : 4", "rated insta duel", "What decided it: miu kicked pix at 7:12.")
	m := fetch[api.Match](s, "/matches/1")
	if loser, kick := m.Players[1], m.Incidents[0]; loser.Name != "miu" || !loser.Forfeit || kick != (api.Incident{Kind: "kicked", Second: 432, Text: "miu kicked pix at 7:12", Decisive: true}) {
		t.Errorf("got %+v and %+v", loser, kick)
	}
	if matches, profile := fetch[api.List[api.Match]](s, "/matches?player=onlooker"), fetch[api.Player](s, "/players/onlooker"); len(matches.Items) != 0 || profile.Totals.Matches != 0 || profile.Totals.Frags != 0 {
		t.Errorf("the onlooker has %d matches and %+v", len(matches.Items), profile.Totals)
	}
}

func TestCaptureWonOutrightSaysWin(t *testing.T) {
	s, w := serveWorld(t)
	report := w.TeamGame([]string{"a", "b"}, []string{"c", "d"})
	report.Mode, report.Board.Mode, report.Board.Teams[0].Score = recordtest.Capture, recordtest.Capture, record.AllBases
	w.Record(report)
	s.page("/matches/1").reads("Team good beats Team evil by taking all bases", "Win : 11").lacks("10,000", "10000")
	s.page("/matches").reads("Win : 11")
}

func TestSixthClanMatchSaysThatTheCapWasReached(t *testing.T) {
	s, w := serveWorld(t)
	w.SetTime(time.Now())
	w.Clan("A", "a", "b", "substitute")
	w.Clan("B", "c", "d")
	for range 5 {
		w.Record(w.TeamGame([]string{"a", "b"}, []string{"c", "d"}))
	}
	w.Record(w.TeamGame([]string{"a", "substitute"}, []string{"c", "d"}))

	s.page("/matches/5").reads("rated clan match").lacks("Not rated")
	s.page("/matches/6").reads("rated team game", "Not rated for the clans.", "all of their rated games for the day").lacks("rated clan match")
	if m := fetch[api.Match](s, "/matches/6"); !m.Rated || m.ClansUnrated.Code != "daily_cap" {
		t.Errorf("got %+v", m)
	}
}

func TestMistakeInAQueryIsA500WithItsCauseInTheLog(t *testing.T) {
	storetest.EachLocation(t, func(t *testing.T, location string) {
		st, logged := storetest.Open(t, location), filepath.Join(t.TempDir(), "log")
		file := must(os.Create(logged))
		t.Cleanup(func() { file.Close() })
		s, w := serve(t, st, func(c *Config) { c.Logger = slog.New(slog.NewTextHandler(file, nil)) }), statstest.New(t, st)
		w.Record(w.Duel("pix", 9, "miu", 5))

		storetest.Exec(t, location, "ALTER TABLE player_totals RENAME COLUMN frags TO kills")
		s.get("/players/pix").is(http.StatusInternalServerError).lacks("frags", "not answering")
		if log := string(must(os.ReadFile(logged))); !strings.Contains(log, "frags") {
			t.Errorf("the log has %q", log)
		}
	})
}
