package league

import (
	"context"
	"math"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/rating"
	"github.com/sauerworld/sauerworld/internal/store"
)

// metrics are the columns of a table of totals.
var metrics = model.Metrics()

// The columns of a ladder's table.
const (
	ratingColumn = iota
	rankedUntilColumn
)

// boards holds, for every board, the number that each player is ordered by. Nothing is kept
// sorted: there are hundreds of boards and every report changes dozens, while one pass over a
// column of 100,000 numbers takes a fraction of a millisecond.
type boards struct {
	// today is the day that the periods end with.
	today model.Day
	// totals is by period and mode, with AnyMode first. Its numbers only order the rows, exactly so
	// up to 16 million; pages show those of the cards.
	totals  [model.PeriodCount][model.ModeCount + 1]table[float32]
	ladders [model.ClanLadder + 1]table[float64]
	// cards holds those of clans, maps and servers.
	cards map[model.SheetKey]*model.Card
}

func loadBoards(ctx context.Context, q store.Queries, shelf store.Shelf, today model.Day) (*boards, error) {
	b := &boards{today: today, cards: make(map[model.SheetKey]*model.Card)}
	return b, q.EachCard(ctx, shelf, b.enter)
}

// enter takes in a card, which it does not keep. Within one day and one shelf, no row ever has to go.
func (b *boards) enter(key model.SheetKey, card *model.Card) {
	for i := range card.Standings {
		s := &card.Standings[i]
		b.ladders[s.Ladder].set(key.ID, float64(rating.Round(s.Rating.Value)), float64(rating.RankedUntil(s)))
	}
	if key.Kind != model.PlayerCard {
		b.cards[key] = card.Clone()
		return
	}
	for period := range model.Period(model.PeriodCount) {
		var all model.Totals
		byMode := card.ByMode(period.Start(b.today))
		for mode := range byMode {
			if totals := &byMode[mode]; totals.Matches > 0 {
				b.enterTotals(period, model.Mode(mode), key.ID, totals)
				all.Add(*totals)
			}
		}
		if all.Matches > 0 {
			b.enterTotals(period, model.AnyMode, key.ID, &all)
		}
	}
}

func (b *boards) enterTotals(period model.Period, mode model.Mode, id int64, t *model.Totals) {
	kd, accuracy := math.NaN(), math.NaN()
	if t.Matches >= minRatioMatches(period) {
		kd = t.KD()
		if ratio, known := t.Accuracy(); known {
			accuracy = ratio
		}
	}
	// In the order of metrics.
	b.table(period, mode).set(id, float32(t.Frags), float32(t.Flags), float32(t.Wins), float32(t.Matches), float32(kd), float32(accuracy))
}

func (b *boards) table(period model.Period, mode model.Mode) *table[float32] {
	return &b.totals[period][mode-model.AnyMode]
}

var blankCard model.Card

// card returns the card of a clan, map or server, which must not be changed.
func (b *boards) card(key model.SheetKey) *model.Card {
	if card := b.cards[key]; card != nil {
		return card
	}
	return &blankCard
}

// minRatioMatches is what it takes to be on a board of K/D or accuracy.
func minRatioMatches(period model.Period) int64 {
	return [...]int64{model.AllTime: 10, model.Today: 3, model.Week: 5, model.Month: 10}[period]
}
