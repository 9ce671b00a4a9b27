package portal

import (
	"encoding/xml"
	"net/http"
	"net/netip"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/ops"
	"github.com/sauerworld/sauerworld/internal/stats/statstest"
	"github.com/sauerworld/sauerworld/internal/store"
	"github.com/sauerworld/sauerworld/templates/link"
)

func (s *site) readFeed(address string, headers ...string) (feed atomFeed) {
	s.tb.Helper()
	body := s.get(address, headers...).is(http.StatusOK).hasHeader("Content-Type", "application/atom+xml; charset=utf-8").body
	if err := xml.Unmarshal([]byte(body), &feed); err != nil {
		s.tb.Fatal(err)
	}
	return feed
}

func TestFeed(t *testing.T) {
	s, w := serveWorld(t)
	for range feedEntries + 1 {
		w.Record(w.Game(model.ModeInsta, "a&b", statstest.Line{Player: "<b>x</b>", Frags: 2}, statstest.Line{Player: "miu", Frags: 1}))
	}
	w.Record(w.Duel("pix", 9, "miu", 3))
	w.Write(func(tx *store.Tx) error {
		_, err := tx.MergeServers(t.Context(), model.Server{Addr: netip.MustParseAddrPort("127.0.0.1:10000"), Name: "bell\a", LiveAt: time.Now()})
		return err
	})
	address := link.To(link.Feed).With("player", "<b>x</b>").String()
	feed := s.readFeed(address)
	first := feed.Entries[0]
	if len(feed.Entries) != feedEntries || first.Title != "<b>x</b> beats miu 2 : 1" || first.Link.Href != s.origin+link.Match(feedEntries+1) ||
		!strings.Contains(first.Summary, "bell") || !feed.Updated.Equal(first.Updated) || feed.Title != "Sauerworld matches: player <b>x</b>" {
		t.Errorf("%q has %d entries, the first %+v", feed.Title, len(feed.Entries), first)
	}
	if !slices.Contains(s.page(link.Player("<b>x</b>")).attrs("href"), address) {
		t.Error("the profile does not announce its feed")
	}
}

func TestFeedIdsOutlastAHostName(t *testing.T) {
	s, _ := serveKinds(t)
	old, moved := s.readFeed(link.Feed, "Host", "old.example.org"), s.readFeed(link.Feed, "Host", "new.example.org")
	if old.ID != moved.ID || old.Entries[0].ID != moved.Entries[0].ID || old.Entries[0].ID == old.Entries[1].ID ||
		moved.Entries[0].Link.Href != "http://new.example.org/matches/7" || old.ID == s.readFeed(link.Feed+"?player=a").ID {
		t.Errorf("got %+v and %+v", old, moved)
	}
}

func TestFeedIsFromItsSubjectsPointOfView(t *testing.T) {
	s, w := serveKinds(t)
	w.Clan("Won", "w1", "w2")
	w.Clan("Lost", "l1", "l2")
	w.Record(w.TeamGame([]string{"w1", "w2"}, []string{"l1", "l2"}))
	for query, want := range map[string]string{
		"":                                  "Won beats Lost 101 : 11",
		"clan=Lost":                         "Loss for Lost against Won, 11 : 101",
		"player=l1":                         "Loss for l1 (Lost) against Won, 11 : 101",
		"player=f":                          "Loss for f (Team evil) against e (Team good), 18 : 153",
		"player=a&player2=b":                "Loss for a and b (Team evil) against e (Team good), 18 : 153",
		"player=b&player2=a&sides=opposite": "Win for b (Team good) against a (Team evil), 101 : 11",
		"player=a&kind=free":                "Loss for a against c and 2 more, 5 : 9",
	} {
		if got := s.readFeed(link.Feed + "?" + query).Entries[0].Title; got != want {
			t.Errorf("%s: got %q, want %q", query, got, want)
		}
	}
}

func TestVoidingUpdatesAFeedsEntry(t *testing.T) {
	s, w := serveWorld(t)
	played := time.Now().Add(-time.Hour).Truncate(time.Second)
	w.SetTime(played)
	id := w.Record(w.Duel("pix", 9, "miu", 3))
	before := s.readFeed(link.Feed + "?server=1").Entries[0]
	must(0, s.ops.VoidMatch(t.Context(), ops.TheOperator(), id))
	must(0, w.Stats.Settle(t.Context(), nil))

	feed := s.readFeed(link.Feed + "?server=1")
	if after := feed.Entries[0]; after.ID != before.ID || after.Title != "pix beats miu 9 : 3 (void)" || !before.Updated.Equal(played) ||
		!after.Published.Equal(played) || !after.Updated.After(played) || !feed.Updated.Equal(after.Updated) {
		t.Errorf("got %+v, and then %+v", before, after)
	}
}
