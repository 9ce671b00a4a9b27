package summary

import (
	"iter"
	"maps"
	"math"
	"slices"

	"github.com/sauerworld/sauerworld/internal/model"
)

// Part is some of what a [Builder] has made.
type Part struct {
	// Summaries take the place of the stored ones.
	Summaries Set
	// Totals are to be added to the stored ones.
	Totals []AddedTotals
}

// AddedTotals is what the builder's matches add to a competitor's totals in one mode.
type AddedTotals struct {
	model.Competitor
	Mode model.Mode
	model.Totals
}

// partSize is about the number of summaries in a part.
const partSize = 2500

// Finish yields all summaries and totals, in parts that the builder then lets go of. No match may be added after it.
func (b *Builder) Finish() iter.Seq[Part] { return b.parts(partSize) }

// FinishAll is [Builder.Finish] in one part.
func (b *Builder) FinishAll() (all Part) {
	for all = range b.parts(math.MaxInt) {
		break
	}
	return all
}

func (b *Builder) parts(size int) iter.Seq[Part] {
	return func(yield func(Part) bool) {
		part := Part{Summaries: Set{}}
		for _, key := range slices.Sorted(maps.Keys(b.groups)) {
			b.sumUp(b.groups[key], &part)
			if delete(b.groups, key); len(part.Summaries) < size {
				continue
			}
			if !yield(part) {
				return
			}
			part = Part{Summaries: Set{}}
		}
		// Maps and servers come last, since they hear of each player.
		maps.Copy(part.Summaries, b.summaries)
		yield(part)
	}
}

// progress is a competitor's summaries and totals while its notes are summed up.
type progress struct {
	model.Competitor
	recent *Recent
	career *Career
	modes  []Subtotal
}

// sumUp adds a group's notes to its summaries, and moves those into a part.
func (b *Builder) sumUp(g *group, part *Part) {
	var all [groupSize]*progress
	for n := range g.notes() {
		p := all[n.id%groupSize]
		if p == nil {
			c := model.Competitor{Clan: g.first.Clan, ID: n.id}
			p = &progress{Competitor: c, recent: take[*Recent](b, part, RecentKey(c)), career: take[*Career](b, part, CareerKey(c))}
			all[n.id%groupSize] = p
		}
		match := &b.games[n.game]
		if p.recent.played(match); n.totals.Matches == 0 {
			continue
		}
		if p.add(match, n); !p.Clan {
			b.addVisit(p, match)
		}
		if n.opponentTotals.Matches != 0 {
			duels := take[*Duels](b, part, PairKey(n.id, n.opponent))
			duels.Low.Add(n.totals)
			duels.High.Add(n.opponentTotals)
		}
	}
	for _, p := range all {
		if p == nil {
			continue
		}
		for _, t := range p.modes {
			part.Totals = append(part.Totals, AddedTotals{p.Competitor, model.Mode(t.ID), t.Totals})
		}
	}
}

// take returns a summary of a part, and on first use moves it there from the builder.
func take[S Summary](b *Builder, part *Part, key Key) S {
	if s, ok := b.summaries[key]; ok {
		part.Summaries[key] = s
		delete(b.summaries, key)
	}
	return At[S](part.Summaries, key)
}

// add counts one match.
func (p *progress) add(g *game, n *note) {
	entry(&p.modes, int64(g.mode), subtotalID).Add(n.totals)
	p.recent.add(g, &n.totals)
	p.career.add(Outcome{MatchID: g.id, Result: n.result})
	if n.recorded {
		p.recent.Timing.add(g, model.TimedIn(g.mode, n.seconds, &n.totals))
		p.career.Weapons.Add(n.weapons...)
	}

	ladder := g.ladder
	if p.Clan {
		ladder = model.ClanLadder
	}
	if f := &n.forecast; n.rated {
		p.recent.addRating(g, ladder, n.result, f.Before)
		p.career.addRated(ladder, n.result, f.Before, Point{MatchID: g.id, At: g.receivedAt, Rating: f.After, Deviation: f.Deviation, Provisional: !f.SettledAfter})
	}
	if n.opponent != 0 {
		entry(&p.career.Rivals, n.opponent, resultsID).add(n.result)
	}
	if n.beatSettled {
		p.career.offerWin(BestWin{MatchID: g.id, OpponentID: n.opponent, Ladder: ladder, Rating: n.opponentRating})
	}
	entry(&p.career.Settings, settingID(int64(g.mapID), g.mode), subtotalID).Add(n.totals)
}

// addVisit tells a game's map and server about one player, whose career has the game already.
func (b *Builder) addVisit(p *progress, g *game) {
	mapID, serverID := int64(g.mapID), int64(g.serverID)
	onMap := p.career.onMap(mapID)
	if onMap.Matches == 1 {
		b.usage(MapUsage, mapID).Players++
	}
	if onMap.Matches >= MinMapMatches {
		b.leader = Subtotal{ID: p.ID, Totals: onMap}
		b.activity(MapActivity, mapID).offerLeader(&b.leader)
	}
	if serverID == 0 { // imported
		return
	}
	onServer := entry(&p.career.Servers, serverID, countID)
	if onServer.Matches++; onServer.Matches == 1 {
		b.usage(ServerUsage, serverID).Players++
	}
	b.leader = Subtotal{ID: p.ID, Totals: model.Totals{Matches: onServer.Matches}}
	b.activity(ServerActivity, serverID).offerLeader(&b.leader)
}
