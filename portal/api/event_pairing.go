package api

import (
	"time"

	"github.com/sauerworld/sauerworld/internal/bracket"
	"github.com/sauerworld/sauerworld/internal/view"
)

// Pairing is two entrants who meet in an event. They are known by their ids.
type Pairing struct {
	Key       string        `json:"key"`
	Stage     string        `json:"stage"`
	Round     int           `json:"round"`
	RoundName string        `json:"round_name"`
	BestOf    int           `json:"best_of"`
	State     string        `json:"state"`
	Sides     [2]*int64     `json:"sides"`
	Wins      [2]int        `json:"wins"`
	Winner    *int64        `json:"winner"`
	WinnerTo  *string       `json:"winner_to"`
	LoserTo   *string       `json:"loser_to"`
	Games     []PairingGame `json:"games"`
}

// PairingGame is a match that counts for a [Pairing].
type PairingGame struct {
	Match  int64  `json:"match"`
	Map    string `json:"map"`
	Score  [2]int `json:"score"`
	Winner *int64 `json:"winner"`
}

func newPairing(p *bracket.Pairing) Pairing {
	key := func(next bracket.Pairing) string { return string(next.Key) }
	return Pairing{
		Key: string(p.Key), Stage: p.Round.Stage.String(), Round: p.Round.Number, RoundName: p.Round.Name, BestOf: p.BestOf(), State: p.State.String(),
		Sides: [2]*int64{nonZero(p.Sides[0]), nonZero(p.Sides[1])}, Wins: p.Wins, Winner: nonZero(p.Winner),
		WinnerTo: maybe(p.WinnerTo, key), LoserTo: maybe(p.LoserTo, key),
		Games: each(p.Games, func(g bracket.Game) PairingGame { return PairingGame{g.MatchID, g.Map, g.Score, nonZero(g.Winner)} }),
	}
}

// PairingDetail is a pairing with its entrants and its veto.
type PairingDetail struct {
	Pairing    Pairing       `json:"pairing"`
	Entrants   []EntrantName `json:"entrants"`
	ReadyAt    *time.Time    `json:"ready_at"`
	GameChance *float64      `json:"game_chance"`
	Veto       Veto          `json:"veto"`
}

// Veto is how far a pairing's maps are chosen.
type Veto struct {
	Drawn    []string   `json:"drawn"`
	Struck   []Strike   `json:"struck"`
	Turn     *int64     `json:"turn"`
	Deadline *time.Time `json:"deadline"`
	DoneAt   *time.Time `json:"done_at"`
	Left     []string   `json:"left"`
}

// Strike is a map that is out of a [Veto].
type Strike struct {
	Map    string `json:"map"`
	By     int64  `json:"by"`
	Missed bool   `json:"missed"`
}

// NewPairingDetail converts a pairing.
func NewPairingDetail(p view.Pairing) PairingDetail {
	v := p.Veto
	detail := PairingDetail{
		Pairing: newPairing(p.Pairing), Entrants: []EntrantName{}, ReadyAt: instant(p.ReadyAt), GameChance: known(p.Chance, p.Open()),
		Veto: Veto{
			Drawn: append([]string{}, v.Drawn...), Struck: each(v.Struck, func(s bracket.Struck) Strike { return Strike(s) }),
			Turn: known(v.Turn, p.Open() && v.Turn != 0), Deadline: known(v.Deadline.UTC(), p.Open() && !v.Deadline.IsZero()),
			DoneAt: instant(v.DoneAt), Left: append([]string{}, v.Left...),
		},
	}
	for _, id := range p.Sides {
		if id != 0 {
			detail.Entrants = append(detail.Entrants, newEntrantName(*p.Event.Entrant(id)))
		}
	}
	return detail
}
