package portal

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/stats/statstest"
	"github.com/sauerworld/sauerworld/portal/api"
	"github.com/sauerworld/sauerworld/templates/format"
)

func TestChartRisesByWhatTheCardSays(t *testing.T) {
	s, w := serveWorld(t)
	play := func(daysAgo, frags, against int) api.RatingChange {
		w.SetTime(time.Now().AddDate(0, 0, -daysAgo))
		m := fetch[api.Match](s, fmt.Sprint("/matches/", w.Record(w.Duel("pix", frags, "miu", against))))
		if m.Players[0].Name == "pix" {
			return *m.Players[0].Rating
		}
		return *m.Players[1].Rating
	}
	first := play(40, 2, 9)
	s.page("/players/pix").reads(fmt.Sprintf("From %d on", first.Before), fmt.Sprintf("to %d on", first.After)).lacks("No line to draw")
	s.page("/players/pix?period=30d").reads("30 days ±0", "No line to draw")

	// After the month's first game it is all downhill, though the month as a whole is up.
	big, last := play(20, 40, 2), play(10, 29, 30)
	change := format.Signed(int(last.After - big.Before))
	if last.Change >= 0 || last.After <= big.Before {
		t.Fatalf("the games went %+v and %+v", big, last)
	}
	s.page("/players/pix?chart=insta&period=30d").reads("30 days "+change, fmt.Sprintf("From %d on", big.Before), ": "+change+".")
}

func TestProfileFollowsTheLadderThatLedToIt(t *testing.T) {
	s, w := serveWorld(t)
	w.Record(w.Duel("pix", 9, "miu", 3))
	for range 2 {
		w.Record(w.TeamGame([]string{"miu", "a"}, []string{"pix", "b"}))
	}
	s.page("/players/pix").reads("Form all modes, oldest first W L L Current streak 2 losses", "Team rating over time")
	page := s.page("/players/pix?chart=insta").reads("Form insta duel ladder, oldest first W Current streak 1 win", "Insta duel rating over time")
	s.click(page, "Form in all modes").reads("W L L")
}

func TestMapsAreSortedAndFilteredByMode(t *testing.T) {
	s, w := serveWorld(t)
	play := func(mode model.Mode, mapName string, frags, deaths int) {
		w.Record(w.Game(mode, mapName, statstest.Line{Player: "pix", Frags: frags, Deaths: deaths}, statstest.Line{Player: "miu", Frags: deaths}))
	}
	play(model.ModeInsta, "ot", 2, 8)
	play(model.ModeInsta, "ot", 3, 2)
	play(model.ModeEffic, "ot", 90, 1)
	play(model.ModeInsta, "turbine", 6, 3)
	play(model.ModeEffic, "academy", 1, 4)
	for query, want := range map[string]string{
		"": "ot:3 turbine:1 academy:1", "sort=name": "academy:1 ot:3 turbine:1", "sort=won": "turbine:1 ot:3 academy:1",
		"sort=kd": "ot:3 turbine:1 academy:1", "sort=kd&mode=instagib": "turbine:1 ot:2", "mode=ctf": "",
	} {
		var got []string
		for _, row := range fetch[api.List[api.MapTotals]](s, "/players/pix/maps?"+query).Items {
			got = append(got, fmt.Sprint(row.Map, ":", row.Totals.Matches))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %s, want %s", query, got, want)
		}
	}
	s.click(s.page("/players/PIX/maps?mode=3").reads("2 maps in instagib"), "K/D").reads("turbine 1 100% 2.00", "ot 2 50% 0.50")
	s.click(s.page("/players/pix"), "Won").reads("3 maps")
}

func TestCutListsLeadToTheRest(t *testing.T) {
	s, w := serveWorld(t)
	w.Clan("Own", "pix", "a")
	for i := range 12 {
		tag := fmt.Sprint("foe", i)
		w.Clan(tag, tag+"x", tag+"y")
		w.Record(w.TeamGame([]string{"pix", "a"}, []string{tag + "x", tag + "y"}))
		w.Record(w.Duel("pix", 9, tag+"x", 3))
	}
	for i := range 21 {
		w.Record(w.Game(model.ModeInsta, fmt.Sprint("map", i), statstest.Line{Player: "pix", Frags: 2}, statstest.Line{Player: "foe0x", Frags: 1}))
	}
	if !slices.Contains(s.page("/clans/Own").reads("10 of 12 are shown").anchors(), anchor{text: "See all 12", href: "/clans/Own/rivals"}) {
		t.Error("the clan's page does not lead to all its opponents")
	}
	s.page("/clans/Own/rivals").reads("12 opponents in clan matches", "foe11 1 1-0-0")
	profile := s.page("/players/pix").reads("10 of 12 are shown", "20 of 23 are shown")
	s.click(profile, "See all 12").reads("foe0x 22 22-0-0", "foe11x 1 1-0-0")
	s.click(profile, "See all 23").reads("map20 1 100%")
	s.click(s.page("/players/pix/rivals?limit=11"), "Next page").reads("foe11x").lacks("foe0x")
	s.page("/players/pix/vs/foe0x").reads("12 more maps", "map20 1-0-0")
}
