package portal

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/sauerworld/sauerworld/internal/stats/statstest"
	"github.com/sauerworld/sauerworld/internal/store/storetest"
	"github.com/sauerworld/sauerworld/internal/testenv"
	"github.com/sauerworld/sauerworld/master/record"
	"github.com/sauerworld/sauerworld/master/record/recordtest"
	"github.com/sauerworld/sauerworld/portal/api"
	"github.com/sauerworld/sauerworld/templates/link"
)

// leaversDuel is one that miu leaves while ahead, so the winner is not first by frags.
func leaversDuel(w *statstest.World) *record.Record {
	b := recordtest.New(recordtest.Insta, "turbine").Lock()
	miu, pix := b.Player("miu", w.Player("miu"), ""), b.Player("pix", w.Player("pix"), "")
	b.At(40*time.Second).Frag(pix, miu, 2).At(100*time.Second).Frag(miu, pix, 4)
	b.At(200*time.Second).Set(record.Pause, miu, 0).Wait(75*time.Second).Set(record.Resume, miu, 0)
	return b.At(432*time.Second).Leave(miu, miu).Finish()
}

func TestMatchPageTellsTheStory(t *testing.T) {
	s, w := serveWorld(t)
	id := w.AddRecord(leaversDuel(w))
	s.page(link.Match(id)).reads(
		"Lead changes 1 at 1:40", "Biggest lead 2 pix, at 0:40", "Longest streak 4 miu", "First frag 0:40 pix",
		"pix led for 1 min and miu for 8 min 19 s.", "miu went ahead at 1:40, 3 : 2", "10:00 2 4",
		"miu paused the game at 3:20, for 1 min 15 s miu left at 7:12", "4 miu 1:40 to 7:12, ended by leaving play",
		"pix Kills Shots Damage Acc. Rifle 2 4 200 50%", "miu Kills Shots Damage Acc. Rifle 4 8 400 50%")

	m := fetch[api.Match](s, link.Match(id))
	for _, side := range m.Story.Sides {
		p := m.Players[*side.Player]
		if end, weapons := side.Scores[len(side.Scores)-1], m.Story.Weapons[*side.Player]; end != [2]int{600, p.Frags} || weapons[0].Damage != int64(*p.Damage) {
			t.Errorf("%s has %d frags and %d damage, but ends at %v with %+v", p.Name, p.Frags, *p.Damage, end, weapons)
		}
	}
	if listed := fetch[api.List[api.Match]](s, link.Matches).Items[0]; !listed.Recorded || listed.Story != nil {
		t.Errorf("in a list, recorded is %t and the story %v", listed.Recorded, listed.Story)
	}
}

func TestMatchWithoutAReadableRecordKeepsItsScoreboard(t *testing.T) {
	location := testenv.SQLite(t)
	st := storetest.Open(t, location)
	s, w := serve(t, st), statstest.New(t, st)
	ids := []int64{w.Record(w.Duel("pix", 9, "miu", 3)), w.AddRecord(leaversDuel(w))}
	storetest.Exec(t, location, "UPDATE match_records SET body = 'x'")
	for _, id := range ids {
		s.page(link.Match(id)).reads("Scoreboard", "pix").lacks("Score over time", "Weapons", "Streaks", "record")
		if story := fetch[api.Match](s, link.Match(id)).Story; story != nil {
			t.Errorf("match %d has the story %+v", id, story)
		}
	}
	s.page(link.Match(ids[1])).reads("miu left at 7:12")
}

func TestStoryDoesNotNameADeletedAccount(t *testing.T) {
	s, w := serveWorld(t)
	const gone = 999 // the id of no account
	b := recordtest.New(recordtest.Insta, "ot").Lock()
	erased, pix := b.Player("secret", gone, ""), b.Player("pix", w.Player("pix"), "")
	b.At(time.Minute).Frag(erased, pix, 3).Set(record.Pause, erased, 0).Set(record.Resume, erased, 0)
	path := link.Match(w.AddRecord(b.Finish()))
	s.page(path).reads("Longest streak 3 a deleted player").lacks("secret")
	s.page(link.API + path).lacks("secret")
}

func TestOpenGameListsItsLeaversButNotItsWatchers(t *testing.T) {
	s, w := serveWorld(t)
	b := recordtest.New(recordtest.Insta, "ot")
	pix, guest, bot := b.Player("pix", w.Player("pix"), ""), b.Player("noob", 0, ""), b.Bot(record.Server, "")
	b.Player("idle", 0, "")
	watcher := b.Watcher("onlooker", 0)
	b.At(time.Minute).Frag(bot, guest, 3).Frag(guest, pix, 1).Kill(pix, pix).At(2*time.Minute).Leave(guest, pix).Leave(watcher, watcher)
	s.page(link.Match(w.AddRecord(b.Finish()))).reads("pix kicked noob (guest) at 2:00", "bot (bot) led for 9 min", "pix −1").lacks("onlooker")
}

