package league

import (
	"cmp"
	"iter"
	"slices"
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/view"
)

// seriesGap is [view.SeriesGap] in seconds.
const seriesGap = int64(view.SeriesGap / time.Second)

// A seriesGame is a match that counts and fits a ladder, from the point of view of one side.
type seriesGame struct {
	id, endedAt int64
	// rival is 0 for a game that only comes between others, and so ends their series.
	rival int64
	// result is known for clans only.
	result model.Result
}

// byTime goes by the end of play, and not by arrival, since one server's records can come late.
func byTime(a, b seriesGame) int {
	if a.endedAt != b.endedAt {
		return cmp.Compare(a.endedAt, b.endedAt)
	}
	return cmp.Compare(a.id, b.id)
}

// runs cuts games into series: neighbours belong together if they have one rival, and no long break between them.
func runs(games []seriesGame) iter.Seq[[]seriesGame] {
	return func(yield func([]seriesGame) bool) {
		for len(games) > 0 {
			n := 1
			for n < min(len(games), view.MaxSeriesGames) && games[n].rival == games[0].rival && games[n].endedAt-games[n-1].endedAt <= seriesGap {
				n++
			}
			if games[0].rival != 0 && !yield(games[:n]) {
				return
			}
			games = games[n:]
		}
	}
}

// nearestRun returns the run that has a match, and the match's place in it. If none has, it returns the
// run whose game ended nearest to it, within the gap.
func nearestRun(games []seriesGame, id, endedAt int64) (nearest []seriesGame, at int) {
	least := seriesGap + 1
	for run := range runs(games) {
		if i := slices.IndexFunc(run, func(g seriesGame) bool { return g.id == id }); i >= 0 {
			return run, i
		}
		for i, g := range run {
			if distance := max(g.endedAt-endedAt, endedAt-g.endedAt); distance < least {
				nearest, at, least = run, i, distance
			}
		}
	}
	return nearest, at
}
