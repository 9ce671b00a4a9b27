package judge

import (
	"testing"
	"time"

	"github.com/sauerworld/sauerworld/master/record"
	"github.com/sauerworld/sauerworld/master/record/recordtest"
)

// The connections and accounts of a duel.
const (
	pix, miu     = 0, 1
	pixID, miuID = 1, 2

	pixWins = "miu LOSS, pix WIN"
	miuWins = "miu WIN, pix LOSS"
	nobody  = "miu none, pix none"
)

// level begins a locked duel in which miu holds master.
func level() game {
	g := recordtest.New(recordtest.Insta, "ot").Lock()
	g.Player("pix", pixID, "")
	g.Player("miu", miuID, "")
	return g.Master(miu, miu)
}

// duel is level at 1:01, when pix leads 5 : 3.
func duel() game { return level().At(at(1, 0)).Frag(pix, miu, 5).Frag(miu, pix, 3).At(at(1, 1)) }

func late(g game) game { return g.At(at(7, 12)) }

func TestTheStartSettlesWhetherADuelIsRated(t *testing.T) {
	begin := func() game { return recordtest.New(recordtest.Insta, "ot").Lock() }
	enter := func(g game, miuAccount int64) game {
		g.Player("pix", pixID, "")
		g.Player("miu", miuAccount, "")
		return g
	}
	fight := func(g game) game { return g.At(at(1, 0)).Frag(pix, miu, 2) }
	const unrated = "miu loss, pix win"
	tell(t, begin, []story{
		{"as it should be", func(g game) { fight(enter(g, miuID)) }, pixWins},
		{"a draw", func(g game) { fight(enter(g, miuID)).Frag(miu, pix, 2) }, "miu DRAW, pix DRAW"},
		{"a guest", func(g game) { fight(enter(g, 0)) }, "guests: " + unrated},
		{"a login just in time", func(g game) { fight(enter(g, 0).At(at(0, 29)).Login(miu, miuID)) }, pixWins},
		{"a login only when ahead", func(g game) { fight(enter(g, 0)).Frag(miu, pix, 9).Login(miu, miuID) }, "guests: miu win, pix loss"},
		{"the same, while logged in as a watcher", func(g game) {
			enter(g, 0).Watcher("alt", miuID)
			fight(g).Frag(miu, pix, 9).Login(miu, miuID)
		}, "guests: miu win, pix loss"},
		{"known by address and nickname, and logs in as another when behind", func(g game) {
			enter(g, miuID).Leave(miu, miu)
			again := g.Player("miu", 0, "")
			g.Same(again, miu).At(at(1, 0)).Frag(pix, again, 2).Login(again, 9)
		}, pixWins},
		{"a login whose ticket has ended", func(g game) { fight(enter(g, 0).Login(miu, 0)) }, "guests: " + unrated},
		{"an open server", func(g game) { fight(enter(g, miuID).Set(record.Lock, miu, 1)) }, "open_server: " + unrated},
		{"locked too late", func(g game) { fight(enter(g, miuID).Set(record.Lock, miu, 0)).Lock() }, "open_server: " + unrated},
		{"a password", func(g game) { fight(enter(g, miuID).Set(record.Lock, record.Server, 4)) }, pixWins},
		{"ten times the speed", func(g game) { fight(enter(g, miuID).Set(record.Speed, miu, 1000)) }, "game_speed: " + unrated},
		{"a bot", func(g game) { enter(g, miuID).Bot(miu, ""); fight(g) }, "bots: bot loss, " + unrated},
		{"a bot farmed before the start", func(g game) {
			bot := enter(g, miuID).Bot(miu, "")
			fight(g.Frag(miu, bot, 9).Leave(bot, miu))
		}, "bots: miu win, pix loss"},
		{"three players", func(g game) { enter(g, miuID).Player("zed", 3, ""); fight(g) }, "not_a_duel: " + unrated + ", zed loss"},
		{"one account on two connections", func(g game) { fight(enter(g, pixID)) }, "not_a_duel: pix none"},
		{"0 : -1", func(g game) { enter(g, miuID).At(at(1, 0)).Frag(miu, miu, 1) }, "no_frags: " + nobody},
		{"a quit before any frag", func(g game) { enter(g, miuID).At(at(1, 0)).Leave(miu, miu) }, "no_frags: " + nobody},
		{"a watcher steps out and later leaves", func(g game) {
			zed := enter(g, miuID).Player("zed", 3, "")
			fight(g.At(at(0, 4)).Spectate(zed, zed)).Leave(zed, zed)
		}, pixWins},
		{"a guest who quits loses all the same", func(g game) { fight(enter(g, 0)).Frag(miu, pix, 9).Leave(miu, miu) },
			"guests: " + unrated + "; miu left at 1:00"},
		{"a public game that began with two", func(g game) {
			zed := fight(enter(g, miuID).Set(record.Lock, record.Server, 0)).Player("zed", 0, "")
			g.Frag(zed, pix, 9)
		}, "open_server: miu loss, pix loss, zed win"},
	})
}