// melee returns a game in which players frag each other at random with every weapon. There are no teams if teams is 0.
func melee(mode, players, teams, frags int, length time.Duration, join func(b *recordtest.Builder, i int, team string) record.Who) *record.Record {
	random, b := rand.New(rand.NewPCG(1, 2)), recordtest.New(mode, "complex")
	b.Set(record.Limit, record.Server, int(length.Milliseconds()))
	for i := range players {
		team := ""
		if teams > 0 {
			team = fmt.Sprintf(`"><i>%d`, i%teams)
		}
		join(b, i, team)
	}
	anyone := func() record.Who { return record.Who(random.IntN(players)) }
	for i := range frags {
		victim := anyone()
		if b.At(length/time.Duration(frags)*time.Duration(i)).Kill(anyone(), victim).Spawn(victim); teams > 0 && i%20 == 0 {
			b.Flag(anyone()).Set(record.Pause, anyone(), 0).Set(record.Resume, victim, 0)
		}
	}
	rec := b.Finish()
	for i := range rec.Players {
		p := &rec.Players[i]
		p.Damage, p.ShotDamage = record.Weapons*1234, record.Weapons*4321
		copy(p.Weapons[:], slices.Repeat([]record.WeaponScore{{Shots: 120, Damage: 1234, ShotDamage: 4321}}, record.Weapons))
	}
	return rec
}

// trollsGame is near every limit of a record, and has names that take the most room in a page.
func trollsGame(mode, teams int) *record.Record {
	return melee(mode, record.MaxPlayers, teams, 108_000, record.MaxTime.Duration(), func(b *recordtest.Builder, _ int, team string) record.Who {
		return b.Player("<script>"+strings.Repeat(`"`, record.MaxNick-8), 0, team)
	})
}

func fullServer(w *statstest.World) *record.Record {
	return melee(recordtest.Effic, 24, 0, 1500, 10*time.Minute, func(b *recordtest.Builder, i int, _ string) record.Who {
		name := fmt.Sprint("long_player_", i)
		return b.Player(name, w.Player(name), "")
	})
}

func TestMatchPagesStaySmall(t *testing.T) {
	s, w := serveWorld(t)
	c := loadContract(t, s)
	for name, game := range map[string]struct {
		record *record.Record
		most   int
		reads  []string
		cut    string
	}{
		"a full server": {fullServer(w), 150_000, []string{"20 others"}, ""},
		"a troll's ffa": {trollsGame(recordtest.Insta, 0), 500_000, []string{"first 160 of 1,024 players", "first 32 of 1,024 sides"}, "sides players"},
		"a troll's ctf": {
			trollsGame(recordtest.InstaCTF, record.MaxTeams), 500_000,
			[]string{"first 16 of 256 teams", "first 100 of 5,400 scorings", "More may have happened"}, "pauses players flags timeline",
		},
	} {
		if err := game.record.Check(); err != nil {
			t.Fatal(err)
		}
		path := link.Match(w.AddRecord(game.record))
		if size := len(s.page(path).reads(game.reads...).lacks("<script>\"", `"><i>0`).body); size > game.most {
			t.Errorf("%s: the page has %d bytes, want at most %d", name, size, game.most)
		}
		c.check(link.API+path, http.StatusOK)
		if cut := strings.Join(fetch[api.Match](s, path).Story.CutShort, " "); !strings.HasSuffix(cut, game.cut) || (cut == "") != (game.cut == "") {
			t.Errorf("%s: %q are cut short, want %q", name, cut, game.cut)
		}
	}
}

// BenchmarkMatchPage times the largest real match page and the largest possible one over loopback, with and without compression.
func BenchmarkMatchPage(b *testing.B) {
	st := storetest.SQLite(b)
	s, w := serve(b, st), statstest.New(b, st)
	full, troll := link.Match(w.AddRecord(fullServer(w))), link.Match(w.AddRecord(trollsGame(recordtest.Insta, 0)))
	for _, c := range []struct{ name, path, encoding string }{
		{"24-players/plain", full, "identity"}, {"24-players/compressed", full, "gzip, br"}, {"troll/plain", troll, "identity"},
	} {
		b.Run(c.name, func(b *testing.B) {
			b.ReportAllocs()
			var size int
			for visit := s.as(b); b.Loop(); {
				size = len(visit.get(c.path, "Accept-Encoding", c.encoding).is(http.StatusOK).body)
			}
			b.ReportMetric(float64(size), "bytes/page")
		})
	}
}
