package portal

import (
	"net/http"
	"strconv"
	"testing"
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/ops"
	"github.com/sauerworld/sauerworld/portal/api"
	"github.com/sauerworld/sauerworld/templates/link"
)

// BenchmarkModeration times each decision from the console's form to the first page that shows it. For a ban for cheating
// and a merge, that is the console with the rebuild's progress: stats' BenchmarkRebuild times the rest.
//
// It changes the database that SAUERWORLD_BENCH_DB names, so give it a copy. Without one it simulates a small league.
// Each merge uses up one of the busiest players, so run it with -benchtime 20x.
func BenchmarkModeration(b *testing.B) {
	s := serveBench(b, 2000)
	s.client.Timeout = time.Minute // The first page loads the league.
	var busiest []string
	for _, row := range fetch[struct{ Items []api.BoardRow }](s, "/leaderboard?by=matches&limit=100").Items {
		if _, err := s.store.AdminByName(b.Context(), row.Name); err != nil { // The staff cannot be merged.
			busiest = append(busiest, row.Name)
		}
	}
	boss := s.signIn("bench-admin", ops.Admin)
	match := strconv.FormatInt(fetch[api.List[api.Match]](s, "/matches").Items[0].ID, 10)

	// undone times a command and a page, and then runs the command that undoes it.
	undone := func(name, command string, fields []string, page, shows string, undo ...string) {
		b.Run(name, func(b *testing.B) {
			v := boss.as(b)
			for b.Loop() {
				v.post(link.Command(command).Path, append(fields, "reason", "benchmark")...).is(http.StatusSeeOther)
				v.page(page).reads(shows)
				b.StopTimer()
				v.post(link.Command(undo[0]).Path, undo[1:]...).is(http.StatusSeeOther)
				b.StartTimer()
			}
		})
	}
	standIn := "hidden-" + strconv.FormatInt(must(s.store.AccountByName(b.Context(), busiest[0])).ID, 10)
	entry := s.logAs(model.LogEntry{Event: model.EventSaid, Actor: "Visitor x", Params: []string{"spam"}})
	undone("HideEntry", "hideentry", []string{"entry", entry}, "/log/"+entry, "hid this entry", "showentry", "entry", entry)
	undone("HideMatch", "hidematch", []string{"match", match}, "/matches/"+match, "a hidden map", "showmatch", "match", match)
	undone("HideName", "hidename", []string{"name", busiest[0]}, link.Player(standIn), standIn, "showname", "name", standIn)
	undone("BanCheater", "bancheater", []string{"name", busiest[0]}, link.Console, "being recomputed", "unban", "name", busiest[0])

	b.Run("Merge", func(b *testing.B) {
		v, others := boss.as(b), busiest[1:]
		for b.Loop() {
			if len(others) == 0 {
				b.Skip("no player is left to merge: give -benchtime 20x")
			}
			v.post(link.Command("merge").Path, "name", others[0], "intoname", busiest[0], "confirmed", "yes").is(http.StatusSeeOther)
			v.page(link.Console).reads("being recomputed")
			others = others[1:]
		}
	})
}
