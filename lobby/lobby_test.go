package lobby

import (
	"fmt"
	"net/netip"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/sauerworld/sauerworld/internal/cube"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/testenv"
	"github.com/sauerworld/sauerworld/internal/testenv/bot"
)

func TestVisitorsSeeEachOtherAndChat(t *testing.T) {
	s := startSite(t)
	pix := s.join("pix")
	pix.Expect("public log")
	miu := s.join("\f3m i\nü")
	miu.Expect("^join: pix$")
	pix.Expect("^join: miü$")

	miu.Say("one\nline \f3in one colour")
	pix.Expect("^miü: one line in one colour$")
	miu.Send(message(cube.MsgSayTeam).Text("to the team").Message(cube.MsgSwitchName).Text(" ").Bytes())
	pix.Expect("^miü: to the team$")
	pix.Expect("^miü is now known as unnamed$")
	roundTrip(miu)
	if saw(miu, "one colour") {
		t.Error("chat came back to its speaker, whose game has printed it already")
	}
	miu.Leave()
	pix.Expect("^leave: unnamed$")

	if log := s.logUpTo("left the lobby"); !strings.Contains(log, "said: one line in one colour") {
		t.Errorf("the log lacks the chat:\n%s", log)
	}
}

func TestSecretsInChatReachNeitherVisitorsNorTheLog(t *testing.T) {
	s := startSite(t)
	listener, speaker := s.join("pix"), s.join("miu")
	private := newKey("miu").Private.Reveal()
	// The key also lies across the place where long chat is cut.
	for _, padding := range []int{0, maxChat - 30} {
		speaker.Say(strings.Repeat("x", padding) + " " + private)
	}
	speaker.Say("done")
	listener.Expect("^miu: done$")
	if log := s.logUpTo("said: done"); saw(listener, private[:12]) || strings.Contains(log, private[:12]) {
		t.Errorf("the key got out:\n%s\n%s", listener.Lines(), log)
	}
}

