package load

import (
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"slices"

	"github.com/sauerworld/sauerworld/master/client"
)

const (
	rowsPerMatch = 8
	mixedLinks   = 16
	viewers      = 4
)

// Reports has some servers report one match after another, each with a
// scoreboard that agrees, and counts the rows that the master calls stored.
func Reports(servers int) Scenario {
	return Scenario{"reports", func(ctx context.Context, s *session) ([]Result, error) {
		return s.withReports(ctx, servers, fmt.Sprintf("stored rows, %d servers", servers))
	}}
}

// Mixed runs logins while [Reports] and page views run as fast as they can.
func Mixed(servers int) Scenario {
	return Scenario{"mixed", func(ctx context.Context, s *session) ([]Result, error) {
		others, stop := s.bystanders(ctx, "mixed")
		defer stop()
		return s.withReports(ctx, servers, "mixed: stored rows", others...)
	}}
}

// bystanders returns the logins and page views that go on beside another load.
func (s *session) bystanders(ctx context.Context, title string) (works []work, stop func()) {
	logins, stopLogins := s.loginWorkers(ctx, mixedLinks, 1)
	works = []work{{name: title + ": logins", unit: PerSecond, workers: logins}}
	// A Transport of its own follows no redirect and uses no proxy, so requests stay on loopback.
	transport := &http.Transport{MaxIdleConnsPerHost: viewers}
	if s.Portal.IsValid() {
		view := func(ctx context.Context) []error { return []error{s.viewPage(ctx, transport)} }
		works = append(works, work{name: title + ": pages", unit: PerSecond, workers: slices.Repeat([]request{view}, viewers)})
	}
	return works, func() {
		transport.CloseIdleConnections()
		stopLogins()
	}
}

func (s *session) withReports(ctx context.Context, servers int, title string, others ...work) ([]Result, error) {
	if !s.Reports {
		return nil, nil
	}
	f, err := s.launch(ctx, servers, rowsPerMatch)
	if err != nil {
		return nil, err
	}
	defer f.close()
	reports := work{name: title, unit: PerSecond}
	for _, m := range f {
		reports.workers = append(reports.workers, func(ctx context.Context) []error {
			return m.Play(ctx, randomMatch(m.players))
		})
	}
	return s.measure(ctx, append(others, reports)...)
}

var (
	// modes are won by frags; three in four are team modes, which are rated.
	modes = []int{2, 3, 4, 6}
	maps  = []string{"complex", "douze", "forge", "ot", "reissen", "turbine"}
	pages = []string{"/", "/leaderboard", "/leaderboard?by=frags", "/matches", "/servers", "/api/v1/matches"}
)

func pick[T any](from []T) T { return from[rand.N(len(from))] }

func randomMatch(players []*client.Login) client.Match {
	match := client.Match{Mode: pick(modes), Map: pick(maps)}
	for _, login := range players {
		frags := rand.N(60)
		match.Players = append(match.Players, client.Player{Login: login, Score: client.Score{
			Frags: frags, Deaths: 1 + rand.N(60), Damage: 100 * frags, ShotDamage: 100 * (frags + 1 + rand.N(100)),
		}})
	}
	return match
}

// viewPage fetches a profile half of the time, and otherwise one of pages.
func (s *session) viewPage(ctx context.Context, transport http.RoundTripper) error {
	path := pick([]string{pick(pages), "/players/" + pick(accounts()).name})
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+s.Portal.String()+path, nil)
	if err != nil {
		return err
	}
	resp, err := transport.RoundTrip(req)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		return fmt.Errorf("%s: %s", path, resp.Status)
	}
	_, err = io.Copy(io.Discard, resp.Body)
	return err
}
