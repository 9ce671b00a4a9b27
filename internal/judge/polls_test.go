package judge

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/sauerworld/sauerworld/internal/model"
)

// polled is a game on a server that sends stats lines, as its info port shows it.
type polled struct {
	model.Scoreboard
	earlier []*model.Scoreboard
	rows    map[string]*model.ReportRow
}

func newPolled(mode model.Mode, nicksAndTeams ...string) *polled {
	p := &polled{Scoreboard: model.Scoreboard{Mode: mode, Map: "ot", MasterMode: model.MasterLocked}, rows: map[string]*model.ReportRow{}}
	if mode.Teams() {
		p.Teams = []model.Team{{Name: "good"}, {Name: "evil"}}
	}
	for pair := range slices.Chunk(nicksAndTeams, 2) {
		p.Players = append(p.Players, model.BoardPlayer{Nick: pair[0], Team: pair[1]})
		p.rows[pair[0]] = &model.ReportRow{AccountID: int64(len(p.rows) + 1)}
	}
	return p.poll(598)
}

func (p *polled) poll(secondsLeft int) *polled {
	board := p.Scoreboard
	board.SecondsLeft, board.Players, board.Teams = secondsLeft, slices.Clone(p.Players), slices.Clone(p.Teams)
	p.earlier = append(p.earlier, &board)
	return p
}

func (p *polled) line(nick string) *model.BoardPlayer {
	return &p.Players[slices.IndexFunc(p.Players, func(l model.BoardPlayer) bool { return l.Nick == nick })]
}

func (p *polled) frag(by, victim string, n int) *polled {
	points := n
	if by == victim {
		points = -n
	}
	p.line(by).Frags += points
	p.line(victim).Deaths += n
	for _, nick := range []string{by, victim} {
		if row := p.rows[nick]; row != nil {
			row.Frags, row.Deaths = p.line(nick).Frags, p.line(nick).Deaths
		}
	}
	return p
}

func (p *polled) leave(nicks ...string) *polled {
	p.Players = slices.DeleteFunc(p.Players, func(l model.BoardPlayer) bool { return slices.Contains(nicks, l.Nick) })
	return p
}

func (p *polled) bench(nick string, on bool) *polled {
	p.frag(nick, nick, oneIf(on)).line(nick).Spectator = on
	return p
}

func (p *polled) report() model.Report {
	r := model.Report{Mode: p.Mode, Map: p.Map, Board: &p.Scoreboard, Earlier: p.earlier, Vouched: true}
	for _, row := range p.rows {
		r.Rows = append(r.Rows, *row)
	}
	return r
}

type polledStory struct {
	name string
	play func(p *polled)
	want string
}

func tellPolled(t *testing.T, begin func() *polled, stories []polledStory) {
	t.Helper()
	for _, s := range stories {
		t.Run(s.name, func(t *testing.T) {
			p := begin()
			s.play(p)
			m := FromReport(p.report())
			for nick, row := range p.rows {
				m.Players[slices.IndexFunc(m.Players, func(q model.Participant) bool { return q.AccountID == row.AccountID })].Nick = nick
			}
			if got := told(m); got != s.want {
				t.Errorf("\n got %s\nwant %s", got, s.want)
			}
			wantWellFormed(t, m, Match(m))
		})
	}
}

// polledDuel is a duel with 200 s left, in which pix leads 15 : 10 and miu holds master.
func polledDuel() *polled {
	p := newPolled(model.ModeInsta, "pix", "", "miu", "")
	p.line("miu").Master = true
	return p.poll(565).frag("pix", "miu", 15).frag("miu", "pix", 10).poll(200)
}

