package league

import (
	"math"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/store"
	"github.com/sauerworld/sauerworld/internal/summary"
	"github.com/sauerworld/sauerworld/internal/view"
)

// spanSize is the number of consecutive matches whose dates are summed up in one span.
const spanSize = 1024

// A position is a match's place in the order of history, from 0. It differs from the order of ids
// where matches were imported, and means something only in the index that gave it out and in that one's later copies.
type position = int32

// matchIndex has what matches are filtered by, at about 60 bytes each. In SQL, a mix of filters that
// few matches pass would have to walk an index for as long as the history is.
//
// Its slices are only ever appended to, and only in the newest copy, so older copies stay as they were.
type matchIndex struct {
	// heads is by position.
	heads []head
	// positions is by id, and has absent for an id without a match.
	positions []position
	// outcomes has the players of each match, in order.
	outcomes []outcome
	// spans has an entry for each spanSize heads.
	spans   []span
	counted int64

	// These hold rising positions.
	ofServer, ofMap table[[]position]
	ofMode          [model.ModeCount][]position
	ofLadder        [model.ClanLadder + 1][]position
	// ofClan has the clan matches that a clan was a side of.
	ofClan table[[]part]
	// rivals has the other clan of each of ofClan's matches.
	rivals table[[]int32]
}

const absent position = -1

type head struct {
	id              int32
	endedAt         uint32
	serverID, mapID int32
	// The match's outcomes start at firstPlayer.
	firstPlayer uint32
	players     uint16
	mode        uint8
	ladder      model.Ladder
	kind        view.MatchKind
	source      view.Source

	counted, void, rated  bool
	clanMatch, clansRated bool
}

// span is the earliest and latest end of some matches. Time mostly rises with the position, but a
// record can come late, and a clock can be wrong.
type span struct{ earliest, latest uint32 }

// A part is how one match went for a player or a clan.
type part struct {
	at      position
	outcome outcome
}

// outcome is a player's verdict in a byte: the result, a bit for a watcher, one for a rating that moved, and the team above them.
type outcome uint8

const (
	resultBits outcome = 0b11
	watcherBit outcome = 0b100
	ratedBit   outcome = 0b1000
	teamShift          = 4
)

func newOutcome(p model.PlayerVerdict) outcome {
	if p.Watcher {
		return watcherBit
	}
	o := outcome(p.Result) | outcome(min(p.Team, math.MaxUint8>>teamShift))<<teamShift
	if p.Rated {
		o |= ratedBit
	}
	return o
}

func (o outcome) result() model.Result { return model.Result(o & resultBits) }
func (o outcome) watcher() bool        { return o&watcherBit != 0 }
func (o outcome) rated() bool          { return o&ratedBit != 0 }
func (o outcome) team() int            { return int(o >> teamShift) }

// opposite returns the result of the other side of a match between two.
func opposite(r model.Result) model.Result {
	return [...]model.Result{model.Win: model.Loss, model.Draw: model.Draw, model.Loss: model.Win}[r]
}

func kindOf(mode model.Mode, players []model.PlayerVerdict) view.MatchKind {
	switch _, _, duel := summary.Duellists(mode, players); {
	case duel:
		return view.Duel
	case mode.Teams():
		return view.TeamGame
	}
	return view.FreeForAll
}

func newMatchIndex(matches int64) matchIndex {
	room := matches + matches/16
	return matchIndex{heads: make([]head, 0, room), positions: make([]position, 0, room)}
}

// end returns the position that the next match will have.
func (x *matchIndex) end() position { return position(len(x.heads)) }

func (x *matchIndex) position(id int64) position {
	if id < 0 || id >= int64(len(x.positions)) {
		return absent
	}
	return x.positions[id]
}

// head returns the zero head for an id without a match.
func (x *matchIndex) head(id int64) head {
	if at := x.position(id); at != absent {
		return x.heads[at]
	}
	return head{}
}

func (x *matchIndex) playersOf(h *head) []outcome { return x.outcomes[h.firstPlayer:][:h.players] }

// add appends the next match in the order of history. Once the index is in use, its id must be the highest so far.
func (x *matchIndex) add(d draft, m *store.ListedMatch) {
	at := x.end()
	for int64(len(x.positions)) <= m.ID {
		x.positions = append(x.positions, absent)
	}
	x.positions[m.ID] = at
	x.addHead(head{
		id: int32(m.ID), endedAt: uint32(m.EndedAt), serverID: int32(m.ServerID), mapID: int32(m.MapID),
		firstPlayer: uint32(len(x.outcomes)), players: uint16(len(m.Players)),
		mode: uint8(m.Mode), ladder: m.Ladder, kind: kindOf(m.Mode, m.Players), source: view.SourceOf(m.Evidence),
		counted: m.Counted, void: m.Void, rated: m.Rated, clanMatch: m.Clans[0] != 0, clansRated: m.ClansRated,
	})
	for _, p := range m.Players {
		x.outcomes = append(x.outcomes, newOutcome(p))
	}
	if m.Counted {
		x.counted++
	}

	list := func(positions *[]position) { *positions = append(*positions, at) }
	list(x.ofServer.edit(d, m.ServerID))
	list(x.ofMap.edit(d, m.MapID))
	list(&x.ofMode[m.Mode])
	if m.Ladder != model.NoLadder {
		list(&x.ofLadder[m.Ladder])
	}
	if m.Clans[0] != 0 {
		list(&x.ofLadder[model.ClanLadder])
		for i, result := range [...]model.Result{m.ClanResult, opposite(m.ClanResult)} {
			parts := x.ofClan.edit(d, m.Clans[i])
			*parts = append(*parts, part{at, outcome(result)})
			rivals := x.rivals.edit(d, m.Clans[i])
			*rivals = append(*rivals, int32(m.Clans[1-i]))
		}
	}
}

func (x *matchIndex) addHead(h head) {
	if x.heads = append(x.heads, h); len(x.heads)%spanSize != 0 {
		return
	}
	s := span{earliest: math.MaxUint32}
	for _, h := range x.heads[len(x.heads)-spanSize:] {
		s = span{min(s.earliest, h.endedAt), max(s.latest, h.endedAt)}
	}
	x.spans = append(x.spans, s)
}
