// Package rating is Glicko-2 and the rules of our ladders, as pure functions.
package rating

import (
	"math"

	"github.com/sauerworld/sauerworld/internal/model"
)

const (
	// scale converts between the familiar ratings and Glicko-2's own.
	scale = 173.7178
	// tau bounds how fast volatility changes.
	tau       = 0.5
	tolerance = 1e-6
)

// Game is one result against one opponent.
type Game struct {
	Opponent model.Rating
	// Score is 1 for a win, 0.5 for a draw and 0 for a loss.
	Score float64
}

// Update returns r after a rating period with at least one game.
func Update(r model.Rating, games ...Game) model.Rating {
	var information, surprise float64
	for _, game := range games {
		weight := damping(game.Opponent.Deviation)
		expected := logistic(weight * (r.Value - game.Opponent.Value) / scale)
		information += weight * weight * expected * (1 - expected)
		surprise += weight * (game.Score - expected)
	}
	phi := r.Deviation / scale
	sigma := nextVolatility(r.Volatility, phi, 1/information, surprise/information)
	phi = 1 / math.Sqrt(1/(phi*phi+sigma*sigma)+information)
	return model.Rating{
		Value:      r.Value + scale*phi*phi*surprise,
		Deviation:  min(scale*phi, StartDeviation),
		Volatility: sigma,
	}
}

// WinChance returns the chance that a beats b, allowing for the doubt about both.
func WinChance(a, b model.Rating) float64 {
	return logistic(damping(math.Hypot(a.Deviation, b.Deviation)) * (a.Value - b.Value) / scale)
}

// damping is Glickman's g: the less sure a rating, the less a difference from it means.
func damping(deviation float64) float64 {
	phi := deviation / scale
	return 1 / math.Sqrt(1+3*phi*phi/(math.Pi*math.Pi))
}

// logistic never reaches 0 or 1, which would leave a game with no information to divide by.
func logistic(x float64) float64 { return 1 / (1 + math.Exp(-min(max(x, -20), 20))) }

// nextVolatility finds the root of Glickman's f by the Illinois method.
func nextVolatility(sigma, phi, variance, delta float64) float64 {
	start := math.Log(sigma * sigma)
	spread := phi*phi + variance
	f := func(x float64) float64 {
		e := math.Exp(x)
		return e*(delta*delta-spread-e)/(2*(spread+e)*(spread+e)) - (x-start)/(tau*tau)
	}

	a, b := start, start-tau
	if delta*delta > spread {
		b = math.Log(delta*delta - spread)
	}
	fa, fb := f(a), f(b)
	for delta*delta <= spread && fb < 0 {
		b -= tau
		fb = f(b)
	}
	for math.Abs(b-a) > tolerance {
		c := a + (a-b)*fa/(fb-fa)
		fc := f(c)
		if fc*fb <= 0 {
			a, fa = b, fb
		} else {
			fa /= 2
		}
		b, fb = c, fc
	}
	return math.Exp(a / 2)
}
