package stats

import (
	"cmp"
	"encoding/binary"
	"hash/fnv"
	"slices"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/rating"
)

// duelFormLength is the number of latest duels that a pair of players keeps.
const duelFormLength = 30

// contest is a match as one ladder sees it: two sides, of players or of one clan each.
type contest struct {
	match  *model.Match
	ladder model.Ladder
	// sides are sorted by id, the side with the lowest id first.
	sides   [2][]*subject
	results [2]model.Result
}

// enterContests gives a match that fits a ladder its ruling, and moves the ratings if it counts.
func (l *ledger) enterContests(m *model.Match, counted bool) {
	ruling := model.SheetAt[*model.Ruling](l.closed, model.MatchRuling.Of(m.ID))
	lineUps := sides(m)
	results := [2]model.Result{lineUps[0][0].Result, lineUps[1][0].Result}

	var members [2][]*subject
	for i, lineUp := range lineUps {
		for _, p := range lineUp {
			members[i] = append(members[i], l.subject(players, p.AccountID))
		}
	}
	ruling.Players, ruling.Capped = newContest(m, m.Ladder, members, results).settle(counted)
	if counted && m.Ladder.Duel() {
		l.enterDuel(m, lineUps[0][0], lineUps[1][0])
	}
	if !m.ClanMatch {
		return
	}

	for i, lineUp := range lineUps {
		members[i] = []*subject{l.subject(clans, lineUp[0].ClanID)}
		var sum model.Score
		for _, p := range lineUp {
			sum = sum.Plus(p.Score)
		}
		members[i][0].latest().setScore(sum, results[i])
	}
	ruling.Clans, _ = newContest(m, model.ClanLadder, members, results).settle(counted)
}

func newContest(m *model.Match, ladder model.Ladder, sides [2][]*subject, results [2]model.Result) contest {
	for _, side := range sides {
		slices.SortFunc(side, func(a, b *subject) int { return cmp.Compare(a.id, b.id) })
	}
	if sides[1][0].id < sides[0][0].id {
		sides[0], sides[1], results[0], results[1] = sides[1], sides[0], results[1], results[0]
	}
	return contest{match: m, ladder: ladder, sides: sides, results: results}
}

// settle predicts the contest from the ratings before it and, if it is to be rated, moves them.
func (c contest) settle(counted bool) (forecasts []model.Forecast, capped bool) {
	now := c.match.EndedAt.Unix()
	var before [2][]model.Rating
	var teams [2]model.Rating
	var established [2]bool
	for i, side := range c.sides {
		before[i] = make([]model.Rating, len(side))
		for j, s := range side {
			before[i][j] = rating.Current(s.card, c.ladder, now)
		}
		teams[i] = rating.Team(before[i])
		standing := side[0].card.Standing(c.ladder)
		established[i] = standing != nil && !rating.Provisional(standing, now)
	}
	capped = counted && c.countPairing() > rating.DailyCap

	forecasts = make([]model.Forecast, 0, len(c.sides[0])+len(c.sides[1]))
	for i, side := range c.sides {
		opponents, result, chance := c.sides[1-i], c.results[i], rating.WinChance(teams[i], teams[1-i])
		for j, s := range side {
			after := before[i][j]
			if counted && !capped {
				after = rating.AfterMatch(after, teams[i], teams[1-i], result)
				s.enterRating(c, before[i][j], after, result, opponents)
			}
			forecasts = append(forecasts, model.Forecast{
				ID: s.id, WinChance: chance, Before: rating.Round(before[i][j].Value), After: rating.Round(after.Value),
			})
		}
		if !counted || c.ladder == model.TeamLadder {
			continue
		}
		entry(&side[0].career.Rivals, opponents[0].id, rivalID).Add(result)
		if result == model.Win && !capped && established[1-i] {
			offerWin(side[0].career, model.BestWin{
				MatchID: c.match.ID, OpponentID: opponents[0].id, Ladder: c.ladder, Rating: rating.Round(teams[1-i].Value),
			})
		}
	}
	return forecasts, capped
}

// countPairing counts this game of the two line-ups, on whichever ladder, and returns today's number.
func (c contest) countPairing() int64 {
	var ids []byte
	for _, side := range c.sides {
		for _, s := range side {
			ids = binary.AppendVarint(ids, s.id)
		}
		ids = append(ids, 0)
	}
	hash := fnv.New64a()
	hash.Write(ids)

	career := c.sides[0][0].career
	if today := model.DayOf(c.match.EndedAt); career.PairingDay != today {
		career.PairingDay, career.Pairings = today, career.Pairings[:0]
	}
	pairing := entry(&career.Pairings, int64(hash.Sum64()), countID)
	pairing.Matches++
	return pairing.Matches
}

func (l *ledger) enterDuel(m *model.Match, low, high *model.Participant) {
	if high.AccountID < low.AccountID {
		low, high = high, low
	}
	d := model.SheetAt[*model.Duels](l.sheets, model.PairKey(low.AccountID, high.AccountID))
	d.Low.Add(low.Totals(low.Result))
	d.High.Add(high.Totals(high.Result))
	entry(&d.Ladders, int64(m.Ladder), rivalID).Add(low.Result)
	entry(&d.Maps, m.MapID, rivalID).Add(low.Result)
	push(&d.Form, model.Outcome{MatchID: m.ID, Result: low.Result}, duelFormLength)
}
