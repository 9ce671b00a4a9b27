package judge

import (
	"slices"
	"testing"
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/master/record"
	"github.com/sauerworld/sauerworld/master/record/recordtest"
)

// The connections of a team game. Their accounts are 1 to 4.
const (
	g1, g2, e1, e2 = 0, 1, 2, 3

	goodWins = "e1 LOSS, e2 LOSS, g1 WIN, g2 WIN"
	evilWins = "e1 WIN, e2 WIN, g1 LOSS, g2 LOSS"
	noTeam   = "e1 none, e2 none, g1 none, g2 none"
)

// lineUp begins two against two on an open server.
func lineUp(mode int) game {
	g := recordtest.New(mode, "forge")
	g.Player("g1", 1, "good")
	g.Player("g2", 2, "good")
	g.Player("e1", 3, "evil")
	g.Player("e2", 4, "evil")
	return g
}

// ctf is lineUp at 1:01, when good leads 2 : 1 and evil has more frags.
func ctf() game {
	return lineUp(recordtest.InstaCTF).At(at(1, 0)).Frag(e1, g1, 5).Flag(g1).Flag(g2).Flag(e1).At(at(1, 1))
}

func TestTheStartSettlesWhetherATeamGameIsRated(t *testing.T) {
	play := func(g game) game { return g.At(at(1, 0)).Frag(g1, e1, 1) }
	const unrated = "e1 loss, e2 loss, g1 win, g2 win"
	tell(t, func() game { return lineUp(recordtest.InstaTeam) }, []story{
		{"two against two", func(g game) { play(g) }, goodWins},
		{"three against two", func(g game) { g.Player("g3", 5, "good"); play(g) }, goodWins + ", g3 WIN"},
		{"four against two", func(g game) { g.Player("g3", 5, "good"); g.Player("g4", 6, "good"); play(g) }, "uneven_teams: " + unrated + ", g3 win, g4 win"},
		{"three teams", func(g game) { g.Player("u1", 5, "ugly"); play(g) }, "uneven_teams: " + unrated + ", u1 loss"},
		{"a guest", func(g game) { g.Player("g3", 0, "good"); play(g) }, "guests: " + unrated + ", g3 win"},
		{"a loser quits an unrated game", func(g game) { g.Player("g3", 0, "good"); play(g).Leave(e2, e2) }, "guests: " + unrated + ", g3 win"},
		{"a watcher on each team", func(g game) {
			a, b := g.Player("w1", 5, "good"), g.Player("w2", 6, "evil")
			play(g.Spectate(a, a).Spectate(b, b))
		}, goodWins},
		{"only teamkills", func(g game) { g.At(at(1, 0)).Frag(e1, e2, 3) }, "no_frags: " + noTeam},
		{"teams sorted out in the first seconds", func(g game) { play(g.Team(g2, g2, "evil").Team(e2, g1, "good")) }, "e1 LOSS, e2 WIN, g1 WIN, g2 LOSS"},
	})
}

