package rating

import (
	"cmp"
	"math"
	"slices"

	"github.com/sauerworld/sauerworld/internal/model"
)

const (
	// maxLead is how far above the opponents' rating a match can lift a side's. To climb, one must beat
	// someone who has climbed, which a friend who always loses or a new account has not.
	maxLead = 400
	// meanSlack is how much further it can lift the filter's mean, which would otherwise save up farmed points.
	meanSlack = 100
)

// Game is a match as one ladder sees it: two sides, of players or of one clan each.
type Game struct {
	Ladder model.Ladder
	// At is when it is rated, in Unix seconds.
	At    int64
	Sides [2][]Entrant
	// Result is the first side's. It and Margin are needed only by [Game.Rate].
	Result model.Result
	Margin model.Margin
}

// Entrant is a player or clan on one side of a [Game].
type Entrant struct {
	ID int64
	// Standings are all of theirs, which [Game.Rate] changes.
	Standings *model.Standings
	// NoGain and Missed are as in a [model.PlayerVerdict].
	NoGain bool
	Missed uint8
}

// Predict returns a forecast for each entrant, side by side, and moves nothing.
func (g *Game) Predict() model.Forecasts {
	forecasts, _ := g.predict(nil)
	return forecasts
}

// member is an entrant just before a game.
type member struct {
	Estimate
	skill model.Skill
}

// predict also appends each entrant's state to members.
func (g *Game) predict(members []member) (model.Forecasts, []member) {
	forecasts := make(model.Forecasts, 0, len(g.Sides[0])+len(g.Sides[1]))
	var sides [2]Estimate
	for s, side := range g.Sides {
		for _, e := range side {
			m := member{skill: skillAt(*e.Standings, g.At)}
			m.Estimate = estimate(*e.Standings, &m.skill, g.Ladder, g.At)
			members = append(members, m)
			sides[s].add(m.Estimate, 1/float64(len(side)))

			standing := e.Standings.On(g.Ladder)
			shown, settled := Round(m.Value), standing != nil && !Provisional(standing, g.At)
			forecasts = append(forecasts, model.Forecast{
				ID: e.ID, Before: shown, After: shown, Deviation: int16(Round(m.Deviation)), Settled: settled, SettledAfter: settled,
			})
		}
	}
	chance := WinChance(sides[0], sides[1])
	for i := range forecasts {
		if forecasts[i].WinChance = chance; i >= len(g.Sides[0]) {
			forecasts[i].WinChance = 1 - chance
		}
	}
	return forecasts, members
}

// Rate moves the entrants' standings by the game's result, and returns their forecasts as [Game.Predict] does.
func (g *Game) Rate() model.Forecasts {
	const usualEntrants = 8 // room for them stays on the stack
	forecasts, members := g.predict(make([]member, 0, usualEntrants))
	bySide := [2][]member{members[:len(g.Sides[0])], members[len(g.Sides[0]):]}

	// A side is the mean of its members, each by the time that they played.
	var sides [2]Estimate
	var sizes [2]float64
	for s, side := range g.Sides {
		for _, e := range side {
			sizes[s] += e.share()
		}
		for i, e := range side {
			sides[s].add(bySide[s][i].Estimate, e.share()/sizes[s])
		}
	}
	// The luck of teammates evens out in part.
	variance := sides[0].variance + sides[1].variance + 1/math.Sqrt(max((sizes[0]+sizes[1])/2, 1))
	surprise, result := g.surprise(sides[0].mean-sides[1].mean), g.Result

	at := 0
	for s, side := range g.Sides {
		room := max(sides[1-s].Value+maxLead-sides[s].Value, 0)
		for i, e := range side {
			m := &bySide[s][i]
			before := m.skill.Means
			g.teach(e, &m.skill, result, measure{surprise, variance, e.share() / sizes[s]})
			limitRise(&m.skill, before, slot(g.Ladder), m.Value+room+meanSlack)
			after := ratingOf(&m.skill, slot(g.Ladder))
			after.Value = follow(m.Value, min(after.Value, m.Value+room), result, e.NoGain)

			standing := g.enter(e, result, g.Sides[1-s])
			standing.Rating, standing.Skill = after, m.skill
			f := &forecasts[at]
			f.After, f.Deviation, f.SettledAfter = Round(after.Value), int16(Round(after.Deviation)), !Provisional(standing, g.At)
			at++
		}
		surprise, result = -surprise, result.Opposite()
	}
	return forecasts
}

func (e Entrant) share() float64 { return 1 - float64(e.Missed)/100 }

// surprise returns how much better the first side did than its lead in skill had promised.
func (g *Game) surprise(lead float64) float64 {
	// No more is expected than a match can show.
	expected := min(max(lead, -maxGap), maxGap)
	switch g.Result {
	case model.Win:
		return gapShown(g.Margin, expected) - expected
	case model.Loss:
		return -gapShown(g.Margin, -expected) - expected
	default:
		return -expected
	}
}

// teach brings an entrant's skill up to date.
func (g *Game) teach(e Entrant, skill *model.Skill, result model.Result, m measure) {
	if e.NoGain {
		m.surprise = min(m.surprise, 0)
	}
	learn(skill, slot(g.Ladder), m)
	if quit := g.Margin.Forfeit && result == model.Loss; !quit && !e.NoGain {
		practise(skill)
	}
	skill.Games++
}

// follow moves a shown rating to a target, unless it would fall after a win or rise after a loss.
func follow(shown, target float64, result model.Result, noGain bool) float64 {
	if result == model.Win {
		target = max(target, shown)
	}
	if result == model.Loss || noGain {
		target = min(target, shown)
	}
	return target
}

// enter adds the game to an entrant's standing on its ladder, and returns that.
func (g *Game) enter(e Entrant, result model.Result, opponents []Entrant) *model.Standing {
	s := e.Standings.On(g.Ladder)
	if s == nil {
		*e.Standings = append(*e.Standings, model.Standing{Ladder: g.Ladder})
		slices.SortFunc(*e.Standings, func(a, b model.Standing) int { return cmp.Compare(a.Ladder, b.Ladder) })
		s = e.Standings.On(g.Ladder)
	}
	s.LastPlayed = g.At
	s.Add(result)
	for _, opponent := range opponents {
		if len(s.Opponents) < MinOpponents && !slices.Contains(s.Opponents, opponent.ID) {
			s.Opponents = append(s.Opponents, opponent.ID)
		}
	}
	return s
}
