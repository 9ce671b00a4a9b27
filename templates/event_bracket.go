package templates

import (
	"slices"
	"strings"

	"github.com/sauerworld/sauerworld/internal/bracket"
	"github.com/sauerworld/sauerworld/internal/view"
	"github.com/sauerworld/sauerworld/templates/format"
)

const (
	// maxColumns is how many rounds fit side by side. A bracket with more is drawn as several trees.
	maxColumns = 6
	// fewPairings is how many a phone shows without folding any round away.
	fewPairings = 9
)

// bracketPart is one panel of a knockout, such as its losers' bracket.
type bracketPart struct {
	Title string
	Trees []tree
}

// tree is consecutive rounds that are drawn side by side.
type tree []column

// column is a round as it is drawn.
type column struct {
	*bracket.Round
	// Unfolded is set for a round that a phone shows at first.
	Unfolded bool
	// Cells has the class of each pairing's place in the tree, which says what lines meet it.
	Cells []string
}

// byeCell keeps the place of a pairing that is not drawn.
const byeCell = "bye"

// layOut arranges a knockout. The grand final, or the pairing for third place, ends the winners' bracket.
func layOut(b *bracket.Bracket) (parts []bracketPart) {
	add := func(title string, stages ...bracket.Stage) {
		rounds := slices.DeleteFunc(slices.Clone(b.Rounds), func(r *bracket.Round) bool {
			return !slices.Contains(stages, r.Stage) || !slices.ContainsFunc(r.Pairings, isDrawn)
		})
		if len(rounds) > 0 {
			parts = append(parts, bracketPart{title, plant(rounds)})
		}
	}
	add(pick(b.Rules.Knockout == bracket.Double, "Winners' bracket", "Bracket"), bracket.Winners, bracket.GrandFinal, bracket.ThirdPlace)
	add("Losers' bracket", bracket.Losers)
	return parts
}

// isDrawn is false for a pairing that nobody will play, unless a line of the tree leads to it.
func isDrawn(p *bracket.Pairing) bool {
	return p.State != bracket.Unneeded && (!p.Empty[0] && !p.Empty[1] || isFed(p))
}

// isFed reports whether a pairing that is drawn sends its winner to p.
func isFed(p *bracket.Pairing) bool {
	return slices.ContainsFunc(p.From[:], func(s bracket.Source) bool { return s.Pairing != nil && !s.Loser && isDrawn(s.Pairing) })
}

// plant divides rounds evenly among as few trees as hold them.
func plant(rounds []*bracket.Round) (trees []tree) {
	unfolded := unfoldedRounds(rounds)
	for left := (len(rounds) + maxColumns - 1) / maxColumns; left > 0; left-- {
		own := rounds[:len(rounds)/left]
		rounds = rounds[len(own):]
		t := make(tree, len(own))
		for i, r := range own {
			t[i] = column{Round: r, Unfolded: slices.Contains(unfolded, r), Cells: cellsOf(own, i)}
		}
		trees = append(trees, t)
	}
	return trees
}

// unfoldedRounds picks the rounds that are being played, or else the next, or else the last few.
func unfoldedRounds(rounds []*bracket.Round) []*bracket.Round {
	from, shown := len(rounds), 0
	for ; from > 0; from-- {
		if shown += progressOf(rounds[from-1].Pairings).total; shown > fewPairings {
			break
		}
	}
	playing := slices.DeleteFunc(slices.Clone(rounds), func(r *bracket.Round) bool { return progressOf(r.Pairings).ready == 0 })
	next := slices.IndexFunc(rounds, func(r *bracket.Round) bool { return !progressOf(r.Pairings).done() })
	switch {
	case from == 0 || next < 0:
		return rounds[from:]
	case len(playing) == 0:
		return rounds[next : next+1]
	}
	return playing
}

func cellsOf(rounds []*bracket.Round, at int) []string {
	pairings := rounds[at].Pairings
	cells := make([]string, len(pairings))
	for i, p := range pairings {
		switch {
		case !isDrawn(p):
			cells[i] = byeCell
			continue
		case at+1 == len(rounds) || p.WinnerTo == nil:
		case len(rounds[at+1].Pairings) == len(pairings):
			cells[i] = "on"
		default:
			cells[i] = pick(i%2 == 0, "upper", "lower")
		}
		if at > 0 && isFed(p) {
			cells[i] += " fed"
		}
	}
	return cells
}

func (t tree) unfolded() bool {
	return slices.ContainsFunc(t, func(c column) bool { return c.Unfolded })
}

// title leaves out the bracket's name, which its panel has.
func (t tree) title() string {
	return capital(strings.ToLower(strings.NewReplacer("Winners' ", "", "Losers' ", "").Replace(t[0].Name + " to " + t[len(t)-1].Name)))
}

