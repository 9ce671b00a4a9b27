package lobby

import (
	"fmt"
	"strings"
	"testing"

	"github.com/sauerworld/sauerworld/auth"
	"github.com/sauerworld/sauerworld/internal/cube"
	"github.com/sauerworld/sauerworld/internal/testenv"
	"github.com/sauerworld/sauerworld/internal/testenv/bot"
)

func TestEachGreetingSaysWhatToDoNext(t *testing.T) {
	s := startSite(t)
	pix, banned := s.addUser("Pix"), s.addUser("cheat")
	s.shell("ban", "cheat")

	noKey := s.join("miu")
	noKey.Expect(`^/authkey "miu" \(genauthkey "\S+"\) sauerworld; saveauthkeys$`)
	noKey.Expect(`^/servcmd register miu \(getpubkey "sauerworld"\)$`)

	pix.Name = "pIX"
	s.joinWith(pix).Expect("^hello Pix, your key works$")
	s.joinWith(banned).Expect("the account cheat is banned")
	s.joinWith(newKey("a;quit")).Expect(`^/servcmd register "a;quit" \(getpubkey "sauerworld"\)$`)
	s.joinWith(newKey("")).Expect("not an account yet")

	wrong := s.joinWith(newKey("pix"))
	wrong.Expect("not the one that is registered for Pix")
	wrong.Expect("/servcmd help newkey")
	wrong.Command("whoami")
	wrong.Expect("you are a guest")
}

func TestANewAccountPassesWhicheverNodeHearsOfItFirst(t *testing.T) {
	early, late := newKey("early"), newKey("late")
	var askedBefore bool
	s := startSite(t, func(cfg *Config) {
		cfg.Master = startMaster(t, func(name string) (auth.PublicKey, bool) {
			if name != late.Name {
				return early.Private.Public(), true
			}
			known := askedBefore
			askedBefore = true
			return late.Private.Public(), known
		})
	})
	s.shell("adduser", late.Name, late.Private.Public().Reveal())
	s.joinWith(late).Expect("^hello late")

	if _, err := s.operator.Run(t.Context(), []string{"adduser", early.Name, early.Private.Public().Reveal()}, func(string) {}); err != nil {
		t.Fatal(err)
	}
	s.joinWith(early).Expect("^hello early")
}

func TestRegisteringTakesProofOfTheKey(t *testing.T) {
	s := startSite(t)
	key := newKey("pix")
	public := key.Private.Public().Reveal()
	v := s.join("pix")

	v.Command("register pix ")
	v.Expect("step 1 was skipped")
	v.Expect("^/authkey ")

	v.SetKey(domain, newKey("pix"))
	v.Command("register pix", public)
	v.Expect("does not belong to the key in your game")

	v.SetKey(domain, bot.Key{Name: "old", Private: key.Private})
	v.Command("register pix", public)
	v.Expect("stored under the name old")

	v.SetKey(domain, key)
	v.Command("register pix", key.Private.Reveal())
	v.Expect("looks like a private key")
	v.Command("register pix", public)
	v.Expect("you are registered as pix")
	code := v.Expect(`recovery code is (\S+)`)[1]

	second := s.joinWith(newKey("Pix"))
	second.Command("register Pix", newKey("").Private.Public().Reveal())
	second.Expect("too like pix")

	log := s.logUpTo("too like pix")
	for _, secret := range []string{key.Private.Reveal(), public[1:], code} {
		if strings.Contains(log, secret) {
			t.Errorf("the log holds %s:\n%s", secret, log)
		}
	}
}

func TestAReconnectFromTheSamePortIsAStranger(t *testing.T) {
	s := startSite(t)
	v := bot.Join(t, s.addr, bot.Config{Nick: "pix", NoAutoAuth: true, Keys: map[string]bot.Key{domain: s.addUser("pix")}})
	v.Offer(domain)
	v.Expect("^hello pix")
	v.Reconnect()
	v.Command("whoami")
	v.Expect("you are a guest")
	testenv.Eventually(t, "the old visit to end", func() bool { return s.Stats().Visitors == 1 })
}