func TestALongLineIsSplitWhereTheGameWouldCutIt(t *testing.T) {
	got := paintedParts(cube.Red, strings.Repeat("ü", maxLine)+"\nend")
	if want := []string{cube.Red.Paint(strings.Repeat("ü", 505)), cube.Red.Paint("üüüüüü end")}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestPingsAreAnswered(t *testing.T) {
	v := startSite(t).join("pix")
	roundTrip(v)
	v.Send(message(cube.MsgPing).Int(70000).Bytes())
	v.Expect("^pong 70000$")
}

func TestNothingCountsBeforeAVisitorHasGivenItsName(t *testing.T) {
	s := startSite(t)
	pix := s.join("pix")
	mute := bot.Dial(t, s.addr, bot.Config{Mute: true})
	mute.Expect("^connected$")
	mute.Say("from the shadows")
	mute.Command("whoami")
	pix.Say("not for lurkers")
	roundTrip(pix)

	s.skip(helloWithin + time.Second)
	mute.Expect("^disconnected: timed out$")
	roundTrip(pix)
	if saw(pix, "shadows") || saw(pix, "leave:") || saw(mute, "lurkers") || saw(mute, "guest") {
		t.Errorf("pix saw %q, and the other %q", pix.Lines(), mute.Lines())
	}
}

func TestBadInputDropsThatVisitorAlone(t *testing.T) {
	s := startSite(t)
	bystander := s.join("pix")
	for name, c := range map[string]struct {
		packet []byte
		times  int
		reason cube.Reason
	}{
		"unknown message":   {[]byte{120}, 1, cube.ReasonBadMessage},
		"cut-off chat":      {[]byte{byte(cube.MsgText), 'h', 'i'}, 1, cube.ReasonEndOfPacket},
		"flood of chat":     {message(cube.MsgText).Text("spam").Bytes(), 5 * actRate.Burst, cube.ReasonOverflow},
		"flood of commands": {message(cube.MsgServCmd).Text("help").Bytes(), 5 * actRate.Burst, cube.ReasonOverflow},
		"packet of pings":   {slices.Repeat([]byte{byte(cube.MsgPing), 1}, 1000), 1, cube.ReasonOverflow},
		"flood of bytes":    {slices.Repeat([]byte{byte(cube.MsgRemip)}, 60000), 8, cube.ReasonOverflow},
	} {
		v := bot.Join(t, s.addr, bot.Config{Nick: name, From: untrusted})
		for range c.times {
			v.Send(c.packet)
		}
		v.Expect("^disconnected: " + c.reason.String() + "$")
		bystander.Expect("^leave: ")
		roundTrip(bystander)
	}
	if stats := s.Stats(); stats.Dropped != 6 || stats.Visitors != 1 {
		t.Errorf("counted %+v", stats)
	}
}

func TestOneAddressCannotTakeEverySeat(t *testing.T) {
	s := startSite(t)
	crowd := bot.Config{Nick: "crowd", From: untrusted}
	var last *bot.Bot
	for range maxPerAddress {
		last = bot.Join(t, s.addr, crowd)
	}
	bot.Dial(t, s.addr, crowd).Expect("^disconnected: server full$")
	bot.Join(t, s.addr, bot.Config{Nick: "other", From: untrusted.Next()})
	last.Leave()
	bot.Join(t, s.addr, crowd)
}

func TestComingAndGoingIsRationed(t *testing.T) {
	s := startSite(t)
	churn := bot.Config{Nick: "churn", From: untrusted}
	for range 2 * joinRate.Burst {
		v := bot.Dial(t, s.addr, churn)
		if v.Expect("^(welcomed|disconnected: overflow)$")[1] != "welcomed" {
			if joins := s.Stats().Joins; joins < int64(joinRate.Burst) {
				t.Errorf("refused after %d joins", joins)
			}
			s.skip(joinRate.Every)
			bot.Join(t, s.addr, churn)
			return
		}
		v.Leave()
	}
	t.Error("never refused")
}

func TestAFullLobbySaysSoUntilSomeoneHasLongBeenIdle(t *testing.T) {
	s := startSite(t)
	crowd := make([]*bot.Bot, maxVisitors)
	for i := range crowd {
		crowd[i] = s.join(fmt.Sprint("v", i))
	}
	bot.Dial(t, s.addr, bot.Config{}).Expect("^disconnected: server full$")

	roundTrip(crowd[0])
	s.skip(idleAfter)
	if cn := s.join("newcomer").ClientNum(); cn != crowd[1].ClientNum() {
		t.Errorf("the newcomer got seat %d", cn)
	}
	crowd[1].Expect("you have been idle")
	crowd[1].Expect("^disconnected: server full$")
	crowd[0].Expect("^leave: v1$")
	crowd[0].Expect("^join: newcomer$")
}

func TestOthersAreServedWhileACommandWaitsForTheDatabase(t *testing.T) {
	s := startSite(t)
	key, known := newKey("pix"), s.addUser("miu")
	pix := s.joinWith(key)
	pix.Expect("not an account yet")

	release := s.holdDatabase()
	pix.Command("register pix", key.Private.Public().Reveal())
	miu := s.joinWith(known)
	miu.Expect("^hello miu")
	miu.Say("still here")
	pix.Expect(": still here$")
	roundTrip(miu)
	for range maxQueued + 1 {
		pix.Command("help")
	}
	pix.Expect("earlier commands are still running")

	release()
	pix.Expect("you are registered as pix")
}

func TestShutdownLetsARegistrationShowItsCode(t *testing.T) {
	s := startSite(t)
	key := newKey("pix")
	pix := bot.Join(t, s.addr, bot.Config{Nick: "pix", NoAutoAuth: true, Keys: map[string]bot.Key{domain: key}})
	idle := s.join("miu")
	pix.Command("register pix", key.Private.Public().Reveal())
	pix.Expect("to prove that you hold this key, type /sauth")

	go s.stop()
	idle.Expect("shutting down")
	idle.Expect("^disconnected: ")
	pix.Offer(domain)
	pix.Expect("your recovery code is")
	pix.Expect("^disconnected: ")
}

func TestTheLobbyListsItself(t *testing.T) {
	s := startSite(t)
	testenv.Eventually(t, "the lobby to be listed", func() bool {
		server, err := s.cfg.Store.ServerByAddr(t.Context(), s.addr)
		return err == nil && server.Lobby && server.Name == description && server.State() == model.ServerListed
	})
}

// askInfo sends requests from an address, and returns the replies that they earn.
func askInfo(t *testing.T, s *site, from netip.Addr, requests ...[]byte) (replies [][]byte) {
	t.Helper()
	asker, witness := listenUDP(t, from.String()), listenUDP(t, "127.0.0.1")
	for _, request := range requests {
		if _, err := asker.WriteToUDPAddrPort(request, s.info); err != nil {
			t.Fatal(err)
		}
	}
	// The port answers in turn, so once the witness has its reply, all are out.
	buf := make([]byte, 1500)
	_, _ = witness.WriteToUDPAddrPort([]byte{1}, s.info)
	_ = witness.SetReadDeadline(time.Now().Add(testenv.Patience))
	if _, err := witness.Read(buf); err != nil {
		t.Fatal(err)
	}
	for {
		_ = asker.SetReadDeadline(time.Now().Add(200 * time.Millisecond))
		n, err := asker.Read(buf)
		if err != nil {
			return replies
		}
		replies = append(replies, slices.Clone(buf[:n]))
	}
}

func TestTheInfoPort(t *testing.T) {
	s := startSite(t)
	roundTrip(s.join("pix"))

	extended, oversized := []byte{0, 1, 0xff}, slices.Repeat([]byte{1}, 100)
	replies := askInfo(t, s, untrusted, nil, extended, oversized, []byte{42})
	want := new(cube.Writer).Int(42, 1, 5, 260, 1, 0, 128, 2).Text("").Text("Sauerworld lobby").Bytes()
	if len(replies) != 1 || !slices.Equal(replies[0], want) {
		t.Fatalf("got %q, want only %q", replies, want)
	}
	const udpAndIP = 28
	if gain := float64(udpAndIP+len(want)) / (udpAndIP + 1); gain > 2 {
		t.Errorf("the smallest request is amplified %.1f times", gain)
	}

	flood := slices.Repeat([][]byte{{1}}, 4*infoRate.Burst)
	if n := len(askInfo(t, s, untrusted.Next(), flood...)); n < infoRate.Burst || n > 3*infoRate.Burst {
		t.Errorf("%d requests got %d replies", len(flood), n)
	}
}
