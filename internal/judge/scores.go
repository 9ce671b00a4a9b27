package judge

import (
	"slices"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/master/record"
)

// hearing judges a match that has no record: from its final scores, and from polls if it has any.
// Those show that someone went, but not by whose act. So a result stands only if the side that
// loses was already behind whenever something may have been done to it.
type hearing struct {
	*model.Match
	v model.Verdict
	// polls run from the start to the final scoreboard. They are nil if none came before that.
	polls []model.Poll
	// contenders are indexes in Players.
	contenders []int
}

func fromScores(m *model.Match) model.Verdict {
	h := hearing{Match: m, v: model.Verdict{Players: make([]model.PlayerVerdict, len(m.Players))}, polls: fromStart(m)}
	h.findContenders()
	h.v.Unrated = h.whyUnrated()
	settled := true
	switch {
	case m.Mode.Teams():
		settled = h.decideTeams()
	case len(h.contenders) == 2 && m.Evidence.HasBoard() && (h.v.Unrated == model.Rated || !h.othersPlay()):
		settled = h.decideDuel()
	default:
		decideFrags(m, &h.v, h.stayed)
	}
	switch {
	case h.v.Unrated != model.Rated:
		return h.v
	case !h.fragged():
		h.unrate(model.UnratedNoFrags)
		return h.v
	case !settled:
		h.unrate(model.UnratedUnsettled)
		return h.v
	}
	h.v.Ladder = ladderOf(m.Mode)
	for i := range h.v.Players {
		h.v.Players[i].Rated = h.v.Players[i].Result != model.NoResult && m.Players[i].AccountID != 0
	}
	if h.v.Ladder == model.TeamLadder {
		findClans(m, &h.v, func(i int) bool {
			return slices.Contains(h.contenders, i) && h.v.Players[i].Team != 0
		})
	}
	return h.v
}

// fromStart returns a match's polls from the first that came after the start. No poll shows the
// time limit, so it is taken for the whole minute above the first one's clock.
func fromStart(m *model.Match) []model.Poll {
	const minute, start = 60, int(record.Start / record.Second)
	fits := func(p model.Poll) bool { return len(p.Players) == len(m.Players) && len(p.Teams) == len(m.Teams) }
	if len(m.Polls) < 2 || slices.ContainsFunc(m.Polls, func(p model.Poll) bool { return !fits(p) }) {
		return nil
	}
	limit := (m.Polls[0].SecondsLeft + minute - 1) / minute * minute
	first := slices.IndexFunc(m.Polls, func(p model.Poll) bool { return p.SecondsLeft <= limit-start })
	if first == none || first == len(m.Polls)-1 {
		return nil
	}
	return m.Polls[first:]
}

// closing returns the poll from the match's last seconds, or nil.
func (h *hearing) closing() *model.Poll {
	if n := len(h.polls); n > 0 && h.polls[n-2].SecondsLeft <= closingSeconds {
		return &h.polls[n-2]
	}
	return nil
}

// stayed reports whether a player played to the end, whatever they did in intermission.
func (h *hearing) stayed(player int) bool {
	closing := h.closing()
	return h.Players[player].Presence == model.Playing || closing != nil && closing.Players[player].Playing
}

// fought reports whether a score holds more than suicides, which is how the game makes a spectator.
func fought(s model.Score) bool { return s != model.Score{Frags: -s.Deaths, Deaths: s.Deaths} }

// findContenders marks the watchers too.
func (h *hearing) findContenders() {
	var spectators []int
	for i := range h.Players {
		p := &h.Players[i]
		switch {
		case h.polls != nil && h.polls[0].Players[i].Playing:
			h.contenders = append(h.contenders, i)
		case !fought(p.Score) && (p.Presence != model.Playing || !h.Evidence.HasBoard()):
			h.v.Players[i].Watcher = true
		case h.polls != nil:
			h.v.Players[i].Watcher = p.Presence == model.Spectating && !h.seenPlaying(i)
		case p.Presence == model.Spectating:
			spectators = append(spectators, i)
		default:
			h.contenders = append(h.contenders, i)
		}
	}
	if len(h.contenders) < 2 { // to fight a duel and sit out its end is to leave it
		h.contenders = append(h.contenders, spectators...)
	}
	for _, i := range h.contenders {
		h.v.Players[i].Guest = h.Evidence == model.BoardAgrees && h.Players[i].AccountID == 0 && !h.Players[i].Bot
	}
}

