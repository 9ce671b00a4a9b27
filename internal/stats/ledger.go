package stats

import (
	"cmp"
	"slices"

	"github.com/sauerworld/sauerworld/internal/model"
)

const (
	// formLength is the number of latest results that a career keeps.
	formLength = 10
	// volumeLength is the number of appearances that a career gathers before it puts them aside.
	volumeLength = 256
)

// ledger enters matches on sheets. It reads nothing else, so the same matches in the same order
// always give the same sheets. A sheet that is missing counts as blank.
type ledger struct {
	sheets model.Sheets
	// closed holds the sheets that are new and will never change: rulings and volumes.
	closed model.Sheets
}

func newLedger() ledger { return ledger{sheets: model.Sheets{}, closed: model.Sheets{}} }

// appendKeys appends the keys of all sheets that entering m may read or change.
func appendKeys(keys []model.SheetKey, m *model.Match) []model.SheetKey {
	keys = append(keys,
		model.ServerCard.Of(m.ServerID), model.ServerVenue.Of(m.ServerID), model.MapCard.Of(m.MapID), model.MapVenue.Of(m.MapID))
	for i := range m.Players {
		if id := m.Players[i].AccountID; id != 0 {
			keys = append(keys, model.PlayerCard.Of(id), model.PlayerCareer.Of(id))
		}
	}
	for _, id := range m.ClanIDs() {
		keys = append(keys, model.ClanCard.Of(id), model.ClanCareer.Of(id))
	}
	if m.Ladder.Duel() {
		s := sides(m)
		keys = append(keys, model.PairKey(s[0][0].AccountID, s[1][0].AccountID))
	}
	return keys
}

// enter adds the next match of the history. ranked is its server's state.
func (l ledger) enter(m *model.Match, ranked bool) {
	counted := Exclusion(m, ranked) == model.Rated
	l.enterAppearances(m)
	if m.Ladder != model.NoLadder {
		l.enterContests(m, counted)
	}
	if m.Void {
		return
	}
	server := l.enterVenue(m, model.ServerCard, model.ServerVenue, m.ServerID)
	entry(&server.Maps, m.MapID, countID).Matches++
	if !counted {
		return
	}
	place := l.enterVenue(m, model.MapCard, model.MapVenue, m.MapID)
	for i := range m.Players {
		if p := &m.Players[i]; p.AccountID != 0 {
			career, onMap := l.subject(players, p.AccountID).enter(m, p.Totals(p.Result), p.Result)
			onServer := entry(&career.Servers, m.ServerID, countID)
			onServer.Matches++
			l.enterVisit(m, p, place, server, onMap, onServer.Matches)
		}
	}
	for _, id := range m.ClanIDs() {
		l.card(model.ClanCard, id).LastPlayed = m.EndedAt.Unix()
	}
}

func (l ledger) enterAppearances(m *model.Match) {
	enter := func(c class, id int64, a model.Appearance) {
		career := model.SheetAt[*model.Career](l.sheets, c.career.Of(id))
		if career.Appearances = append(career.Appearances, a); len(career.Appearances) == volumeLength {
			l.closed[model.VolumeKey(c.volume, id, career.Volumes)] = &model.Volume{Appearances: career.Appearances}
			career.Volumes, career.Appearances = career.Volumes+1, nil
		}
	}
	for i := range m.Players {
		if p := &m.Players[i]; p.AccountID != 0 {
			enter(players, p.AccountID, model.Appearance{MatchID: int32(m.ID), Team: int16(teamOf(m, p) + 1), Result: p.Result})
		}
	}
	for _, id := range m.ClanIDs() {
		enter(clans, id, model.Appearance{MatchID: int32(m.ID)})
	}
}

// class is players or clans.
type class struct {
	card, career, volume model.SheetKind
}

var (
	players = class{model.PlayerCard, model.PlayerCareer, model.PlayerVolume}
	clans   = class{model.ClanCard, model.ClanCareer, model.ClanVolume}
)

// subject is a player or a clan, with its sheets.
type subject struct {
	id     int64
	card   *model.Card
	career *model.Career
}

func (l ledger) card(kind model.SheetKind, id int64) *model.Card {
	return model.SheetAt[*model.Card](l.sheets, kind.Of(id))
}

func (l ledger) subject(c class, id int64) subject {
	return subject{id, l.card(c.card, id), model.SheetAt[*model.Career](l.sheets, c.career.Of(id))}
}

// enter adds one counted match to the subject's totals, and returns its career and its totals on the map.
func (s subject) enter(m *model.Match, totals model.Totals, result model.Result) (*model.Career, model.Totals) {
	addToCard(s.card, m, totals)
	onMap := entry(&s.career.Maps, m.MapID, tallyID)
	onMap.Add(totals)

	c := s.career
	switch result {
	case model.NoResult:
		return c, onMap.Totals
	case model.Win:
		c.Streak = max(c.Streak, 0) + 1
		c.BestStreak = max(c.BestStreak, c.Streak)
	case model.Draw:
		c.Streak = 0
	case model.Loss:
		c.Streak = min(c.Streak, 0) - 1
	}
	push(&c.Form, model.Outcome{MatchID: m.ID, Result: result}, formLength)
	return c, onMap.Totals
}

func addToCard(card *model.Card, m *model.Match, totals model.Totals) {
	card.LastPlayed = m.EndedAt.Unix()
	entry(&card.Modes, int64(m.Mode), tallyID).Add(totals)

	today := model.DayOf(m.EndedAt)
	for i := len(card.Days) - 1; i >= 0 && card.Days[i].Day == today; i-- {
		if card.Days[i].Mode == m.Mode {
			card.Days[i].Add(totals)
			return
		}
	}
	dropWhile(&card.Days, func(d *model.DayTally) bool { return d.Day < model.Month.Start(today) })
	card.Days = append(card.Days, model.DayTally{Day: today, Mode: m.Mode, Totals: totals})
}

func tallyID(t *model.Tally) *int64 { return &t.ID }
func countID(c *model.Count) *int64 { return &c.ID }
func rivalID(r *model.Rival) *int64 { return &r.ID }

// entry returns the item with an id from a list sorted by id, after inserting a blank one if there is none.
func entry[T any](list *[]T, id int64, idOf func(*T) *int64) *T {
	// slices.BinarySearchFunc would copy each item to the heap for idOf.
	low, high := 0, len(*list)
	for low < high {
		middle := (low + high) / 2
		switch cmp.Compare(*idOf(&(*list)[middle]), id) {
		case 0:
			return &(*list)[middle]
		case -1:
			low = middle + 1
		default:
			high = middle
		}
	}
	var blank T
	*list = slices.Insert(*list, low, blank)
	*idOf(&(*list)[low]) = id
	return &(*list)[low]
}

// push appends item to a list that keeps only its last few.
func push[T any](list *[]T, item T, most int) {
	*list = append(slices.Delete(*list, 0, max(len(*list)+1-most, 0)), item)
}

// dropWhile removes the items at the start of a list that are old.
func dropWhile[T any](list *[]T, old func(*T) bool) {
	n := 0
	for n < len(*list) && old(&(*list)[n]) {
		n++
	}
	*list = slices.Delete(*list, 0, n)
}
