package rating_test

import (
	"slices"
	"testing"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/rating"
)

// within fails unless a simulated figure is within its bounds, which docs/ratings.md states.
func within(t *testing.T, what string, got, low, high float64) {
	t.Helper()
	if t.Logf("%s: %.3f", what, got); !(got >= low && got <= high) {
		t.Errorf("%s: want from %v to %v", what, low, high)
	}
}

func TestTeamGamesFindEachPlayersStrength(t *testing.T) {
	for name, c := range map[string]contest{"frags": {4 * byFrags.points, byFrags.lead}, "flags": byFlags} {
		t.Run(name, func(t *testing.T) {
			l := newLeague(2, 100)
			var games, promised, kept float64
			for i := range 2500 { // 200 a head
				l.now += day / 10
				players := l.draw(8)
				g := l.game(model.TeamLadder, c, players[:4], players[4:])
				if chance := g.Rate()[0].WinChance; i >= 500 && g.Result != model.Draw {
					games, promised = games+1, promised+max(chance, 1-chance)
					if chance > 0.5 == (g.Result == model.Win) {
						kept++
					}
				}
				if i == 500 {
					ranked := slices.DeleteFunc(slices.Clone(l.players), func(p *player) bool { return rating.Provisional(&p.standings[0], l.now) })
					within(t, "ranked of 100 after 40 games a head", float64(len(ranked)), 80, 100)
				}
			}
			_, spread := l.offset(model.TeamLadder)
			within(t, "error in points", spread, 0, 125)
			within(t, "favourites' share of wins, less their chances", (kept-promised)/games, -0.04, 0.04)
		})
	}
}

func TestExpertNewcomerIsFoundWithinTenGames(t *testing.T) {
	l := settledLeague(3)
	offset, _ := l.offset(model.InstaDuel)
	const experts, strength = 20, 2200
	var shown, cost float64
	for range experts {
		expert := l.newcomer(strength)
		for _, p := range l.draw(rating.MinGames) {
			victim := &player{id: p.id, standings: slices.Clone(p.standings), strength: p.strength}
			l.duel(expert, victim)
			cost += (p.shown(model.InstaDuel) - victim.shown(model.InstaDuel)) / experts / rating.MinGames
		}
		if shown += expert.shown(model.InstaDuel) / experts; rating.Provisional(&expert.standings[0], l.now) {
			t.Errorf("still provisional: %+v", expert.standings[0].Rating)
		}
	}
	within(t, "rating less strength", shown-offset-strength, -150, 50)
	within(t, "what a game costs a regular", cost, 0, 15)
}

func TestFarmingAFriendEarnsNoRankAndIsUndone(t *testing.T) {
	l := settledLeague(4)
	offset, _ := l.offset(model.InstaDuel)
	farmer, friend := l.newcomer(1500), l.newcomer(1500)
	for range 30 {
		l.now += day
		for range rating.DailyCap {
			l.rout(farmer, friend)
		}
	}
	within(t, "after a month", farmer.shown(model.InstaDuel), 1500, 1900)
	within(t, "on another ladder", farmer.shown(model.EfficDuel), 1500, 1900)
	if !rating.Provisional(&farmer.standings[0], l.now) {
		t.Error("one opponent was enough for a rank")
	}
	for range 80 {
		l.now += day / 2
		l.duel(farmer, l.draw(1)[0])
	}
	within(t, "rating less strength after 80 honest games", farmer.shown(model.InstaDuel)-offset-farmer.strength, -100, 100)
}

func TestFriendsWhoTakeTurnsGainOnlyTheirPractice(t *testing.T) {
	l := newLeague(5, 2)
	for i := range 2000 {
		l.now += day / rating.DailyCap
		l.rout(l.players[i%2], l.players[1-i%2])
	}
	within(t, "their mean rating", (l.players[0].shown(model.InstaDuel)+l.players[1].shown(model.InstaDuel))/2, 1500, 1770)
}