func TestNobodyUndoesADuelAlone(t *testing.T) {
	tell(t, duel, []story{
		{"opening the server", func(g game) { late(g).Set(record.Lock, miu, 0) }, pixWins},
		{"a second connection", func(g game) { g.Same(late(g).Watcher("miu", 0), miu) }, pixWins},
		{"a second connection that logs in", func(g game) { late(g).Watcher("alt", miuID) }, pixWins},
		{"fragging one's second connection", func(g game) { g.Frag(miu, late(g).Player("alt", miuID, ""), 9) }, pixWins},
		{"watchers come, go and are kicked", func(g game) {
			g.Leave(late(g).Watcher("ann", 7), miu)
			bob := g.Watcher("bob", 0)
			g.Leave(bob, bob)
		}, pixWins},
		{"a stranger looks in at the leader's open door", func(g game) {
			zed := g.Set(record.Lock, pix, 0).Watcher("zed", 0)
			g.Play(zed, zed).At(at(1, 5)).Spectate(zed, zed)
		}, pixWins + ", zed watcher"},
		{"frags on a stranger do not count", func(g game) { g.Frag(miu, late(g).Player("zed", 0, ""), 9) }, pixWins + ", zed none"},
		{"a stranger frags the leader, who wins", func(g game) { g.Frag(late(g).Player("zed", 0, ""), pix, 9) }, pixWins + ", zed none"},
		{"a stranger frags the leader, who loses by that much", func(g game) {
			g.Frag(late(g).Player("zed", 0, ""), pix, 3).Frag(miu, pix, 5)
		}, "interference: " + nobody + ", zed none"},
		{"the loser has a friend frag them", func(g game) { g.Frag(late(g).Player("zed", 0, ""), miu, 9) }, pixWins + ", zed none"},
	})
}

