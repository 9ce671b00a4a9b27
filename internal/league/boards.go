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
	// totals is by period and mode, with AnyMode first.
	totals  [model.PeriodCount][model.ModeCount + 1]table
	ladders [model.ClanLadder + 1]table
	// cards holds those of clans, maps and servers.
	cards map[model.SheetKey]*model.Card
}

// table is columns of numbers with a row for each id, in no order. NaN keeps a row off a column's board.
type table struct {
	ids     []int32
	columns [][]float64
	rows    map[int32]int32
}

func (t *table) set(id int64, values ...float64) {
	if t.rows == nil {
		t.rows, t.columns = make(map[int32]int32), make([][]float64, len(values))
	}
	if row, ok := t.rows[int32(id)]; ok {
		for i, value := range values {
			t.columns[i][row] = value
		}
		return
	}
	t.rows[int32(id)] = int32(len(t.ids))
	t.ids = append(t.ids, int32(id))
	for i, value := range values {
		t.columns[i] = append(t.columns[i], value)
	}
}

func (t *table) column(i int) []float64 {
	if t.columns == nil {
		return nil
	}
	return t.columns[i]
}

// value returns NaN for an id without a row.
func (t *table) value(id int64, column int) float64 {
	if row, ok := t.rows[int32(id)]; ok {
		return t.columns[column][row]
	}
	return math.NaN()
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
	b.table(period, mode).set(id, float64(t.Frags), float64(t.Flags), float64(t.Wins), float64(t.Matches), kd, accuracy)
}

func (b *boards) table(period model.Period, mode model.Mode) *table {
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
