package bracket

import (
	"cmp"
	"slices"
)

// The points for a pairing of a group.
const (
	PointsForWin  = 3
	PointsForDraw = 1
)

// TieBreaks states how a group's table is ordered.
const TieBreaks = "A win gives 3 points and a draw 1. Entrants with equal points are ordered by the points that they took " +
	"from each other, then by games won less games lost, then by score for less score against, and then by seed."

// TieBreak is what orders two entrants with equal points.
type TieBreak uint8

// The tie-breaks, in the order in which they apply.
const (
	NoTie TieBreak = iota
	ByHeadToHead
	ByGames
	ByScore
	BySeed
)

// String returns the tie-break in a few words, or "".
func (t TieBreak) String() string {
	return [...]string{"", "head to head", "game difference", "score difference", "seed"}[t]
}

// Row is an entrant's line in a group's table.
type Row struct {
	Entrant ID
	Place   int
	// Played counts the pairings that are decided. If neither side came, both have lost.
	Played, Won, Drawn, Lost, Points int
	// A walkover counts as the games that a win takes, with no score.
	GamesWon, GamesLost    int
	ScoreFor, ScoreAgainst int
	// Gone is set for one who left the event before the group was done. They come last, whatever their points.
	Gone bool
	// Advances is set if the place leads to the knockout. It is final once the group is done.
	Advances bool
	// TieBreak is what puts this row above the next.
	TieBreak TieBreak
}

// tally adds up a group's results. Members are known by their index, which follows their seed.
type tally struct {
	rows []Row
	// taken has the points that each member took from each other one.
	taken [MaxGroupSize][MaxGroupSize]uint8
	// amongEquals has the points that each took from those with as many points. [tally.rank] sets it.
	amongEquals [MaxGroupSize]int
}

// tally adds up the decided pairings of a group.
func (b *Bracket) tally(g *Group) *tally {
	t := &tally{rows: make([]Row, len(g.members))}
	for i, id := range g.members {
		e := b.Entrant(id)
		t.rows[i] = Row{Entrant: id, Gone: e.Exit != nil && (!g.Done || e.goneBy(g.DoneAt))}
	}
	for p := range g.pairings {
		if p.State.Decided() {
			t.add(g.indexes(p), p.outcome())
		}
	}
	return t
}

func (g *Group) indexes(p *Pairing) [2]int {
	return [2]int{slices.Index(g.members, p.Sides[0]), slices.Index(g.members, p.Sides[1])}
}

// outcome is what a pairing adds to a table. The side with more wins has won.
type outcome struct {
	wins, score [2]int
	bothAbsent  bool
}

func (p *Pairing) outcome() outcome {
	if p.State == Walkover {
		o := outcome{bothAbsent: p.Winner == 0}
		if !o.bothAbsent {
			o.wins[p.Side(p.Winner)] = p.BestOf()/2 + 1
		}
		return o
	}
	o := outcome{wins: p.Wins}
	if p.State == Ruled {
		return o // the games' scores are not those of this result
	}
	for _, g := range p.Games {
		score := g.Score
		if winner := p.Side(g.Winner); winner >= 0 {
			score[1-winner] = min(score[0], score[1]) // a lead that was forfeited is worth nothing
		}
		o.score[0], o.score[1] = o.score[0]+score[0], o.score[1]+score[1]
	}
	return o
}

func (t *tally) add(members [2]int, o outcome) {
	for side, member := range members {
		row, other := &t.rows[member], 1-side
		var points uint8
		switch {
		case o.wins[side] > o.wins[other]:
			row.Won, points = row.Won+1, PointsForWin
		case o.wins[side] == o.wins[other] && !o.bothAbsent:
			row.Drawn, points = row.Drawn+1, PointsForDraw
		default:
			row.Lost++
		}
		t.taken[member][members[other]] = points
		row.Played++
		row.Points += int(points)
		row.GamesWon, row.GamesLost = row.GamesWon+o.wins[side], row.GamesLost+o.wins[other]
		row.ScoreFor, row.ScoreAgainst = row.ScoreFor+o.score[side], row.ScoreAgainst+o.score[other]
	}
}

// rank appends the members to order, best first.
func (t *tally) rank(order []int) []int {
	for i := range t.rows {
		order, t.amongEquals[i] = append(order, i), 0
		for j := range t.rows {
			if t.rows[j].Points == t.rows[i].Points && t.rows[j].Gone == t.rows[i].Gone {
				t.amongEquals[i] += int(t.taken[i][j])
			}
		}
	}
	slices.SortFunc(order, func(i, j int) int {
		lead, _ := t.lead(i, j)
		return -lead
	})
	return order
}

// lead is positive if member i stands above j, and says which tie-break that took.
func (t *tally) lead(i, j int) (int, TieBreak) {
	a, b := &t.rows[i], &t.rows[j]
	switch {
	case a.Gone && !b.Gone:
		return -1, NoTie
	case b.Gone && !a.Gone:
		return 1, NoTie
	}
	for by, lead := range [...]int{
		NoTie:        a.Points - b.Points,
		ByHeadToHead: t.amongEquals[i] - t.amongEquals[j],
		ByGames:      (a.GamesWon - a.GamesLost) - (b.GamesWon - b.GamesLost),
		ByScore:      (a.ScoreFor - a.ScoreAgainst) - (b.ScoreFor - b.ScoreAgainst),
	} {
		if lead != 0 {
			return lead, TieBreak(by)
		}
	}
	return cmp.Compare(j, i), BySeed
}

func (t *tally) table(advance int) []Row {
	order := t.rank(nil)
	table := make([]Row, len(order))
	for i, member := range order {
		row := t.rows[member]
		row.Place, row.Advances = i+1, i < advance && !row.Gone
		if i+1 < len(order) && row.Played > 0 {
			_, row.TieBreak = t.lead(member, order[i+1])
		}
		table[i] = row
	}
	return table
}
