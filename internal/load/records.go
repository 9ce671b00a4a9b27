package load

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/sauerworld/sauerworld/master/client"
	"github.com/sauerworld/sauerworld/master/record"
	"github.com/sauerworld/sauerworld/master/record/recordtest"
)

const (
	fragsPerDuel = 200
	// duellists are enough to a server that few pairs reach the day's limit of rated games.
	duellists = 16
)

// Records has some servers send one duel's record after another, and counts those that the master calls durable.
func Records(servers int) Scenario {
	return Scenario{"records", func(ctx context.Context, s *session) ([]Result, error) {
		return s.withRecords(ctx, servers, fmt.Sprintf("stored duel records, %d servers", servers))
	}}
}

// MixedRecords runs logins while [Records] and page views run as fast as they can.
func MixedRecords(servers int) Scenario {
	return Scenario{"mixed-records", func(ctx context.Context, s *session) ([]Result, error) {
		others, stop := s.bystanders(ctx, "mixed records")
		defer stop()
		return s.withRecords(ctx, servers, "mixed records: stored records", others...)
	}}
}

func (s *session) withRecords(ctx context.Context, servers int, title string, others ...work) ([]Result, error) {
	if !s.Reports {
		return nil, nil
	}
	s.keyed = true
	f, err := s.launch(ctx, servers, duellists)
	if err != nil {
		return nil, err
	}
	defer f.close()
	duels, records := someDuels(), work{name: title, unit: PerSecond}
	for _, m := range f {
		records.workers = append(records.workers, func(ctx context.Context) []error {
			return []error{m.Send(ctx, replay(pick(duels), m.players))}
		})
	}
	return s.measure(ctx, append(others, records)...)
}

// someDuels returns duels with various maps and scores, so that making them is no part of the load.
func someDuels() (duels []*record.Record) {
	for frags := fragsPerDuel / 4; frags < fragsPerDuel/2; frags++ {
		duels = append(duels, recordtest.Duel(recordtest.Insta, pick(maps),
			recordtest.Duellist{Nick: "winner", Account: 1, Frags: fragsPerDuel - frags},
			recordtest.Duellist{Nick: "loser", Account: 2, Frags: frags}))
	}
	return duels
}

// replay returns duel as a new match between two of the players.
func replay(duel *record.Record, players []*client.Login) *record.Record {
	again := *duel
	again.ID, again.Players = record.NewID(), slices.Clone(duel.Players)
	for i, drawn := range rand.Perm(len(players))[:len(again.Players)] {
		again.Players[i].Name, again.Players[i].Ticket = players[drawn].Name(), players[drawn].Ticket()
	}
	return &again
}
