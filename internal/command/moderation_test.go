package command

import (
	"strings"
	"testing"
	"time"

	"github.com/sauerworld/sauerworld/internal/ops"
)

// moderator enters as a player of that name who has also passed a moderator's key.
func (l *lobby) moderator(name string) *visitor {
	l.t.Helper()
	v := l.player(name)
	a, _ := l.cfg.Directory.Admin(dauthLine.FindStringSubmatch(l.shell("promote", name, "moderator"))[1])
	v.AdminPassed(a)
	return v
}

// reconnect leaves, and enters again from the same address.
func (v *visitor) reconnect(nick string) *visitor {
	v.Leave()
	again := &visitor{lobby: v.lobby, number: v.number, key: v.key, addr: v.addr}
	again.Session = v.lobby.cfg.Room.Enter(again, nick)
	return again
}

func (v *visitor) canChat() bool {
	_, ok := v.Chat("hello")
	return ok
}

func (l *lobby) sync() {
	l.t.Helper()
	if err := l.cfg.Room.Sync(l.t.Context()); err != nil {
		l.t.Fatal(err)
	}
}

func TestABannedAccountIsOut(t *testing.T) {
	l := sqliteLobby(t, ops.Open)
	pix := l.player("pix")
	l.shell("ban", "pix")
	if _, renamed := pix.Rename("other"); pix.canChat() || renamed || pix.MustLeave() == "" || !l.cfg.Room.KeepsOut(pix.addr) {
		t.Error("a banned account is still in the lobby")
	}
	pix.types("register fresh KEY", "the account pix is banned")
	mustLack(t, l.log(), "hello", "fresh", "other")
	if l.shell("unban", "pix"); l.cfg.Room.KeepsOut(pix.addr) {
		t.Error("the address stays out after the ban is lifted")
	}
}

func TestKick(t *testing.T) {
	eachLobby(t, ops.Open, func(t *testing.T, l *lobby) {
		mod, pix, twin, troll := l.moderator("mod"), l.player("pix"), l.enter("pix"), l.enter("1")
		mod.types("kick nobody", "nobody in the lobby")
		mod.types("kick pix", "1 for pix, 2 for visitor pix")
		pix.types("kick 3", "is for admins and moderators")
		mod.types("kick 2 says 192.0.2.7", "visitor pix is kicked for 15 minutes")
		if twin.MustLeave() != "you are kicked for 15 minutes: says [hidden]" || pix.MustLeave() != "" || twin.canChat() {
			t.Errorf("the guest is told %q, and the account %q", twin.MustLeave(), pix.MustLeave())
		}

		// The shell stands for any other node, and knows only what the lobby has listed.
		mustHold(t, l.shell("visitors"), "visitor 1 (nickname 1, client number 3)")
		l.shell("kick", "3")
		if l.sync(); troll.MustLeave() == "" || !l.cfg.Room.KeepsOut(troll.addr) || l.cfg.Room.KeepsOut(pix.addr) {
			t.Error("the shell's kick did not reach the right visitor")
		}
		if l.clock = l.clock.Add(ops.KickLength); l.cfg.Room.KeepsOut(troll.addr) {
			t.Error("a kick has no end")
		}
		mustHold(t, l.shell("visitors"), "nobody is in the lobby") // as after a crash
		mustHold(t, l.log(), "mod kicked visitor pix out of the lobby (says [hidden]).", "The operator kicked visitor 1 out of the lobby.")
		mustLack(t, l.log(), "192.0.2")
	})
}

func TestMute(t *testing.T) {
	l := sqliteLobby(t, ops.Open)
	mod, troll, pix := l.moderator("mod"), l.enter("troll"), l.player("pix")
	mod.types("mute troll 2x", "such as 7d")
	mod.types("mute troll 2w", "at most 1 week")
	mod.types("mute troll stop it", "muted for 15 minutes")
	mustHold(t, troll.heard(), "you are muted for 15 minutes: stop it")
	troll.types("help insult", "muted, with 15 minutes to go")
	troll.KeyFailed("insult")
	if troll = troll.reconnect("insult"); troll.canChat() || !pix.canChat() {
		t.Error("a mute ends at a reconnect, or holds for a bystander")
	}
	if _, ok := troll.Rename("insult"); ok {
		t.Error("a muted visitor took a nickname")
	}
	mustLack(t, l.log(), "insult")
	if l.clock = l.clock.Add(ops.DefaultMute); !troll.canChat() {
		t.Error("a mute has no end")
	}

	mod.types("mute pix 2h", "muted for 2 hours")
	elsewhere := l.enter("x")
	if elsewhere.KeyPassed("pix"); elsewhere.canChat() {
		t.Error("a muted account speaks from another address")
	}
	if mod.types("mute 2 off", "no longer muted"); !pix.canChat() || !elsewhere.canChat() {
		t.Error("the mute outlasts its ending")
	}
	mustHold(t, l.log(), "mod muted visitor troll for 15 minutes (stop it).", "mod muted pix for 2 hours.", "mod ended the mute of pix.")
}

