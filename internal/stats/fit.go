package stats

import (
	"slices"

	"github.com/sauerworld/sauerworld/internal/model"
)

// Exclusion returns why a match counts in no totals, or Rated if it counts. ranked is its server's state today.
func Exclusion(m *model.Match, ranked bool) model.Unrated {
	switch {
	case m.Void:
		return model.UnratedVoid
	case m.Evidence == model.BoardOnly:
		return model.UnratedUnverified
	case !ranked:
		return model.UnratedServer
	case !m.Vouched:
		return model.UnratedUnvouched
	}
	return model.Rated
}

// WhyUnrated returns why a match changed no rating, or Rated if it did.
func WhyUnrated(m *model.Match, ranked bool, ruling *model.Ruling) model.Unrated {
	if why := Exclusion(m, ranked); why != model.Rated {
		return why
	}
	if ruling.Capped {
		return model.UnratedDailyCap
	}
	_, why := fit(m)
	return why
}

// fit returns the players' ladder that a match fits, or why there is none.
func fit(m *model.Match) (model.Ladder, model.Unrated) {
	ladder := ladderOf(m.Mode)
	players := contenders(m)
	switch {
	case ladder == model.NoLadder:
		return model.NoLadder, model.UnratedMode
	case m.Evidence != model.BoardAgrees:
		return model.NoLadder, [...]model.Unrated{
			model.BoardSilent: model.UnratedSilent, model.BoardDisagrees: model.UnratedDisagrees,
			model.BoardAmbiguous: model.UnratedAmbiguous, model.BoardOnly: model.UnratedUnverified,
		}[m.Evidence]
	case slices.ContainsFunc(players, func(p *model.Participant) bool { return p.Bot }):
		return model.NoLadder, model.UnratedBots
	case ladder.Duel() && (len(players) != 2 || players[0].Result == model.NoResult):
		return model.NoLadder, model.UnratedNotDuel
	case slices.ContainsFunc(players, func(p *model.Participant) bool { return p.AccountID == 0 }):
		return model.NoLadder, model.UnratedGuests
	case ladder.Duel() && !m.MasterMode.Closed():
		return model.NoLadder, model.UnratedOpen
	case ladder == model.TeamLadder && !evenTeams(m):
		return model.NoLadder, model.UnratedSides
	}
	return ladder, model.Rated
}

func ladderOf(mode model.Mode) model.Ladder {
	switch {
	case mode == model.ModeInsta:
		return model.InstaDuel
	case mode == model.ModeEffic:
		return model.EfficDuel
	case mode == model.ModeFFA:
		return model.FFADuel
	case mode.Teams():
		return model.TeamLadder
	}
	return model.NoLadder
}

func evenTeams(m *model.Match) bool {
	onNoTeam := func(p model.Participant) bool { return p.Presence == model.Playing && p.Result == model.NoResult }
	if len(m.Teams) != 2 || slices.ContainsFunc(m.Players, onNoTeam) {
		return false
	}
	s := sides(m)
	a, b := len(s[0]), len(s[1])
	return min(a, b) >= 2 && max(a, b)-min(a, b) <= 1
}

// sides returns the two players of a duel, or those who finished on each of two teams.
func sides(m *model.Match) [2][]*model.Participant {
	players := contenders(m)
	if !m.Mode.Teams() {
		return [2][]*model.Participant{players[:1], players[1:]}
	}
	var s [2][]*model.Participant
	for _, p := range players {
		switch {
		case p.Result == model.NoResult:
		case p.Team == m.Teams[0].Name:
			s[0] = append(s[0], p)
		default:
			s[1] = append(s[1], p)
		}
	}
	return s
}

// classify sets the ladders that a match fits. Its players' clans must be set.
func classify(m *model.Match) {
	m.Ladder, _ = fit(m)
	m.ClanMatch = false
	if m.Ladder == model.TeamLadder {
		s := sides(m)
		a, b := soleClan(s[0]), soleClan(s[1])
		m.ClanMatch = a != 0 && b != 0 && a != b
	}
}

// soleClan returns the clan that all of a side are in, or 0.
func soleClan(side []*model.Participant) int64 {
	if slices.ContainsFunc(side, func(p *model.Participant) bool { return p.ClanID != side[0].ClanID }) {
		return 0
	}
	return side[0].ClanID
}
