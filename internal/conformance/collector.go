package conformance

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/master"
	"github.com/sauerworld/sauerworld/master/record"
)

var errPutOff = errors.New("this case puts off the first sending")

// collector stands between the master and its store, and hands each case the record of its match.
type collector struct {
	master.Matches

	mu      sync.Mutex
	awaited map[string]*awaited // by map
}

type awaited struct {
	putOff  bool
	arrived chan received
}

// received is a record and what was made of it, or else why it was refused.
type received struct {
	record *record.Record
	match  model.JudgedMatch
	err    error
}

// await returns where the record of a map's match will arrive.
func (c *collector) await(mapName string, putOff bool) <-chan received {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.awaited[mapName] = &awaited{putOff, make(chan received, 1)}
	return c.awaited[mapName].arrived
}

func (c *collector) deliver(mapName string, result received) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if a := c.awaited[mapName]; a != nil {
		a.arrived <- result
		delete(c.awaited, mapName)
	}
}

func (c *collector) refused(mapName, reason string) {
	c.deliver(mapName, received{err: fmt.Errorf("the master refused the record: %s", reason)})
}

func (c *collector) putsOff(mapName string) (first bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if a := c.awaited[mapName]; a != nil {
		first, a.putOff = a.putOff, false
	}
	return first
}

func (c *collector) AddRecord(ctx context.Context, serverID int64, endedAt time.Time, rec *record.Record) (model.JudgedMatch, error) {
	if c.putsOff(rec.Map) {
		return model.JudgedMatch{}, errPutOff
	}
	rec = withoutFastForward(rec)
	match, err := c.Matches.AddRecord(ctx, serverID, endedAt, rec)
	if err == nil {
		c.deliver(rec.Map, received{record: rec, match: match})
	}
	return match, err
}

func (c *collector) Preview(ctx context.Context, serverID int64, rec *record.Record) (model.JudgedMatch, error) {
	return c.Matches.Preview(ctx, serverID, withoutFastForward(rec))
}

// outcome reads the match by role.
func (r received) outcome() Outcome {
	roles := map[int64]Role{}
	for _, p := range r.record.Players {
		roles[p.Account] = Role(nameOf(p.Name, p.Nick))
	}
	got := Outcome{Unrated: r.match.Effect.Unrated.String(), Results: map[Role]model.Result{}, Scores: map[Role]Score{}}
	for i, p := range r.match.Players {
		verdict, role := r.match.Verdict.Players[i], roles[p.AccountID]
		if p.AccountID == 0 || verdict.Watcher {
			continue
		}
		got.Results[role], got.Scores[role] = verdict.Result, Score{Frags: p.Frags, Deaths: p.Deaths, Flags: p.Flags}
		if verdict.Rated && r.match.Effect.Unrated == model.Rated {
			got.Rated = append(got.Rated, role)
		}
	}
	return got
}