func TestAModeratorHasNoPowerOverTheStaffOrResults(t *testing.T) {
	l := sqliteLobby(t, ops.Open)
	mod, boss, _ := l.moderator("mod"), l.boss(), l.moderator("other")
	plain := l.enter("x")
	plain.KeyPassed("boss")
	for _, line := range []string{"kick 1", "kick other", "kick 3", "mute 1", "ban boss", "ban other"} {
		mod.types(line, "takes an admin")
	}
	mod.types("void 1", "you are a moderator")
	mod.types("whoami", "you are mod, a moderator")
	mustLack(t, mod.types("help", "as a moderator: ban, unban, kick, mute"), "void", "hideentry")
	if err := l.cfg.Ops.HideEntry(t.Context(), mod.Actor(), 2, "tracks"); err == nil || !strings.Contains(err.Error(), "takes an admin") {
		t.Errorf("hiding what the operator did: %v", err)
	}

	l.player("pix")
	l.shell("bancheater", "pix")
	mod.types("unban pix", "only an admin")
	boss.types("kick mod", "mod is kicked")
	l.shell("demote", "other")
	mustHold(t, l.log(), "The operator made mod a moderator", "ended the moderator's power of other.")
	if _, err := l.try("promote", "pix", "mod"); err == nil {
		t.Error("a mistyped role made an admin")
	}
}

func TestABanEndsByItself(t *testing.T) {
	eachLobby(t, ops.Open, func(t *testing.T, l *lobby) {
		for _, name := range []string{"pix", "miu"} {
			l.player(name)
			mustHold(t, l.shell("tempban", name, "2D", "cool", "off"), "banned for 2 days")
		}
		l.shell("ban", "miu")
		if _, err := l.try("tempban", "miu", "1h"); err == nil {
			t.Error("a ban without an end was shortened")
		}
		bannedAfter := func(d time.Duration) bool {
			if err := ops.LiftEndedBans(t.Context(), l.store, l.clock.Add(d)); err != nil {
				t.Fatal(err)
			}
			return l.account("pix").Banned
		}
		if !bannedAfter(48*time.Hour-time.Second) || bannedAfter(48*time.Hour) || bannedAfter(99*time.Hour) || !l.account("miu").Banned {
			t.Error("the bans did not end as they were set to")
		}
		log := l.log()
		if mustHold(t, log, "The operator suspended pix for 2 days (cool off)."); strings.Count(log, "had run its time") != 1 {
			t.Error(log)
		}
	})
}

func TestOnlyTheStaffSeeAReport(t *testing.T) {
	eachLobby(t, ops.Open, func(t *testing.T, l *lobby) {
		pix, mod := l.player("pix"), l.moderator("mod")
		l.enter("guest").types("report wallhacker sees all", "needs an account")
		pix.types("report wallhacker", "usage: /servcmd report NAME TEXT")
		pix.types("report MOD is unfair", "number 1")
		for range 4 {
			pix.types("report wallhacker sees all", "the staff have your report")
		}
		pix.types("report wallhacker again", "too many reports")
		mustHold(t, l.log(), "A player sent the staff report 1.")
		mustLack(t, l.log(), "wallhacker", "unfair", "tried")
		mustHold(t, l.shell("waiting"), "by pix, about mod: is unfair", "about wallhacker: sees all")

		waiting, err := l.cfg.Ops.Waiting(t.Context(), mod.Actor())
		if err != nil || len(waiting.Complaints) != 4 || l.cfg.Ops.CloseComplaint(t.Context(), mod.Actor(), 1) == nil {
			t.Errorf("a moderator gets at the report about them: %+v, %v", waiting, err)
		}
		l.shell("closereport", "1")
		mustLack(t, l.shell("waiting"), "unfair")
	})
}

func TestTheConsoleHasWhatTheShellHas(t *testing.T) {
	offered := map[string]bool{
		"help": true, "promote": true, "demote": true, "login": true, "imports": true, "unimport": true,
		"site": true, "events": true, // these have pages of their own
	}
	for _, form := range Forms() {
		if offered[form.Name] {
			t.Errorf("the console offers %s", form.Name)
		}
		offered[form.Name] = true
	}
	for _, cmd := range commands() {
		if cmd.who&ops.Operator != 0 && !offered[cmd.name] {
			t.Errorf("the console lacks %s", cmd.name)
		}
	}
}
