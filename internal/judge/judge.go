// Package judge holds the rules that say who won a match and whether it is rated, as pure functions.
package judge

import "github.com/sauerworld/sauerworld/internal/model"

// Version numbers the rules. Raising it has every stored match judged again.
const Version = 1

// Match returns the verdict on a match. It does not change m.
func Match(m *model.Match) model.Verdict { return fromScores(m) }
