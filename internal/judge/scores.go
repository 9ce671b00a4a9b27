package judge

import (
	"slices"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/master/record"
)

// statsMatch judges a match that has no record: from its final scores, and from polls if it has any.
// Those show that someone went, but not by whose act. So a result stands only if the side that
// loses was already behind whenever something may have been done to it.
type statsMatch struct {
	*model.Match
	v model.Verdict
	// polls run from the start to the final scoreboard. They are nil if none came before that.
	polls []model.Poll
	// contenders are indexes in Players.
	contenders []int
}

func fromScores(m *model.Match) model.Verdict {
	sm := statsMatch{Match: m, v: model.Verdict{Players: make([]model.PlayerVerdict, len(m.Players))}, polls: fromStart(m)}
	sm.findContenders()
	sm.v.Unrated = sm.whyUnrated()
	settled := true
	switch {
	case m.Mode.Teams():
		settled = sm.decideTeams()
	case len(sm.contenders) == 2 && m.Evidence.HasBoard() && (sm.v.Unrated == model.Rated || !sm.othersPlay()):
		settled = sm.decideDuel()
	default:
		decideFrags(m, &sm.v, sm.stayed)
	}
	switch {
	case sm.v.Unrated != model.Rated:
		return sm.v
	case !sm.fragged():
		sm.unrate(model.UnratedNoFrags)
		return sm.v
	case !settled:
		sm.unrate(model.UnratedUnsettled)
		return sm.v
	}
	sm.v.Ladder = LadderOf(m.Mode)
	for i := range sm.v.Players {
		sm.v.Players[i].Rated = sm.v.Players[i].Result != model.NoResult && m.Players[i].AccountID != 0
	}
	sm.v.Margin = finalMargin(m, &sm.v)
	if sm.v.Ladder == model.TeamLadder {
		findClans(m, &sm.v, func(i int) bool {
			return slices.Contains(sm.contenders, i) && sm.v.Players[i].Team != 0
		})
	}
	return sm.v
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
func (sm *statsMatch) closing() *model.Poll {
	if n := len(sm.polls); n > 0 && sm.polls[n-2].SecondsLeft <= closingSeconds {
		return &sm.polls[n-2]
	}
	return nil
}

// stayed reports whether a player played to the end, whatever they did in intermission.
func (sm *statsMatch) stayed(player int) bool {
	closing := sm.closing()
	return sm.Players[player].Presence == model.Playing || closing != nil && closing.Players[player].Playing
}

// fought reports whether a score holds more than suicides, which is how the game makes a spectator.
func fought(s model.Score) bool { return s != model.Score{Frags: -s.Deaths, Deaths: s.Deaths} }

// findContenders marks the watchers too.
func (sm *statsMatch) findContenders() {
	var spectators []int
	for i := range sm.Players {
		p := &sm.Players[i]
		switch {
		case sm.polls != nil && sm.polls[0].Players[i].Playing:
			sm.contenders = append(sm.contenders, i)
		case !fought(p.Score) && (p.Presence != model.Playing || !sm.Evidence.HasBoard()):
			sm.v.Players[i].Watcher = true
		case sm.polls != nil:
			sm.v.Players[i].Watcher = p.Presence == model.Spectating && !sm.seenPlaying(i)
		case p.Presence == model.Spectating:
			spectators = append(spectators, i)
		default:
			sm.contenders = append(sm.contenders, i)
		}
	}
	if len(sm.contenders) < 2 { // to fight a duel and sit out its end is to leave it
		sm.contenders = append(sm.contenders, spectators...)
	}
	for _, i := range sm.contenders {
		sm.v.Players[i].Guest = sm.Evidence == model.BoardAgrees && sm.Players[i].AccountID == 0 && !sm.Players[i].Bot
	}
}

func (sm *statsMatch) seenPlaying(player int) bool {
	return slices.ContainsFunc(sm.polls, func(p model.Poll) bool { return p.Players[player].Playing })
}

// othersPlay reports whether anyone but the contenders is in play at the end.
func (sm *statsMatch) othersPlay() bool {
	for i := range sm.Players {
		if sm.Players[i].Presence == model.Playing && !slices.Contains(sm.contenders, i) {
			return true
		}
	}
	return false
}

func (sm *statsMatch) whyUnrated() model.Unrated {
	start := model.Poll{MasterMode: sm.MasterMode}
	if sm.polls != nil {
		start = sm.polls[0]
	}
	someone := func(is func(p *model.Participant) bool) bool {
		return slices.ContainsFunc(sm.contenders, func(i int) bool { return is(&sm.Players[i]) })
	}
	switch ladder := LadderOf(sm.Mode); {
	case ladder == model.NoLadder:
		return model.UnratedMode
	case sm.Evidence == model.BoardOnly:
		return model.UnratedUnverified
	case sm.Evidence == model.BoardDisagrees:
		return model.UnratedDisagrees
	case sm.Evidence == model.BoardAmbiguous:
		return model.UnratedAmbiguous
	case sm.Evidence != model.BoardAgrees:
		return model.UnratedSilent
	case start.Bots > 0, someone(func(p *model.Participant) bool { return p.Bot }):
		return model.UnratedBots
	case ladder.Duel() && len(sm.contenders)+start.Strangers != 2:
		return model.UnratedNotDuel
	case start.Strangers > 0, someone(func(p *model.Participant) bool { return p.AccountID == 0 }):
		return model.UnratedGuests
	case ladder.Duel() && !start.MasterMode.Closed():
		return model.UnratedOpen
	case ladder == model.TeamLadder && !sm.evenSides():
		return model.UnratedSides
	case start.Speed != 0:
		return model.UnratedSpeed
	}
	return model.Rated
}

// fragged reports whether anyone fragged an opponent. A suicide or a teamkill takes a frag for each death.
func (sm *statsMatch) fragged() bool {
	sum := 0
	for i := range sm.Players {
		sum += sm.Players[i].Frags + sm.Players[i].Deaths
	}
	return sum > 0
}

// unrate takes back all results.
func (sm *statsMatch) unrate(why model.Unrated) {
	sm.v.Unrated = why
	clear(sm.v.Teams)
	for i := range sm.v.Players {
		p := &sm.v.Players[i]
		p.Result, p.Forfeit, p.NoGain = model.NoResult, false, false
	}
}

// irregular reports whether a poll shows something that a side may have brought about for its own gain.
func (sm *statsMatch) irregular(p *model.Poll) bool {
	if p.Bots > 0 || p.Strangers > 0 || p.Speed != 0 {
		return true
	}
	for i, s := range p.Players {
		if s.Playing && (sm.Players[i].Bot || !sm.Mode.Teams() && !slices.Contains(sm.contenders, i)) {
			return true
		}
	}
	return false
}

// doubtful reports whether a side that did not win was first hindered while it had a better result
// than it got. (Results are numbered best first.) lead and hindered are asked of the poll with the given index.
func (sm *statsMatch) doubtful(result model.Result, lead func(at int) int, hindered func(at int) bool) bool {
	for at := 1; at < len(sm.polls) && result != model.Win; at++ {
		begins := hindered(at) && !hindered(at-1) || sm.irregular(&sm.polls[at]) && !sm.irregular(&sm.polls[at-1])
		if begins && byLead(lead(at-1)) < result {
			return true
		}
	}
	return false
}