func (t tree) progress() progress {
	var pairings []*bracket.Pairing
	for _, c := range t {
		pairings = append(pairings, c.Pairings...)
	}
	return progressOf(pairings)
}

// progress counts pairings that take two entrants.
type progress struct{ total, decided, ready int }

func progressOf(pairings []*bracket.Pairing) (n progress) {
	for _, p := range pairings {
		if p.State != bracket.Unneeded && !p.Empty[0] && !p.Empty[1] {
			n.total++
			n.decided += pick(p.State.Decided(), 1, 0)
			n.ready += pick(p.State == bracket.Ready, 1, 0)
		}
	}
	return n
}

func (n progress) done() bool { return n.decided == n.total }

func (n progress) String() string {
	switch {
	case n.done():
		return "done"
	case n.ready > 0:
		return format.Count(n.ready) + " to play"
	case n.decided > 0:
		return format.Count(n.decided) + " of " + format.Count(n.total) + " done"
	}
	return "to come"
}

func bestOf(games int) string { return pick(games == 1, "one game", "best of "+format.Count(games)) }

func roundNote(e view.Event, r *bracket.Round) string {
	switch {
	case isReplay(r) && r.Pairings[0].State == bracket.Waiting:
		return bestOf(r.BestOf) + " · if needed"
	case !e.Running():
		return bestOf(r.BestOf)
	}
	return bestOf(r.BestOf) + " · " + progressOf(r.Pairings).String()
}

func isReplay(r *bracket.Round) bool { return r.Stage == bracket.GrandFinal && r.Number > 1 }

// cardRow is one side of a pairing's card.
type cardRow struct{ Class, Seed, Name, Score string }

func newCardRow(e view.Event, p *bracket.Pairing, side int) cardRow {
	id := p.Sides[side]
	if id == 0 {
		return cardRow{Class: "open", Name: awaited(e, p, side)}
	}
	row := cardRow{Seed: format.Count(e.Bracket.Entrant(id).Seed), Name: e.NameOf(id), Score: gamesWon(e, p, side)}
	switch {
	case p.State == bracket.Bye:
	case p.Winner == id:
		row.Class = "won"
	case p.Winner != 0 || p.State == bracket.Walkover:
		row.Class = "lost"
	}
	return row
}

// gamesWon is a side's part of a pairing's score. A pairing of one game shows that game's.
func gamesWon(e view.Event, p *bracket.Pairing, side int) string {
	switch {
	case p.State == bracket.Walkover:
		return pick(p.Winner == p.Sides[side], "W", format.Dash)
	case p.State == bracket.Played && p.BestOf() == 1:
		return format.Count(p.Games[len(p.Games)-1].Score[side])
	case p.State == bracket.Played, p.State == bracket.Ruled, p.State == bracket.Ready && e.Running():
		return format.Count(p.Wins[side])
	}
	return ""
}

// awaited says who will fill a side that is open.
func awaited(e view.Event, p *bracket.Pairing, side int) string {
	from := p.From[side]
	switch source := from.Pairing; {
	case p.Empty[side]:
		return "No opponent"
	case from.Group != nil:
		return ordinal(from.Place) + " in " + pick(len(e.Bracket.Groups) == 1, "the table", from.Group.Name)
	case source == nil || isReplay(p.Round):
		return "To be decided"
	case !from.Loser && !isDrawn(source):
		return awaited(e, source, pick(source.Empty[0], 1, 0))
	case source.Known():
		return e.NameOf(source.Sides[0]) + " or " + e.NameOf(source.Sides[1])
	case source.Round.Stage != p.Round.Stage && p.Round.Stage != bracket.ThirdPlace:
		return "From " + strings.ToLower(source.Round.Name)
	}
	return "To be decided"
}

// currentRound returns a group's first round that is not done, or nil.
func currentRound(g *bracket.Group) *bracket.Round {
	if at := slices.IndexFunc(g.Rounds, func(r *bracket.Round) bool { return !progressOf(r.Pairings).done() }); at >= 0 {
		return g.Rounds[at]
	}
	return nil
}

// tieBreaksOf says what parts those of a group who have equal points.
func tieBreaksOf(e view.Event, g *bracket.Group) string {
	var sentences []string
	for i, row := range g.Table {
		if row.TieBreak != bracket.NoTie && g.Done {
			sentences = append(sentences, e.NameOf(row.Entrant)+" is above "+e.NameOf(g.Table[i+1].Entrant)+" by "+row.TieBreak.String()+".")
		}
	}
	return strings.Join(sentences, " ")
}

func groupsDone(b *bracket.Bracket) bool {
	return !slices.ContainsFunc(b.Groups, func(g *bracket.Group) bool { return !g.Done })
}
