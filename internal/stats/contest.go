package stats

import (
	"cmp"
	"encoding/binary"
	"hash/fnv"
	"slices"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/rating"
)

// contest is a match as one ladder sees it. Its sides are sorted by id, the side with the lowest id
// first. Its entrants have no standings until it is settled.
type contest struct {
	rating.Game
	// day is when it was played.
	day model.Day
}

// contestsOf returns a match's contest of players, if it is on a ladder, and then that of its clans, if it is a clan match.
func contestsOf(m *model.JudgedMatch) []contest {
	if m.Verdict.Ladder == model.NoLadder {
		return nil
	}
	var players, clans [2][]rating.Entrant
	var results [2]model.Result
	for i, side := range m.Sides() {
		players[i] = make([]rating.Entrant, len(side))
		for j, at := range side {
			v := m.Verdict.Players[at]
			players[i][j], results[i] = rating.Entrant{ID: m.Players[at].AccountID, NoGain: v.NoGain, Missed: v.Missed}, v.Result
		}
		if m.Verdict.ClanMatch {
			id, _ := m.ClanSide(side)
			clans[i] = []rating.Entrant{{ID: id, NoGain: players[i][0].NoGain}}
		}
	}
	contests := []contest{newContest(m, m.Verdict.Ladder, players, results)}
	if m.Verdict.ClanMatch {
		contests = append(contests, newContest(m, model.ClanLadder, clans, results))
	}
	return contests
}

func newContest(m *model.JudgedMatch, ladder model.Ladder, sides [2][]rating.Entrant, results [2]model.Result) contest {
	for _, side := range sides {
		slices.SortFunc(side, func(a, b rating.Entrant) int { return cmp.Compare(a.ID, b.ID) })
	}
	if sides[1][0].ID < sides[0][0].ID {
		sides[0], sides[1], results[0] = sides[1], sides[0], results[1]
	}
	game := rating.Game{Ladder: ladder, At: m.ReceivedAt.Unix(), Sides: sides, Result: results[0], Margin: m.Verdict.Margin}
	return contest{Game: game, day: model.DayOf(m.EndedAt)}
}

func (c contest) appendCompetitors(competitors []model.Competitor) []model.Competitor {
	for _, side := range c.Sides {
		for _, e := range side {
			competitors = append(competitors, c.Ladder.Competitor(e.ID))
		}
	}
	return competitors
}

// pairingShift puts a pairing's day above the digest of its line-ups.
const pairingShift = 44

// pairing is the same for all games between these two line-ups that end on one day, whatever their mode.
func (c contest) pairing() int64 {
	text := make([]byte, 0, 64)
	if c.Ladder == model.ClanLadder {
		text = append(text, 0)
	}
	for _, side := range c.Sides {
		for _, e := range side {
			text = binary.AppendVarint(text, e.ID)
		}
		text = append(text, 0)
	}
	hash := fnv.New64a()
	hash.Write(text)
	return firstPairingOf(c.day) | int64(hash.Sum64()&(1<<pairingShift-1))
}

func firstPairingOf(day model.Day) int64 { return int64(day) << pairingShift }