func TestLeavingADuel(t *testing.T) {
	comeBack := func(g game, when time.Duration, nick string, account int64) record.Who {
		return g.At(when).Player(nick, account, "")
	}
	tell(t, duel, []story{
		{"the loser quits", func(g game) { late(g).Leave(miu, miu).Set(record.Lock, record.Server, 0) }, pixWins + "; miu left at 7:12"},
		{"the leader quits", func(g game) { late(g).Leave(pix, pix) }, miuWins + "; pix left at 7:12"},
		{"the leader spectates at the end", func(g game) { g.At(at(9, 58)).Spectate(pix, pix) }, miuWins + "; pix became a spectator at 9:58"},
		{"the loser has the server kick them", func(g game) { g.Leave(miu, record.Server) }, pixWins + "; the server kicked miu at 1:01"},
		{"the loser has the server bench them", func(g game) { g.Spectate(miu, record.Server) }, pixWins + "; the server made miu a spectator at 1:01"},

		{"a lag-out of 60 s", func(g game) { comeBack(g.At(at(2, 0)).Leave(pix, record.Timeout), at(3, 0), "pix", pixID) }, pixWins},
		{"a lag-out of 61 s", func(g game) { comeBack(g.At(at(2, 0)).Leave(pix, record.Timeout), at(3, 1), "pix", pixID) },
			miuWins + "; pix lost the connection at 2:00"},
		{"a return as a guest of the same address and nickname", func(g game) {
			g.Same(comeBack(g.Leave(pix, record.Timeout), at(1, 30), "pix", 0), pix)
		}, pixWins},
		{"a return while the old connection lingers", func(g game) {
			back := comeBack(g.Kill(miu, pix), at(1, 20), "pix", pixID)
			g.Frag(back, miu, 1).At(at(1, 31)).Leave(pix, miu).Frag(back, miu, 1)
		}, pixWins},
		{"two lag-outs of 40 s", func(g game) {
			back := comeBack(g.At(at(2, 0)).Leave(pix, record.Timeout), at(2, 40), "pix", pixID)
			comeBack(g.At(at(5, 0)).Leave(back, record.Timeout), at(5, 40), "pix", pixID)
		}, miuWins + "; pix had stayed away or dead for too long at 5:20"},
		{"the leader stays dead for 70 s", func(g game) { g.At(at(2, 0)).Kill(miu, pix).At(at(3, 10)).Spawn(pix) }, pixWins},
		{"the leader stays dead for longer", func(g game) { g.At(at(2, 0)).Kill(miu, pix) },
			miuWins + "; pix had stayed away or dead for too long at 3:10"},
		{"stepping out earns no new grace", func(g game) {
			g.At(at(2, 0)).Kill(miu, pix)
			for second := 9; second < 90; second += 9 {
				g.At(at(2, second)).Add(record.Event{Kind: record.Spectate, Player: pix, By: pix}).Add(record.Event{Kind: record.Play, Player: pix, By: pix})
			}
			g.Spawn(pix)
		}, miuWins + "; pix had stayed away or dead for too long at 3:10"},

		{"the loser quits, and the winner changes the map", func(g game) { g.Leave(miu, miu).At(at(1, 3)).End(pix, record.MapChange) },
			pixWins + "; miu left at 1:01"},
		{"the loser quits, and the winner leaves", func(g game) {
			g.Leave(miu, miu).At(at(1, 3)).Leave(pix, pix).Wait(70*time.Second).End(record.Server, record.Emptied)
		}, pixWins + "; miu left at 1:01"},
		{"the loser comes back after the winner has left", func(g game) {
			comeBack(g.Leave(miu, miu).At(at(1, 3)).Leave(pix, pix), at(1, 4), "miu", miuID)
		}, pixWins + "; miu left at 1:01"},
		{"the loser stays dead, and the winner changes the map", func(g game) { g.Kill(pix, miu).At(at(1, 30)).End(pix, record.MapChange) },
			pixWins + "; miu had stayed away or dead for too long at 1:30"},
		{"both lag out, come back and play on", func(g game) {
			g.Leave(miu, record.Timeout).Leave(pix, record.Timeout).Wait(20 * time.Second)
			g.Frag(g.Player("miu", miuID, ""), g.Player("pix", pixID, ""), 9)
		}, miuWins},
		{"the leader drops, and the other changes the map at once", func(g game) {
			late(g).Leave(pix, record.Timeout).At(at(7, 20)).End(miu, record.MapChange)
		}, pixWins + "; miu changed the map at 7:20"},
		{"the leader drops, and the other waits 60 s", func(g game) {
			late(g).Leave(pix, record.Timeout).At(at(8, 13)).End(miu, record.MapChange)
		}, miuWins + "; pix lost the connection at 7:12"},
		{"the leader leaves, then the other, and neither returns", func(g game) {
			late(g).Leave(pix, pix).At(at(7, 14)).Leave(miu, miu).Wait(70*time.Second).End(record.Server, record.Emptied)
		}, miuWins + "; pix left at 7:12"},
		{"the leader drops, the other leaves, and the leader returns", func(g game) {
			late(g).Leave(pix, record.Timeout).At(at(7, 14)).Leave(miu, miu).Wait(30*time.Second).Player("pix", pixID, "")
		}, pixWins + "; miu left at 7:14"},
		{"the leader steps out, and changes the map", func(g game) { late(g).Spectate(pix, pix).At(at(7, 20)).End(pix, record.MapChange) },
			miuWins + "; pix became a spectator at 7:12"},
		{"another account with the leader's address and nickname", func(g game) { g.Same(late(g).Leave(pix, pix).Player("pix2", 9, ""), pix) },
			miuWins + ", pix2 none; pix left at 7:12"},
		{"both go in the last seconds", func(g game) { g.At(at(9, 50)).Leave(pix, pix).At(at(9, 55)).Spectate(miu, miu) },
			miuWins + "; pix left at 9:50"},
		{"one quits when level, and the other does not wait", func(g game) {
			late(g.Frag(miu, pix, 2)).Leave(pix, pix).At(at(7, 20)).End(miu, record.MapChange)
		}, "interference: " + nobody + "; miu changed the map at 7:20"},
	})
}

