package command

import (
	"context"
	"errors"
	"net/netip"
	"regexp"
	"testing"
	"time"

	"github.com/sauerworld/sauerworld/auth"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/ops"
	"github.com/sauerworld/sauerworld/internal/view"
)

func TestEveryCommandHasHelpAndUsage(t *testing.T) {
	boss := sqliteLobby(t, ops.Prepared).boss()
	for _, cmd := range commands() {
		if cmd.help == "" || cmd.who == 0 || cmd.maxArgs < cmd.minArgs || (cmd.usage == "") != (cmd.maxArgs == 0) {
			t.Errorf("%s is incomplete", cmd.name)
		}
		boss.types("help "+cmd.name, cmd.synopsis(), cmd.help)
		if cmd.minArgs > 0 && cmd.who&ops.Admin != 0 && !cmd.notInLobby {
			boss.types(cmd.name, "usage: /servcmd "+cmd.synopsis())
		}
	}
	boss.types("whoami now", "too many", "usage: /servcmd whoami")
	boss.types("", "commands: help", "as an admin: makeacc")
	boss.types("WHOAMI", "you are boss, an admin")
	boss.types("regster pix", "no command regster", "/servcmd help")
}

// TestRights in package portal holds every command to the table of rights.
func TestHelpListsNoAdminsCommandForTheEverydayKey(t *testing.T) {
	l := sqliteLobby(t, ops.Open)
	everyday := l.player("chief")
	l.shell("promote", "chief")
	mustLack(t, everyday.types("help", "invite"), "makeacc")
}

func TestPromoteMakesTheFirstAdmin(t *testing.T) {
	eachLobby(t, ops.Prepared, func(t *testing.T, l *lobby) {
		out := l.shell("promote", "Bear's")
		line := regexp.MustCompile(`/authkey "Bear's" ([0-9a-f]+) (\S+); saveauthkeys`).FindStringSubmatch(out)
		key, err := auth.ParsePrivateKey(line[1])
		a, ok := l.cfg.Directory.Admin(line[2])
		if err != nil || !ok || !holds(key, a.Key) {
			t.Fatalf("the printed key does not pass:\n%s", out)
		}
		if _, ok := l.cfg.Directory.Admin("sauerworld"); ok {
			t.Error("the public domain is an admin's")
		}

		v := l.enter("x")
		v.types("register Bear's KEY "+codeIn(t, out), "registered")
		v.types("makeacc miu", "the everyday key does not make you one", "/dauth")
		v.AdminPassed(a)
		v.KeyPassed("Bear's")
		v.types("makeacc miu", "claim code")
		mustHold(t, l.log(), "The operator made Bear's an admin", "Bear's passed the admin key test.", "Bear's prepared the name miu")
		mustLack(t, l.log(), line[1], line[2], "admin-")
	})
}

func TestPowerEndsAtOnce(t *testing.T) {
	for _, verb := range []string{"demote", "ban", "promote"} {
		l := sqliteLobby(t, ops.Prepared)
		boss := l.boss()
		// Unlike l.shell, this leaves the directory behind, as another process would.
		if _, err := l.operator.Run(t.Context(), []string{verb, "boss"}, func(string) {}); err != nil {
			t.Fatal(err)
		}
		boss.types("makeacc miu", "is for admins")
	}
}

func TestBan(t *testing.T) {
	eachLobby(t, ops.Prepared, func(t *testing.T, l *lobby) {
		boss, pix := l.boss(), l.player("pix")
		boss.types("ban PIX aimbot from 192.0.2.9", "pix is banned")
		boss.types("ban pix", "banned already")
		pix.types("leave", "the account pix is banned")
		entry, _ := l.cfg.Directory.Lookup("pix")
		if _, ok := entry.Key(); ok || !l.cfg.Directory.Banned()[entry.ID] {
			t.Errorf("the directory has %+v", entry)
		}
		boss.types("unban pix", "no longer banned")
		if _, ok := l.enter("pix").KeyPassed("pix"); !ok || len(l.cfg.Directory.Banned()) != 0 {
			t.Error("the ban outlasts unban")
		}
		mustHold(t, l.log(), "boss banned pix: aimbot from [hidden]\n", "boss lifted the ban on pix.")
	})
}

