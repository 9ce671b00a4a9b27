package registry

import (
	"slices"
	"testing"
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
)

func TestPollsKeepEachLineUpOfTheCurrentGame(t *testing.T) {
	otherMap := playing(590, 0, 0)
	otherMap.Map = "turbine"
	for name, tt := range map[string]struct {
		boards []*model.Scoreboard
		room   int
		// want has the seconds left of the boards that are kept.
		want []int
	}{
		"nobody comes or goes": {[]*model.Scoreboard{playing(30, 1, 0), playing(20, 2, 0), playing(10, 3, 0), playing(2, 4, 0), playing(0, 4, 0), playing(0, 4)}, 99, []int{30, 2, 0}},
		"one leaves":           {[]*model.Scoreboard{playing(40, 1, 0), playing(30, 2, 0), playing(20, 3, 0), playing(10, 3), playing(5, 3), playing(1, 3)}, 99, []int{40, 20, 10, 1}},
		"restart":              {[]*model.Scoreboard{playing(500, 1, 0), playing(598, 0, 0)}, 99, []int{598}},
		"overtime":             {[]*model.Scoreboard{playing(9, 5, 5), playing(0, 5, 5), playing(118, 5, 5)}, 99, []int{9, 118}},
		"another map":          {[]*model.Scoreboard{playing(595, 1, 0), otherMap}, 99, nil},
		"no room":              {[]*model.Scoreboard{playing(50, 1, 0), playing(40, 1), playing(30, 1, 0), playing(20, 1), playing(10, 1, 0)}, 6, []int{50, 40, 20, 10}},
	} {
		var polls gamePolls
		for _, board := range tt.boards {
			polls.see(board, tt.room)
		}
		var got []int
		for _, board := range polls.of(model.ModeInsta, "ot") {
			got = append(got, board.SecondsLeft)
		}
		if !slices.Equal(got, tt.want) {
			t.Errorf("%s: kept %v, want %v", name, got, tt.want)
		}
	}
}

func TestNodeWithTheLinkHasThePolls(t *testing.T) {
	simulate(t, func(t *testing.T, w *world) {
		a, _ := w.start("a")
		b, _ := w.start("b")
		time.Sleep(2 * beatEvery)
		w.show(playing(300, 1, 2))
		for _, r := range []*Registry{a, b} {
			l := w.register(r, home)
			time.Sleep(time.Minute)
			if polls := l.Polls(model.ModeInsta, "ot"); len(polls) != 2 {
				t.Errorf("node %s has %d polls, want the first and the last", r.cfg.Node, len(polls))
			}
			l.Close()
		}
	})
}

func TestGamesOfAServerWithAKeyAreLeftToItsRecords(t *testing.T) {
	simulate(t, func(t *testing.T, w *world) {
		r, _ := w.start("a")
		w.join(r, home, ownKey, false)
		if stored := w.play(func() {}); stored != 0 || !w.stored().Listed() {
			t.Errorf("stored %d games of a server that is %v", stored, w.stored().State())
		}
	})
}
