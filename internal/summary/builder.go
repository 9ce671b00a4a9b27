package summary

import (
	"slices"

	"github.com/sauerworld/sauerworld/internal/model"
)

// A Builder adds matches to summaries. It reads nothing else, so the same matches in the same order
// always give the same summaries, however they are split into runs.
//
// Maps and servers are few, and are updated at once. For each player and clan, [Builder.Add] only
// takes a note of about 20 bytes, and [Builder.Finish] sums those up for a few at a time. So a
// rebuild never holds every career at once.
type Builder struct {
	summaries Set
	games     []game
	// groups is by the number of their first competitor.
	groups map[int64]*group
	// leader is room for an offer to a list of leaders, which would otherwise be allocated for each note.
	leader Subtotal
}

// NewBuilder returns a builder that adds to summaries, and takes them over. They must include the
// stored ones among the [AppendKeys] of each match to come. Any other starts blank.
func NewBuilder(summaries Set) *Builder {
	return &Builder{summaries: summaries, groups: make(map[int64]*group)}
}

// AppendKeys appends the keys of the summaries that a match changes.
func AppendKeys(keys []Key, m *model.JudgedMatch) []Key {
	if !m.Imported() {
		keys = append(keys, ServerUsage.Of(m.ServerID), ServerActivity.Of(m.ServerID))
	}
	if !m.Effect.Counted {
		return keys
	}
	keys = append(keys, MapUsage.Of(m.MapID), MapActivity.Of(m.MapID))
	for i, p := range m.Players {
		if !tookPart(m, i) {
			continue
		}
		if keys = append(keys, PlayerRecent.Of(p.AccountID), PlayerCareer.Of(p.AccountID)); p.ClanID != 0 {
			keys = append(keys, ClanRecent.Of(p.ClanID), ClanCareer.Of(p.ClanID))
		}
	}
	if a, b, ok := duellingAccounts(m); ok {
		keys = append(keys, PairKey(m.Players[a].AccountID, m.Players[b].AccountID))
	}
	return keys
}

// duellingAccounts is [Duellists] for a duel in which both were logged in.
func duellingAccounts(m *model.JudgedMatch) (a, b int, ok bool) {
	a, b, ok = Duellists(m.Mode, m.Verdict.Players)
	return a, b, ok && tookPart(m, a) && tookPart(m, b)
}

// tookPart reports whether a participant is an account that has this match in its totals.
func tookPart(m *model.JudgedMatch, i int) bool {
	return m.Players[i].AccountID != 0 && !m.Verdict.Players[i].Watcher
}

// Add takes the next match. One that does not count is added to its server alone, and a void one to nothing.
func (b *Builder) Add(m *model.JudgedMatch) {
	if m.Void {
		return
	}
	g := game{
		id: m.ID, endedAt: m.EndedAt.Unix(), receivedAt: m.ReceivedAt.Unix(),
		mapID: int32(m.MapID), serverID: int32(m.ServerID), mode: m.Mode, ladder: m.Verdict.Ladder,
	}
	var sum model.Totals
	for i := range m.Players {
		if !m.Verdict.Players[i].Watcher {
			sum.Add(m.Players[i].Totals(model.NoResult))
		}
	}
	sum.Matches = 1

	if !m.Imported() {
		server := b.activity(ServerActivity, m.ServerID)
		server.add(&g)
		entry(&server.Maps, m.MapID, countID).Matches++
		b.usage(ServerUsage, m.ServerID).add(&g, &sum)
	}
	if !m.Effect.Counted {
		return
	}
	b.usage(MapUsage, m.MapID).add(&g, &sum)
	b.addToMap(m, &g)

	b.games = append(b.games, g)
	b.notePlayers(m)
	b.noteClans(m)
}

func (b *Builder) usage(kind Kind, id int64) *Usage { return At[*Usage](b.summaries, kind.Of(id)) }

func (b *Builder) activity(kind Kind, id int64) *Activity {
	return At[*Activity](b.summaries, kind.Of(id))
}

func (b *Builder) addToMap(m *model.JudgedMatch, g *game) {
	activity := b.activity(MapActivity, m.MapID)
	activity.add(g)
	var score HighScore
	offerAll := func(best *HighScores, value func(*model.Participant) int) {
		for i := range m.Players {
			if p := &m.Players[i]; tookPart(m, i) {
				score = HighScore{Value: int64(value(p)), AccountID: p.AccountID, MatchID: m.ID}
				best.offer(&score)
			}
		}
	}
	offerAll(activity.highScores(m.Mode, false), func(p *model.Participant) int { return p.Frags })
	if m.Mode.FlagName() != "" {
		offerAll(activity.highScores(m.Mode, true), func(p *model.Participant) int { return p.Flags })
	}
}

func (b *Builder) notePlayers(m *model.JudgedMatch) {
	rated := m.Effect.Unrated == model.Rated
	first, second, duel := duellingAccounts(m)
	for i := range m.Players {
		if !tookPart(m, i) {
			continue
		}
		p, v := &m.Players[i], m.Verdict.Players[i]
		n := note{id: p.AccountID, result: v.Result, totals: p.Totals(v.Result)}
		if duel && (i == first || i == second) {
			other := first + second - i
			if n.opponent = m.Players[other].AccountID; n.id < n.opponent {
				n.opponentTotals = m.Players[other].Totals(m.Verdict.Players[other].Result)
			}
		}
		if n.recorded = len(m.Weapons) > 0; n.recorded {
			n.seconds, n.weapons = int64(v.Played), m.Weapons[i]
		}
		if v.Rated && rated {
			n.setRatings(m.Effect.Players)
		}
		b.note(model.PlayerOf(n.id), &n)
	}
}

func (b *Builder) noteClans(m *model.JudgedMatch) {
	noted := make([]int64, 0, 8)
	if m.Verdict.ClanMatch {
		sides := m.Sides()
		for i, side := range sides {
			var n note
			n.id, n.result = m.ClanSide(side)
			n.opponent, _ = m.ClanSide(sides[1-i])
			n.totals = model.Participant{}.Totals(n.result)
			for _, player := range side {
				n.totals.Add(m.Players[player].Totals(model.NoResult))
			}
			if n.totals.Matches = 1; m.Effect.ClansUnrated() == model.Rated {
				n.setRatings(m.Effect.Clans)
			}
			b.note(model.ClanOf(n.id), &n)
			noted = append(noted, n.id)
		}
	}
	for i := range m.Players {
		if id := m.Players[i].ClanID; id != 0 && tookPart(m, i) && !slices.Contains(noted, id) {
			b.note(model.ClanOf(id), &note{id: id})
			noted = append(noted, id)
		}
	}
}

func (n *note) setRatings(forecasts model.Forecasts) {
	n.rated, n.forecast = true, *forecasts.Of(n.id)
	if other := forecasts.Of(n.opponent); other != nil && other.Settled && n.result == model.Win {
		n.beatSettled, n.opponentRating = true, other.Before
	}
}

// note keeps a note on the latest game.
func (b *Builder) note(c model.Competitor, n *note) {
	c.ID -= c.ID % groupSize
	g := b.groups[c.Number()]
	if g == nil {
		g = &group{first: c}
		b.groups[c.Number()] = g
	}
	n.game = len(b.games) - 1
	g.add(n)
}
