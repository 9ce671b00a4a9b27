package league

import (
	"context"
	"math"
	"slices"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/view"
)

// filter is a [view.MatchQuery] with its names looked up.
type filter struct {
	view.MatchQuery
	mapID int64
	// from is included and until is not. Both are Unix seconds.
	from, until int64
	// careers has the matches of each player and clan that the query names, the subject's first.
	careers [][]part
	// players is how many of the careers are players'.
	players int
	// among holds all the matches that pass, if a pass over the index has found them already.
	among []position
}

// filter turns a query's names into ids, and reads the matches of its players and clans.
func (r *reading) filter(ctx context.Context, query view.MatchQuery) (_ *filter, err error) {
	f := &filter{MatchQuery: query, from: query.From.Unix(), until: math.MaxInt64}
	if !query.Until.IsZero() {
		f.until = query.Until.Unix()
	}
	if query.Map != "" {
		if f.mapID, err = r.mapID(query.Map); err != nil {
			return nil, err
		}
	}
	if query.ServerID != 0 {
		if _, err := r.server(query.ServerID); err != nil {
			return nil, err
		}
	}
	for i, name := range [...]string{query.Player, query.SecondPlayer, query.Clan, query.SecondClan} {
		if name == "" {
			continue
		}
		isClan := i >= 2
		career, err := r.careerNamed(ctx, name, isClan, query.Ladder)
		if err != nil {
			return nil, err
		}
		if f.careers = append(f.careers, career); !isClan {
			f.players++
		}
	}
	return f, checkMode(query.Mode)
}

// careerNamed returns the matches of a player, of a clan's members, or on the clan ladder of the clan itself.
func (r *reading) careerNamed(ctx context.Context, name string, isClan bool, ladder model.Ladder) ([]part, error) {
	c, err := r.competitor(name, isClan)
	switch {
	case err != nil:
		return nil, err
	case isClan && ladder == model.ClanLadder:
		return r.index.ofClan.at(c.ID), nil
	}
	return r.careerOf(ctx, r.q, c)
}

func (s span) touches(f *filter) bool {
	return int64(s.latest) >= f.from && int64(s.earliest) < f.until
}

// fits reports whether a match passes the filters that are about the match alone.
func (f *filter) fits(h *head) bool {
	return f.Counted.Allows(h.counted) && f.Void.Allows(h.void) &&
		int64(h.endedAt) >= f.from && int64(h.endedAt) < f.until &&
		anyOr(f.ServerID, int64(h.serverID)) && anyOr(f.mapID, int64(h.mapID)) &&
		anyOr(f.Kind, h.kind) && anyOr(f.Source, h.source) &&
		(f.Mode == model.AnyMode || f.Mode == model.Mode(h.mode)) &&
		(anyOr(f.Ladder, h.ladder) || f.Ladder == model.ClanLadder && h.clanMatch)
}

// anyOr reports whether a filter is not set, or has the value.
func anyOr[T int64 | ~uint8](filter, value T) bool { return filter == 0 || filter == value }

// suits reports whether a match passes the filters that are about how it went. There is an outcome for each of the careers.
func (x *matchIndex) suits(f *filter, h *head, outcomes []outcome) bool {
	rated := h.rated
	switch {
	case f.Ladder == model.ClanLadder:
		rated = h.clansRated
	case f.players > 0:
		rated = outcomes[0].rated()
	}
	if !f.Rated.Allows(rated) || f.players == 2 && !anyOr(f.Sides, sidesOf(h, outcomes[0], outcomes[1])) {
		return false
	}
	if len(outcomes) == 0 {
		outcomes = x.playersOf(h)
	} else {
		outcomes = outcomes[:1]
	}
	return f.Result == model.NoResult || slices.ContainsFunc(outcomes, func(o outcome) bool { return o.result() == f.Result })
}

// sidesOf says how two players of a match stood to each other, or returns 0 if their teams are unknown.
func sidesOf(h *head, a, b outcome) view.Sides {
	switch {
	case !model.Mode(h.mode).Teams():
		return view.OppositeSides
	case a.team() == 0 || b.team() == 0:
		return 0
	case a.team() == b.team():
		return view.SameSide
	}
	return view.OppositeSides
}
