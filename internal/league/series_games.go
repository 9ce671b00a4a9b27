package league

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/sauerworld/sauerworld/internal/model"
)

// seriesReach is how far from a game, in seconds, players' other games are looked at. It is twice the longest series.
const seriesReach = model.SecondsPerDay

// gamesBetweenClans returns a clan's games against one rival or, for 0, against all, by rival and then by time.
// A clan can field two teams at once, so a game against a third ends no war.
func (r *reading) gamesBetweenClans(clanID, rivalID int64) []seriesGame {
	parts, rivals := r.index.ofClan.at(clanID), r.index.rivals.at(clanID)
	if len(parts) == 0 {
		return nil
	}
	wanted := func(i int) bool {
		return (rivalID == 0 || int64(rivals[i]) == rivalID) && r.index.heads[parts[i].at].counted
	}

	// Counting the games of each rival gives them their places, in which they are all but in order already.
	next := make([]int32, slices.Max(rivals)+2)
	for i, rival := range rivals {
		if wanted(i) {
			next[rival+1]++
		}
	}
	for i := 1; i < len(next); i++ {
		next[i] += next[i-1]
	}
	games := make([]seriesGame, next[len(next)-1])
	for i, rival := range rivals {
		if h := &r.index.heads[parts[i].at]; wanted(i) {
			games[next[rival]] = seriesGame{id: int64(h.id), endedAt: int64(h.endedAt), rival: int64(rival), result: parts[i].outcome.result()}
			next[rival]++
		}
	}
	var start int32
	for _, end := range next {
		slices.SortFunc(games[start:end], byTime)
		start = end
	}
	return games
}

// gamesBetweenPlayers returns the games of two players around a time, in order. Those in which they
// were opponents, and not for two clans, have a rival.
func (r *reading) gamesBetweenPlayers(ctx context.Context, a, b, around int64) ([]seriesGame, error) {
	from, until := around-seriesReach, around+seriesReach
	lowest, highest := r.index.idsBetween(from, until)
	var near []part
	for _, id := range [...]int64{a, b} {
		rows, err := r.q.AppendAppearances(ctx, nil, model.PlayerOf(id), lowest-1, highest)
		if err != nil {
			return nil, err
		}
		for _, p := range r.index.parts(rows) {
			if h := &r.index.heads[p.at]; h.isGame() && h.endedBetween(from, until) {
				near = append(near, p)
			}
		}
	}
	slices.SortFunc(near, func(p, q part) int { return cmp.Compare(p.at, q.at) })

	var games []seriesGame
	for i, p := range near {
		h := &r.index.heads[p.at]
		switch {
		case i == 0 || near[i-1].at != p.at:
			games = append(games, seriesGame{id: int64(h.id), endedAt: int64(h.endedAt)})
		case !h.clanMatch && (h.ladder.Duel() || p.outcome.team() != near[i-1].outcome.team()):
			games[len(games)-1].rival = b
		}
	}
	slices.SortFunc(games, byTime)
	return games, nil
}

// isGame reports whether a match can be a game of a series.
func (h *head) isGame() bool { return h.counted && h.ladder != model.NoLadder }

func (h *head) endedBetween(from, until int64) bool {
	return int64(h.endedAt) >= from && int64(h.endedAt) <= until
}

// idsBetween bounds the ids of the matches that ended between two times, so that no whole career need be read for them.
func (x *matchIndex) idsBetween(from, until int64) (lowest, highest int64) {
	lowest = math.MaxInt32
	for i := 0; i*spanSize < len(x.heads); i++ {
		if i < len(x.spans) && (int64(x.spans[i].latest) < from || int64(x.spans[i].earliest) > until) {
			continue
		}
		for _, h := range first(x.heads[i*spanSize:], spanSize) {
			if h.endedBetween(from, until) {
				lowest, highest = min(lowest, int64(h.id)), max(highest, int64(h.id))
			}
		}
	}
	return lowest, highest
}

// mapOf returns the name of a match's map, as it may be shown.
func (r *reading) mapOf(matchID int64) string {
	if r.hidings.matches[matchID] {
		return model.HiddenText
	}
	return r.maps.at(int64(r.index.head(matchID).mapID))
}

// SampleSeries returns the id of a game of the latest series, or 0 if there is none.
func (l *League) SampleSeries(ctx context.Context) (int64, error) {
	return answer(ctx, l, func(r *reading) (int64, error) {
		for _, h := range slices.Backward(r.index.heads) {
			if h.isGame() {
				return int64(h.id), nil
			}
		}
		return 0, nil
	})
}
