package portal

import (
	"bytes"
	"database/sql"
	"net/http"
	"path/filepath"
	"reflect"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/sauerworld/sauerworld/auth"
	"github.com/sauerworld/sauerworld/internal/mastercfg"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/ops"
	"github.com/sauerworld/sauerworld/internal/stats/statstest"
	"github.com/sauerworld/sauerworld/internal/store"
	"github.com/sauerworld/sauerworld/internal/store/storetest"
	"github.com/sauerworld/sauerworld/master/record/recordtest"
	"github.com/sauerworld/sauerworld/portal/api"
	"github.com/sauerworld/sauerworld/templates/link"
)

// traces are the names and nicknames of the player who is erased, as they are sought.
var traces = []string{"zorblax", "quuxly", "wombat", "kumquat"}

func mustLackTraces(t *testing.T, where, text string) {
	t.Helper()
	for _, trace := range traces {
		if i := strings.Index(strings.ToLower(text), trace); i >= 0 {
			t.Errorf("%s holds %q", where, text[max(0, i-40):min(len(text), i+40)])
		}
	}
}

// leaveTraces has Zorblax, who is later Quuxly, play and talk under two more nicknames.
func leaveTraces(t *testing.T, s *site, w *statstest.World) visitor {
	t.Helper()
	ctx, id := t.Context(), w.Player("Zorblax")
	w.Clan("[z]", "Zorblax", "mate")
	w.Record(w.Duel("Zorblax", 9, "miu", 3))
	w.Record(w.TeamGame([]string{"miu", "other"}, []string{"Zorblax", "mate"}))
	miu := recordtest.Duellist{Nick: "miu", Account: w.Player("miu"), Frags: 5}
	w.AddRecord(recordtest.Duel(recordtest.Insta, "ot", recordtest.Duellist{Nick: "[z]Wombat", Account: id, Frags: 2}, miu))
	w.AddRecord(recordtest.Duel(recordtest.Insta, "ot", recordtest.Duellist{Nick: "[z]WOMBAT", Frags: 1}, miu))
	w.AddRecord(recordtest.Duel(recordtest.Insta, "ot", recordtest.Duellist{Nick: "miu", Account: id, Frags: 4}, miu))
	w.Write(func(tx *store.Tx) error {
		must(tx.SetKey(ctx, id, auth.GenerateKey().Public().Reveal(), "", time.Now()))
		must(0, tx.SetLeader(ctx, 1, id))
		must(0, tx.SetClanTexts(ctx, 1, model.ClanTexts{About: "Ask Zorblax.", Link: "https://example.org/zorblax"}))
		servers, _, err := tx.ServersSince(ctx, -1)
		must(0, err)
		servers[0].LiveAt, servers[0].Live = time.Now(), &model.Scoreboard{Map: "ot", Clients: 1, Players: []model.BoardPlayer{{Nick: "kumquat"}}}
		must(tx.MergeServers(ctx, servers[0]))
		return tx.Log(ctx,
			model.LogEntry{Event: model.EventNamePrepared, Actor: model.ActorOperator, Target: "Zorblax"},
			model.LogEntry{Event: model.EventLobbyJoined, Actor: "Visitor Kumquat"},
			model.LogEntry{Event: model.EventKeyPassed, ActorID: id, Params: []string{"Kumquat"}},
			model.LogEntry{Event: model.EventSaid, ActorID: id, Params: []string{"call me kumquat"}},
			model.LogEntry{Event: model.EventSaid, ActorID: miu.Account, Params: []string{"gg ZORBLAX, <Quuxly> and [z]wombat! says miu"}},
			model.LogEntry{Event: model.EventCommandRan, Actor: "Visitor miu", Params: []string{"stats zorblax/laptop"}})
	})
	v := s.signIn("Zorblax", ops.Owner)
	v.addKey("laptop")
	v.post(link.Rename, "name", "Quuxly").is(http.StatusSeeOther)
	return v
}

// everyCell returns all that a database holds. A stored record has its nicknames as they are.
func everyCell(t *testing.T, location string) string {
	t.Helper()
	db := storetest.SQL(t, location)
	cells := func(query string) (all []string) {
		rows := must(db.QueryContext(t.Context(), query))
		defer rows.Close()
		targets := make([]any, len(must(rows.Columns())))
		for rows.Next() {
			for i := range targets {
				targets[i] = new(sql.NullString)
			}
			must(0, rows.Scan(targets...))
			for _, target := range targets {
				all = append(all, target.(*sql.NullString).String) //nolint:forcetypeassert // See above.
			}
		}
		return must(all, rows.Err())
	}
	var all []string
	for _, table := range cells("SELECT name FROM sqlite_master WHERE type = 'table'") {
		all = append(append(all, table), cells("SELECT * FROM "+table)...)
	}
	return strings.Join(all, "|")
}

