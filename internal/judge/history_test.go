package judge

import (
	"testing"

	"github.com/sauerworld/sauerworld/internal/model"
)

func TestImportedMatches(t *testing.T) {
	const instaCTF, tactics = 12, 7
	type rows = []model.Participant
	row := func(nick, team string, frags, damage int) model.Participant {
		return model.Participant{AccountID: int64(nick[0]), Nick: nick, Team: team, Score: model.Score{Frags: frags, Damage: damage}}
	}
	left := func(p model.Participant) model.Participant {
		p.Presence = model.Left
		return p
	}
	a, b, guest := row("a", "", 10, 900), row("b", "", 24, 2000), model.Participant{Nick: "g"}
	g1, g2, e1, e2 := row("a", "good", 0, 0), row("b", "good", 0, 0), row("c", "evil", 0, 0), row("d", "evil", 0, 0)
	for name, c := range map[string]struct {
		mode         model.Mode
		players      rows
		friendly     bool
		want, margin string
	}{
		"a duel":             {model.ModeInsta, rows{a, b}, false, "a LOSS, b WIN", "24 : 10, damage 2000 : 900, forfeit false"},
		"one damage missing": {model.ModeFFA, rows{row("a", "", 10, 0), b}, false, "a LOSS, b WIN", "24 : 10, damage 0 : 0, forfeit false"},
		"a forfeit":          {model.ModeInsta, rows{a, left(b)}, false, "a WIN, b LOSS", "50 : 120, damage 900 : 2000, forfeit true"},
		"both left":          {model.ModeInsta, rows{left(a), left(b)}, false, "a LOSS, b WIN", "24 : 10, damage 2000 : 900, forfeit false"},
		"a draw":             {model.ModeEffic, rows{a, row("b", "", 10, 0)}, false, "a DRAW, b DRAW", ""},
		"no frags":           {model.ModeEffic, rows{row("a", "", 0, 0), row("b", "", 0, 0)}, false, "no_frags: a draw, b draw", ""},
		"a friendly":         {model.ModeInsta, rows{a, b}, true, "friendly: a loss, b win", ""},
		"a guest":            {model.ModeInsta, rows{a, guest}, false, "guests: a win, g loss", ""},
		"three":              {model.ModeInsta, rows{a, b, guest}, false, "not_a_duel: a loss, b win, g loss", ""},
		"alone":              {model.ModeInsta, rows{a}, false, "not_a_duel: a none", ""},
		"no ladder":          {tactics, rows{a, b}, false, "no_ladder: a loss, b win", ""},
		"teams":              {instaCTF, rows{g1, g2, e1, left(e2)}, false, "a LOSS, b LOSS, c WIN, d WIN", "7 : 3, damage 0 : 0, forfeit false"},
		"a team left":        {instaCTF, rows{g1, g2, left(e1), left(e2)}, false, "a WIN, b WIN, c LOSS, d LOSS", "3 : 7, damage 0 : 0, forfeit true"},
		"one a side":         {instaCTF, rows{g1, e1}, false, "uneven_teams: a loss, c win", ""},
		"one on no team":     {instaCTF, rows{g1, g2, e1, e2, row("x", "", 0, 0)}, false, "uneven_teams: a loss, b loss, c win, d win, x none", ""},
	} {
		m := &model.Match{Mode: c.mode, Players: c.players, Friendly: c.friendly}
		if c.mode.Teams() {
			m.Teams = []model.Team{{Name: "good", Score: 3}, {Name: "evil", Score: 7}}
		}
		FromHistory(m)
		margin := ""
		if v := Match(m); v.Margin != (model.Margin{}) {
			margin = spellMargin(v.Margin)
		}
		if got := told(m); got != c.want || margin != c.margin {
			t.Errorf("%s: got %q by %q, want %q by %q", name, got, margin, c.want, c.margin)
		}
	}
}