func (h *hearing) seenPlaying(player int) bool {
	return slices.ContainsFunc(h.polls, func(p model.Poll) bool { return p.Players[player].Playing })
}

// othersPlay reports whether anyone but the contenders is in play at the end.
func (h *hearing) othersPlay() bool {
	for i := range h.Players {
		if h.Players[i].Presence == model.Playing && !slices.Contains(h.contenders, i) {
			return true
		}
	}
	return false
}

func (h *hearing) whyUnrated() model.Unrated {
	start := model.Poll{MasterMode: h.MasterMode}
	if h.polls != nil {
		start = h.polls[0]
	}
	someone := func(is func(p *model.Participant) bool) bool {
		return slices.ContainsFunc(h.contenders, func(i int) bool { return is(&h.Players[i]) })
	}
	switch ladder := ladderOf(h.Mode); {
	case ladder == model.NoLadder:
		return model.UnratedMode
	case h.Evidence == model.BoardOnly:
		return model.UnratedUnverified
	case h.Evidence == model.BoardDisagrees:
		return model.UnratedDisagrees
	case h.Evidence == model.BoardAmbiguous:
		return model.UnratedAmbiguous
	case h.Evidence != model.BoardAgrees:
		return model.UnratedSilent
	case start.Bots > 0, someone(func(p *model.Participant) bool { return p.Bot }):
		return model.UnratedBots
	case ladder.Duel() && len(h.contenders)+start.Strangers != 2:
		return model.UnratedNotDuel
	case start.Strangers > 0, someone(func(p *model.Participant) bool { return p.AccountID == 0 }):
		return model.UnratedGuests
	case ladder.Duel() && !start.MasterMode.Closed():
		return model.UnratedOpen
	case ladder == model.TeamLadder && !h.evenSides():
		return model.UnratedSides
	case start.Speed != 0:
		return model.UnratedSpeed
	}
	return model.Rated
}

// fragged reports whether anyone fragged an opponent. A suicide or a teamkill takes a frag for each death.
func (h *hearing) fragged() bool {
	sum := 0
	for i := range h.Players {
		sum += h.Players[i].Frags + h.Players[i].Deaths
	}
	return sum > 0
}

// unrate takes back all results.
func (h *hearing) unrate(why model.Unrated) {
	h.v.Unrated = why
	clear(h.v.Teams)
	for i := range h.v.Players {
		p := &h.v.Players[i]
		p.Result, p.Forfeit, p.NoGain = model.NoResult, false, false
	}
}

// meddled reports whether a poll shows something that a side may have brought about for its own gain.
func (h *hearing) meddled(p *model.Poll) bool {
	if p.Bots > 0 || p.Strangers > 0 || p.Speed != 0 {
		return true
	}
	for i, s := range p.Players {
		if s.Playing && (h.Players[i].Bot || !h.Mode.Teams() && !slices.Contains(h.contenders, i)) {
			return true
		}
	}
	return false
}

// doubtful reports whether a side that did not win was first hindered while it had a better result
// than it got. (Results are numbered best first.) lead and hindered are asked of the poll with the given index.
func (h *hearing) doubtful(result model.Result, lead func(at int) int, hindered func(at int) bool) bool {
	for at := 1; at < len(h.polls) && result != model.Win; at++ {
		begins := hindered(at) && !hindered(at-1) || h.meddled(&h.polls[at]) && !h.meddled(&h.polls[at-1])
		if begins && byLead(lead(at-1)) < result {
			return true
		}
	}
	return false
}
