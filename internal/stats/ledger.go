package stats

import (
	"maps"
	"slices"
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
)

// ledger enters matches on sheets. It reads nothing else, so the same matches in the same order
// always give the same sheets, however they are split into runs. A sheet that is missing counts as blank.
//
// It works in two stages. [ledger.enter] goes match by match and does what depends on other
// players, above all the ratings. The rest it only notes, and [ledger.post] does later, player by
// player. So a recomputation holds a few bytes for each row instead of every career at once.
type ledger struct {
	sheets model.Sheets
	// closed holds the sheets that are new and will never change: rulings and volumes.
	closed model.Sheets
	// subjects holds those with notes to post, by the key of their card.
	subjects map[model.SheetKey]*subject
	games    []game
}

// class is players or clans.
type class struct {
	cardKind, careerKind, volumeKind model.SheetKind
}

var (
	players = class{model.PlayerCard, model.PlayerCareer, model.PlayerVolume}
	clans   = class{model.ClanCard, model.ClanCareer, model.ClanVolume}
)

// subject is a player or a clan, with its sheets.
type subject struct {
	class
	id     int64
	card   *model.Card
	career *model.Career
	notes  []note
}

// game is what posting needs of a match.
type game struct {
	id, endedAt     int64
	mapID, serverID int64
	mode            model.Mode
	ladder          model.Ladder
	counted         bool
}

func (g *game) day() model.Day { return model.DayOf(time.Unix(g.endedAt, 0)) }

// note is one subject's part in one match. It is kept small, and free of pointers.
type note struct {
	// game is an index of the ledger's games.
	game                                     int32
	frags, deaths, damage, shotDamage, flags int32
	// rating and deviation are those after the match, if rated is set.
	rating    int32
	deviation int16
	team      int16
	result    model.Result
	// scored is not set for a clan that had members in the match, but was not one of its sides.
	scored, rated, provisional bool
}

func (n *note) setScore(s model.Score, result model.Result) {
	n.frags, n.deaths, n.damage, n.shotDamage, n.flags = int32(s.Frags), int32(s.Deaths), int32(s.Damage), int32(s.ShotDamage), int32(s.Flags)
	n.result, n.scored = result, true
}

func (n *note) totals() model.Totals {
	return model.Score{
		Frags: int(n.frags), Deaths: int(n.deaths), Damage: int(n.damage), ShotDamage: int(n.shotDamage), Flags: int(n.flags),
	}.Totals(n.result)
}

// latest returns the subject's note of the match that is being entered.
func (s *subject) latest() *note { return &s.notes[len(s.notes)-1] }

func newLedger() *ledger {
	return &ledger{sheets: model.Sheets{}, closed: model.Sheets{}, subjects: map[model.SheetKey]*subject{}}
}

// appendKeys appends the keys of all stored sheets that entering and posting m may read or change.
func appendKeys(keys []model.SheetKey, m *model.Match) []model.SheetKey {
	keys = append(keys,
		model.ServerCard.Of(m.ServerID), model.ServerVenue.Of(m.ServerID), model.MapCard.Of(m.MapID), model.MapVenue.Of(m.MapID))
	for i := range m.Players {
		if id := m.Players[i].AccountID; id != 0 {
			keys = append(keys, players.cardKind.Of(id), players.careerKind.Of(id))
		}
	}
	for _, id := range m.ClanIDs() {
		keys = append(keys, clans.cardKind.Of(id), clans.careerKind.Of(id))
	}
	if m.Ladder.Duel() {
		s := sides(m)
		keys = append(keys, model.PairKey(s[0][0].AccountID, s[1][0].AccountID))
	}
	return keys
}

// enter adds the next match of the history. ranked is its server's state.
func (l *ledger) enter(m *model.Match, ranked bool) {
	g := game{
		id: m.ID, endedAt: m.EndedAt.Unix(), mapID: m.MapID, serverID: m.ServerID, mode: m.Mode, ladder: m.Ladder,
		counted: Exclusion(m, ranked) == model.Rated,
	}
	blank := note{game: int32(len(l.games))}
	l.games = append(l.games, g)
	for i := range m.Players {
		if p := &m.Players[i]; p.AccountID != 0 {
			s := l.subject(players, p.AccountID)
			s.notes = append(s.notes, blank)
			s.latest().setScore(p.Score, p.Result)
			s.latest().team = int16(teamOf(m, p) + 1)
		}
	}
	for _, id := range m.ClanIDs() {
		s := l.subject(clans, id)
		s.notes = append(s.notes, blank)
	}
	if m.Ladder != model.NoLadder {
		l.enterContests(m, g.counted)
	}
	l.enterVenues(m, &g)
}

func (l *ledger) card(kind model.SheetKind, id int64) *model.Card {
	return model.SheetAt[*model.Card](l.sheets, kind.Of(id))
}

func (l *ledger) subject(c class, id int64) *subject {
	s := l.subjects[c.cardKind.Of(id)]
	if s == nil {
		s = &subject{class: c, id: id, card: l.card(c.cardKind, id), career: model.SheetAt[*model.Career](l.sheets, c.careerKind.Of(id))}
		l.subjects[c.cardKind.Of(id)] = s
	}
	return s
}

// takeClosed removes and returns the sheets that will not change any more.
func (l *ledger) takeClosed() model.Sheets {
	closed := l.closed
	l.closed = model.Sheets{}
	return closed
}

// takeSubjects posts the notes of the subjects with these keys, and removes and returns their
// sheets. No match may be entered after it.
func (l *ledger) takeSubjects(keys []model.SheetKey) model.Sheets {
	for _, key := range keys {
		s := l.subjects[key]
		l.post(s)
		delete(l.subjects, key)
		for _, key := range [...]model.SheetKey{key, s.careerKind.Of(s.id)} {
			l.closed[key] = l.sheets[key]
			delete(l.sheets, key)
		}
	}
	return l.takeClosed()
}

// takeAll finishes the ledger, and returns all sheets that were not taken yet.
func (l *ledger) takeAll() model.Sheets {
	maps.Copy(l.sheets, l.takeSubjects(slices.Collect(maps.Keys(l.subjects))))
	return l.sheets
}
