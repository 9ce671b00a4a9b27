package summary

import (
	"cmp"
	"slices"

	"github.com/sauerworld/sauerworld/internal/model"
)

const (
	// MinMapMatches is what it takes to be among a map's best players.
	MinMapMatches = 5
	// More are kept than a page shows, since some may be banned later.
	leadersKept    = 20
	highScoresKept = 10
	daysKept       = 366
)

// Usage is the little that lists need of a map or a server.
type Usage struct {
	Recent
	// Players counts the different accounts in its counted matches.
	Players int64
	// Modes has a model.Mode for ID.
	Modes []Subtotal
}

// Between is [Recent.Between], where day 0 stands for the beginning of time.
func (u *Usage) Between(from, to model.Day) (byMode model.TotalsByMode) {
	if from != 0 {
		return u.Recent.Between(from, to)
	}
	for _, t := range u.Modes {
		byMode[t.ID] = t.Totals
	}
	return byMode
}

func (u *Usage) add(g *game, totals *model.Totals) {
	u.played(g)
	u.Recent.add(g, totals)
	entry(&u.Modes, int64(g.mode), subtotalID).Add(*totals)
}

// Activity is what only a map's or server's own page shows.
type Activity struct {
	// Days has a model.Day for ID, and covers the last year of play.
	Days []Count
	// Hours counts matches by the UTC hour in which they ended.
	Hours [24]int64
	// Maps is kept for a server.
	Maps []Count
	// Leaders is a map's players with the most wins, or a server's with the most matches, best first.
	Leaders []Subtotal
	// HighScores is kept for a map.
	HighScores []HighScores
}

// HighScores is the most frags, or flags, that players have made in a single match of one mode.
type HighScores struct {
	Mode  model.Mode
	Flags bool
	// Best has one score for an account. It is highest first, and of equal ones the earlier.
	Best []HighScore
}

// HighScore is one account's best.
type HighScore struct {
	Value              int64
	AccountID, MatchID int64
}

func (a *Activity) add(g *game) {
	entry(&a.Days, int64(g.day()), countID).Matches++
	dropOldDays(&a.Days, daysKept, func(d *Count) model.Day { return model.Day(d.ID) })
	a.Hours[model.UnixTime(g.endedAt).Hour()]++
}

// offerLeader keeps the list exact without looking at anyone else, because wins and matches only grow.
func (a *Activity) offerLeader(t *Subtotal) {
	offer(&a.Leaders, t, leadersKept, subtotalID, func(t, other *Subtotal) bool {
		return cmp.Or(cmp.Compare(t.Wins, other.Wins), cmp.Compare(t.Matches, other.Matches), cmp.Compare(other.ID, t.ID)) > 0
	})
}

// highScores returns the list of one mode, which it adds if need be.
func (a *Activity) highScores(mode model.Mode, flags bool) *HighScores {
	at := slices.IndexFunc(a.HighScores, func(h HighScores) bool { return h.Mode == mode && h.Flags == flags })
	if at < 0 {
		at, a.HighScores = len(a.HighScores), append(a.HighScores, HighScores{Mode: mode, Flags: flags})
	}
	return &a.HighScores[at]
}

func (h *HighScores) offer(score *HighScore) {
	if score.Value > 0 {
		offer(&h.Best, score, highScoresKept,
			func(s *HighScore) *int64 { return &s.AccountID }, func(s, other *HighScore) bool { return s.Value > other.Value })
	}
}

// offer puts item in its place in a list of the best few, which has the best item of each id.
func offer[T any](best *[]T, item *T, most int, idOf func(*T) *int64, better func(item, other *T) bool) {
	list := *best
	if len(list) == most && !better(item, &list[most-1]) {
		return
	}
	for i := range list {
		if *idOf(&list[i]) == *idOf(item) {
			if !better(item, &list[i]) {
				return
			}
			list = slices.Delete(list, i, i+1)
			break
		}
	}
	at := len(list)
	for at > 0 && better(item, &list[at-1]) {
		at--
	}
	list = slices.Insert(list, at, *item)
	*best = list[:min(len(list), most)]
}
