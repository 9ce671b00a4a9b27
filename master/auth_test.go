package master

import (
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/sauerworld/sauerworld/internal/store"
)

func TestAnswersAreNumbers(t *testing.T) {
	p := start(t).dial(trusted)
	for _, spell := range []func(string) string{
		strings.ToUpper,
		func(answer string) string { return "0000" + answer },
		func(answer string) string { return strings.TrimLeft(answer, "0") },
	} {
		p.say("reqauth 1 pix")
		p.say("confauth 1 %s", spell(p.answer(1)))
		p.expect("succauth 1")
	}
}

func TestFullServerLogsInAtOnce(t *testing.T) {
	n := start(t)
	for _, separator := range []string{" ", "\nVERB "} {
		p := n.dial(trusted)
		line := func(verb string, value func(uint32) string) {
			var pairs []string
			for id := range uint32(128) {
				pairs = append(pairs, fmt.Sprint(id, " ", value(id)))
			}
			p.say("%s %s", verb, strings.Join(pairs, strings.Replace(separator, "VERB", verb, 1)))
		}
		line("reqauth", func(id uint32) string { return fmt.Sprint("p", id) })
		line("confauth", p.answer)
		for id := range 128 {
			p.expect(fmt.Sprint("succauth ", id))
		}
	}
}

func TestBadPairFailsAlone(t *testing.T) {
	p := start(t).dial(trusted)
	p.say("reqauth 1 pix 7 nobody 9 miu")
	p.expect("chalauth 1", "failauth 7", "chalauth 9")
	p.say("reqauth 4 ")
	p.expect("failauth 4")
	p.say("reqauth -1 pix 4294967296 pix 5 PIX")
	p.say("confauth 1  x 1 5 %s", p.answer(5))
	p.expect("failauth 1", "succauth 5")
	p.quiet()
}

func TestIDsAtBothEndsAndUsedAgain(t *testing.T) {
	p := start(t).dial(trusted)
	for _, id := range []uint32{0, math.MaxUint32, 0} {
		p.login(id, "pix")
	}

	p.say("reqauth 3 pix")
	older := p.answer(3)
	p.say("reqauth 3 miu")
	p.answer(3)
	p.say("confauth 3 %s", older)
	p.expect("failauth 3")

	p.say("reqauth 4 pix 4 nobody")
	p.say("confauth 4 %s", p.answer(4))
	p.expect("failauth 4", "failauth 4")

	p.say("reqauth 5 pix 5 miu")
	p.answer(5)
	p.say("confauth 5 %s", p.answer(5))
	p.expect("succauth 5")
}

func TestChallengeTakesOneAnswerOnItsOwnLink(t *testing.T) {
	n := start(t)
	p, other := n.dial(trusted), n.dial(trusted)
	p.say("reqauth 1 pix 2 pix")
	first, second := p.answer(1), p.answer(2)

	p.say("confauth 1 abc 1 %s", first)
	p.expect("failauth 1", "failauth 1")

	other.say("confauth 2 %s", second)
	other.expect("failauth 2")
	p.say("confauth 2 %s 2 %s", second, second)
	p.expect("succauth 2", "failauth 2")
}

func TestLinesAreReadHoweverTheyCome(t *testing.T) {
	p := start(t).dial(trusted)
	for _, c := range []byte("\r\n\nhello there\r\nreqadmin 1 pix\nreqauth 1 pix\r\n") {
		_, err := p.conn.Write([]byte{c})
		must(t, err)
	}
	p.say("confauth 1 %s\r", p.answer(1))
	p.expect("succauth 1")
	p.quiet()
}

func TestBanStopsALoginUnderWay(t *testing.T) {
	n := start(t)
	p := n.register(gameAt(t, trusted))
	p.login(1, "pix")
	p.say("reqauth 2 pix")
	answer := p.answer(2)

	pix, _ := n.cfg.Accounts.Lookup("pix")
	n.write(func(tx *store.Tx) error { return tx.SetBanned(t.Context(), pix.ID, true, time.Now()) })
	p.say("confauth 2 %s\nreqauth 3 pix\nstats 3 ot 1 pix 1 1 1 1 0", answer)
	p.expect("failauth 2", "failauth 3", "failstats 1 the account is banned")
}

func TestOneChallengeTooManyFailsTheOldest(t *testing.T) {
	p := start(t).dial(trusted)
	var answer string
	for id := range uint32(maxChallenges) {
		p.say("reqauth %d pix", id)
		if a := p.answer(id); id == 1 {
			answer = a
		}
	}
	p.say("reqauth 9999 pix")
	p.expect("failauth 0", "chalauth 9999")
	p.say("confauth 1 %s", answer)
	p.expect("succauth 1")
}

func TestLoginsKeepTheNewestAndThoseInUse(t *testing.T) {
	ls := recent[uint32, int64]{size: keptLogins}
	const last = 5*keptLogins + 7
	for id := range uint32(last + 1) {
		ls.remember(id, int64(id))
		if id%keptLogins == 1 {
			ls.recall(0)
		}
	}
	for id, want := range map[uint32]bool{0: true, 1: false, last - keptLogins + 1: true, last: true} {
		if account, ok := ls.recall(id); ok != want || ok && account != int64(id) {
			t.Errorf("id %d gives account %d and %v, want %v", id, account, ok, want)
		}
	}
	if held := len(ls.newer) + len(ls.older); held > 2*keptLogins {
		t.Errorf("holds %d logins", held)
	}
}
