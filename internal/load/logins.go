package load

import (
	"context"
	"fmt"
	"math/rand/v2"
	"sync"
	"time"

	"github.com/sauerworld/sauerworld/master/client"
)

// Logins has each of some links keep depth logins going, for accounts drawn at
// random. A depth of one is players joining; more is an intermission's batch.
func Logins(links, depth int) Scenario {
	name, title := "logins", fmt.Sprintf("logins, %d links", links)
	if depth > 1 {
		name, title = "batched-logins", fmt.Sprintf("%s, %d at a time", title, depth)
	}
	return Scenario{name, func(ctx context.Context, s *session) ([]Result, error) {
		workers, stop := s.loginWorkers(ctx, links, depth)
		defer stop()
		return s.measure(ctx, work{name: title, unit: PerCPUSecond, workers: workers})
	}}
}

// Joining has some 300 players a second log in. They take little of the cores themselves, so beside
// another process's load, their time shows how long the master makes them wait.
func Joining() Scenario {
	const links, pause = 16, 50 * time.Millisecond
	return Scenario{"joining", func(ctx context.Context, s *session) ([]Result, error) {
		workers, stop := s.loginWorkers(ctx, links, 1)
		defer stop()
		return s.measure(ctx, work{name: "logins at a steady pace", unit: PerSecond, workers: workers, pause: pause})
	}}
}

func (s *session) loginWorkers(ctx context.Context, links, depth int) (workers []request, stop func()) {
	accounts() // derive the keys before the clock starts
	ctx, cancel := context.WithCancel(ctx)
	var running sync.WaitGroup
	for range links {
		link := client.New(client.Config{Addr: s.Addr.String()})
		running.Go(func() { _ = link.Run(ctx) })
		for range depth {
			workers = append(workers, func(ctx context.Context) []error {
				_, err := login(ctx, link, rand.N(Accounts))
				return []error{err}
			})
		}
	}
	return workers, func() { cancel(); running.Wait() }
}