func TestThrowawayAccountsLiftNobodyPast1900(t *testing.T) {
	l := settledLeague(6)
	slices.SortFunc(l.players, func(a, b *player) int { return int(b.shown(model.InstaDuel) - a.shown(model.InstaDuel)) })
	best, fresh := l.players[0], l.newcomer(1500)
	before := best.shown(model.InstaDuel)
	for range 200 {
		l.rout(best, l.newcomer(0))
		l.rout(fresh, l.newcomer(0))
	}
	within(t, "the best player before", before, 2000, 3000)
	within(t, "the best player's gain", best.shown(model.InstaDuel)-before, 0, 0)
	within(t, "a new account", fresh.shown(model.InstaDuel), 1500, 1900)
	gameOf(model.InstaDuel, l.now, []*player{fresh}, []*player{best}, [2]model.SideScore{{Score: 76}, {Score: 74}}).Rate()
	within(t, "after one lucky win over the best", fresh.shown(model.InstaDuel), 1900, 2050)
}

// Newcomers start weak and improve, and most soon leave. That drains points from a plain ladder year by year.
func TestRatingsKeepTheirMeaningOverFiveYears(t *testing.T) {
	l := newLeague(7, 100)
	left := map[*player]float64{} // what each has yet to learn
	var offsets []float64
	for today := 1; today <= 5*365; today++ {
		for range 20 {
			l.now += day / 20
			pair := l.draw(2)
			l.duel(pair[0], pair[1])
			for _, p := range pair {
				p.strength, left[p] = p.strength+0.02*left[p], 0.98*left[p]
			}
		}
		// Of two, the one with fewer games leaves.
		if l.draw(2); today%2 == 0 {
			games := func(p *player) int64 { return slices.Concat(p.standings, model.Standings{{}})[0].Games() }
			at := 0
			if games(l.players[1]) < games(l.players[0]) {
				at = 1
			}
			l.players[at] = l.newcomer(1300 + 250*l.NormFloat64())
			left[l.players[at]] = 500 * l.Float64()
		}
		if today%365 == 0 {
			offset, _ := l.offset(model.InstaDuel)
			offsets = append(offsets, offset)
		}
	}
	t.Logf("ratings less strengths, by year: %.0f", offsets)
	within(t, "the furthest that two years are apart", slices.Max(offsets)-slices.Min(offsets), 0, 100)
}

// A player who quits at any point, ahead or behind, ends up below one who plays the same games out.
func TestQuittingNeverPays(t *testing.T) {
	l := newLeague(8, 0)
	for _, opponent := range []float64{700, 1300, 1500, 1700, 2300} {
		for _, share := range []float64{0.05, 0.3, 0.6, 0.95} {
			played := int(share * float64(byFrags.points))
			for range 10 {
				sides := func() (a, b []*player) {
					a, b = []*player{regular(1500)}, []*player{regular(opponent)}
					a[0].strength, b[0].strength = 1500, opponent
					return a, b
				}
				a, b := sides()
				soFar := l.score(played, l.odds(byFrags, a, b))
				quit := gameOf(model.InstaDuel, 0, a, b, soFar)
				quit.Result, quit.Margin = model.Loss, model.Margin{Forfeit: true}
				quit.Margin.Loser.Score, quit.Margin.Winner.Score = soFar[0].Score*byFrags.points/played, soFar[1].Score*byFrags.points/played
				f := quit.Rate()[0]

				const ends = 20
				var playedOn float64
				for range ends {
					a, b := sides()
					final := l.score(byFrags.points-played, l.odds(byFrags, a, b))
					final[0].Score, final[1].Score = final[0].Score+soFar[0].Score, final[1].Score+soFar[1].Score
					gameOf(model.InstaDuel, 0, a, b, final).Rate()
					playedOn += strength(a[0]) / ends
				}
				if f.After >= f.Before || strength(a[0]) >= playedOn {
					t.Errorf("against %v at %v: quitting gives %+v and a chance of %.3f, playing on %.3f", opponent, soFar, f, strength(a[0]), playedOn)
				}
			}
		}
	}
}

// strength returns a player's chance against a regular of 1500.
func strength(p *player) float64 {
	return chanceOf(model.InstaDuel, 0, []*player{p}, []*player{regular(1500)})
}
