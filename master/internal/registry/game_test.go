package registry

import (
	"slices"
	"testing"
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
)

func TestFinalScoresAreFoundInASeriesOfBoards(t *testing.T) {
	nextMap := playing(600, 0, 0)
	editing := playing(0, 5, 3)
	editing.Mode = model.ModeCoopEdit
	for name, tt := range map[string]struct {
		boards []*model.Scoreboard
		want   []int // frags, or nil for no game
	}{
		"played to the end":       {[]*model.Scoreboard{playing(4, 5, 3), playing(0, 6, 3), playing(0, 6, 3), nextMap}, []int{6, 3}},
		"frag in the last second": {[]*model.Scoreboard{playing(4, 5, 3), playing(0, 5, 3), playing(0, 5, 4)}, []int{5, 4}},
		"loser leaves at once":    {[]*model.Scoreboard{playing(4, 5, 3), playing(0, 5, 3), playing(0, 5), playing(0)}, []int{5, 3}},
		"short game comes next":   {[]*model.Scoreboard{playing(4, 5, 3), playing(0, 5, 3), playing(60, 0, 0)}, []int{5, 3}},
		"overtime":                {[]*model.Scoreboard{playing(4, 5, 5), playing(0, 5, 5), playing(119, 5, 5)}, nil},
		"map changed in mid-game": {[]*model.Scoreboard{playing(200, 5, 3), nextMap}, nil},
		"no one scored":           {[]*model.Scoreboard{playing(4, 0), playing(0, 0)}, nil},
		"over before we started":  {[]*model.Scoreboard{playing(0, 5, 3), playing(0, 5, 3)}, nil},
		"coop edit":               {[]*model.Scoreboard{playing(0), editing}, nil},
	} {
		var g gameWatch
		now := time.Now()
		for _, board := range tt.boards {
			g.see(board, now)
		}
		if g.take(now.Add(reportWait-1)) != nil {
			t.Errorf("%s: a game was taken while its report could still come", name)
		}
		var got []int
		if final := g.take(now.Add(reportWait)); final != nil {
			for _, p := range final.Players {
				got = append(got, p.Frags)
			}
		}
		if !slices.Equal(got, tt.want) || g.take(now.Add(time.Hour)) != nil {
			t.Errorf("%s: got %v, want %v once", name, got, tt.want)
		}
	}
}

// play shows a game that a flag ends early, with the given action in the last second of its intermission.
func (w *world) play(lateInIntermission func()) (stored int) {
	w.show(playing(300, 1, 2))
	time.Sleep(time.Minute)
	w.show(playing(0, 7, 2))
	time.Sleep(9 * time.Second)
	lateInIntermission()
	time.Sleep(time.Second)
	w.show(playing(600, 0, 0))
	time.Sleep(time.Minute)
	w.with(func() { stored, w.games = len(w.games), nil })
	return stored
}

func TestOnlyUnreportedGamesOfListedServersAreStored(t *testing.T) {
	simulate(t, func(t *testing.T, w *world) {
		a, _ := w.start("a")
		b, _ := w.start("b")
		w.with(func() { w.passes = nil })
		w.register(a, home)
		if stored := w.play(func() {}); stored != 0 {
			t.Errorf("stored %d games of an unlisted server", stored)
		}

		w.with(func() { w.passes = []string{domain} })
		link := w.register(b, home) // Now both nodes have a link to it, and poll it.
		if stored := w.play(func() {}); stored != 1 {
			t.Errorf("stored an unreported game %d times", stored)
		}
		stored := w.play(func() {
			if _, err := link.Reporting(t.Context(), time.Now()); err != nil {
				t.Error(err)
			}
		})
		if stored != 0 {
			t.Errorf("stored a reported game %d times", stored)
		}
	})
}
