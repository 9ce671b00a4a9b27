package league

import (
	"context"
	"slices"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/view"
)

// Event returns an event with its bracket.
func (l *League) Event(ctx context.Context, id int64) (view.Event, error) {
	return answer(ctx, l, func(r *reading) (view.Event, error) {
		e, err := l.events.get(ctx, r, id)
		return e.Event, err
	})
}

// Pairing returns a pairing of an event that has started, as it stands now.
func (l *League) Pairing(ctx context.Context, q view.PairingQuery) (view.Pairing, error) {
	return answer(ctx, l, func(r *reading) (shown view.Pairing, err error) {
		e, err := l.events.get(ctx, r, q.EventID)
		if err != nil {
			return shown, err
		}
		p, err := e.Pairing(q.Key)
		if err != nil {
			return shown, err
		}
		now := r.now
		if e.State == model.TournamentCancelled {
			now = e.EndedAt // no strike is missed after that
		}
		shown = view.Pairing{Pairing: p, Event: e.Event, Veto: p.Veto(now), PutOff: !p.State.Decided() && now.Before(p.ReadyAt)}
		if shown.Open() {
			shown.Chance = e.chance(p.Sides[0], p.Sides[1])
		}
		return shown, nil
	})
}

// EventVersion is [League.LiveVersion] for an event's page.
func (l *League) EventVersion(ctx context.Context, id int64) (LiveVersion, error) {
	return answer(ctx, l, func(r *reading) (LiveVersion, error) { return r.eventVersion(ctx, id) })
}

// PairingVersion is [League.EventVersion] for a pairing's page. It lasts a second at most, since a veto has a clock.
func (l *League) PairingVersion(ctx context.Context, eventID int64) (LiveVersion, error) {
	version, err := l.EventVersion(ctx, eventID)
	version.readAt = l.Now().Unix()
	return version, err
}

// EventsOf returns the open and running events that an account has entered or is invited to, the soonest first.
func (l *League) EventsOf(ctx context.Context, accountID int64) ([]view.Event, error) {
	return answer(ctx, l, func(r *reading) (events []view.Event, err error) {
		parts, err := r.q.Participations(ctx, model.PlayerOf(accountID))
		parts = slices.CompactFunc(parts, func(p, q model.Participation) bool { return p.TournamentID == q.TournamentID })
		for _, p := range slices.Backward(parts) {
			if p.State != model.TournamentOpen && p.State != model.TournamentRunning {
				continue
			}
			e, err := l.events.get(ctx, r, p.TournamentID)
			if err != nil {
				return nil, err
			}
			events = append(events, e.Event)
		}
		return events, err
	})
}
