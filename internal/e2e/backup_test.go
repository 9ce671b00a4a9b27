package e2e

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/sauerworld/sauerworld/internal/demo"
	"github.com/sauerworld/sauerworld/internal/store"
	"github.com/sauerworld/sauerworld/internal/store/storetest"
	"github.com/sauerworld/sauerworld/internal/testenv"
)

// The portal runs alone here, so that no master contacts the simulated servers or adds to the log.
func servePortalOn(t *testing.T, db string) *testenv.Node {
	t.Helper()
	return testenv.Serve(t, testenv.NodeConfig{DB: db, Args: []string{"--roles", "portal", "--public-host", "example.org"}})
}

func TestBackupOfTheDemoServesTheSameAPI(t *testing.T) {
	t.Parallel()
	mysql, file := testenv.MySQL(t), filepath.Join(t.TempDir(), "league.backup")
	db := testenv.SQLite(t)
	st := storetest.Open(t, db)
	if _, err := demo.Generate(t.Context(), st, demo.Config{Matches: 600, Seed: 1, Now: time.Now().Add(-time.Hour), Events: true}); err != nil {
		t.Fatal(err)
	}
	testenv.Run(t, "import", "--db", db, pastMatches(t, 50, 2))
	paths := apiPathsOf(t, st)
	original := servePortalOn(t, db)

	// Each backup is taken from a database that is being served.
	from := original
	for _, db := range []string{mysql, testenv.SQLite(t)} {
		testenv.Run(t, "backup", "--db", from.DB, file)
		testenv.Run(t, "restore", "--db", db, file)
		from = servePortalOn(t, db)
		var pages int
		for _, path := range paths {
			pages += compareAPIPages(t, original, from, "/api/v1"+path)
		}
		t.Logf("%d responses are the same", pages)
	}
}

// apiPathsOf returns every list, and the details of every player, clan, event and server and of some matches.
func apiPathsOf(t *testing.T, st *store.Store) []string {
	t.Helper()
	paths := []string{"/home", "/search?q=a", "/log/1", "/log?kind=clan", "/matches?ladder=insta", "/maps/turbine", "/events"}
	for id := 1; id <= 5; id++ {
		paths = append(paths, fmt.Sprint("/events/", id))
	}
	for _, list := range []string{"/clans?", "/matches?", "/servers?", "/maps?", "/log?"} {
		paths = append(paths, list+"limit=100")
	}
	for by := range strings.FieldsSeq("insta effic ffa team clan frags flags wins matches kd accuracy") {
		paths = append(paths, "/leaderboard?by="+by)
	}
	for id := 1; id < 680; id += 7 {
		paths = append(paths, fmt.Sprint("/matches/", id))
	}
	var previous string
	err := st.EachLogin(t.Context(), 0, func(l store.Login) {
		name := url.PathEscape(l.Name)
		if paths = append(paths, "/players/"+name); previous != "" {
			paths = append(paths, "/players/"+name+"/vs/"+previous)
		}
		previous = name
	})
	clans, clansErr := st.Clans(t.Context())
	servers, serversErr := st.Servers(t.Context())
	if err := errors.Join(err, clansErr, serversErr); err != nil {
		t.Fatal(err)
	}
	for _, clan := range clans {
		paths = append(paths, "/clans/"+url.PathEscape(clan.Tag), "/clans/"+url.PathEscape(clan.Tag)+"/wars?limit=100")
	}
	for _, server := range servers {
		paths = append(paths, fmt.Sprint("/servers/", server.ID))
	}
	return paths
}

// compareAPIPages follows a path's cursors to the end on both nodes, and returns the number of pages.
func compareAPIPages(t *testing.T, a, b *testenv.Node, path string) (pages int) {
	t.Helper()
	for page := path; ; pages++ {
		status, want := a.Get(page)
		if status != http.StatusOK {
			t.Fatalf("%s: %d %s", page, status, want)
		}
		if _, got := b.Get(page); got != want {
			// The clock may have moved a deviation or a period on between the two requests.
			if _, want = a.Get(page); got != want {
				t.Fatalf("%s differs:\n%s\n%s", page, want, got)
			}
		}
		var list struct{ Next string }
		if err := json.Unmarshal([]byte(want), &list); err != nil {
			t.Fatal(err)
		}
		if list.Next == "" {
			return pages + 1
		}
		page = path + "&cursor=" + url.QueryEscape(list.Next)
	}
}
