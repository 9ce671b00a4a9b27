package command

import (
	"strings"
	"testing"
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/ops"
	"github.com/sauerworld/sauerworld/internal/presence"
)

func TestAdminsManageClans(t *testing.T) {
	eachLobby(t, ops.Prepared, func(t *testing.T, l *lobby) {
		boss, pix := l.boss(), l.player("pix")
		boss.types("addclan [SW0] Säuer  World", "made the clan [SW0] (Säuer World)", `/servcmd addmember "[SW0]" NAME`)
		boss.types("addclan [swO]", "too like [SW0]")
		boss.types("addclan long "+strings.Repeat("x", model.MaxClanTitle+1), "at most 64")
		boss.types("addclan |RB|", "made the clan |RB|;")
		boss.types("addmember SW0 pix", "no clan with the tag SW0", "in quotes")
		boss.types("addmember [sw0] PIX", "pix is now in clan [SW0]")
		mustHold(t, pix.heard(), "added you to clan [SW0]")
		boss.types("addmember |RB| pix", "already in clan [SW0]", "removemember pix")
		pix.types("whoami", "you are pix of clan [SW0]")
		boss.types("removemember pix", "no longer in clan [SW0]")
		pix.types("leave", "in no clan")
		boss.types("addmember |RB| pix")
		pix.types("leave", "you have left clan |RB|")
		if a := l.account("pix"); a.ClanID != 0 {
			t.Errorf("pix is still in %s", a.ClanTag)
		}
		mustHold(t, l.log(), "boss added pix to clan [SW0].", "boss removed pix from clan [SW0].", "pix left clan |RB|.")
	})
}

// invited returns pix of clan SW, who has just invited miu.
func (l *lobby) invited() (pix, miu *visitor) {
	l.t.Helper()
	pix, miu = l.player("pix"), l.player("miu")
	l.shell("addclan", "SW")
	l.shell("addmember", "SW", "pix")
	pix.types("invite MIU", "inviting miu to clan SW", "/servcmd accept")
	mustHold(l.t, miu.heard(), "pix invites you to clan SW", "/servcmd accept")
	return pix, miu
}

func TestInvitationTakesBothConfirmations(t *testing.T) {
	for _, memberFirst := range []bool{true, false} {
		eachLobby(t, ops.Prepared, func(t *testing.T, l *lobby) {
			first, second := l.invited()
			if !memberFirst {
				first, second = second, first
			}
			first.types("accept", "must type /servcmd accept")
			first.types("accept", "must type /servcmd accept")
			if l.account("miu").ClanID != 0 {
				t.Fatal("one side was enough")
			}
			second.types("accept", "miu is now in clan SW")
			mustHold(t, first.heard(), "miu is now in clan SW")
			if tag := l.account("miu").ClanTag; tag != "SW" {
				t.Errorf("miu is in %q", tag)
			}
			mustHold(t, l.log(), "pix invited miu to clan SW.", "pix confirmed the", "miu confirmed the", "miu joined clan SW, invited by pix.")
		})
	}
}

func TestInvitationEnds(t *testing.T) {
	// Each case acts after pix has confirmed, and returns who then accepts as miu.
	for name, act := range map[string]func(l *lobby, pix, miu *visitor) *visitor{
		"the member leaves": func(l *lobby, pix, miu *visitor) *visitor {
			pix.Leave()
			mustHold(l.t, miu.heard(), "pix has left, so the invitation to clan SW is void")
			return miu
		},
		"the joiner leaves, and comes back under the same number": func(l *lobby, _, miu *visitor) *visitor {
			miu.Leave()
			back := l.enter("miu")
			back.number = miu.number
			back.KeyPassed("miu")
			return back
		},
		"the joiner becomes another account": func(l *lobby, _, miu *visitor) *visitor {
			l.player("other")
			miu.KeyPassed("other")
			return miu
		},
		"the member declines":  func(_ *lobby, pix, miu *visitor) *visitor { pix.types("decline", "declined"); return miu },
		"the joiner declines":  func(_ *lobby, _, miu *visitor) *visitor { miu.types("decline", "declined"); return miu },
		"the member is banned": func(l *lobby, _, miu *visitor) *visitor { l.shell("ban", "pix"); return miu },
		"the member quits":     func(_ *lobby, pix, miu *visitor) *visitor { pix.types("leave"); return miu },
		"the member changes clan": func(l *lobby, pix, miu *visitor) *visitor {
			pix.types("leave")
			l.shell("addclan", "RB")
			l.shell("addmember", "RB", "pix")
			return miu
		},
		"time runs out": func(l *lobby, _, miu *visitor) *visitor {
			l.clock = l.clock.Add(presence.InvitationLife + time.Second)
			return miu
		},
	} {
		t.Run(name, func(t *testing.T) {
			l := sqliteLobby(t, ops.Prepared)
			pix, miu := l.invited()
			pix.types("accept")
			mustLack(t, act(l, pix, miu).types("accept", "invite"), "now in clan")
			if a := l.account("miu"); a.ClanID != 0 {
				t.Errorf("miu is in %s", a.ClanTag)
			}
		})
	}
}

func TestInvitationRefusals(t *testing.T) {
	l := sqliteLobby(t, ops.Prepared)
	pix, miu := l.invited()
	l.player("away").Leave()
	l.enter("away")
	loner := l.player("loner")
	pix.types("invite away", "away is not here", "/dauth sauerworld")
	pix.types("invite nobody", "no account named nobody")
	pix.types("invite pix", "already in clan SW")
	pix.types("invite loner", "pix already has an open invitation", "/servcmd decline")
	miu.types("invite loner", "only a clan's members")
	loner.types("accept", "no open invitation")
	l.enter("guest").types("invite miu", "needs an account")
}
