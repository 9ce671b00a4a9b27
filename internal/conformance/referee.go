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

// referee stands between the master and its store, and hands each case the record of its match.
type referee struct {
	master.Matches

	mu      sync.Mutex
	awaited map[string]*awaited // by map
}

type awaited struct {
	putOff  bool
	arrived chan ruling
}

// ruling is a record and what was made of it, or else why it was refused.
type ruling struct {
	record *record.Record
	match  model.JudgedMatch
	err    error
}

// await returns where the ruling on a map's match will arrive.
func (r *referee) await(mapName string, putOff bool) <-chan ruling {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.awaited[mapName] = &awaited{putOff, make(chan ruling, 1)}
	return r.awaited[mapName].arrived
}

func (r *referee) rule(mapName string, ruled ruling) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if a := r.awaited[mapName]; a != nil {
		a.arrived <- ruled
		delete(r.awaited, mapName)
	}
}

func (r *referee) refused(mapName, reason string) {
	r.rule(mapName, ruling{err: fmt.Errorf("the master refused the record: %s", reason)})
}

func (r *referee) putsOff(mapName string) (first bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if a := r.awaited[mapName]; a != nil {
		first, a.putOff = a.putOff, false
	}
	return first
}

func (r *referee) AddRecord(ctx context.Context, serverID int64, endedAt time.Time, rec *record.Record) (model.JudgedMatch, error) {
	if r.putsOff(rec.Map) {
		return model.JudgedMatch{}, errPutOff
	}
	rec = withoutFastForward(rec)
	match, err := r.Matches.AddRecord(ctx, serverID, endedAt, rec)
	if err == nil {
		r.rule(rec.Map, ruling{record: rec, match: match})
	}
	return match, err
}

func (r *referee) Preview(ctx context.Context, serverID int64, rec *record.Record) (model.JudgedMatch, error) {
	return r.Matches.Preview(ctx, serverID, withoutFastForward(rec))
}

// outcome reads the match by role.
func (r ruling) outcome() Outcome {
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
		if rating := r.match.Effect.Players.Of(p.AccountID); rating != nil && rating.After != rating.Before {
			got.Rated = append(got.Rated, role)
		}
	}
	return got
}