func TestHonestHabitsInADuel(t *testing.T) {
	pause := func(g game, by record.Who, d time.Duration) game {
		return g.Set(record.Pause, by, 0).Wait(d).Set(record.Resume, by, 0)
	}
	tell(t, duel, []story{
		{"two pauses of five minutes", func(g game) { pause(late(pause(g, pix, 5*time.Minute)), pix, 5*time.Minute) }, pixWins},
		{"a long pause for an opponent who has dropped", func(g game) {
			g.Leave(pix, record.Timeout).Set(record.Pause, miu, 0).Wait(8 * time.Minute)
			g.Frag(miu, g.Player("pix", pixID, ""), 9).Set(record.Resume, miu, 0)
		}, miuWins},
		{"a managed game pauses by itself", func(g game) { pause(g, record.Server, time.Hour) }, pixWins},
		{"overtime", func(g game) {
			g.Frag(miu, pix, 2).At(at(10, 0)).Set(record.Limit, record.Server, 12*60000).At(at(11, 0)).Frag(miu, pix, 1)
		}, miuWins},
	})
}

func TestARestart(t *testing.T) {
	restart := func(g game, by record.Who) game { return g.At(at(4, 59)).End(by, record.MapChange) }
	tell(t, duel, []story{
		{"by the one behind", func(g game) { restart(g, miu).Rematch(pix, miu) }, "warm_up: " + nobody},
		{"by the one ahead", func(g game) { restart(g, pix).Rematch(pix, miu) }, "warm_up: " + nobody},
		{"after a break", func(g game) { restart(g.Spectate(miu, miu), pix).Rematch(pix, miu) }, "warm_up: " + nobody},
		{"that nobody plays", func(g game) { restart(g, miu) }, pixWins + "; miu changed the map at 4:59"},
		{"in which only the loser shoots", func(g game) { restart(g, miu).Add(record.Event{Kind: record.Rematch, Player: pix, By: miu}) },
			pixWins + "; miu changed the map at 4:59"},
		{"in which the loser plays a friend", func(g game) { ann := g.Watcher("ann", 0); restart(g, miu).Rematch(ann, miu) },
			pixWins + "; miu changed the map at 4:59"},
		{"at half time", func(g game) { g.At(at(5, 0)).End(miu, record.MapChange).Rematch(pix, miu) }, pixWins + "; miu changed the map at 5:00"},
		{"that the server did not live to see", func(g game) { restart(g, miu).Add(record.Event{Kind: record.Interrupted}) }, "cut_short: " + nobody},
	})
}

func TestOutsiders(t *testing.T) {
	for name, c := range map[string]struct {
		act        func(g game)
		rows, said string
	}{
		"an admin kicks the leader": {func(g game) { g.Leave(pix, g.Watcher("ann", 0)) }, "ann watcher, ", "ann kicked pix"},
		"the console benches":       {func(g game) { g.Spectate(pix, record.Operator) }, "", "the server's operator made pix a spectator"},
		"the console changes map":   {func(g game) { g.End(record.Operator, record.MapChange) }, "", "the server's operator changed the map"},
		"the server stops":          {func(g game) { g.End(record.Server, record.Stopped) }, "", "the server stopped"},
		"both vote for another map": {func(g game) { vote(g, pix, miu).End(record.Voters, record.MapChange) }, "", "a vote changed the map"},
		"an endless pause, given up": {func(g game) { g.Set(record.Pause, record.Operator, 0).Wait(time.Hour).Leave(pix, pix) },
			"", "the server's operator kept the game paused for over five minutes"},
	} {
		tell(t, duel, []story{
			{name + " early", func(g game) { c.act(g.At(at(4, 59))) }, "cut_short: " + c.rows + nobody + "; " + c.said + " at 4:59"},
			{name + " at half time", func(g game) { c.act(g.At(at(5, 0))) }, c.rows + pixWins + "; " + c.said + " at 5:00"},
		})
	}
	short := func() game { return level().Set(record.Limit, record.Server, 2*60000).At(at(0, 40)).Frag(pix, miu, 1) }
	tell(t, short, []story{
		{"half of the server's own limit", func(g game) { g.At(at(1, 0)).End(record.Server, record.Stopped) }, pixWins + "; the server stopped at 1:00"},
	})
}