func TestAnInvitationDoesNotPassToWhoeverTakesTheClientNumber(t *testing.T) {
	s := startSite(t)
	member, invited := s.joinWith(s.addUser("pix")), s.addUser("miu")
	s.shell("addclan", "SW")
	s.shell("addmember", "SW", "pix")
	first := s.joinWith(invited)
	member.Expect("^hello pix")
	first.Expect("^hello miu")
	member.Command("invite miu")
	member.Command("accept")
	first.Expect("pix has confirmed")
	first.Leave()
	member.Expect("is void")

	for range maxVisitors - 2 {
		s.join("passer-by").Leave()
	}
	next := s.joinWith(invited)
	if next.ClientNum() != first.ClientNum() {
		t.Fatalf("client number %d did not come round again: got %d", first.ClientNum(), next.ClientNum())
	}
	next.Expect("^hello miu")
	next.Command("accept")
	next.Expect("no open invitation")
}

func TestAdminPowerTakesTheSecondKey(t *testing.T) {
	s := startSite(t)
	everyday := s.addUser("boss")
	private, key := s.promote("boss")
	onlooker, v := s.join("miu"), s.joinWith(everyday)
	v.Expect("^hello boss")

	for _, wrong := range []struct {
		domain string
		key    bot.Key
	}{{private, everyday}, {"elsewhere", key}} {
		v.SetKey(wrong.domain, wrong.key)
		v.Offer(wrong.domain)
		v.Expect("not an admin's key")
		v.Command("makeacc pix")
		v.Expect("makeacc is for admins")
	}

	v.SetKey(private, key)
	v.Offer(private)
	v.Expect("recognised as the admin boss")
	onlooker.Expect(fmt.Sprintf(`^admins: \[%d\]$`, v.ClientNum()))
	v.Command("makeacc pix")
	v.Expect("pix is prepared")

	s.shell("demote", "boss")
	onlooker.Expect(`^admins: \[\]$`)
	if log := s.logUpTo("ended the admin power"); strings.Contains(log, private) || saw(v, private) || saw(onlooker, private) {
		t.Error("the private domain was shown")
	}
}

func TestAnAnswerCountsOnlyForAnOpenChallenge(t *testing.T) {
	s := startSite(t)
	v := s.join("pix")
	for id := range 3 {
		v.Send(message(cube.MsgAuthAns).Text(domain).Int(id).Text("1").Bytes())
	}
	v.Command("whoami")
	v.Expect("you are a guest")
}

func TestGauth(t *testing.T) {
	s := startSite(t)
	key := newKey("pix")
	s.gauthKeys.Store("pix", key.Private.Public())
	v := bot.Join(t, s.addr, bot.Config{Nick: "other", Keys: map[string]bot.Key{"": newKey("pix")}})
	v.Offer("")
	v.Expect("did not accept your gauth key for pix")
	v.SetKey("", key)
	v.Offer("")
	v.Expect("gauth knows you as pix")
	v.Expect("^/servcmd register pix ")
}

func TestAMasterThatIsDownOrStuckStopsNothingElse(t *testing.T) {
	closed, stuck := listenTCP(t), listenTCP(t)
	closed.Close()
	keys := map[string]bot.Key{"": newKey("pix"), domain: newKey("pix")}

	s := startSite(t, func(cfg *Config) { cfg.Master, cfg.GauthMaster = closed.Addr().String(), closed.Addr().String() })
	v := bot.Join(t, s.addr, bot.Config{Keys: keys})
	v.Expect("^our master does not answer")
	v.Offer("")
	v.Expect("^the official master does not answer")

	s = startSite(t, func(cfg *Config) { cfg.GauthMaster = stuck.Addr().String() })
	keys[domain] = s.addUser("pix")
	v = bot.Join(t, s.addr, bot.Config{Keys: keys, NoAutoAuth: true})
	v.Offer("")
	v.Offer(domain)
	v.Expect("^hello pix")
	roundTrip(v)
}

func TestTriesOfKeysAreRationed(t *testing.T) {
	s := startSite(t)
	v := bot.Join(t, s.addr, bot.Config{From: untrusted, Keys: map[string]bot.Key{"guess": newKey("pix")}})
	for range 2 * offerRate.Burst {
		v.Offer("guess")
	}
	v.Expect("too many keys at once")
}