func TestAStatsLineWithPolls(t *testing.T) {
	const unsettled = "unsettled: " + nobody
	bot := model.BoardPlayer{Nick: "bot", Bot: true}
	tellPolled(t, polledDuel, []polledStory{
		{"played out", func(p *polled) { p.poll(1) }, pixWins},
		{"the leader is kicked", func(p *polled) { p.leave("pix").poll(195).poll(1) }, unsettled},
		{"the leader is benched", func(p *polled) { p.bench("pix", true).poll(195).poll(1) }, unsettled},
		{"the leader is benched for a while, and then loses", func(p *polled) {
			p.bench("pix", true).poll(195).poll(100).bench("pix", false).poll(95).frag("miu", "pix", 9).poll(1)
		}, unsettled},
		{"the leader is benched again and again between polls", func(p *polled) { p.frag("pix", "pix", 6).poll(1) }, unsettled},
		{"the loser drops, returns and wins", func(p *polled) {
			p.bench("miu", true).poll(195).bench("miu", false).poll(190).frag("miu", "pix", 9).poll(1)
		}, miuWins},
		{"the loser quits, which opens the server", func(p *polled) { p.leave("miu").MasterMode = model.MasterOpen; p.poll(195) }, pixWins},
		{"the loser opens the server", func(p *polled) { p.MasterMode = model.MasterOpen; p.poll(195) }, pixWins},
		{"the loser adds a bot", func(p *polled) { p.Players = append(p.Players, bot); p.poll(195) }, "bot none, " + pixWins},
		{"the loser farms a bot, and removes it", func(p *polled) {
			p.Players = append(p.Players, bot)
			p.poll(195).frag("miu", "bot", 9).leave("bot").poll(100)
		}, unsettled},
		{"the loser slows the game, and wins", func(p *polled) { p.Speed = 10; p.poll(195).frag("miu", "pix", 9).Speed = 0 }, unsettled},
		{"the loser takes another nickname", func(p *polled) { p.line("miu").Nick = "um"; p.poll(195).poll(1) }, pixWins},
		{"the winner disconnects just after the end, while a guest watches", func(p *polled) {
			p.Players = append(p.Players, model.BoardPlayer{Nick: "guest", Spectator: true})
			p.poll(1).leave("pix")
		}, pixWins},
		{"both disconnect just after the end", func(p *polled) { p.poll(1).frag("pix", "miu", 1).leave("pix", "miu") }, pixWins},
	})
	tellPolled(t, func() *polled { return newPolled(model.ModeInsta, "pix", "", "miu", "", "zed", "") }, []polledStory{
		{"a watcher frags, steps out and leaves", func(p *polled) {
			p.frag("zed", "miu", 1).bench("zed", true).poll(590).poll(565).frag("pix", "miu", 5).poll(300).leave("zed").poll(1)
		}, pixWins + ", zed none"},
		{"ten times the speed", func(p *polled) {
			p.bench("zed", true).Speed = 1000
			p.poll(550).frag("pix", "miu", 5).poll(9).Speed = 0
		}, "game_speed: miu loss, pix win, zed watcher"},
		{"locked only at the end", func(p *polled) {
			p.bench("zed", true).MasterMode = model.MasterOpen
			p.poll(565).frag("pix", "miu", 5).MasterMode = model.MasterLocked
		}, "open_server: miu loss, pix win, zed watcher"},
	})
}

func TestATeamGamesStatsLineWithPolls(t *testing.T) {
	begin := func() *polled {
		p := newPolled(instaCTF, "g1", "good", "g2", "good", "e1", "evil", "e2", "evil").poll(565)
		p.frag("g1", "e1", 20).frag("g2", "e2", 10).frag("e1", "g1", 30).frag("e2", "g2", 1).Teams[0].Score = 2
		return p.poll(300)
	}
	tellPolled(t, begin, []polledStory{
		{"one loser quits", func(p *polled) { p.leave("e2").poll(295).poll(1) }, goodWins},
		{"all losers quit", func(p *polled) { p.leave("e1", "e2").Teams = p.Teams[:1]; p.poll(295).poll(1) }, goodWins},
		{"a loser joins the winners near the end", func(p *polled) { p.poll(20).line("e2").Team = "good"; p.poll(15).poll(1) }, goodWins},
		{"a winner leaves at half time", func(p *polled) { p.leave("g2").poll(295).poll(1) }, "e1 LOSS, e2 LOSS, g1 WIN, g2 none"},
		{"a leader is gone, and the others win", func(p *polled) { p.leave("g2").poll(295).Teams[1].Score = 5; p.poll(1) }, "unsettled: " + noTeam},
		{"all leaders are gone", func(p *polled) { p.poll(20).leave("g1", "g2").poll(15).poll(1) }, "unsettled: " + noTeam},
		{"a guest takes a winner's place", func(p *polled) {
			p.poll(100).leave("g2")
			p.Players = append(p.Players, model.BoardPlayer{Nick: "x", Team: "good"})
			p.poll(95).frag("x", "e1", 3).poll(1)
		}, "e1 LOSS, e2 LOSS, g1 WIN-, g2 WIN-, x none"},
	})
}

func TestOnlyPollsThatMatterAreKept(t *testing.T) {
	p := polledDuel()
	for left := 195; left > 0; left -= 5 {
		p.poll(left)
	}
	if m := FromReport(p.report()); m.Polls != nil {
		t.Errorf("a quiet duel keeps %d polls", len(m.Polls))
	}
	if m := FromReport(p.poll(1).leave("pix").report()); len(m.Polls) != 2 || told(m) != pixWins {
		t.Errorf("a winner who left at once keeps %+v, for %s", m.Polls, told(m))
	}
}

