// Package demo simulates a league: players of differing skill, their clans, and months of games.
// It invents only what game servers would send. Results, totals and ratings come from the real rules.
package demo

import (
	"context"
	"log/slog"
	"math/rand/v2"
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/stats"
	"github.com/sauerworld/sauerworld/internal/store"
)

const (
	// MaxMatches bounds the size of a league.
	MaxMatches = 5_000_000
	history    = 240 * 24 * time.Hour
	// gamesAtOnce is the number of games in one transaction.
	gamesAtOnce = 5000
	// newestRecorded is how many of the last games may have a record, which takes far more time and room than a stats line.
	newestRecorded = 5000
)

// Config describes a league. The same Config gives the same league.
type Config struct {
	// Matches is the number of games. There is a player for every ten, and a game has about eight.
	Matches int
	Seed    uint64
	// Now is when the last game ends.
	Now time.Time
	// Events adds some in the last hours, whose games come on top of Matches. Their maps are drawn anew each time.
	Events bool
	// Progress, if set, is told how far each stage has come.
	Progress func(stage string, done, total int64)
}

// League is a simulated league in a database. It is not safe for concurrent use.
type League struct {
	store  *store.Store
	random *rand.Rand

	players []player
	clans   []clan
	servers []model.Server
	maps    []string
	live    [liveGames]liveGame
	events  *events // nil without [Config.Events]
	// age runs from 0 at the first game to 1 at the last.
	age float64
}

// Generate fills an empty database with a league.
func Generate(ctx context.Context, st *store.Store, config Config) (*League, error) {
	if config.Matches < 0 || config.Matches > MaxMatches {
		return nil, model.Errorf(model.Invalid, "a demo has 0 to %d matches", MaxMatches)
	}
	if config.Progress == nil {
		config.Progress = func(string, int64, int64) {}
	}
	l := &League{store: st, random: rand.New(rand.NewPCG(config.Seed, 0))}
	start := model.DayOf(config.Now.Add(-history)).Time()
	now := config.Now
	if config.Events {
		config.Now = now.Add(-eventsLength)
	}
	if err := l.found(ctx, config, start); err != nil {
		return nil, err
	}

	service := stats.New(st, slog.New(slog.DiscardHandler))
	step := min(max(config.Matches/12, 1), gamesAtOnce)
	for done := 0; done < config.Matches; done += step {
		games := make([]stats.Past, min(step, config.Matches-done))
		for i := range games {
			l.age = float64(done+i+1) / float64(config.Matches)
			games[i] = l.game(config.Matches-done-i <= newestRecorded)
			games[i].EndedAt = moment(start, config.Now, l.age)
		}
		if err := service.Backfill(ctx, games); err != nil {
			return nil, err
		}
		if err := l.socialize(ctx, games[len(games)-1].EndedAt); err != nil {
			return nil, err
		}
		config.Progress("playing matches", int64(done+len(games)), int64(config.Matches))
	}
	if err := l.finish(ctx, config); err != nil {
		return nil, err
	}
	if err := service.Settle(ctx, func(done, total int64) { config.Progress("computing ratings", done, total) }); err != nil {
		return nil, err
	}
	if config.Events {
		if err := l.holdEvents(ctx, config.Now, now); err != nil {
			return nil, err
		}
	}
	service.Now = func() time.Time { return now }
	return l, l.startGames(ctx, service, now)
}

// moment spreads ages from 0 to 1 over the history, more thickly in later months and in the evenings.
func moment(start, end time.Time, age float64) time.Time {
	const day = 24 * time.Hour
	elapsed := time.Duration(age * (1.4 - 0.4*age) * float64(end.Sub(start)))
	midnight := elapsed.Truncate(day)
	length := min(day, end.Sub(start)-midnight)
	if length == 0 {
		return end
	}
	left := 1 - float64(elapsed-midnight)/float64(length)
	return start.Add(midnight + time.Duration((1-left*(0.3+0.7*left*left*left))*float64(length)))
}

// chance is true with probability p.
func (l *League) chance(p float64) bool { return l.random.Float64() < p }

// favourite picks an index below n, low ones most often.
func (l *League) favourite(n int) int {
	x := l.random.Float64()
	return int(x * x * float64(n))
}

func pick[T any](l *League, items ...T) T { return items[l.favourite(len(items))] }
