package portal

import (
	"context"
	"fmt"
	"math"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/sauerworld/sauerworld/internal/bracket"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/ops"
	"github.com/sauerworld/sauerworld/internal/store"
	"github.com/sauerworld/sauerworld/internal/store/storetest"
	"github.com/sauerworld/sauerworld/internal/tournament"
	"github.com/sauerworld/sauerworld/portal/api"
	"github.com/sauerworld/sauerworld/templates/link"
)

func TestABracketLeavesOutByesAndSaysWhoIsAwaited(t *testing.T) {
	s := serve(t, storetest.SQLite(t))
	s.decideRounds(s.fillEvent(5, bracket.Rules{Knockout: bracket.Double}), 1)
	want := map[string]string{
		"w1-2": "4 p4 41 won 5 p5 29",
		"w2-1": "1 p1 0 4 p4 0", "w2-2": "2 p2 41 won 3 p3 29",
		"w3-1": "p1 or p4 2 p2",
		"l2-1": "3 p3 0 5 p5 0",
		"l3-1": "p3 or p5 p1 or p4",
		"l4-1": "From winners' final To be decided",
		"f1-1": "From winners' final From losers' final", "f2-1": "To be decided To be decided",
	}
	if diff := cmp.Diff(want, s.page("/events/1").cards()); diff != "" {
		t.Error(diff)
	}
}

func TestEveryPairingThatIsPlayedHasACardAndAPage(t *testing.T) {
	s := serve(t, storetest.SQLite(t))
	for _, format := range []bracket.Rules{{Knockout: bracket.Single, ThirdPlace: true}, {Knockout: bracket.Double}, {Knockout: bracket.Double, Groups: 2, Advance: 2}, {}} {
		for _, entrants := range []int{2, 3, 6, 9} {
			format.Pool = duelMaps
			id := s.fillEvent(entrants, format)
			for state := "running"; state == "running"; s.decideRounds(id, 2) {
				e, cards := fetch[api.Event](s, link.Event(id)), s.page(link.Event(id)).cards()
				for _, p := range e.Pairings {
					page := s.page(link.Pairing(id, p.Key))
					if p.Stage == "group" {
						page.reads("All pairings")
					} else if p.Sides[0] != nil && p.Sides[1] != nil && p.State != "unneeded" && cards[p.Key] == "" {
						t.Errorf("%+v with %d entrants: %s has no card", format, entrants, p.Key)
					}
				}
				state = e.State
			}
		}
	}
}

func TestChancesOfTheTitle(t *testing.T) {
	s := serve(t, storetest.SQLite(t))
	// Among equals, a bye into the final is worth twice a place in the semi-final.
	s.page(link.Event(s.fillEvent(3, bracket.Rules{Knockout: bracket.Single}))).reads("50% p1 25% p2 25% p3")
	s.decideRounds(1, 1)
	s.page("/events/1").reads("50% p1 50% p2 Bracket", "p3 out – out –")

	big := s.fillEvent(256, bracket.Rules{Knockout: bracket.Single})
	if cards := s.page(link.Event(big)).reads("256 p256 Round 1 – Round 1 <1%").cards(); len(cards) != 255 {
		t.Errorf("a bracket of 256 has %d cards", len(cards))
	}
	for _, e := range fetch[api.Event](s, link.Event(big)).Entrants {
		if math.Abs(*e.TitleChance-1.0/256) > 1e-9 {
			t.Fatalf("%s has a chance of %v", e.Name, *e.TitleChance)
		}
	}
}

func TestGroupsAndTheirPages(t *testing.T) {
	s := serve(t, storetest.SQLite(t))
	id := s.fillEvent(6, bracket.Rules{Knockout: bracket.Single, Groups: 2, Advance: 1})
	s.page("/events/1").reads("Round 1 of 3", "1st in Group A 1st in Group B")
	s.decideRounds(id, 1)
	const table = "1 goes on p2 2-0-0 2 : 0 82 : 58 6 2 p3 1-0-1 1 : 1 70 : 70 3 3 p6 0-0-2 0 : 2 58 : 82 0"
	s.page("/events/1").reads(table)
	if cards := s.page(link.Group(id, 2)).reads("Group B", table).cards(); len(cards) != 3 {
		t.Errorf("the group's cards are %q", cards)
	}
	s.page(link.Live + link.Group(id, 2)).reads(table)
}

func TestWhatAnEventDoesNotHaveIsNotFound(t *testing.T) {
	s := serve(t, storetest.SQLite(t))
	s.fillEvent(4, bracket.Rules{})
	for _, path := range []string{"2", "x", "2/pairings/w1-1", "1/pairings/w1-1", "1/pairings/" + strings.Repeat("w", 500), "1/groups/0", "1/groups/2", "1/groups/-1", "1/entrants/5"} {
		for _, root := range []string{"", link.Live, link.API} {
			s.get(root + "/events/" + path).is(http.StatusNotFound)
		}
	}
	s.get(link.Live + "/events/1/pairings/ga1-1?entrant=x").is(http.StatusBadRequest)
	s.get(link.Calendar + "?event=2").is(http.StatusNotFound)
}

