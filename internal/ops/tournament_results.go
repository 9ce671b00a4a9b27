package ops

import (
	"cmp"
	"context"
	"time"

	"github.com/sauerworld/sauerworld/internal/bracket"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/referee"
	"github.com/sauerworld/sauerworld/internal/stats"
	"github.com/sauerworld/sauerworld/internal/store"
	"github.com/sauerworld/sauerworld/internal/tournament"
)

// Strike rules a map out of a pairing for the actor's side. Any of a team's players may.
// An organiser who does not play in the pairing strikes for the side whose turn it is.
func (ts Tournaments) Strike(ctx context.Context, actor Actor, id int64, key bracket.Key, mapName string) error {
	return ts.change(ctx, actor, ToActForEntrants, id, func(_ store.Queries, c *tournament.Change) error {
		p, err := c.Pairing(key)
		if err != nil {
			return err
		}
		var by bracket.ID
		if own := c.EntrantOf(actor.AccountID); own != nil && p.Side(own.ID) >= 0 {
			by = own.ID
		} else if actor.Organises(c.Tournament) {
			by = cmp.Or(p.Veto(ts.s.cfg.Now()).Turn, p.Sides[0], p.Sides[1])
		}
		return c.Strike(key, by, mapName)
	})
}

// RestartVeto undoes a pairing's strikes. Its veto begins again at a time, or now if that is zero, so this also puts it off.
func (ts Tournaments) RestartVeto(ctx context.Context, actor Actor, id int64, key bracket.Key, at time.Time) error {
	return ts.organise(ctx, actor, id, func(c *tournament.Change) error { return c.RestartVeto(key, at) })
}

// Walkover gives a pairing to one of its entrants, or with winner 0 to neither.
func (ts Tournaments) Walkover(ctx context.Context, actor Actor, id int64, key bracket.Key, winner int64) error {
	return ts.organise(ctx, actor, id, func(c *tournament.Change) error { return c.Walkover(key, winner) })
}

// Correct sets the games that each side of a pairing has won. It refuses if the sides are no longer those that the organiser saw.
func (ts Tournaments) Correct(ctx context.Context, actor Actor, id int64, m bracket.Meeting, wins [2]int) error {
	return ts.organise(ctx, actor, id, func(c *tournament.Change) error { return c.Correct(m, wins) })
}

// UndoRuling undoes [Tournaments.Walkover] or [Tournaments.Correct].
func (ts Tournaments) UndoRuling(ctx context.Context, actor Actor, id int64, key bracket.Key) error {
	return ts.organise(ctx, actor, id, func(c *tournament.Change) error { return c.UndoRuling(key) })
}

// Detach takes a match out of its pairing.
func (ts Tournaments) Detach(ctx context.Context, actor Actor, id, matchID int64) error {
	return ts.organise(ctx, actor, id, func(c *tournament.Change) error { return c.Detach(matchID) })
}

// Attach counts a match between a pairing's entrants as one of its games, whatever its map, time or server.
func (ts Tournaments) Attach(ctx context.Context, actor Actor, id int64, key bracket.Key, matchID int64) error {
	return ts.change(ctx, actor, ToOrganise, id, func(q store.Queries, c *tournament.Change) error {
		if err := actor.mustOrganise(c.Tournament); err != nil {
			return err
		}
		p, err := c.ReadyPairing(key)
		if err != nil {
			return err
		}
		m, err := unattachedMatch(ctx, q, matchID)
		if err != nil {
			return err
		}
		game, err := referee.GameOf(m, c.Tournament, p.Meeting)
		if err != nil {
			return err
		}
		shown, err := q.PublicMap(ctx, matchID)
		if err != nil {
			return err
		}
		err = c.Attach(game)
		c.ShowMapAs(matchID, shown)
		return err
	})
}

// unattachedMatch returns a match that is neither void nor a game of any event.
func unattachedMatch(ctx context.Context, q store.Queries, id int64) (*model.JudgedMatch, error) {
	figures, err := q.Figures(ctx)
	if err != nil {
		return nil, err
	}
	matches, _, err := stats.Load(ctx, q, figures.Generation, []int64{id})
	if err != nil || len(matches) == 0 {
		return nil, cmp.Or(err, model.Errorf(model.NotFound, "there is no match %d", id))
	}
	switch games, err := q.TournamentGames(ctx, id); {
	case err != nil:
		return nil, err
	case matches[0].Void:
		return nil, model.Errorf(model.Conflict, "match %d is void", id)
	case len(games) > 0:
		return nil, model.Errorf(model.Conflict, "match %d is already attached to pairing %s of %s", id, games[0].Pairing, games[0].Title)
	}
	return &matches[0], nil
}
