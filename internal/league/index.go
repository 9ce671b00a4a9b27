package league

import (
	"math"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/store"
)

// spanSize is the number of consecutive matches whose dates are summed up in one span.
const spanSize = 1024

// matchIndex has what matches are filtered by, at about 50 bytes each. In SQL, a mix of filters that
// few matches pass would have to walk an index for as long as the history is.
//
// Its slices are only ever appended to, and only in the newest copy, so older copies stay as they were.
type matchIndex struct {
	// heads is by id, from 1. An id without a match has a zero head.
	heads []head
	// outcomes has the players of each match, in order.
	outcomes []outcome
	// spans has an entry for each spanSize heads.
	spans   []span
	counted int64

	// These hold rising ids. ofClan has the clan matches that a clan was a side of.
	ofServer, ofMap, ofClan table[[]int32]
	ofMode                  [model.ModeCount][]int32
	ofLadder                [model.ClanLadder + 1][]int32
}

type head struct {
	endedAt         uint32
	serverID, mapID int32
	// The match's outcomes start at firstPlayer.
	firstPlayer uint32
	players     uint16
	mode        uint8
	ladder      model.Ladder
	clanMatch   bool
	counted     bool
}

func (h *head) exists() bool { return h.serverID != 0 }

// span is the earliest and latest end of some matches. Time mostly rises with the id, but a record
// can come late, and a clock can be wrong.
type span struct{ earliest, latest uint32 }

// outcome is a player's verdict in a byte: the result, a bit for a watcher, and the team above them.
type outcome uint8

const (
	resultBits outcome = 0b11
	watcherBit outcome = 0b100
	teamShift          = 3
)

func newOutcome(p model.PlayerVerdict) outcome {
	if p.Watcher {
		return watcherBit
	}
	return outcome(p.Result) | outcome(min(p.Team, math.MaxUint8>>teamShift))<<teamShift
}

func (o outcome) result() model.Result { return model.Result(o & resultBits) }
func (o outcome) watcher() bool        { return o&watcherBit != 0 }
func (o outcome) team() int            { return int(o >> teamShift) }

func newMatchIndex(matches int64) matchIndex {
	return matchIndex{heads: make([]head, 0, matches+matches/16)}
}

func (x *matchIndex) last() int64 { return int64(len(x.heads)) }

// head returns the zero head for an id without a match.
func (x *matchIndex) head(id int64) head {
	if id < 1 || id > x.last() {
		return head{}
	}
	return x.heads[id-1]
}

// outcome returns how a match that the index holds went for one of its players.
func (x *matchIndex) outcome(a store.Appearance) outcome {
	h := &x.heads[a.MatchID-1]
	if a.Place >= int32(h.players) {
		return watcherBit // The match's rows have been edited by hand.
	}
	return x.outcomes[h.firstPlayer+uint32(a.Place)]
}

// add appends a match with a higher id than all before.
func (x *matchIndex) add(d draft, m *store.ListedMatch) {
	for x.last() < m.ID-1 {
		x.addHead(head{})
	}
	x.addHead(head{
		endedAt: uint32(m.EndedAt), serverID: int32(m.ServerID), mapID: int32(m.MapID),
		firstPlayer: uint32(len(x.outcomes)), players: uint16(len(m.Players)),
		mode: uint8(m.Mode), ladder: m.Ladder, clanMatch: m.Clans[0] != 0, counted: m.Counted,
	})
	for _, p := range m.Players {
		x.outcomes = append(x.outcomes, newOutcome(p))
	}
	if m.Counted {
		x.counted++
	}

	list := func(ids *[]int32) { *ids = append(*ids, int32(m.ID)) }
	list(x.ofServer.edit(d, m.ServerID))
	list(x.ofMap.edit(d, m.MapID))
	list(&x.ofMode[m.Mode])
	if m.Ladder != model.NoLadder {
		list(&x.ofLadder[m.Ladder])
	}
	if m.Clans[0] != 0 {
		list(&x.ofLadder[model.ClanLadder])
		list(x.ofClan.edit(d, m.Clans[0]))
		list(x.ofClan.edit(d, m.Clans[1]))
	}
}

func (x *matchIndex) addHead(h head) {
	if x.heads = append(x.heads, h); len(x.heads)%spanSize != 0 {
		return
	}
	s := span{earliest: math.MaxUint32}
	for _, h := range x.heads[len(x.heads)-spanSize:] {
		if h.exists() {
			s = span{min(s.earliest, h.endedAt), max(s.latest, h.endedAt)}
		}
	}
	x.spans = append(x.spans, s)
}
