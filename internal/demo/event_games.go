package demo

import (
	"context"
	"slices"
	"time"

	"github.com/sauerworld/sauerworld/internal/bracket"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/stats"
	"github.com/sauerworld/sauerworld/internal/store"
	"github.com/sauerworld/sauerworld/internal/tournament"
)

const (
	// eventStep is how often an event's players act. longestGame is one with all its overtime.
	eventStep   = time.Minute
	longestGame = gameLength + 2*overtime
)

// playUntil plays an event until it is over, or the clock has reached a time.
func (e *events) playUntil(ctx context.Context, service *stats.Service, id int64, end time.Time) error {
	for goesOn := true; goesOn && !e.now().Add(eventStep).After(end); {
		var err error
		e.setTime(e.now().Add(eventStep))
		if goesOn, err = e.step(ctx, service, id); err != nil {
			return err
		}
	}
	return nil
}

// advance brings the running event up to a time. What visitors have done to it may stop its players, which is no failure.
func (e *events) advance(ctx context.Context, service *stats.Service, now time.Time) error {
	if now.Sub(e.now()) < eventStep {
		return nil
	}
	e.setTime(now)
	if _, err := e.step(ctx, service, e.running); err != nil && model.CodeOf(err) == model.Internal {
		return err
	}
	return nil
}

// step has each pairing make its next strike, or end a game if there has been time for one. It reports whether the event was running.
func (e *events) step(ctx context.Context, service *stats.Service, id int64) (bool, error) {
	var t *tournament.Tournament
	err := e.store.Read(ctx, func(q store.Queries) (err error) {
		t, err = q.Tournament(ctx, id)
		return err
	})
	if err != nil || t.State != model.TournamentRunning {
		return false, err
	}
	for _, p := range t.Bracket.Pairings {
		if p.State != bracket.Ready || t.Bracket.Entrant(p.Sides[0]).Next != p || t.Bracket.Entrant(p.Sides[1]).Next != p {
			continue
		}
		if err := e.stepPairing(ctx, service, t, p); err != nil {
			return false, err
		}
	}
	return true, nil
}

func (e *events) stepPairing(ctx context.Context, service *stats.Service, t *tournament.Tournament, p *bracket.Pairing) error {
	veto := p.Veto(e.now())
	if !veto.Done() {
		captain := t.Entrant(veto.Turn).Captain().AccountID
		if e.indexOf(captain) < 0 || e.now().Before(p.ReadyAt) {
			return nil
		}
		standing := slices.DeleteFunc(veto.Drawn, func(name string) bool {
			return slices.ContainsFunc(veto.Struck, func(s bracket.Struck) bool { return s.Map == name })
		})
		return e.ops.Strike(ctx, e.actor(captain), t.ID, p.Key, pick(e.League, standing...))
	}

	free := veto.DoneAt
	if len(p.Games) > 0 {
		free = p.Games[len(p.Games)-1].At
	}
	var sides [2][]int
	for side, id := range p.Sides {
		for _, player := range t.Entrant(id).Players {
			sides[side] = append(sides[side], e.indexOf(player.AccountID))
		}
	}
	if e.now().Sub(free) < longestGame || len(veto.Left) == 0 || slices.Contains(slices.Concat(sides[:]...), -1) || e.chance(0.6) {
		return nil
	}
	_, err := service.AddRecord(ctx, e.servers[e.favourite(statsLineServer)].ID, e.now(), e.record(e.eventTable(t.Mode, veto.Left[0], sides)))
	return err
}

// indexOf returns an account's index in players, or -1 for one that is not simulated, as the newcomer's.
func (e *events) indexOf(accountID int64) int {
	if i := int(accountID - e.players[0].id); i >= 0 && i < len(e.players) {
		return i
	}
	return -1
}

func (e *events) eventTable(mode model.Mode, name string, sides [2][]int) *table {
	t := &table{Report: model.Report{Mode: mode, Map: name}, locked: true, seated: slices.Concat(sides[:]...)}
	for side, players := range sides {
		for _, who := range players {
			t.seats = append(t.seats, seat{who: who, nick: e.nickOf(who), side: side, form: e.form(who)})
		}
	}
	return t
}
