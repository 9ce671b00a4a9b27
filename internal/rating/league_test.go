package rating_test

import (
	"cmp"
	"math"
	"math/rand/v2"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/rating"
)

// player is someone in a simulated league, whose true strength in points is known.
type player struct {
	id        int64
	strength  float64
	standings model.Standings
}

func (p *player) shown(ladder model.Ladder) float64 {
	return rating.Current(p.standings, ladder, 0).Value
}

func standingsOf(players []*player) (all []model.Standings) {
	for _, p := range players {
		all = append(all, p.standings)
	}
	return all
}

// chanceOf returns the chance that side a beats side b.
func chanceOf(ladder model.Ladder, now int64, a, b []*player) float64 {
	return rating.WinChance(rating.Side(ladder, now, standingsOf(a)), rating.Side(ladder, now, standingsOf(b)))
}

// gameOf returns the game in which two sides made these scores.
func gameOf(ladder model.Ladder, at int64, a, b []*player, scores [2]model.SideScore) *rating.Game {
	g := &rating.Game{Ladder: ladder, At: at, Result: model.Draw}
	switch cmp.Compare(scores[0].Score, scores[1].Score) {
	case 1:
		g.Result, g.Margin = model.Win, model.Margin{Winner: scores[0], Loser: scores[1]}
	case -1:
		g.Result, g.Margin = model.Loss, model.Margin{Winner: scores[1], Loser: scores[0]}
	}
	for s, side := range [...][]*player{a, b} {
		for _, p := range side {
			g.Sides[s] = append(g.Sides[s], rating.Entrant{ID: p.id, Standings: &p.standings})
		}
	}
	return g
}

// league plays games frag by frag, and knows nothing of how they are rated.
type league struct {
	*rand.Rand
	players []*player
	now     int64
	lastID  int64
}

// newLeague has players whose strengths spread as those in real tournaments do.
func newLeague(seed uint64, size int) *league {
	l := &league{Rand: rand.New(rand.NewPCG(seed, 0))}
	for range size {
		l.players = append(l.players, l.newcomer(1500+300*l.NormFloat64()))
	}
	return l
}

// settledLeague has played 60 duels a head, over two months.
func settledLeague(seed uint64) *league {
	l := newLeague(seed, 40)
	for range 1200 {
		l.now += day / 20
		pair := l.draw(2)
		l.duel(pair[0], pair[1])
	}
	return l
}

func (l *league) newcomer(strength float64) *player {
	l.lastID++
	return &player{id: l.lastID, strength: strength}
}

// draw returns n different players.
func (l *league) draw(n int) []*player {
	drawn := make([]*player, n)
	for i := range drawn {
		j := i + l.IntN(len(l.players)-i)
		l.players[i], l.players[j] = l.players[j], l.players[i]
		drawn[i] = l.players[i]
	}
	return drawn
}

// A contest is how a mode is scored: its points in all, and the lead in strength that makes the odds for each e : 1.
type contest struct {
	points int
	lead   float64
}

var (
	byFrags = contest{points: 150, lead: 1300} // 400 points of strength make about 86 : 64
	byFlags = contest{points: 10, lead: 300}
)

// odds returns the chance that a takes any one point from b, in their form of the day.
func (l *league) odds(c contest, a, b []*player) float64 {
	form := func(side []*player) (mean float64) {
		for _, p := range side {
			mean += (p.strength + 120*l.NormFloat64()) / float64(len(side))
		}
		return mean
	}
	return 1 / (1 + math.Exp((form(b)-form(a))/c.lead))
}

func (l *league) score(points int, odds float64) (scores [2]model.SideScore) {
	for range points {
		if l.Float64() < odds {
			scores[0].Score++
		} else {
			scores[1].Score++
		}
	}
	return scores
}

func (l *league) game(ladder model.Ladder, c contest, a, b []*player) *rating.Game {
	return gameOf(ladder, l.now, a, b, l.score(c.points, l.odds(c, a, b)))
}

func (l *league) duel(a, b *player) {
	l.game(model.InstaDuel, byFrags, []*player{a}, []*player{b}).Rate()
}

// rout has a beat b by the widest margin, as agreed between them.
func (l *league) rout(a, b *player) {
	gameOf(model.InstaDuel, l.now, []*player{a}, []*player{b}, [2]model.SideScore{{Score: 150}, {}}).Rate()
}

// offset returns how far the league's ratings are above its strengths on average, and their standard error about that.
func (l *league) offset(ladder model.Ladder) (mean, spread float64) {
	var squares float64
	for _, p := range l.players {
		off := p.shown(ladder) - p.strength
		mean, squares = mean+off/float64(len(l.players)), squares+off*off/float64(len(l.players))
	}
	return mean, math.Sqrt(squares - mean*mean)
}