// No master runs here, so nothing is sent to any address that is added.
func TestAddServer(t *testing.T) {
	l := sqliteLobby(t, ops.Prepared)
	pix := l.player("pix")
	for _, ip := range []string{"127.0.0.2", "10.1.2.3", "172.16.0.1", "192.168.1.1", "169.254.7.7", "100.64.0.1", "0.0.0.0", "0.1.2.3", "224.0.0.1", "255.255.255.255"} {
		pix.types("addserver "+ip+" 28785", "private or loopback")
	}
	for _, args := range []string{"localhost 28785", "::1 28785", "[::ffff:10.0.0.1] 28785", "010.0.0.1 28785", "192.0.2.1", "192.0.2.1 0", "192.0.2.1 65535"} {
		pix.types("addserver "+args, "IPv4 address", "usage:")
	}
	pix.types("addserver 127.0.0.1 10000", "server 1")
	for range addServerBurst - 1 {
		pix.types("addserver 192.0.2.1:28785", "server 2")
	}
	pix.types("addserver 192.0.2.2 28785", "too many added servers")
	if servers, err := l.store.Servers(t.Context()); err != nil || len(servers) != 2 || servers[1].Addr != netip.MustParseAddrPort("192.0.2.1:28785") {
		t.Errorf("servers: %+v, %v", servers, err)
	}
	mustLack(t, l.log(), "192.0.2.", "10.1.2.3")
}

func TestRankAndVoid(t *testing.T) {
	eachLobby(t, ops.Prepared, func(t *testing.T, l *lobby) {
		boss := l.boss()
		l.shell("addserver", "192.0.2.1", "28785")
		for _, step := range []struct {
			line, reply string
			ranked      bool
		}{
			{"rank 1", "is ranked", true},
			{"rank 1", "stays ranked", true},
			{"unrank 2", "no server 2", true},
			{"unrank x", "by its number", true},
			{"unrank 192.0.2.1:28785", "is unranked", false},
		} {
			boss.types(step.line, step.reply)
			if s, err := l.store.Server(t.Context(), 1); err != nil || s.Ranked != step.ranked {
				t.Errorf("after %s: ranked is %v, %v", step.line, s.Ranked, err)
			}
		}
		boss.types("void 7", "no match 7")
		boss.types("void -1", "by its number")
		mustHold(t, l.log(), "boss ranked server 1.", "boss unranked server 1.")
	})
}

func TestRankFromADate(t *testing.T) {
	eachLobby(t, ops.Prepared, func(t *testing.T, l *lobby) {
		boss := l.boss()
		l.shell("addserver", "192.0.2.1", "28785")
		boss.types("rank 1 2026-01-10", "is ranked from 2026-01-10 on")
		boss.types("unrank 192.0.2.1:28785 2026-03-01", "is unranked from 2026-03-01 on")
		for _, slip := range []string{"2026-02-30", "2026-1-5", "10.01.2026", "26-01-10", "2026-01-10T12:00", "today", "0001-01-01", "28785"} {
			boss.types("rank 1 "+slip, "is no date", "such as 2026-12-31")
		}
		boss.types("rank 1 2026-03-02", "2026-03-02 has not begun: today is 2026-03-01 in UTC")
		boss.types("rank 1 1026-01-10", "before the game existed")
		boss.types("rank 1 from 2026-01-10", "too many", "usage: /servcmd rank SERVER [DATE]")

		ranks, err := l.store.ServerRanks(t.Context(), []int64{1})
		from, until := time.Date(2026, 1, 10, 0, 0, 0, 0, time.UTC), time.Date(2026, 3, 1, 0, 0, 0, 0, time.UTC)
		if got := ranks[1]; err != nil || len(got) != 1 || !got[0].From.Equal(from) || !got[0].Until.Equal(until) {
			t.Errorf("the server is ranked in %+v, %v", got, err)
		}
		mustHold(t, l.log(), "boss ranked server 1 from 2026-01-10.", "boss unranked server 1 from 2026-03-01.")
	})
}

type figuresFunc func(name string) (Figures, error)

func (f figuresFunc) Figures(_ context.Context, name string) (Figures, error) { return f(name) }

func TestStats(t *testing.T) {
	l := sqliteLobby(t, ops.Prepared)
	l.cfg.Stats = figuresFunc(func(name string) (Figures, error) {
		switch name {
		case "pix":
			return Figures{Name: name, Totals: model.Totals{Matches: 3, Frags: -2}, Standings: []view.Standing{{Ladder: model.InstaDuel, Rating: 1612, Rank: 4}}}, nil
		case "miu":
			return Figures{Name: name}, nil
		}
		return Figures{}, errors.New("a detail for the operator")
	})
	l.player("pix").types("stats", "pix: matches 3", "frags -2", "1612 (#4)")
	guest := l.enter("x")
	guest.types("stats", "/servcmd stats NAME")
	guest.types("stats miu", "no matches")
	mustLack(t, guest.types("stats boom", "internal error")+l.log(), "detail")
}

func TestShellAdviceSurvivesTheShell(t *testing.T) {
	l := sqliteLobby(t, ops.Prepared)
	l.player("Bear's|$x")
	mustHold(t, l.shell("ban", "bear's|$x"), `sauerworld admin unban 'Bear'\''s|$x'`)
}