func TestAnEventsPagesFollowNames(t *testing.T) {
	s := serve(t, storetest.SQLite(t))
	s.signInOrganiser("org").submit(link.NewEvent, eventForm()...)
	s.signUpAll("annabel", "roberta", "cyrille")
	ctx, host := t.Context(), ops.TheOperator()
	must(0, s.ops.Tournaments().Start(ctx, host, 1))
	s.page("/events/1").reads("annabel", "roberta", "cyrille")

	s.signIn("annabel", ops.Owner).submit(link.Rename, "name", "anna")
	s.page("/events/1").reads("anna").lacks("annabel")
	s.signIn("roberta", ops.Owner).post(link.Erase, "name", "roberta", "confirmed", "yes").is(http.StatusSeeOther)
	for _, address := range []string{"/events/1", "/events/1/pairings/w1-2", "/events/1/entrants/2", link.API + "/events/1"} {
		s.page(address).reads(model.Erased).lacks("roberta")
	}
}

func TestLivePartsOfAPairingFollowItsClockAndShowNoToken(t *testing.T) {
	var ahead atomic.Int64
	s := serve(t, storetest.SQLite(t), func(cfg *Config) {
		cfg.League.Now = func() time.Time { return time.Now().Add(time.Duration(ahead.Load())) }
	})
	s.fillEvent(2, bracket.Rules{Knockout: bracket.Single, Pool: duelMaps, Strikes: 2})
	const live = link.Live + "/events/1/pairings/w1-1"
	s.page(live + "?entrant=2").reads("Your turn").lacks(`name="token"`)
	s.page(live).reads("p2 is to strike").lacks("<button")
	ahead.Store(int64(6 * time.Minute))
	s.page(live+"?entrant=1").reads("Your turn", "Struck for p2", "Time left: 4 minutes")
}

func TestCalendarFeed(t *testing.T) {
	s := serve(t, storetest.SQLite(t))
	org, start := s.signInOrganiser("org"), time.Now().UTC().AddDate(0, 0, 3).Format(time.DateOnly)
	org.submit(link.NewEvent, eventForm("title", "Cup; one,\nEND:VEVENT", "time", start+"T19:30")...)
	org.submit(link.NewEvent, eventForm()...)
	org.submit("/events/2/cancel")
	feed := s.page(link.Calendar).hasHeader("Content-Type", "text/calendar; charset=utf-8").body
	for line, want := range map[string]int{
		"END:VEVENT": 2, "STATUS:CANCELLED": 1, `SUMMARY:Cup\; one\, END:VEVENT`: 1, "UID:event-1@127.0.0.1": 1,
		"DTSTART:" + strings.ReplaceAll(start, "-", "") + "T193000Z": 1, "URL:" + s.origin + "/events/1": 1,
	} {
		if got := strings.Count(feed, "\r\n"+line+"\r\n"); got != want {
			t.Errorf("%d lines are %q, want %d:\n%s", got, line, want, feed)
		}
	}
	s.page(link.Calendar + "?event=1").lacks("Winter Cup")
}

func TestPastEventsComeInPages(t *testing.T) {
	s := serve(t, storetest.SQLite(t))
	for range 5 {
		s.decideRounds(s.fillEvent(2, bracket.Rules{Knockout: bracket.Single}), 1)
	}
	var ids []int64
	for cursor, more := "", true; more; more = cursor != "" {
		page := fetch[api.Events](s, "/events?limit=2&cursor="+cursor).Past
		for _, e := range page.Items {
			ids = append(ids, e.ID)
		}
		cursor = page.Next
	}
	if !cmp.Equal(ids, []int64{5, 4, 3, 2, 1}) {
		t.Errorf("the pages hold %v", ids)
	}
}

func TestOpenAPIHoldsForTheDemosEvents(t *testing.T) {
	c := loadContract(t, serveDemoEvents(t, 100))
	c.checkEvents()
	winner := fetch[api.Event](c.site, link.Event(demoTeamCup)).Winner
	for _, path := range []string{link.Player(winner.Players[0]), link.Match(101)} {
		c.check(link.API+path, http.StatusOK)
		c.page(path).reads("Flag Runners Cup")
	}
	clan := must(c.store.AccountByName(t.Context(), winner.Players[0])).ClanTag
	c.page(link.Clan(clan)).reads("Trophies Flag Runners Cup Winner with " + winner.Name)
}

// BenchmarkBracket times the page of a double elimination of 256 over loopback, compressed as for a browser.
// After a change, a page loads the event and plays it out for its chances. Later ones only draw it.
func BenchmarkBracket(b *testing.B) {
	s := serve(b, storetest.SQLite(b))
	for _, rounds := range []int{0, 5} {
		id := s.fillEvent(bracket.MaxEntrants, bracket.Rules{Knockout: bracket.Double, Pool: duelMaps, Strikes: 2})
		s.decideRounds(id, rounds)
		for _, changed := range []bool{false, true} {
			b.Run(fmt.Sprintf("rounds=%d/changed=%v", rounds, changed), func(b *testing.B) {
				var size int
				for b.Loop() {
					if changed {
						b.StopTimer()
						s.touchEvent(b.Context(), id)
						b.StartTimer()
					}
					size = len(s.as(b).get(link.Event(id), "Accept-Encoding", "gzip, br").is(http.StatusOK).body)
				}
				b.ReportMetric(float64(size), "bytes/page")
			})
		}
	}
}

// touchEvent raises an event's revision.
func (s *site) touchEvent(ctx context.Context, id int64) {
	must(0, s.store.Write(ctx, func(tx *store.Tx) error {
		return second(tx.ChangeTournament(ctx, id, time.Now(), store.ByTheMaster, func(*tournament.Change) error { return nil }))
	}))
}