func TestTeams(t *testing.T) {
	tell(t, ctf, []story{
		{"the team's score decides", func(game) {}, goodWins},
		{"a draw", func(g game) { g.Flag(e2) }, "e1 DRAW, e2 DRAW, g1 DRAW, g2 DRAW"},
		{"the score limit", func(g game) { g.Score("evil", 10).End(record.Server, record.ScoreLimit) }, evilWins},
		{"one loser quits", func(g game) { g.Leave(e2, e2) }, goodWins},
		{"all losers quit", func(g game) { g.Leave(e2, e2).Leave(e1, e1) }, goodWins + "; e1 left at 1:01"},
		{"all losers quit, and then the winners", func(g game) {
			g.Leave(e2, e2).Leave(e1, e1).At(at(1, 5)).Leave(g1, g1).Leave(g2, g2).Wait(70*time.Second).End(record.Server, record.Emptied)
		}, goodWins + "; e1 left at 1:01"},
		{"all leaders quit", func(g game) { late(g).Leave(g1, g1).Leave(g2, g2) }, evilWins + "; g2 left at 7:12"},
		{"the leaders stay dead", func(g game) { late(g).Kill(e1, g1).Kill(e1, g2) },
			evilWins + "; the team of g1 had stayed away or dead for too long at 8:22"},
		{"a winner leaves after two thirds", func(g game) { g.At(at(6, 40)).Leave(g2, g2) }, goodWins},
		{"a winner leaves before two thirds", func(g game) { g.At(at(6, 39)).Leave(g2, g2) }, "e1 LOSS, e2 LOSS, g1 WIN, g2 none"},
		{"a leaver's team draws", func(g game) { g.Leave(e2, e2).Flag(e1) }, "e1 DRAW, e2 DRAW-, g1 DRAW, g2 DRAW"},

		{"a loser joins the winners near the end", func(g game) { g.At(at(9, 50)).Team(e2, e2, "good") }, goodWins + "; e2 changed teams at 9:50"},
		{"a loser joins the winners early", func(g game) { g.Team(e2, e2, "good") }, goodWins + "; e2 changed teams at 1:01"},
		{"a loser reconnects onto the winners", func(g game) { g.Leave(e2, e2).Player("e2", 4, "good") }, goodWins + "; e2 changed teams at 1:21"},
		{"a loser reconnects onto the winners to take their flag", func(g game) {
			g.Add(record.Event{Kind: record.TakeFlag, Player: g.Leave(e2, e2).Player("e2", 4, "good")})
		}, goodWins + "; e2 changed teams at 1:01"},
		{"a loser reconnects onto the winners to kill them", func(g game) { g.Frag(g.Leave(e2, e2).Player("e2", 4, "good"), g1, 1) },
			goodWins + "; e2 changed teams at 1:01"},
		{"a winner is put on the wrong team, and back", func(g game) {
			g.Team(g.Leave(g2, record.Timeout).At(at(1, 20)).Player("g2", 2, "evil"), record.Server, "good")
		}, goodWins},
		{"a winner's second connection looks in", func(g game) { alt := g.Player("alt", 2, "evil"); g.Spectate(alt, alt) }, goodWins},
		{"a loser kicks a winner", func(g game) { g.Leave(g1, e1).Flag(e1).Flag(e1) }, goodWins + "; e1 kicked g1 at 1:01"},
		{"a loser moves a winner", func(g game) { g.Team(g1, e1, "evil") }, goodWins + "; e1 moved g1 to another team at 1:01"},
		{"a leader kicks an opponent", func(g game) { g.Leave(e1, g1) }, "interference: " + noTeam + "; g1 kicked e1 at 1:01"},
		{"a kick in the millisecond of taking the lead", func(g game) { g.Flag(e1).Flag(e1).Leave(g1, e1) },
			"interference: " + noTeam + "; e1 kicked g1 at 1:01"},
		{"a loser kicks a teammate", func(g game) { g.Leave(e2, e1) }, goodWins},
		{"the losers outvote the winners", func(g game) { vote(g, e1, e2, g1).End(record.Voters, record.MapChange) },
			goodWins + "; a vote changed the map at 1:01"},
		{"an admin kicks a winner late", func(g game) { late(g).Leave(g1, record.Operator) }, goodWins + "; the server's operator kicked g1 at 7:12"},
		{"a loser lets in one too many", func(g game) {
			e3 := g.Watcher("e3", 5)
			g.Team(e3, record.Server, "evil").Play(e3, e1).Frag(e3, g1, 1)
		}, "e1 LOSS, e2 LOSS, e3 none, g1 WIN, g2 WIN; e1 let e3 play at 1:01"},
		{"a loser plants a teamkiller among the winners", func(g game) {
			x := g.Player("x", 0, "evil")
			g.Team(x, e1, "good").Frag(x, g1, 1)
		}, goodWins + ", x none; e1 let x play at 1:01"},
		{"a substitute changes sides", func(g game) { x := g.Leave(g2, g2).Player("x", 5, "good"); g.At(at(2, 0)).Team(x, x, "evil") },
			"e1 LOSS, e2 LOSS, g1 WIN, g2 none, x LOSS"},
		{"a leader benches an uninvited joiner", func(g game) { g.Spectate(g.Player("x", 0, "evil"), g1) }, goodWins + ", x watcher"},

		{"a late joiner under a third", func(g game) { g.At(at(6, 41)).Player("x", 5, "good") }, goodWins + ", x none"},
		{"a late guest under a third", func(g game) { g.At(at(6, 41)).Player("x", 0, "good") }, goodWins + ", x none"},
		{"a late joiner from a third", func(g game) { g.At(at(6, 40)).Player("x", 5, "evil") }, goodWins + ", x LOSS"},
		{"a late joiner is on their longest team", func(g game) { x := g.Player("x", 5, "evil"); late(g).Team(x, x, "good") }, goodWins + ", x LOSS"},
		{"a late joiner logs in only when winning", func(g game) { x := g.Player("x", 0, "good"); late(g).Login(x, 5) },
			"e1 LOSS, e2 LOSS, g1 WIN-, g2 WIN-, x win"},
		{"the same, while logged in as a watcher", func(g game) { g.Watcher("x", 5); x := g.Player("x", 0, "good"); late(g).Login(x, 5) },
			"e1 LOSS, e2 LOSS, g1 WIN-, g2 WIN-, x win"},
		{"the server moves a player", func(g game) { g.Team(e2, record.Server, "good") }, "e1 LOSS, e2 win, g1 WIN, g2 WIN"},
		{"a substitute", func(g game) {
			x := g.At(at(3, 0)).Spectate(g2, g1).Watcher("x", 5)
			g.Team(x, g1, "good").Play(x, g1).Frag(x, e1, 3)
		}, "e1 LOSS, e2 LOSS, g1 WIN, g2 none, x WIN"},
		{"a guest substitute", func(g game) { g.At(at(8, 0)).Leave(g2, g2).Player("x", 0, "good") }, "e1 LOSS, e2 LOSS, g1 WIN-, g2 WIN-, x none"},
		{"guests finish for all winners", func(g game) {
			g.Leave(g1, g1).Player("x", 0, "good")
			g.Leave(g2, g2)
		}, "e1 LOSS, e2 LOSS, g1 WIN-, g2 WIN-, x win"},
		{"a player evens the teams", func(g game) {
			g.At(at(7, 0)).Player("x", 5, "good")
			g.Leave(e2, e2).Team(g2, g2, "evil")
		}, goodWins + ", x none"},

		{"a restart with the same teams", func(g game) { g.End(e1, record.MapChange).Rematch(g1, e1).Rematch(g2, e1) }, "warm_up: " + noTeam},
		{"a restart with other teams", func(g game) { g.End(e1, record.MapChange).Rematch(g1, e1).Rematch(g1, g2) },
			goodWins + "; e1 changed the map at 1:01"},
	})
}