func TestAScoreboardVouchesForNoUnseenLeaver(t *testing.T) {
	for name, c := range map[string]struct {
		change func(p *polled)
		want   bool
	}{
		"all are there":         {func(*polled) {}, true},
		"a poll saw the leaver": {func(p *polled) { p.leave("miu") }, true},
		"there were no polls":   {func(p *polled) { p.leave("miu").earlier = nil }, false},
		"an invented leaver": {func(p *polled) {
			p.rows["zed"] = &model.ReportRow{AccountID: 9, Score: model.Score{Frags: 100_000}}
		}, false},
		"the game goes on": {func(p *polled) { p.SecondsLeft = 100 }, false},
	} {
		p := polledDuel()
		c.change(p)
		r := p.report()
		r.Vouched = false
		if got := FromReport(r).Vouched; got != c.want {
			t.Errorf("%s: vouched is %t", name, got)
		}
	}
}

func BenchmarkStatsLine(b *testing.B) {
	r := polledDuel().poll(1).report()
	b.Run("FromReport", func(b *testing.B) {
		for b.Loop() {
			FromReport(r)
		}
	})
	b.Run("Match", func(b *testing.B) {
		for m := FromReport(r); b.Loop(); {
			Match(m)
		}
	})
}

// A loser who holds master removes the leader at any moment, for any time, and then scores as they like.
func TestAStatsLineGivesNoWinToOneWhoRemovedTheLeader(t *testing.T) {
	for seed := range uint64(2000) {
		rng := rand.New(rand.NewPCG(seed, 2))
		p := newPolled(model.ModeInsta, "pix", "", "miu", "")
		p.line("miu").Master = true
		behind := rng.IntN(20)
		p.frag("pix", "miu", behind+1+rng.IntN(5)).frag("miu", "pix", behind)
		left := 20 + rng.IntN(540)
		if seen := rng.IntN(4) > 0; seen {
			p.poll(left)
		}
		switch rng.IntN(3) {
		case 0:
			p.leave("pix").poll(left - 5)
		case 1:
			p.bench("pix", true).poll(left - 5)
		default:
			for range 1 + rng.IntN(9) {
				p.bench("pix", true).bench("pix", false)
			}
		}
		if len(p.Players) == 1 && rng.IntN(2) == 0 {
			p.Players = append(p.Players, model.BoardPlayer{Nick: "bot", Bot: true})
			p.frag("miu", "bot", rng.IntN(30)).leave("bot")
		}
		m := FromReport(p.poll(1).report())
		v := Match(m)
		wantWellFormed(t, m, v)
		for i, pv := range v.Players {
			if m.Players[i].AccountID == miuID && pv.Rated && pv.Result != model.Loss {
				t.Fatalf("seed %d: %s, from %+v", seed, told(m), m.Players)
			}
		}
	}
}

func TestAnyReportGetsAWellFormedVerdict(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 3))
	teams := []string{"good", "evil", "good", "evil", "ugly", ""}
	for range 3000 {
		mode, nicks := model.ModeInsta, []string{"a", "", "b", ""}
		if rng.IntN(2) == 0 {
			mode, nicks = instaCTF, []string{"a", "good", "b", "evil", "c", "good", "d", "evil"}
		}
		p := newPolled(mode, nicks...)
		for left := 590; left > 0 && len(p.Players) > 0; left -= 1 + rng.IntN(100) {
			one, other := &p.Players[rng.IntN(len(p.Players))], p.Players[rng.IntN(len(p.Players))].Nick
			switch rng.IntN(12) {
			case 0:
				p.leave(one.Nick)
			case 1:
				p.bench(one.Nick, !one.Spectator)
			case 2:
				one.Team = teams[rng.IntN(len(teams))]
			case 3:
				nick := strconv.Itoa(left)
				p.Players = append(p.Players, model.BoardPlayer{Nick: nick, Team: teams[rng.IntN(len(teams))]})
				if rng.IntN(2) == 0 {
					p.rows[nick] = &model.ReportRow{AccountID: int64(10 + left)}
				}
			default:
				p.frag(one.Nick, other, rng.IntN(5))
			}
			for i := range p.Teams {
				p.Teams[i].Score += rng.IntN(2)
			}
			p.poll(left)
		}
		m := FromReport(p.report())
		wantWellFormed(t, m, Match(m))
	}
}