func backedUp(t *testing.T, location string) string {
	t.Helper()
	var backup bytes.Buffer
	restored := filepath.Join(t.TempDir(), "restored.db")
	must(0, store.Backup(t.Context(), location, &backup, func(int64) {}))
	must(0, store.Restore(t.Context(), restored, &backup, func(int64) {}))
	return everyCell(t, restored)
}

func TestErasureLeavesNoNameAndChangesNoResult(t *testing.T) {
	storetest.EachLocation(t, func(t *testing.T, location string) {
		st := storetest.Open(t, location)
		s, w := serve(t, st), statstest.New(t, st)
		v := leaveTraces(t, s, w)
		stored := strings.ToLower(backedUp(t, location))
		for _, trace := range traces {
			if !strings.Contains(stored, trace) {
				t.Fatalf("%s was never stored", trace)
			}
		}
		figures := func() []any {
			miu := fetch[api.Player](s, "/players/miu")
			return []any{miu.Totals, miu.Form, miu.Ratings[0].Rating, fetch[api.Match](s, "/matches/1").Players[1]}
		}
		before, generation := figures(), must(st.Figures(t.Context()))

		v.post(link.Erase, "name", "someone").reads("not your account's name")
		v.follow(v.post(link.Erase, "name", "quuxly")).reads("Your account is erased")
		v.get(link.Account).is(http.StatusSeeOther)
		// Nothing has gone through the stored texts yet.
		crawl(s, func(r reply) { mustLackTraces(t, r.address, r.body) })
		for _, address := range []string{
			"/home", "/matches?counted=all", "/matches/4", "/log?limit=100", "/log/2", "/clans/%5Bz%5D", "/servers/1", "/maps/ot",
			"/players/miu", "/leaderboard?by=frags", "/search?q=u",
		} {
			mustLackTraces(t, address, s.page(link.API+address).body)
		}
		mustLackTraces(t, "the feed", s.page(link.Feed+"?counted=all").body)
		s.page("/matches/1").reads("a deleted player").lacks("guest")
		s.page("/log").reads("gg [erased], <[erased]> and [erased]! says miu", "Visitor miu ran", "mate became the leader")
		s.get("/players/Zorblax").is(http.StatusNotFound)

		mustLackTraces(t, "a new backup", backedUp(t, location))
		if now := must(st.Figures(t.Context())); now.Requests != generation.Requests {
			t.Error("the erasure asked for a rebuild")
		}
		unchanged := reflect.DeepEqual(before, figures())
		w.Write(func(tx *store.Tx) error { return tx.RequestRebuild(t.Context()) })
		if after := figures(); !unchanged || !reflect.DeepEqual(before, after) {
			t.Errorf("the opponent had %+v, and has %+v", before, after)
		}

		s.mustBeHeld("Quuxly", "zorblax", "Z0rb1ax")
		file := must(mastercfg.Read(strings.NewReader("adduser Zorblax " + auth.GenerateKey().Public().Reveal())))
		if got := must(s.ops.Import(t.Context(), ops.TheOperator(), file)); got.Added != 0 {
			t.Error("an import brought the account back")
		}
	})
}

// BenchmarkRenameAndErase times how soon each shows for the busiest player, and how long the stored texts then take.
// It erases one player for each iteration, so give it a copy of the database, and -benchtime 1x.
func BenchmarkRenameAndErase(b *testing.B) {
	s := serveBench(b, 10_000)
	spent := map[string]time.Duration{}
	timed := func(what string, do func()) {
		began := time.Now()
		do()
		spent[what] += time.Since(began)
	}
	for b.Loop() {
		busiest, name := fetch[api.Board](s, "/leaderboard?by=matches&limit=1").Items[0].Name, "r"+strconv.FormatInt(time.Now().UnixMilli(), 36)
		match := link.Match(fetch[api.List[api.Match]](s, link.To(link.Matches).With("player", busiest).String()).Items[0].ID)
		v := s.signIn(busiest, ops.Owner)
		timed("rename-ms", func() {
			v.post(link.Rename, "name", name).is(http.StatusSeeOther)
			s.page(match).reads(name)
		})
		timed("erase-ms", func() {
			v.post(link.Erase, "name", name).is(http.StatusSeeOther)
			s.page(match).lacks(name)
		})
		timed("stored-texts-ms", func() { must(0, s.store.FinishErasures(b.Context(), time.Now())) })
	}
	for what, total := range spent {
		b.ReportMetric(total.Seconds()*1000/float64(b.N), what)
	}
}
