package history

import (
	"cmp"
	"context"
	"slices"

	"github.com/sauerworld/sauerworld/internal/judge"
	"github.com/sauerworld/sauerworld/internal/matchcsv"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/store"
)

// The site holds a file's match if it has one of that mode, map and time, in which each of the file's rows has its twin.
// No number in the file is trusted for this: another file may use the same for other games.
// Each stored match stands for one of the file's, so two games that ended alike on one day stay two.

const (
	// sameGame is how many seconds apart two clocks may put the end of one game.
	sameGame        = 5 * 60
	matchesPerQuery = 2000
)

// entry is what one of the file's matches is looked up by.
type entry struct {
	endedAt int64
	// frags is the first row's.
	frags, at int32
	mode      uint8
	held      bool
}

func compareEntries(a, b entry) int {
	return cmp.Or(cmp.Compare(a.mode, b.mode), cmp.Compare(a.frags, b.frags), cmp.Compare(a.endedAt, b.endedAt), cmp.Compare(a.at, b.at))
}

// A search looks for stored matches in a file.
type search struct {
	*Plan
	known   *accounts
	entries []entry
}

// findFresh finds the matches that the site does not hold, and who plays in them.
func (p *Plan) findFresh(ctx context.Context, q store.Queries, known *accounts) error {
	file := p.request.File
	first, last := file.Match(0).EndedAt.Unix(), file.Match(file.Len()-1).EndedAt.Unix()
	stored, err := q.MatchesBetween(ctx, first-model.SecondsPerDay, last+model.SecondsPerDay)
	if err != nil {
		return err
	}
	held := make([]bool, file.Len())
	if len(stored) > 0 {
		s := newSearch(p, known)
		for ids := range slices.Chunk(stored, matchesPerQuery) {
			matches, err := q.MatchesToJudge(ctx, ids)
			if err != nil {
				return err
			}
			for _, m := range matches {
				if e := s.twinOf(m); e != nil {
					e.held, held[e.at] = true, true
				}
			}
		}
	}
	for at := range held {
		if !held[at] {
			p.addFresh(at)
		}
	}
	p.Matches, p.Held = len(p.fresh), file.Len()-len(p.fresh)
	return nil
}

func (p *Plan) addFresh(at int) {
	m := p.request.File.Match(at)
	if len(p.fresh) == 0 {
		p.First = m.EndedAt
	}
	p.fresh, p.Last = append(p.fresh, int32(at)), m.EndedAt
	for _, row := range m.Players {
		if row.AccountID != 0 && !p.players[row.AccountID-1].plays() {
			p.players[row.AccountID-1].firstMatch = m.EndedAt
		}
	}
	judge.FromHistory(m)
	if why := judge.Match(m).Unrated; why != model.Rated {
		so := p.Unrated[why]
		p.Unrated[why] = Lines{Count: so.Count + 1, Example: cmp.Or(so.Example, p.request.File.Line(at))}
	}
}

func newSearch(p *Plan, known *accounts) *search {
	s := &search{Plan: p, known: known, entries: make([]entry, p.request.File.Len())}
	for at := range s.entries {
		m := p.request.File.Match(at)
		s.entries[at] = entry{endedAt: m.EndedAt.Unix(), frags: int32(m.Players[0].Frags), at: int32(at), mode: uint8(m.Mode)}
	}
	slices.SortFunc(s.entries, compareEntries)
	return s
}

// twinOf returns the file's match that is a stored one, the nearest in time if several could be, or nil.
func (s *search) twinOf(stored *model.Match) (best *entry) {
	for i := range stored.Players {
		stored.Players[i].Score = matchcsv.AsWritten(stored.Players[i].Score)
	}
	endedAt := stored.EndedAt.Unix()
	apart := func(e *entry) int64 { return max(e.endedAt-endedAt, endedAt-e.endedAt) }
	for _, row := range stored.Players {
		for _, span := range spansAround(endedAt) {
			from := entry{mode: uint8(stored.Mode), frags: int32(row.Frags), endedAt: span.from}
			start, _ := slices.BinarySearchFunc(s.entries, from, compareEntries)
			for i := start; i < len(s.entries); i++ {
				e := &s.entries[i]
				if e.mode != from.mode || e.frags != from.frags || e.endedAt > span.to {
					break
				}
				if e.held || best != nil && apart(e) >= apart(best) || !s.same(s.request.File.Match(int(e.at)), stored) {
					continue
				}
				if best = e; apart(e) == 0 {
					return best
				}
			}
		}
	}
	return best
}

// span is from one Unix time to another, both included.
type span struct{ from, to int64 }

// spansAround returns the times that a file may give for a game which ended at this one. Midnight stands for a whole day.
func spansAround(endedAt int64) [2]span {
	day := endedAt - endedAt%model.SecondsPerDay
	near := span{endedAt - sameGame, endedAt + sameGame}
	if endedAt == day {
		return [2]span{{day, day + model.SecondsPerDay - 1}, {}}
	}
	return [2]span{near, {day, day}}
}

// same reports whether each row of a file's match has a twin among a stored match's, which may also have watchers.
// Guests alone prove nothing about a match with names.
func (s *search) same(inFile, stored *model.Match) bool {
	if inFile.Map != model.HiddenText && inFile.Map != stored.Map && matchcsv.MapKey(inFile.Map) != matchcsv.MapKey(stored.Map) {
		return false
	}
	taken := make([]bool, len(stored.Players))
	take := func(row *model.Participant, accountID int64) bool {
		for i := range stored.Players {
			if twin := &stored.Players[i]; !taken[i] && sameScore(row.Score, twin.Score) && s.accountNow(twin.AccountID) == accountID {
				taken[i] = true
				return true
			}
		}
		return false
	}
	var named, proved bool
	for i := range inFile.Players {
		row, who := &inFile.Players[i], player{erased: true}
		if row.AccountID != 0 {
			who = s.players[row.AccountID-1]
		}
		named = named || !who.erased
		if who.accountID != 0 && take(row, who.accountID) {
			proved = true
		} else if !take(row, 0) {
			return false
		}
	}
	return proved || !named
}

// accountNow returns the account that has a stored row today, or 0 if none does.
func (s *search) accountNow(id int64) int64 {
	if id = cmp.Or(s.known.merged[id], id); s.known.names[id] == "" {
		return 0
	}
	return id
}

// sameScore takes a 0 for unknown in all but frags.
func sameScore(a, b model.Score) bool {
	agree := func(x, y int) bool { return x == y || x == 0 || y == 0 }
	return a.Frags == b.Frags && agree(a.Deaths, b.Deaths) && agree(a.Damage, b.Damage) && agree(a.ShotDamage, b.ShotDamage)
}
