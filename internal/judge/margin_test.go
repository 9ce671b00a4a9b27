package judge

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/master/record"
)

func spellMargin(m model.Margin) string {
	return fmt.Sprintf("%d : %d, damage %d : %d, forfeit %t", m.Winner.Score, m.Loser.Score, m.Winner.Damage, m.Loser.Damage, m.Forfeit)
}

func TestMarginOfADuel(t *testing.T) {
	for _, s := range []story{
		{"played out", func(game) {}, "5 : 3, damage 500 : 300, forfeit false"},
		{"a draw", func(g game) { g.Frag(miu, pix, 2) }, "0 : 0, damage 0 : 0, forfeit false"},
		{"a quit after a fifth", func(g game) { g.At(at(2, 0)).Leave(miu, miu) }, "25 : 15, damage 500 : 300, forfeit true"},
		{"a quit at half time, while ahead", func(g game) { g.At(at(5, 0)).Leave(pix, pix) }, "6 : 10, damage 300 : 500, forfeit true"},
		{"a change of speed, and frags after it", func(g game) {
			g.At(at(5, 0)).Set(record.Speed, miu, 50).At(at(6, 0)).Frag(miu, pix, 9)
		}, "10 : 6, damage 500 : 1200, forfeit true"},
		{"frags on an outsider", func(g game) { g.Frag(pix, g.Player("third", 0, ""), 9) }, "5 : 3, damage 0 : 0, forfeit false"},
	} {
		g := duel()
		s.play(g)
		if got := spellMargin(Match(judged(t, g.Finish())).Margin); got != s.want {
			t.Errorf("%s: got %s, want %s", s.name, got, s.want)
		}
	}
}

func TestTeamsGoByTheirScoreAndPlayersByTheirTime(t *testing.T) {
	g := ctf().At(at(5, 0)).Leave(e2, e2)
	g.Player("sub", 5, "evil")
	m := judged(t, g.At(at(8, 0)).Leave(g2, g2).Finish())
	v := Match(m)
	var missed []string
	for i, p := range v.Players {
		missed = append(missed, fmt.Sprint(m.Players[i].Nick, " ", p.Missed))
	}
	slices.Sort(missed)
	const want = "2 : 1, damage 0 : 0, forfeit false; e1 0, e2 0, g1 0, g2 20, sub 50"
	if got := spellMargin(v.Margin) + "; " + strings.Join(missed, ", "); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
