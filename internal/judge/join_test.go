package judge

import (
	"fmt"
	"strings"
	"testing"

	"github.com/sauerworld/sauerworld/internal/model"
)

const instaCTF model.Mode = 12

func row(account int64, frags, deaths, accuracy int) model.ReportRow {
	return model.ReportRow{AccountID: account, Score: model.Score{Frags: frags, Deaths: deaths, Damage: accuracy, ShotDamage: 100}}
}

func line(nick, team string, frags, deaths, accuracy int) model.BoardPlayer {
	return model.BoardPlayer{Nick: nick, Team: team, Frags: frags, Deaths: deaths, Accuracy: accuracy}
}

func watching(p model.BoardPlayer) model.BoardPlayer { p.Spectator = true; return p }
func asBot(p model.BoardPlayer) model.BoardPlayer    { p.Bot = true; return p }

// summary spells each participant, best first, as account or nickname, team, result and presence.
func summary(m *model.Match) string {
	var words []string
	v := Match(m)
	for i, p := range m.Players {
		who := p.Nick
		if p.AccountID != 0 {
			who = fmt.Sprint(p.AccountID)
		}
		words = append(words, strings.Join(strings.Fields(
			fmt.Sprint(who, " ", p.Team, " ", v.Players[i].Result, " ", [...]string{"", "left", "spectating"}[p.Presence])), "/"))
	}
	return strings.Join(words, " ")
}

