package stats

import (
	"cmp"
	"encoding/binary"
	"hash/fnv"
	"slices"

	"github.com/sauerworld/sauerworld/internal/model"
)

// contest is a match as one ladder sees it: two sides, of players or of one clan each.
type contest struct {
	match  *model.Match
	ladder model.Ladder
	// sides are sorted by id, the side with the lowest id first.
	sides [2][]entrant
}

// entrant is a player or clan on one side of a contest.
type entrant struct {
	id     int64
	result model.Result
	noGain bool
}

// contestsOf returns a match's contest of players, if it is on a ladder, and then that of its clans, if it is a clan match.
func contestsOf(m *model.JudgedMatch) []contest {
	if m.Verdict.Ladder == model.NoLadder {
		return nil
	}
	var players, clans [2][]entrant
	for i, side := range m.Sides() {
		players[i] = make([]entrant, len(side))
		for j, at := range side {
			v := m.Verdict.Players[at]
			players[i][j] = entrant{id: m.Players[at].AccountID, result: v.Result, noGain: v.NoGain}
		}
		if m.Verdict.ClanMatch {
			id, result := m.ClanSide(side)
			clans[i] = []entrant{{id: id, result: result, noGain: players[i][0].noGain}}
		}
	}
	contests := []contest{newContest(m.Match, m.Verdict.Ladder, players)}
	if m.Verdict.ClanMatch {
		contests = append(contests, newContest(m.Match, model.ClanLadder, clans))
	}
	return contests
}

func newContest(m *model.Match, ladder model.Ladder, sides [2][]entrant) contest {
	for _, side := range sides {
		slices.SortFunc(side, func(a, b entrant) int { return cmp.Compare(a.id, b.id) })
	}
	if sides[1][0].id < sides[0][0].id {
		sides[0], sides[1] = sides[1], sides[0]
	}
	return contest{match: m, ladder: ladder, sides: sides}
}

func (c contest) appendCompetitors(competitors []model.Competitor) []model.Competitor {
	for _, side := range c.sides {
		for _, e := range side {
			competitors = append(competitors, c.ladder.Competitor(e.id))
		}
	}
	return competitors
}

// pairingShift puts a pairing's day above the digest of its line-ups.
const pairingShift = 44

// pairing is the same for all games between these two line-ups that end on one day, whatever their mode.
func (c contest) pairing() int64 {
	text := make([]byte, 0, 64)
	if c.ladder == model.ClanLadder {
		text = append(text, 0)
	}
	for _, side := range c.sides {
		for _, e := range side {
			text = binary.AppendVarint(text, e.id)
		}
		text = append(text, 0)
	}
	hash := fnv.New64a()
	hash.Write(text)
	return firstPairingOf(model.DayOf(c.match.EndedAt)) | int64(hash.Sum64()&(1<<pairingShift-1))
}

func firstPairingOf(day model.Day) int64 { return int64(day) << pairingShift }
