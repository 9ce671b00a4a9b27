package judge

import (
	"testing"
	"time"

	"github.com/sauerworld/sauerworld/master/record"
)

func TestInterferingInADuel(t *testing.T) {
	for name, c := range map[string]struct {
		act        func(g game)
		rows, said string
	}{
		"a kick":  {func(g game) { g.Leave(pix, miu) }, "", "miu kicked pix"},
		"a bench": {func(g game) { g.Spectate(pix, miu).Play(pix, miu) }, "", "miu made pix a spectator"},
		"a bot":   {func(g game) { g.Leave(g.Bot(miu, ""), miu) }, "bot watcher, ", "miu added a bot"},
		"a third": {func(g game) { g.Play(g.Watcher("ann", 0), miu) }, "ann none, ", "miu let ann play"},
		"a third by the open door": {func(g game) {
			ann := g.Set(record.Lock, miu, 0).Watcher("ann", 0)
			g.Play(ann, ann).Kill(ann, pix).Spawn(pix)
		}, "ann none, ", "miu let ann play"},
		"two bodies": {func(g game) {
			alt := g.Player("alt", miuID, "")
			g.Kill(miu, pix).Kill(alt, pix).Kill(miu, pix).Spawn(pix)
		}, "", "miu played on two connections at once"},
		"the speed":       {func(g game) { g.Set(record.Speed, miu, 10) }, "", "miu changed the game speed"},
		"the time limit":  {func(g game) { g.Set(record.Limit, miu, 20*60000) }, "", "miu changed the time limit"},
		"another map":     {func(g game) { g.End(miu, record.MapChange) }, "", "miu changed the map"},
		"intermission":    {func(g game) { g.End(miu, record.Forced) }, "", "miu ended the match"},
		"a vote of one's": {func(g game) { vote(g, miu).End(record.Voters, record.MapChange) }, "", "miu changed the map"},
		"a long pause": {func(g game) { g.Set(record.Pause, miu, 0).Wait(301*time.Second).Leave(pix, pix) },
			"", "miu kept the game paused for over five minutes"},
		"pause upon pause": {func(g game) {
			g.Set(record.Pause, miu, 0).Wait(4*time.Minute).Set(record.Resume, miu, 0).Set(record.Pause, miu, 0).Wait(4 * time.Minute)
		}, "", "miu kept the game paused for over five minutes"},
		"a friend who was given master": {func(g game) {
			ann, bob := g.Watcher("ann", 0), g.Watcher("bob", 0)
			g.Master(ann, miu).Master(bob, ann).Leave(pix, bob)
		}, "ann watcher, bob watcher, ", "bob kicked pix"},
		"one's own second connection": {func(g game) { g.Leave(pix, g.Watcher("alt", miuID)) }, "", "miu kicked pix"},
	} {
		said := "; " + c.said + " at 7:12"
		tell(t, duel, []story{
			{name + " when behind", func(g game) { c.act(late(g)) }, c.rows + pixWins + said},
			{name + " when level", func(g game) { c.act(late(g.Frag(miu, pix, 2))) }, c.rows + pixWins + said},
			{name + " when ahead", func(g game) { c.act(late(g.Frag(miu, pix, 3))) }, "interference: " + c.rows + nobody + said},
		})
	}
	tell(t, duel, []story{
		{"a kick in the millisecond of taking the lead", func(g game) { g.Frag(miu, pix, 2).Kill(miu, pix).Leave(pix, miu) },
			"interference: " + nobody + "; miu kicked pix at 1:01"},
		{"keeping the leader out", func(g game) { g.Leave(pix, record.Timeout).At(at(1, 5)).Set(record.Lock, miu, 3) },
			pixWins + "; miu locked pix out at 1:05"},
		{"kicking the leader as they come back", func(g game) {
			back := g.Leave(pix, record.Timeout).At(at(1, 5)).Watcher("pix", 0)
			g.Same(back, pix).Leave(back, miu)
		}, pixWins + "; miu kicked pix at 1:05"},
		{"kicking one who has given up", func(g game) { g.Spectate(miu, miu).At(at(1, 9)).Leave(miu, pix) }, pixWins + "; miu became a spectator at 1:01"},
	})
}

func TestMasterThatIsPickedUp(t *testing.T) {
	kickBy := func(g game, victim record.Who) { ann := g.Watcher("ann", 0); g.Master(ann, ann).Leave(victim, ann) }
	giveUp := func(g game) game { return g.Add(record.Event{Kind: record.Privilege, Player: miu, By: miu}) }
	tell(t, duel, []story{
		{"after the loser gave it up", func(g game) { kickBy(giveUp(g), pix) }, "ann watcher, " + pixWins + "; ann kicked pix at 1:01"},
		{"after the loser reconnected", func(g game) { g.Leave(miu, miu).Player("miu", miuID, ""); kickBy(g, pix) },
			"ann watcher, " + pixWins + "; ann kicked pix at 1:01"},
		{"after the leader gave it up", func(g game) { kickBy(giveUp(late(g.Frag(miu, pix, 9))), miu) },
			"ann watcher, " + miuWins + "; ann kicked miu at 7:12"},
	})
}

func TestMasterThatWasHandedOnBeforeTheStart(t *testing.T) {
	g := level()
	ann, bob := g.Watcher("ann", 0), g.Watcher("bob", 0)
	g.Master(bob, ann).Master(ann, miu) // as at time 0, in any order
	g.At(at(1, 0)).Frag(pix, miu, 1).Leave(pix, bob)
	if got := told(judged(t, g.Finish())); got != "bob watcher, "+pixWins+"; bob kicked pix at 1:00" {
		t.Error(got)
	}
}

func vote(g game, voters ...record.Who) game {
	for _, who := range voters {
		g.Add(record.Event{Kind: record.Vote, Player: who})
	}
	return g
}
