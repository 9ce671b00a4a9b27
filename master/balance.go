package master

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/sauerworld/sauerworld/internal/balance"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/rating"
	"github.com/sauerworld/sauerworld/master/record"
	"github.com/sauerworld/sauerworld/master/wire"
)

// tellBalance answers a player who asks for the fairest teams. All see moves that a player asked
// for, since others must make them. Any other answer is for the asker alone.
func (l *link) tellBalance(ctx context.Context, rec *record.Record, asker uint16, key model.ServerKey, arrived time.Time) {
	lines, public := l.answerBalance(ctx, rec, asker, key, arrived)
	to := int(asker)
	if public {
		to = wire.Everyone
	}
	var out []byte
	for _, text := range lines {
		out = wire.AppendTell(out, wire.Message{Match: rec.ID, Player: to, Text: text})
	}
	l.send(out)
}

func (l *link) answerBalance(ctx context.Context, rec *record.Record, asker uint16, key model.ServerKey, arrived time.Time) (lines []string, public bool) {
	if !model.Mode(rec.Mode).Teams() {
		return []string{"balance is for team modes"}, false
	}
	// This limit spares the players' consoles too, so it holds for trusted servers as well.
	if rate := l.master.limits.balanceAnswers; !rate.Allow(key, arrived) {
		l.master.counters.refusals.Add(1)
		return []string{fmt.Sprintf("balance was asked for just now: wait %d s", int(math.Ceil(rate.RetryAfter(key, arrived).Seconds())))}, false
	}
	lineup, failure := l.lineup(ctx, l.master.limits.lineups, rec, key, arrived)
	if lineup == nil {
		return []string{"cannot balance now: " + failure}, false
	}
	// The game shares out bots by itself.
	seats := slices.DeleteFunc(lineup.Seats, func(s model.Seat) bool { return s.Bot || !s.Playing })
	if len(seats) < 2 {
		return []string{"balance needs two players"}, false
	}
	lines, moves := suggestTeams(seats)
	if moves && lineup.Outlook.Unrated == model.Rated && rec.Length >= record.Start {
		lines = append(lines, "this game is rated with the teams that it has: move at the start of the next map")
	}
	return lines, moves && slices.ContainsFunc(seats, func(s model.Seat) bool { return s.Number == asker })
}

// suggestTeams words the fairest teams for two or more players, and reports whether anyone has to move.
func suggestTeams(seats []model.Seat) (lines []string, moves bool) {
	teams := mainTeams(seats)
	players, guests := make([]balance.Player, len(seats)), ""
	for i, s := range seats {
		players[i] = balance.Player{Rating: int(s.Login.Rating), Side: balance.Neither}
		if s.Login.AccountID == 0 {
			players[i].Rating, guests = rating.StartValue, fmt.Sprintf(" (guests count as %d)", rating.StartValue)
		}
		if side := slices.Index(teams[:], s.Team); side >= 0 {
			players[i].Side = balance.Side(side)
		}
	}
	var movers [2][]string
	for i, side := range balance.Teams(players) {
		if side != players[i].Side {
			movers[side], players[i].Side = append(movers[side], seats[i].Nick), side
		}
	}
	for side, nicks := range movers {
		lines = append(lines, wrap("for fair teams, move to "+teams[side]+": ", nicks)...)
	}
	means := balance.Means(players)
	strength := fmt.Sprintf("%s %d against %s %d%s", teams[0], means[0], teams[1], means[1], guests)
	if len(lines) == 0 {
		return []string{"no move makes the teams much fairer: " + strength}, false
	}
	return append(lines, "that makes "+strength), true
}

// mainTeams returns the two largest teams. The game's own two fill in, and win ties.
func mainTeams(seats []model.Seat) [2]string {
	usual := map[string]int{"good": 2, "evil": 1}
	sizes := map[string]int{"good": 0, "evil": 0}
	for _, s := range seats {
		sizes[s.Team]++
	}
	delete(sizes, "")
	return [2]string(slices.SortedFunc(maps.Keys(sizes), func(a, b string) int {
		return cmp.Or(cmp.Compare(sizes[b], sizes[a]), cmp.Compare(usual[b], usual[a]), cmp.Compare(a, b))
	}))
}