func TestJoin(t *testing.T) {
	type (
		rows  = []model.ReportRow
		lines = []model.BoardPlayer
	)
	duel, duelLines := rows{row(1, 5, 9, 30), row(2, 9, 5, 40)}, lines{line("a", "good", 5, 9, 30), line("b", "good", 9, 5, 40)}
	four := rows{row(1, 4, 1, 10), row(2, 3, 2, 10), row(3, 2, 3, 10), row(4, 1, 4, 10)}
	fourLines := lines{line("a", "good", 4, 1, 10), line("b", "good", 3, 2, 10), line("c", "evil", 2, 3, 10), line("d", "evil", 1, 4, 10)}
	// Turning spectator is a suicide in the game.
	onlooker, onlookerLine := model.ReportRow{AccountID: 3, Score: model.Score{Frags: -1, Deaths: 1}}, watching(line("c", "", -1, 1, 0))
	const fourResult = "1/good/loss 2/good/loss 3/evil/win 4/evil/win"

	for name, c := range map[string]struct {
		mode   model.Mode
		rows   rows
		lines  lines
		adjust func(*model.Report)
		want   string
		why    model.Unrated
	}{
		"duel": {3, duel, duelLines, nil, "2/win 1/loss", model.Rated},
		"drawn duel of twins": {
			3, rows{row(1, 7, 7, 30), row(2, 7, 7, 30)}, lines{line("a", "", 7, 7, 30), line("b", "", 7, 7, 30)}, nil,
			"1/draw 2/draw", model.Rated,
		},
		"only suicides": {
			5, rows{row(1, -3, 3, 0), row(2, -1, 1, 0)}, lines{line("a", "", -3, 3, 0), line("b", "", -1, 1, 0)}, nil,
			"2 1", model.UnratedNoFrags,
		},
		"the leader is gone":   {3, duel, duelLines[:1], nil, "1 2/left", model.UnratedUnsettled},
		"the leader spectates": {3, duel, lines{duelLines[0], watching(duelLines[1])}, nil, "1 2/spectating", model.UnratedUnsettled},
		"the loser is gone":    {3, duel, duelLines[1:], nil, "2/win 1/loss/left", model.Rated},
		"benched when level": {
			3, rows{row(1, 7, 7, 30), row(2, 6, 8, 40)}, lines{line("a", "", 7, 7, 30), watching(line("b", "", 6, 8, 40))}, nil,
			"1 2/spectating", model.UnratedUnsettled,
		},
		"the leader is gone, and a bot has been farmed": {
			3, rows{row(1, 25, 9, 30), duel[1]}, lines{line("a", "", 25, 9, 30)}, nil, "1 2/left", model.UnratedUnsettled,
		},
		"a second connection with a copy of the score": {3, duel, append(lines{watching(duelLines[0])}, duelLines...), nil, "2/win 1/loss", model.Rated},
		"a watcher stepped out and left":               {3, append(rows{onlooker}, duel...), duelLines, nil, "2/win 1/loss 3/left", model.Rated},
		"a watcher with a row of zeros":                {3, append(rows{{AccountID: 3}}, duel...), duelLines, nil, "2/win 1/loss 3/left", model.Rated},
		"the winner spectates just after the end": {
			3, duel, lines{duelLines[0], watching(line("b", "", 8, 6, 40))}, nil, "2/win 1/loss", model.Rated,
		},
		"spectators": {
			3, append(rows{onlooker}, duel...), append(lines{watching(line("c", "", -1, 1, 0)), watching(line("d", "", 0, 0, 0))}, duelLines...), nil,
			"2/win 1/loss 3/spectating", model.Rated,
		},
		"a third has left":  {3, append(rows{row(3, 1, 1, 5)}, duel...), duelLines, nil, "2/win 1/loss 3/loss/left", model.UnratedNotDuel},
		"alone":             {3, duel[:1], duelLines[:1], nil, "1", model.UnratedNotDuel},
		"against a guest":   {3, duel[:1], duelLines, nil, "b/win 1/loss", model.UnratedGuests},
		"bot of same score": {3, duel[:1], lines{asBot(line("bot", "", 5, 9, 30)), duelLines[0]}, nil, "bot/draw 1/draw", model.UnratedBots},
		"a mod's accuracy":  {3, duel, lines{line("a", "", 5, 9, 0), line("b", "", 9, 5, 0)}, nil, "2/win 1/loss", model.Rated},
		"tactics":           {7, duel, duelLines, nil, "2/win 1/loss", model.UnratedMode},
		"open server": {
			3, duel, duelLines, func(r *model.Report) { r.Board.MasterMode = model.MasterVeto }, "2/win 1/loss", model.UnratedOpen,
		},
		"which twin left": {
			3, rows{row(1, 7, 7, 30), row(2, 7, 7, 30)}, lines{line("a", "", 7, 7, 30)}, nil, "1/draw 2/draw", model.UnratedAmbiguous,
		},
		"a beaten twin left": {
			3, append(rows{row(3, 5, 9, 30)}, duel...), duelLines, nil, "2/win 1/loss 3/loss", model.UnratedNotDuel,
		},
		"a mod's accuracy fits one twin": {
			3, rows{row(1, 7, 7, 30), row(2, 7, 7, 40)}, lines{line("a", "", 7, 7, 30), line("b", "", 7, 7, 41)}, nil,
			"1/draw 2/draw", model.Rated,
		},
		"an onlooker is no opponent": {
			3, rows{duel[0], onlooker}, lines{duelLines[0], onlookerLine}, nil, "1 3/spectating", model.UnratedNotDuel,
		},
		"the leader joins an onlooker": {
			3, append(rows{onlooker}, duel...), lines{duelLines[0], watching(duelLines[1]), onlookerLine}, nil,
			"1 2/spectating 3/spectating", model.UnratedUnsettled,
		},
		"flags in a mode without any": {
			3, duel, lines{{Frags: 5, Deaths: 9, Flags: 1}, duelLines[1]},
			func(r *model.Report) { r.Rows = rows{duel[0], duel[1]}; r.Rows[0].Flags = 1 }, "2/win 1/loss", model.Rated,
		},
		"a beaten twin spectates": {
			3, append(rows{row(3, 5, 9, 30)}, duel...), append(lines{watching(line("c", "", 5, 9, 30))}, duelLines...), nil,
			"2/win 1/loss 3/loss", model.UnratedAmbiguous,
		},
		"beaten twins spectate and leave": {
			3, append(rows{row(3, 5, 9, 30)}, duel...), lines{watching(duelLines[0]), duelLines[1]}, nil,
			"2/win 1/loss 3/loss", model.UnratedAmbiguous,
		},

		"teams go by their own score": {instaCTF, four, fourLines, nil, fourResult, model.Rated},
		"teams draw": {
			instaCTF, four, fourLines, func(r *model.Report) { r.Board.Teams[0].Score = 3 },
			"1/good/draw 2/good/draw 3/evil/draw 4/evil/draw", model.Rated,
		},
		"team leaver": {instaCTF, append(rows{row(5, 9, 9, 9)}, four...), fourLines, nil, fourResult + " 5/left", model.Rated},
		"two against one": {
			instaCTF, four[:3], fourLines[:3], nil, "1/good/loss 2/good/loss 3/evil/win", model.UnratedSides,
		},
		"accuracy tells twins apart": {
			instaCTF, rows{row(1, 4, 4, 10), row(2, 4, 4, 20)}, lines{line("b", "evil", 4, 4, 20), line("a", "good", 4, 4, 10)}, nil,
			"1/good/loss 2/evil/win", model.UnratedSides,
		},
		"twins on one team": {
			instaCTF, append(rows{row(5, 1, 4, 10)}, four...), append(lines{fourLines[3]}, fourLines...), nil, fourResult + " 5/evil/win", model.Rated,
		},
		"twins on two teams": {
			instaCTF, append(rows{row(5, 1, 4, 10)}, four...), append(lines{line("e", "good", 1, 4, 10)}, fourLines...), nil,
			"1 2 3 4 5", model.UnratedAmbiguous,
		},
		"a player with a row of zeros": {
			instaCTF, append(rows{{AccountID: 5}}, four...), append(lines{line("e", "evil", 0, 0, 0)}, fourLines...), nil,
			fourResult + " 5/evil/win", model.Rated,
		},
		"a row of zeros that may be a watcher's": {
			instaCTF, append(rows{{AccountID: 5}}, four...),
			append(lines{watching(line("s", "good", 0, 0, 0)), line("e", "evil", 0, 0, 0)}, fourLines...), nil,
			fourResult + " e/evil/win 5/left", model.UnratedGuests,
		},
		"a watcher on each team": {
			instaCTF, append(rows{onlooker, {AccountID: 6, Score: onlooker.Score}}, rows{four[0], four[1], row(7, 2, 3, 10), four[3]}...),
			append(lines{watching(line("s", "good", -1, 1, 0)), watching(line("t", "evil", -1, 1, 0))}, fourLines...), nil,
			"1/good/loss 2/good/loss 7/evil/win 4/evil/win 3/spectating 6/spectating", model.Rated,
		},
		"a loser joins the winners just after the end": {
			instaCTF, four, append(lines{line("d", "good", 0, 5, 10)}, fourLines[:3]...),
			func(r *model.Report) { r.Board.Teams[0].Score = 4 }, "1/good/win 2/good/win 3/evil/loss 4/evil/loss", model.Rated,
		},
		"the losers end a player short": {
			instaCTF, append(rows{row(5, 9, 9, 9), row(6, 0, 9, 9)}, four...), append(lines{line("e", "evil", 0, 9, 9)}, fourLines...), nil,
			"1/good 2/good 3/evil 4/evil 6/evil 5/left", model.UnratedUnsettled,
		},
		"a team named twice": {
			instaCTF, four, fourLines, func(r *model.Report) { r.Board.Teams = append(r.Board.Teams, model.Team{Name: "good", Score: 9}) },
			fourResult, model.Rated,
		},
		"a player on a team without a score": {
			instaCTF, append(rows{row(5, 0, 9, 9)}, four...), append(lines{line("e", "ugly", 0, 9, 9)}, fourLines...), nil,
			fourResult + " 5/ugly", model.UnratedSides,
		},
		"a guest with a leaver's score": {
			instaCTF, append(rows{row(5, 0, 1, 0)}, four...), append(lines{line("e", "evil", 0, 1, 35)}, fourLines...), nil,
			fourResult + " e/evil/win 5/left", model.UnratedGuests,
		},

		"silent port":       {instaCTF, four, nil, func(r *model.Report) { r.Board = nil }, "1 2 3 4", model.UnratedSilent},
		"hidden players":    {3, duel, nil, func(r *model.Report) { r.Board.Clients = 2 }, "2/win 1/loss", model.UnratedSilent},
		"next map":          {instaCTF, four, fourLines, func(r *model.Report) { r.Board.Map = "forge" }, "1 2 3 4", model.UnratedDisagrees},
		"game in progress":  {instaCTF, four, fourLines, func(r *model.Report) { r.Board.SecondsLeft = 9 }, "1 2 3 4", model.UnratedDisagrees},
		"neighbour, agrees": {3, duel, duelLines, func(r *model.Report) { r.Vouched = false }, "2/win 1/loss", model.Rated},
		"neighbour invents": {3, duel, fourLines, func(r *model.Report) { r.Vouched = false }, "2/win 1/loss", model.UnratedDisagrees},
	} {
		board := &model.Scoreboard{
			Mode: c.mode, Map: "ot", MasterMode: model.MasterLocked, Players: c.lines,
			Teams: []model.Team{{Name: "good", Score: 2}, {Name: "evil", Score: 3}},
		}
		report := model.Report{Mode: c.mode, Map: "ot", Rows: c.rows, Board: board, Vouched: true}
		if c.adjust != nil {
			c.adjust(&report)
		}
		m := FromReport(report)
		if got, why := summary(m), Match(m).Unrated; got != c.want || why != c.why {
			t.Errorf("%s: got %q and %q, want %q and %q", name, got, why, c.want, c.why)
		}
		if !m.Evidence.HasBoard() && m.Teams != nil {
			t.Errorf("%s: took teams %v from a scoreboard that does not fit", name, m.Teams)
		}
	}
}

func TestEveryModeHasItsWinner(t *testing.T) {
	byFrags := map[model.Mode]bool{0: true, 1: true, 3: true, 5: true, 7: true}
	for mode := range model.Mode(model.ModeCount) {
		board := &model.Scoreboard{
			Mode: mode, Map: "ot", Teams: []model.Team{{Name: "good", Score: -1}, {Name: "evil", Score: 10000}},
			Players: []model.BoardPlayer{line("a", "good", 9, 1, 0), asBot(line("b", "evil", 1, 9, 0)), watching(line("c", "evil", 0, 0, 0))},
		}
		want := "a/good/loss b/evil/win"
		if byFrags[mode] {
			want = "a/win b/loss"
		}
		if got := summary(FromBoard(1, board)); got != want {
			t.Errorf("%v: got %s, want %s", mode, got, want)
		}
	}
}
