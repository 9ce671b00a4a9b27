package story_test

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/story"
	"github.com/sauerworld/sauerworld/master/record"
	"github.com/sauerworld/sauerworld/master/record/recordtest"
)

const (
	s    = time.Second
	none = story.None
)

func expect[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

// points makes a line of seconds and scores in turn.
func points(numbers ...int) (line []story.Point) {
	for i := 0; i < len(numbers); i += 2 {
		line = append(line, story.Point{At: numbers[i], Score: numbers[i+1]})
	}
	return line
}

// loners is the cast of a game without teams.
func loners(players int, playerOf ...int) *story.Cast {
	cast := &story.Cast{PlayerOf: playerOf, Sides: make([]string, players)}
	for i := range players {
		cast.Players = append(cast.Players, story.Role{Side: i})
	}
	return cast
}

// twoOnTwo has two players of good, and then two of evil.
var twoOnTwo = &story.Cast{PlayerOf: []int{0, 1, 2, 3}, Sides: []string{"good", "evil"}, Players: []story.Role{{}, {}, {Side: 1}, {Side: 1}}}

func teamGame(mode int) *recordtest.Builder {
	b := recordtest.New(mode, "forge")
	for _, team := range []string{"good", "good", "evil", "evil"} {
		b.Player("p", 0, team)
	}
	return b
}

func tell(t *testing.T, rec *record.Record, cast *story.Cast) *story.Story {
	t.Helper()
	if err := rec.Check(); err != nil {
		t.Fatal(err)
	}
	return story.Tell(rec, cast)
}

func TestDuelWithAComeback(t *testing.T) {
	b := recordtest.New(recordtest.Insta, "turbine")
	pix, miu := b.Player("pix", 1, ""), b.Player("miu", 2, "")
	watcher := b.Watcher("w", 0)
	b.At(10*s).Kill(pix, pix)                                                 // -1 : 0
	b.At(40*s).Kill(miu, pix).At(50*s).Kill(miu, pix).At(60*s).Kill(miu, pix) // -1 : 3
	b.At(95*s).Set(record.Pause, miu, 0).Wait(12*s).Leave(watcher, watcher)   // the pause goes on
	b.Wait(3*s).Set(record.Resume, miu, 0).At(100*s).Frag(pix, miu, 4)        // 3 : 3
	b.At(200*s).Kill(pix, miu).Kill(miu, pix)                                 // 4 : 4, at once
	b.At(300*s).Leave(pix, record.Timeout).At(310 * s)                        // and comes back
	again := b.Player("pix", 1, "")
	b.At(600*s).Set(record.Limit, record.Server, 720_000).At(700*s).Kill(again, miu) // 5 : 4
	got := tell(t, b.Finish(), loners(2, 0, 1, none, 0))

	expect(t, "the clock", [3]int{got.Start, got.Overtime, got.End}, [3]int{0, 600, 720})
	expect(t, "the sides", got.Sides.Items, []story.Side{
		{Points: points(0, 0, 10, -1, 100, 3, 200, 4, 700, 5, 720, 5), Led: 20_000, BestLead: 1, BestLeadAt: 700},
		{Points: points(0, 0, 40, 1, 50, 2, 60, 3, 200, 4, 720, 4), Led: 90_030, BestLead: 4, BestLeadAt: 60},
	})
	expect(t, "the lead", got.Lead, points(0, 0, 10, -1, 40, -2, 50, -3, 60, -4, 100, 0, 200, 0, 700, 1, 720, 1))
	expect(t, "lead changes", got.LeadChanges.Items, []story.LeadChange{{At: 700, Side: 0, Score: 5, Against: 4}})
	expect(t, "the first checkpoints", got.Checkpoints[:2], []story.Checkpoint{{60, []int{-1, 3}}, {120, []int{3, 3}}})
	expect(t, "the last checkpoints", got.Checkpoints[10:], []story.Checkpoint{{660, []int{4, 4}}, {720, []int{5, 4}}})
	expect(t, "pauses", got.Pauses.Items, []story.Pause{{At: 95, By: 1, Length: 15_000}})
	expect(t, "the first kill", got.FirstKill, &story.Kill{At: 40, By: 1, Victim: 0})
	expect(t, "streaks", got.Streaks, []story.Streak{{Who: 0, Kills: 5, From: 100, To: 200, EndedBy: 1}, {Who: 1, Kills: 3, From: 40, To: 100, EndedBy: 0}})
	expect(t, "players", got.Players.Items, []story.Player{
		{Who: 0, Fragged: []int{1, 6}, Victim: story.Rival{Who: 1, Frags: 6}, Nemesis: story.Rival{Who: 1, Frags: 4}, BestStreak: 5},
		{Who: 1, Fragged: []int{4, 0}, Victim: story.Rival{Who: 0, Frags: 4}, Nemesis: story.Rival{Who: 0, Frags: 6}, BestStreak: 3},
	})
	expect(t, "departures", got.Departures.Items, []model.Incident{{Kind: model.IncidentTimedOut, At: 300, By: int(record.Timeout), To: 0}})
	expect(t, "weapons over two connections", got.Weapons[0], model.Weapons{{Weapon: record.Rifle, Kills: 6, Shots: 12, Damage: 600, ShotDamage: 1200}})
}

func TestFlags(t *testing.T) {
	b := teamGame(recordtest.InstaCTF)
	flag := func(kind record.Kind, who record.Who) { b.Add(record.Event{Kind: kind, Player: who}) }
	b.At(40 * s).Flag(2)
	flag(record.TakeFlag, 0)
	b.At(50 * s)
	flag(record.DropFlag, 0) // before the death that causes it
	b.Kill(3, 0).Spawn(0)
	flag(record.ReturnFlag, 3)
	b.At(60*s).Kill(3, 0).Spawn(0).Kill(0, 1) // no carrier, and a teamkill
	flag(record.TakeFlag, 0)
	b.At(72500*time.Millisecond).Add(record.Event{Kind: record.ScoreFlag, Player: 0, Value: 1}).Score("good", 1)
	b.At(90 * s).Flag(1)
	got := tell(t, b.Finish(), twoOnTwo)

	expect(t, "flags", got.Flags.Items, []story.Flag{
		{At: 40, Who: 2, Side: 1, Count: 1, Scores: []int{0, 1}},
		{At: 72, Who: 0, Side: 0, Count: 1, Carried: 12_500, Scores: []int{1, 1}},
		{At: 90, Who: 1, Side: 0, Count: 1, Scores: []int{2, 1}},
	})
	expect(t, "good's line, which frags leave alone", got.Sides.Items[0].Points, points(0, 0, 72, 1, 90, 2, 600, 2))
	expect(t, "the carrier", got.Players.Items[0], story.Player{
		Fragged: []int{0, 1, 0, 0}, Victim: story.Rival{Who: none}, Nemesis: story.Rival{Who: 3, Frags: 2}, FlagWork: story.FlagWork{Taken: 2, Dropped: 1},
	})
	expect(t, "the defender", got.Players.Items[3].FlagWork, story.FlagWork{Returned: 1, Stopped: 1})
}

func TestTakingAllBasesIsNoScoreToPlot(t *testing.T) {
	b := teamGame(recordtest.Capture)
	b.At(50*s).Score("evil", 9).At(60*s).Score("good", 4).At(80*s).Score("good", record.AllBases).End(record.Server, record.ScoreLimit)
	got := tell(t, b.Finish(), twoOnTwo)
	expect(t, "good", got.Sides.Items[0], story.Side{Points: points(0, 0, 60, 4, 80, 4)})
	expect(t, "the lead", got.Lead, points(0, 0, 50, -9, 60, -5, 80, -5))
	expect(t, "lead changes", got.LeadChanges.Items, []story.LeadChange{{At: 80, Side: 0, Score: record.AllBases, Against: 9}})
}

func TestWeaponsAddUpWhateverTheServerSays(t *testing.T) {
	b := recordtest.New(recordtest.Effic, "ot")
	short, liar := b.Player("short", 0, ""), b.Player("liar", 0, "")
	b.Kill(short, liar).Kill(liar, short)
	rec := b.Finish()
	rec.Players[short].Damage, rec.Players[short].ShotDamage = 130, 290
	rec.Players[liar].Weapons[record.Pistol] = record.WeaponScore{Shots: 1, Damage: 35, ShotDamage: 35}
	rec.Events[len(rec.Events)-2].Weapon = 40 // a mod's own
	expect(t, "weapons", tell(t, rec, loners(2, 0, 1)).Weapons, []model.Weapons{
		{{Weapon: record.NoWeapon, Damage: 30, ShotDamage: 90}, {Weapon: record.Rifle, Kills: 1, Shots: 2, Damage: 100, ShotDamage: 200}},
		{{Weapon: record.NoWeapon, Kills: 1, Damage: 100, ShotDamage: 200}},
	})
}

func TestCrowdAgreesWithCountingFromScratch(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, players := range []int{1, 3, 7, 24, 50} {
		b, frags, playerOf := recordtest.New(recordtest.Insta, "ot"), make([]int, players), make([]int, players)
		for i := range playerOf {
			playerOf[i] = int(b.Player("p", 0, ""))
		}
		changes, last := 0, none
		for i := range 2000 {
			by, victim := random.IntN(players), random.IntN(players)
			b.At(time.Duration(i+1)*s/4).Kill(record.Who(by), record.Who(victim))
			if frags[by]++; by == victim {
				frags[by] -= 2
			}
			if leader := soleLeader(frags); leader != none && leader != last {
				changes, last = changes+min(last+1, 1), leader
			}
		}
		got := tell(t, b.Finish(), loners(players, playerOf...))
		expect(t, "lead changes", got.LeadChanges.Total, changes)
		expect(t, "those listed", len(got.LeadChanges.Items), min(changes, story.MaxLeadChanges))
		expect(t, "sides shown", len(got.Sides.Items), min(players, story.MaxSides))
		for i, side := range got.Sides.Items {
			expect(t, "the end of a line", side.Points[len(side.Points)-1], story.Point{At: 600, Score: frags[i]})
		}
	}
}

func soleLeader(scores []int) int {
	for i, score := range scores {
		level := 0
		for _, other := range scores {
			if other >= score {
				level++
			}
		}
		if level == 1 {
			return i
		}
	}
	return none
}