func TestALoserFeedsTheirTeamFromTheOther(t *testing.T) {
	g := lineUp(recordtest.InstaTeam).At(at(1, 0)).Frag(g1, e1, 2).Leave(e2, e2)
	stray := g.Player("e2", 4, "good")
	g.Frag(e1, stray, 5).Frag(stray, stray, 5)
	for range 3 { // with the game's charge after the move
		g.Add(record.Event{Kind: record.SetTeam, Player: stray, By: stray, Team: 1}).Kill(stray, stray).Leave(stray, stray)
		stray = g.At(g.Now()+time.Second).Player("e2", 4, "good")
	}
	g.Leave(stray, stray)
	if got := told(judged(t, g.Finish())); got != goodWins {
		t.Error(got)
	}
}

func TestCaptureWonOutright(t *testing.T) {
	g := lineUp(recordtest.Capture).At(at(1, 0)).Frag(g1, e1, 1).Score("good", 40).At(at(2, 0))
	m := judged(t, g.Score("evil", record.AllBases).End(record.Server, record.ScoreLimit).Finish())
	if got := told(m); got != evilWins || !m.Teams[0].Outright() || m.Teams[1].Outright() {
		t.Errorf("got %s and %v", got, m.Teams)
	}
}

func TestClanMatch(t *testing.T) {
	g := ctf().Leave(g2, g2)
	g.Player("x", 5, "good")
	r := g.Finish()
	for name, c := range map[string]struct {
		clanOf map[int64]int64
		want   []int64
	}{
		"two clans, and a substitute of a third": {map[int64]int64{1: 7, 2: 7, 3: 8, 4: 8, 5: 9}, []int64{7, 8}},
		"one clan":                               {map[int64]int64{1: 7, 2: 7, 3: 7, 4: 7}, nil},
		"a leaver of no clan":                    {map[int64]int64{1: 7, 3: 8, 4: 8, 5: 7}, nil},
	} {
		m := judged(t, r)
		for i := range m.Players {
			m.Players[i].ClanID = c.clanOf[m.Players[i].AccountID]
		}
		v := Match(m)
		if v.ClanMatch != (c.want != nil) || !slices.Equal(v.Clans, c.want) || !slices.Equal(v.Teams, []model.Result{model.Win, model.Loss}) {
			t.Errorf("%s: got %+v", name, v)
		}
	}
}
