package api

import (
	"time"

	"github.com/sauerworld/sauerworld/internal/pickup"
)

// Play is who wants a duel.
type Play struct {
	Waiting []Wish `json:"waiting"`
	Pairs   []Pair `json:"pairs"`
}

// Duellist is a player, with their rating when they asked.
type Duellist struct {
	Name   string `json:"name"`
	Rating int    `json:"rating"`
}

// Wish is a player who waits for a duel.
type Wish struct {
	Player      Duellist   `json:"player"`
	Ladder      string     `json:"ladder"`
	Window      *int       `json:"window"`
	LacksServer bool       `json:"lacks_server"`
	Since       *time.Time `json:"since"`
	Until       *time.Time `json:"until"`
}

// Pair is two players who have been given a server.
type Pair struct {
	Players []Duellist `json:"players"`
	Ladder  string     `json:"ladder"`
	Server  ServerName `json:"server"`
	Host    string     `json:"host"`
	Port    uint16     `json:"port"`
	Capped  bool       `json:"capped"`
	Met     bool       `json:"met"`
	Until   *time.Time `json:"until"`
}

// NewPlay converts a board.
func NewPlay(b pickup.Board, site Site) Play {
	return Play{
		Waiting: each(b.Waiting(), func(e pickup.Entry) Wish {
			w := Wish{
				Player: Duellist{e.Name, e.Rating}, Ladder: e.Ladder.String(), LacksServer: e.RivalID != 0,
				Since: instant(e.AskedAt.Truncate(time.Second)), Until: instant(e.Until().Truncate(time.Second)),
			}
			if window := e.Window(b.Now); window != pickup.AnyRating {
				w.Window = &window
			}
			return w
		}),
		Pairs: each(b.Pairs(), func(e pickup.Entry) Pair {
			return Pair{
				Players: []Duellist{{e.Name, e.Rating}, {e.Rival.Name, e.Rival.Rating}}, Ladder: e.Ladder.String(),
				Server: ServerName{e.Server.ID, e.Server.Name}, Host: e.Server.Host(site.Host), Port: e.Server.Addr.Port(),
				Capped: e.Capped, Met: e.State == pickup.Met, Until: instant(e.Until().Truncate(time.Second)),
			}
		}),
	}
}
